"""`platewise photo`: files and folders, one photo in memory at a time."""

import os
from collections.abc import Sequence
from pathlib import Path

from platewise import tools
from platewise.assistant.cli.output import answer_each
from platewise.assistant.cli.tables import meal_table
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.meal import Meal
from platewise.tools.photo.images import SUFFIXES, load_photo


def estimate_files(given: Sequence[str], note: str, *, as_json: bool) -> None:
    files = [file for path in given for file in _photos_in(path) or [path]]
    found = set(files) - set(given)

    def estimate(file: str) -> Meal:
        if _is_folder(file):
            raise PlatewiseError("That folder holds no photos.")
        photo = load_photo(file)  # a bad file is refused before any model loads
        return tools.estimate_photo(photo, note)

    answer_each(
        files,
        estimate,
        None if as_json else meal_table,
        step=("Estimating the photos", len(files)) if len(files) > 1 else None,
        keys=lambda file: {"file": file} if file in found else {},
    )


def _photos_in(path: str) -> list[str]:
    """In its subfolders too, but nothing hidden."""
    folder = Path(path)
    inside = folder.rglob("*") if _is_folder(path) else ()
    shown = (file for file in inside if not any(part.startswith(".") for part in file.relative_to(folder).parts))
    return sorted(str(file) for file in shown if file.suffix.lower() in SUFFIXES and file.is_file())


def _is_folder(path: str) -> bool:
    return bool(path) and os.path.isdir(path)  # noqa: PTH112  (Path.is_dir raises for a name that is too long)
