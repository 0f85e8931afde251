"""A meal as rows of text, for the app and the terminal alike."""

from collections.abc import Sequence

from platewise.tools.catalog.records import Source
from platewise.tools.meals.meal import Meal
from platewise.tools.nutrients import MACROS, MEASURES, Nutrient, Nutrients, number, quantity, word

_ORIGINS = {"off": "Open Food Facts records", "own": "Your foods", "stated": "No record"}


def amount(nutrients: Nutrients, nutrient: Nutrient) -> str:
    value = nutrients.of(nutrient)
    return "unknown" if value is None else quantity(nutrient, value)


def macros(nutrients: Nutrients) -> dict[str, str]:
    return {word(nutrient).capitalize(): amount(nutrients, nutrient) for nutrient in MACROS}


def totals(meal: Meal) -> dict[str, str]:
    """Where an item's value is unknown, the others' sum is a floor."""
    floors = macros(meal.at_least)
    return {
        name: text if text == floors[name] else f"at least {floors[name]}" for name, text in macros(meal.total).items()
    }


def unmatched(meal: Meal) -> str:
    return f"Not counted, as no record matches: {'; '.join(meal.unmatched)}."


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
    notes: dict[str, list[str]] = {}
    for assumption, names in foods.items():
        notes.setdefault(", ".join(names), []).append(assumption)
    lines = [f"{names}: {'; '.join(said)}." for names, said in notes.items()]
    return " ".join(line[0].upper() + line[1:] for line in lines)


def citations(sources: Sequence[Source]) -> str:
    origins: dict[str, list[str]] = {}
    for source in dict.fromkeys(sources):
        origin = _ORIGINS.get(source.id.partition(":")[0], "USDA records")
        origins.setdefault(origin, []).append(source.name if source.id == "stated" else f"{source.name} ({source.id})")
    return ". ".join(f"{origin}: {'; '.join(names)}" for origin, names in origins.items())
