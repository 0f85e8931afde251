"""Scores typed meals and product search, through the functions that users call."""

import json
from pathlib import Path
from random import Random

import pandas as pd

from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.search import search
from platewise.tools.catalog.words import key
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.meal import Meal
from platewise.tools.meals.typed import estimate_meal
from platewise.tools.progress import report

_CLOSE_G = 7.5


def score_nutribench(labels: Path, *, development: bool) -> dict[str, object]:
    """Rows that divide by 4 are for development, and the others are held out. A meal with no estimate counts as 0 g."""
    meals = pd.read_csv(labels)
    meals = meals[(meals.row % 4 == 0) == development]
    found = [meal.at_least.carbohydrate_g or 0 for meal in _estimates(list(meals.meal_description))]
    errors = (meals.carb_g - found).abs()
    groups = {"all": errors, **{str(split): some for split, some in errors.groupby(meals.split)}}
    return {
        name: {"meals": len(some), "within_7.5_g": round((some <= _CLOSE_G).mean(), 3), "mae_g": round(some.mean(), 1)}
        for name, some in groups.items()
    }


def score_messages(messages: Path) -> dict[str, object]:
    """Each line has a `text`, its number of `foods` and the range of `kcal` to accept."""
    cases = pd.DataFrame(map(json.loads, messages.read_text(encoding="utf-8").splitlines()))
    meals = _estimates(list(cases.text))
    kcal, low, high = (
        pd.Series([meal.at_least.energy_kcal or 0 for meal in meals]),
        cases.kcal.map(min),
        cases.kcal.map(max),
    )
    return {
        "messages": len(cases),
        "calories_in_range": round(kcal.between(low, high).mean(), 3),
        "median_error": round((2 * kcal / (low + high) - 1).abs().median(), 3),
        "right_number_of_foods": round((cases.foods == [len(meal.items) for meal in meals]).mean(), 3),
        "with_unmatched_words": round(sum(bool(meal.unmatched) for meal in meals) / len(meals), 3),
    }


def score_product_search(count: int) -> dict[str, object]:
    """How often a product, or its twin in another pack size, is found by its brand and name."""
    random, ranks = Random(0), []
    for done, product in enumerate(sample_products(count)):
        report("Searching", done / count)
        for style, query in product_queries(product, random).items():
            found = [(key(one.name), one.brand) for one in search(query)]
            wanted = key(product.name), product.brand
            ranks.append({"style": style, "first": found[:1] == [wanted], "in_ten": wanted in found})
    return {str(style): dict(row) for style, row in pd.DataFrame(ranks).groupby("style").mean().round(3).iterrows()}


def sample_products(count: int) -> list[Record]:
    shelf = max(catalog().products, key=lambda one: sum(one.summary["kinds"].values()))
    size = sum(shelf.summary["kinds"].values())
    return [one for one in shelf.records(Random(0).sample(range(size), min(size, 4 * count))) if one.brand][:count]


def product_queries(product: Record, random: Random) -> dict[str, str]:
    brand, name = (product.brand or "").split()[:2], product.name.replace(",", " ").split()[:20]
    at = max(range(len(name)), key=lambda at: len(name[at]))
    slip = random.randrange(len(name[at]))
    mistyped = [*name[:at], name[at][:slip] + name[at][slip + 1 :], *name[at + 1 :]]
    queries = {"brand_and_name": name, "brand_and_three_words": name[:3], "with_a_typo": mistyped}
    return {style: " ".join([*brand, *said]).lower()[:200] for style, said in queries.items()}


def _estimates(texts: list[str]) -> list[Meal]:
    meals: list[Meal] = []
    for text in texts:
        report("Estimating the meals", len(meals) / len(texts))
        try:
            meals.append(estimate_meal(text))
        except PlatewiseError as error:
            meals.append(Meal(is_food=False, unmatched=(str(error),)))
    return meals
