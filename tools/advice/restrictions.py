"""What a person has said that they don't eat. Read generously: leaving out too much does no harm."""

import re
from collections.abc import Iterable

from platewise.tools.catalog.everyday import Everyday, everyday_names
from platewise.tools.catalog.words import key
from platewise.tools.nutrients import Frozen

_SEAFOOD = ("fish", "crustacean", "mollusc")
_DIETS = {
    "vegan": ("animal",),
    "plant based": ("animal",),
    "vegetarian": ("meat", *_SEAFOOD),
    "pescatarian": ("meat",),
    "pescetarian": ("meat",),
    "meatless": ("meat",),
    "halal": ("pork",),
    "kosher": ("pork", "crustacean", "mollusc"),
    "celiac": ("wheat", "gluten"),
    "coeliac": ("wheat", "gluten"),
}
_ALLERGENS = {
    **dict.fromkeys(("milk", "dairy", "lactose", "whey", "casein", "cheese"), ("milk",)),
    **dict.fromkeys(("nut", "almond", "walnut", "cashew", "pistachio", "hazelnut", "pecan"), ("tree_nut", "peanut")),
    **dict.fromkeys(("shellfish", "shrimp", "prawn", "crab", "lobster", "crustacean", "mollusc"), _SEAFOOD[1:]),
    **dict.fromkeys(("peanut", "groundnut"), ("peanut",)),
    **dict.fromkeys(("soy", "soya"), ("soy",)),
    **{name: (name,) for name in ("egg", "fish", "wheat", "sesame", "celery", "mustard")},
    "gluten": ("wheat", "gluten"),
    "seafood": _SEAFOOD,
}
_MEATS = {"meat": ("meat",), "pork": ("pork",), "animal": ("animal",)}
ALLERGY = re.compile(r"\b(al+erg\w*|intoleran\w*|anaphyla\w*|co?eliac|epipen)\b")
_AVOIDING = re.compile(
    rf"{ALLERGY.pattern}|\b(no|not|non|never|without|free|avoid\w*|hate|dislike|dont|doesnt|cant|cannot|wont|"
    r"except|sensitiv\w*|react\w*|off|gave up|apart from|other than|beside)\b"
)


class Restrictions(Frozen):
    tags: frozenset[str] = frozenset()
    foods: frozenset[str] = frozenset()  # names, as a `key`
    allergy: bool = False

    def allow(self, food: Everyday) -> bool:
        return not food.tags & self.tags and not any(_names(key(food.label), name) for name in self.foods)


def read_restrictions(messages: Iterable[str]) -> Restrictions:
    tags: set[str] = set()
    foods: set[str] = set()
    allergy = False
    for text in map(key, messages):
        tags |= _tags(text, _DIETS)
        allergy |= bool(ALLERGY.search(text))
        if _AVOIDING.search(text):
            tags |= _tags(text, _ALLERGENS | _MEATS)
            named = {name: food for name, food in everyday_names().items() if _names(text, name)}
            foods |= {*named, *(key(food.label) for food in named.values())}
    return Restrictions(tags=frozenset(tags), foods=frozenset(foods), allergy=allergy)


def tags_named(message: str) -> set[str]:
    """What the allergens and diets in a message stand for, whether or not the person avoids them."""
    return _tags(key(message), _ALLERGENS | _DIETS | _MEATS)


def _tags(text: str, terms: dict[str, tuple[str, ...]]) -> set[str]:
    return {tag for term, tags in terms.items() if _names(text, term) for tag in tags}


def _names(text: str, term: str) -> bool:
    return f" {term} " in f" {text} "
