"""Scores the photo tool, through the code that users call and from the photo alone."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

import pandas as pd

from platewise.finetune.photo.examples import Examples
from platewise.finetune.photo.nutrition5k import Dish
from platewise.finetune.photo.train import fit
from platewise.tools.meals.meal import Meal
from platewise.tools.photo.encoder import load_encoder
from platewise.tools.photo.estimate import estimate_photo, estimate_with
from platewise.tools.photo.images import load_photo
from platewise.tools.photo.vif2 import QUANTITIES
from platewise.tools.progress import report

_MIXED_BELOW = 0.95  # a plate is mixed when its main ingredient is less than this share of its weight


def cross_validate(dishes: Sequence[Dish], examples: Examples) -> dict[str, object]:
    """Each fold is scored by a model, ranges included, that was fitted on the other folds."""
    meals: dict[Dish, Meal] = {}
    for fold in examples.folds.unique().tolist():
        model = fit(examples.only(examples.folds != fold))
        for dish in dishes:
            if dish.fold == fold:
                meals[dish] = estimate_with(model, load_encoder(model.encoder), load_photo(dish.photo))
    mixed = [dish for dish in dishes if max(i.grams for i in dish.ingredients) < _MIXED_BELOW * dish.total("grams")]
    return {
        name: {key: _score([meals[d] for d in group], [d.total(key) for d in group], key) for key in QUANTITIES}
        for name, group in {"all": dishes, "mixed_plates": mixed}.items()
    }


def score_folder(folder: Path) -> dict[str, object]:
    """The current model on a folder whose labels.csv has an `image` column, and `kcal` and `protein_g` if known."""
    table = pd.read_csv(folder / "labels.csv")
    meals = []
    for image in table.image:
        meals.append(estimate_photo(folder / image))
        report(f"Estimating {folder.name}", len(meals) / len(table))
    columns = {
        key: column for key, column in {"energy_kcal": "kcal", "protein_g": "protein_g"}.items() if column in table
    }
    scores = {key: _score(meals, table[column].tolist(), key) for key, column in columns.items()}
    return {"photos": len(meals), "refused": sum(not meal.is_food for meal in meals), **scores}


def _score(meals: Sequence[Meal], truths: Sequence[float], key: str) -> dict[str, float]:
    """A photo that is refused counts as an estimate of nothing, with the truth outside its range."""
    estimates = [sum(i.grams for i in meal.items) if key == "grams" else getattr(meal.total, key) for meal in meals]
    errors = [abs((estimate or 0) - truth) for estimate, truth in zip(estimates, truths, strict=True)]
    score = {"photos": len(meals), "mae": mean(errors)}
    ranges = [(*meal.range[key], truth) for meal, truth in zip(meals, truths, strict=True) if key in meal.range]
    if ranges:
        score["inside_range"] = sum(low <= truth <= high for low, high, truth in ranges) / len(meals)
        score["median_width"] = median(high - low for low, high, _ in ranges)
    return {name: round(value, 3) for name, value in score.items()}
