"""Foods by the names that people type, each with its closest record and what one weighs. Model-written."""

from functools import cache
from typing import NamedTuple

from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.catalog.words import DATA, read_table, words

_JOINTS = {"a": "", "an": "", "the": "", "of": ""} | dict.fromkeys(("and", "n", "with", "w", "in", "on"), "and")
_STATES = {"raw": "raw", "uncooked": "raw", "dry": "dry", "cooked": "cooked"}


class Named(NamedTuple):
    record: str
    each_g: float | None = None
    serving_g: float | None = None


def name_key(name: str) -> str:
    """ "Rice, dry" meets "dry rice", and "mac n cheese" meets "mac & cheese"."""
    said = [form for word in words(name.replace("&", " and ")) if (form := _JOINTS.get(word, word))]
    return " ".join([*(_STATES[word] for word in said if word in _STATES), *(w for w in said if w not in _STATES)])


def named(name: str) -> Named | None:
    return named_foods().get(name_key(name))


@cache
def named_foods() -> dict[str, Named]:
    """By `name_key`. An everyday food keeps its record."""
    return {name_key(name): food for name, food in spellings().items()}


@cache
def spellings() -> dict[str, Named]:
    """By each name as it is written."""
    found = {
        name: Named(row["record"], *(float(row[column]) if row[column] else None for column in ("each_g", "serving_g")))
        for row in read_table(DATA / "named_foods.csv")
        for name in row["names"].split(";")
    }
    weights = {name_key(name): food for name, food in found.items()}
    everyday = [(alias, food) for food in everyday_foods() for alias in food.aliases]
    for name, food in (*everyday, *((food.label, food) for food in everyday_foods())):
        found.pop(name, None)
        found[name] = weights.get(name_key(name), Named(food.record))._replace(record=food.record)
    return found
