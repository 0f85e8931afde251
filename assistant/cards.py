"""A meal as rows of text, for the app and the terminal alike."""

from collections.abc import Sequence

from platewise.tools.catalog.records import Source
from platewise.tools.meals.meal import Meal
from platewise.tools.nutrients import MACROS, MEASURES, Nutrient, Nutrients, number, quantity, word


def amount(nutrients: Nutrients, nutrient: Nutrient) -> str:
    value = nutrients.of(nutrient)
    return "unknown" if value is None else quantity(nutrient, value)


def macros(nutrients: Nutrients) -> dict[str, str]:
    return {word(nutrient).capitalize(): amount(nutrients, nutrient) for nutrient in MACROS}


def ranges(meal: Meal) -> dict[str, str]:
    ends = {nutrient: meal.range.get(MEASURES[nutrient].key) for nutrient in MACROS}
    return {
        word(nutrient).capitalize(): f"{round(pair[0])} to {quantity(nutrient, round(pair[1]))}" if pair else ""
        for nutrient, pair in ends.items()
    }


def rows(meal: Meal) -> list[dict[str, str]]:
    return [{"Food": item.name, "Weight": f"{number(item.grams)} g", **macros(item.nutrients)} for item in meal.items]


def assumptions(meal: Meal) -> str:
    """As in "Rice, beans: weight estimated from the photo."."""
    foods: dict[str, list[str]] = {}
    for item in meal.items:
        for assumption in item.assumptions:
            foods.setdefault(assumption, []).append(item.name)
    lines = [f"{', '.join(names)}: {assumption}." for assumption, names in foods.items()]
    return " ".join(line[0].upper() + line[1:] for line in lines)


def citations(sources: Sequence[Source]) -> str:
    return "USDA records: " + "; ".join(f"{source.name} ({source.id})" for source in sources)
