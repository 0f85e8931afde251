"""The Nutrition5k dishes that have an overhead photo and a fold."""

import csv
from dataclasses import dataclass
from pathlib import Path

from platewise.tools.errors import PlatewiseError

_DISH_FIELDS = 6  # id, kcal, mass, fat, carbohydrate, protein
_INGREDIENT_FIELDS = 7  # id, name, grams, kcal, fat, carbohydrate, protein


@dataclass(frozen=True)
class Ingredient:
    name: str
    grams: float
    energy_kcal: float
    fat_g: float
    carbohydrate_g: float
    protein_g: float


@dataclass(frozen=True)
class Dish:
    id: str
    fold: int
    photo: Path
    ingredients: tuple[Ingredient, ...]

    def total(self, quantity: str) -> float:
        """Summed from the ingredients, because the second cafe's own totals are all zero."""
        return float(sum(getattr(ingredient, quantity) for ingredient in self.ingredients))


def read_dishes(root: Path) -> list[Dish]:
    """Dishes of the official test split are left out, even if folds.csv names them."""
    try:
        folds = {row["dish_id"]: int(row["fold"]) for row in csv.DictReader(_lines(root / "folds.csv"))}
        reserved = set(_lines(root / "dish_ids/splits/rgb_test_ids.txt"))
        rows = [row for cafe in (1, 2) for row in csv.reader(_lines(root / f"metadata/dish_metadata_cafe{cafe}.csv"))]
    except FileNotFoundError as error:
        raise PlatewiseError(f"{error.filename} is missing. Give the folder that holds Nutrition5k.") from error
    dishes = []
    for row in rows:
        photo = root / "overhead" / f"{row[0]}.jpg"
        if row[0] in folds and row[0] not in reserved and photo.exists():
            starts = range(_DISH_FIELDS, len(row) - _INGREDIENT_FIELDS + 1, _INGREDIENT_FIELDS)
            ingredients = (Ingredient(row[at + 1], *map(float, row[at + 2 : at + _INGREDIENT_FIELDS])) for at in starts)
            dishes.append(Dish(row[0], folds[row[0]], photo, tuple(ingredients)))
    return sorted(dishes, key=lambda dish: dish.id)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig").splitlines()
