"""Scores estimated meals against labelled dishes."""

from collections.abc import Mapping
from statistics import mean, median

from platewise.finetune.photo.dishes import Dish
from platewise.tools.catalog.everyday import everyday
from platewise.tools.catalog.lexicon import main_term
from platewise.tools.catalog.terms import terms
from platewise.tools.meals.meal import Meal
from platewise.tools.photo.vif2 import QUANTITIES

VISIBLE = 0.05  # of a plate's weight. Nobody sees the salt.

Estimates = Mapping[Dish, Meal]


def score_meals(meals: Estimates) -> dict[str, object]:
    """Whatever the labels allow."""
    scores: dict[str, object] = {"photos": len(meals), "refused": sum(not meal.is_food for meal in meals.values())}
    for key in QUANTITIES:
        if known := [(meal, dish.totals[key]) for dish, meal in meals.items() if key in dish.totals]:
            scores[key] = _errors(known, key)
    if listed := {dish: meal for dish, meal in meals.items() if dish.ingredients}:
        scores["ingredients"] = _ingredients(listed)
    if titled := [(dish.name, [item.name for item in meal.items]) for dish, meal in meals.items() if dish.name]:
        scores["dish_named"] = {
            "in_full": _share([{*terms(dish)} <= {*terms(" , ".join(names))} for dish, names in titled]),
            "by_its_kind": _share([any(_is_same(dish, name) for name in names) for dish, names in titled]),
        }
    return scores


def visible(dish: Dish) -> list[str]:
    return [name for name, grams in dish.ingredients.items() if grams >= VISIBLE * sum(dish.ingredients.values())]


def _errors(known: list[tuple[Meal, float]], key: str) -> dict[str, float]:
    """A photo that is refused counts as an estimate of nothing, with the truth outside its range."""
    pairs = [
        (sum(item.grams for item in meal.items) if key == "grams" else getattr(meal.total, key) or 0, truth)
        for meal, truth in known
    ]
    usual = median(truth for _, truth in pairs)
    score = {
        "photos": len(known),
        "mae": mean(abs(estimate - truth) for estimate, truth in pairs),
        "median_bias": median(estimate - truth for estimate, truth in pairs),
        "mae_of_a_constant": mean(abs(usual - truth) for _, truth in pairs),
    }
    if ranges := [(*meal.range[key], truth) for meal, truth in known if key in meal.range]:
        score["inside_range"] = sum(low <= truth <= high for low, high, truth in ranges) / len(known)
        score["median_width"] = median(high - low for low, high, _ in ranges)
    return {name: round(value, 3) for name, value in score.items()}


def _ingredients(meals: Estimates) -> dict[str, float]:
    pairs = [([item.name for item in meal.items], visible(dish)) for dish, meal in meals.items()]
    precision = _share([any(_is_same(name, one) for one in true) for named, true in pairs for name in named])
    recall = _share([any(_is_same(name, one) for name in named) for named, true in pairs for one in true])
    return {
        "precision": precision,
        "recall": recall,
        "f1": round(2 * precision * recall / (precision + recall or 1), 3),
    }


def _is_same(name: str, other: str) -> bool:
    """One everyday food, or one kind: "jasmine rice" and "white rice"."""
    return main_term(name) == main_term(other) or (everyday(name) or name) == (everyday(other) or other)


def _share(outcomes: list[bool]) -> float:
    return round(sum(outcomes) / max(len(outcomes), 1), 3)
