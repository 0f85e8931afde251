"""Everyday foods: the model-written table that gives catalog records their plain names and usual servings."""

from functools import cache
from typing import Literal

from platewise.tools.catalog.records import Portion
from platewise.tools.catalog.words import DATA, key, phrases, read_table, words
from platewise.tools.nutrients import MEASURES, Frozen

_LONGEST_NAME = 5  # words


class Everyday(Frozen):
    label: str
    aliases: tuple[str, ...]
    record: str  # the name of its catalog record
    portion: Portion
    role: Literal["add", "food", "garnish", "drink"]  # "add" may be suggested as an addition to a meal
    suits: Literal["savory", "sweet", "both"] | None
    tags: frozenset[str]  # allergens and animal products that it usually contains: inferred, not declared


@cache
def everyday_foods() -> tuple[Everyday, ...]:
    foods = []
    for path in sorted(DATA.glob("everyday_*.csv")):
        for row in read_table(path):
            portion = Portion(text=row["portion"], amount=float(row["grams"]), assumed=True)
            lists = {column: [part for part in row[column].split(";") if part] for column in ("aliases", "tags")}
            foods.append(Everyday.model_validate(row | lists | {"portion": portion, "suits": row["suits"] or None}))
    return tuple(foods)


@cache
def everyday_names() -> dict[str, Everyday]:
    """Every label and alias, as a `key`. A label wins over another food's alias."""
    aliases = {key(alias): food for food in everyday_foods() for alias in food.aliases}
    return aliases | {key(food.label): food for food in everyday_foods()}


def everyday(name: str) -> Everyday | None:
    return everyday_names().get(key(name))


def foods_named(text: str) -> list[str]:
    """The everyday foods named in the text, each as a `key`, in order. The longest name wins."""
    names = _names_of_foods_only()
    return [phrase for phrase in phrases(words(text), names, _LONGEST_NAME) if phrase in names]


@cache
def _names_of_foods_only() -> frozenset[str]:
    """In a sentence, "sugar" and "salt" are nutrients."""
    return frozenset(everyday_names()) - {key(word) for measure in MEASURES.values() for word in measure.words}


@cache
def usual_portions() -> dict[str, Portion]:
    """By the name of the record."""
    return {food.record: food.portion for food in reversed(everyday_foods())}
