"""Nutrition5k, as published or with its overhead photos in one folder."""

import csv
from itertools import islice
from pathlib import Path

from platewise.finetune.photo.dishes import FOLDS, Dish, ingredients_of
from platewise.tools.errors import PlatewiseError
from platewise.tools.progress import report

_DISH_FIELDS = 6  # id, kcal, mass, fat, carbohydrate, protein
_INGREDIENT = ("id", "name", "grams", "energy_kcal", "fat_g", "carbohydrate_g", "protein_g")
_MOST_KCAL_PER_G = 9
_EVERY_NTH_FRAME = 5
_FRAME_SIDE_PX = 640
_DAY_S = 86_400


def read_nutrition5k(root: Path, frames: Path | None = None) -> list[Dish]:
    """Every usable dish, with or without a photo. With `frames`, the videos are sampled into that folder."""
    try:
        reserved = set(_lines(root / "dish_ids/splits/rgb_test_ids.txt"))
        rows = [row for cafe in (1, 2) for row in csv.reader(_lines(root / f"metadata/dish_metadata_cafe{cafe}.csv"))]
    except FileNotFoundError as error:
        raise PlatewiseError(
            f"{error.filename} is missing. Give the folder that holds Nutrition5k, or photos with a labels.csv."
        ) from error
    listed = _lines(root / "folds.csv") if (root / "folds.csv").exists() else []
    folds = {row["dish_id"]: int(row["fold"]) for row in csv.DictReader(listed)}
    dishes, spellings = [], dict[str, str]()
    for done, row in enumerate(sorted(filter(None, rows)), 1):
        starts = range(_DISH_FIELDS, len(row) - len(_INGREDIENT) + 1, len(_INGREDIENT))
        parts = [dict(zip(_INGREDIENT, row[at:], strict=False)) for at in starts]
        # Summed from the ingredients, because the second cafe's own totals are all zero.
        totals = {name: sum(float(part[name]) for part in parts) for name in _INGREDIENT[2:]}
        if not totals["grams"] or totals["energy_kcal"] > _MOST_KCAL_PER_G * totals["grams"]:
            continue
        stills = (root / "overhead" / f"{row[0]}.jpg", root / "imagery/realsense_overhead" / row[0] / "rgb.png")
        takes: list[tuple[Path, ...]] = [(path,) for path in stills if path.exists()]
        if frames and (videos := sorted((root / "imagery/side_angles" / row[0]).glob("*.h264"))):
            takes += filter(None, (_sample(video, frames / row[0] / video.stem) for video in videos))
            report("Sampling the videos", done / len(rows))
        ingredients = ingredients_of(((part["name"], float(part["grams"])) for part in parts), spellings)
        # A plate is photographed again as food is added, so a fold is a set of days. An id holds its Unix time.
        fold = folds.get(row[0]) if folds else int(row[0].rpartition("_")[2]) // _DAY_S % FOLDS
        is_test = row[0] in reserved
        dishes.append(Dish(row[0], tuple(takes), totals, ingredients, None if is_test else fold, is_test))
    return dishes


def _sample(video: Path, folder: Path) -> tuple[Path, ...]:
    if not folder.exists():
        try:
            import av
        except ImportError as error:
            raise PlatewiseError('Reading the videos needs PyAV. In a clone, run: pip install ".[video]"') from error
        draft = folder.with_suffix(".partial")
        draft.mkdir(parents=True, exist_ok=True)
        try:
            with av.open(video) as container:
                for number, frame in enumerate(islice(container.decode(video=0), 0, None, _EVERY_NTH_FRAME)):
                    photo = frame.to_image()
                    photo.thumbnail((_FRAME_SIDE_PX, _FRAME_SIDE_PX))
                    photo.save(draft / f"{number:04}.jpg", quality=92)
        except av.FFmpegError as error:
            raise PlatewiseError(f"{video} is damaged ({error.strerror}). Download it again, or delete it.") from error
        draft.rename(folder)
    return tuple(sorted(folder.glob("*.jpg")))


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig").splitlines()
