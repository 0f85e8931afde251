"""Scores the photo tool, through the code that users call."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from platewise.finetune.photo.cache import CachedEncoder
from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.examples import prepare, trainable
from platewise.finetune.photo.metrics import VISIBLE, Estimates, score_meals, visible
from platewise.finetune.photo.sights import embed_sights
from platewise.finetune.photo.train import fit
from platewise.tools.catalog.words import key
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.corrections import correct_meal
from platewise.tools.meals.meal import Meal
from platewise.tools.meals.remarks import read_remarks
from platewise.tools.meals.typed import estimate_meal
from platewise.tools.photo.encoder import Encoder
from platewise.tools.photo.estimate import estimate_with, photo_model
from platewise.tools.photo.images import load_photo
from platewise.tools.photo.model import PhotoModel
from platewise.tools.progress import report

_NOTES: dict[str, Callable[[Dish], str]] = {
    "": lambda dish: "",
    "told_the_foods": lambda dish: "it is " + ", ".join(visible(dish)),
    "told_the_weight": lambda dish: f"{dish.totals['grams']:.0f} g in total" if "grams" in dish.totals else "",
}


def cross_validate(dishes: Sequence[Dish], encoder: CachedEncoder, *, fuse: bool = True) -> dict[str, object]:
    """Each fold is scored by a model, ranges included, that was fitted on the other folds."""
    dishes, sights = trainable(dishes), embed_sights(encoder)
    examples = prepare(dishes, encoder, sights)
    meals: dict[str, dict[Dish, Meal]] = {way: {} for way in _NOTES if fuse or not way}
    for fold in examples.folds.unique().tolist():
        model = fit(examples.only(examples.folds != fold), encoder.identity, sights, fuse=fuse)
        held = [dish for dish, own in zip(dishes, examples.folds.tolist(), strict=True) if own == fold]
        for way in meals:
            meals[way] |= _estimate(model, encoder, held, way)
    alone = meals.pop("")
    mixed = {dish: meal for dish, meal in alone.items() if _is_mixed(dish)}
    told = {way: score_meals(some)["energy_kcal"] for way, some in meals.items()}
    return {"all": score_meals(alone), "mixed_plates": score_meals(mixed), **told}


def score_folder(dishes: Sequence[Dish], cache: Path) -> dict[str, object]:
    """The current model, from the photo alone. Designs are compared on the odd rows, so the even ones are apart."""
    model = photo_model()
    meals = _estimate(model, CachedEncoder(model.encoder, cache), dishes, "")
    groups = {
        group: {dish: meals[dish] for dish in dishes if dish.group == group} for group in {d.group for d in dishes}
    }
    return score_meals(meals) | {
        "even_rows": score_meals({dish: meals[dish] for dish in dishes[1::2]}),
        "groups": {group: score_meals(groups[group]) for group in sorted(groups) if group},
    }


def score_remarks(path: Path) -> dict[str, object]:
    """Each line has the foods that were seen, a message, and what must be true of the meal afterwards."""
    outcomes: dict[str, list[bool]] = {"corrections": [], "other_messages": []}
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        seen = estimate_meal("; ".join(f"{grams} g {name}" for name, grams in case["seen"].items()))
        results = outcomes["other_messages" if case["unchanged"] else "corrections"]
        try:
            meal = correct_meal(seen, case["text"])
        except PlatewiseError:
            results.append(False)
            continue
        checks = [
            *(bool(_grams_of(word, meal)) for word in case["has"]),
            *(not _grams_of(word, meal) for word in case["lacks"]),
            *(abs(_grams_of(word, meal) - grams) <= 0.03 * grams for word, grams in case["grams"].items()),
            not case["total_g"] or abs(_grams_of("", meal) - case["total_g"]) <= 0.03 * case["total_g"],
            not case["unchanged"] or meal.foods == seen.foods,
        ]
        results.append(all(checks))
    return {kind: {"messages": len(some), "right": sum(some)} for kind, some in outcomes.items()}


def _grams_of(word: str, meal: Meal) -> float:
    return sum(item.grams for item in meal.items if key(word) in key(item.name))


def _estimate(model: PhotoModel, encoder: Encoder, dishes: Sequence[Dish], way: str) -> Estimates:
    meals = {}
    for dish in dishes:
        meals[dish] = estimate_with(model, encoder, load_photo(dish.photo), read_remarks(_NOTES[way](dish)))
        report("Estimating the photos", len(meals) / len(dishes))
    return meals


def _is_mixed(dish: Dish) -> bool:
    return max(dish.ingredients.values(), default=0) < (1 - VISIBLE) * sum(dish.ingredients.values())
