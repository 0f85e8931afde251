"""The allergens and animal products in a food: read from a product's statement, or inferred from a food's name."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Literal, cast, get_args

from platewise.tools.catalog.words import DATA, key, phrases, read_table, words
from platewise.tools.nutrients import Frozen

Tag = Literal[
    "milk", "egg", "fish", "crustacean", "mollusc", "tree_nut", "peanut", "wheat", "gluten", "soy", "sesame",
    "celery", "mustard", "sulphite", "lupin", "meat", "pork", "animal",
]  # fmt: skip
TAGS: tuple[Tag, ...] = get_args(Tag)

_IMPLIED = {"wheat": ("gluten",), "pork": ("meat", "animal")} | dict.fromkeys(
    ("meat", "milk", "egg", "fish", "crustacean", "mollusc"), ("animal",)
)
_LONGEST_TERM = 4  # words
_PARTS = re.compile(r"[,;:.()\[\]{}\n]")
_WARNING = re.compile(
    r"\b(?:may (?:also )?contain|traces? of|(?:made|produced|processed|manufactured|pack\w+) (?:in|on) (?:an? |the )?"
    r"(?:same |shared )?(?:facility|plant|equipment|line|factory))[^.)\]]*",
    re.IGNORECASE,
)
_LEFT_OUT = re.compile(r"\b(?:no|without|excluding) \w+|\b(?:gluten|meat|egg)[ -]free\b", re.IGNORECASE)
_PLANT_BASED = re.compile(r"\b(?:meatless|vegetarian|vegan|veggie burger)\b", re.IGNORECASE)


class Tags(Frozen):
    contains: tuple[Tag, ...] = ()
    may_contain: tuple[Tag, ...] = ()
    inferred: bool = False  # what such a food usually contains: nobody declared it

    @classmethod
    def of(cls, contains: Iterable[str], may_contain: Iterable[str] = (), *, inferred: bool = False) -> "Tags":
        sure = _closed(contains)
        return cls(
            contains=tuple(tag for tag in TAGS if tag in sure),
            may_contain=tuple(tag for tag in TAGS if tag in may_contain and tag not in sure),
            inferred=inferred,
        )


def read_statement(statement: str, declared: Tags | None = None) -> Tags:
    declared = declared or Tags()
    warnings = ",".join(_WARNING.findall(statement))
    return Tags.of(
        {*_found(_WARNING.sub("", statement), dishes=False), *declared.contains},
        {*_found(warnings, dishes=False), *declared.may_contain} - {"animal", "meat"},
    )


def infer_tags(name: str, category: str | None, recipe: str | None = None) -> Tags:
    found = _found(_LEFT_OUT.sub(",", name), dishes=True) | _by_category().get(category or "", set())
    found |= _everyday().get(name, set())
    if _PLANT_BASED.search(name):
        found -= {"meat", "pork", "fish", "crustacean", "mollusc"}
    if re.search(r"\bgluten[ -]free\b", name, re.IGNORECASE):
        found -= {"wheat", "gluten"}
    for ingredient in recipe.split(" | ") if recipe else ():
        found |= set(_ingredient_tags(ingredient))
    return Tags.of(found, inferred=True)


@lru_cache(5000)
def _ingredient_tags(name: str) -> tuple[Tag, ...]:
    return infer_tags(name, None).contains


def _found(text: str, *, dishes: bool) -> set[str]:
    parts = _PARTS.split(text)
    if dishes and len(parts) > 1:  # USDA writes "Milk, coconut" and "Beans, kidney"
        turned = key(f"{parts[1]} {parts[0]}")
        parts = [turned, *parts[2:]] if turned in _terms(dishes) else parts
    return {tag for part in parts for tag in _in_part(part, dishes)}


@lru_cache(50_000)
def _in_part(part: str, dishes: bool) -> frozenset[str]:
    terms = _terms(dishes)
    return frozenset(tag for term in phrases(words(part), terms, _LONGEST_TERM) for tag in terms.get(term, ()))


def _closed(tags: Iterable[str]) -> set[str]:
    return {implied for tag in tags for implied in (tag, *_IMPLIED.get(tag, ()))}


@cache
def _terms(dishes: bool) -> dict[str, tuple[Tag, ...]]:
    """A term without tags shields its words, as "cocoa butter" does."""
    names = ("tags_ingredients.csv", "tags_dishes.csv")[: 1 + dishes]
    rows = (row for name in names for row in read_table(DATA / name))
    return {key(row["term"]): cast(tuple[Tag, ...], tuple(filter(None, row["tags"].split(";")))) for row in rows}


@cache
def _by_category() -> dict[str, set[str]]:
    return {row["category"]: set(row["tags"].split(";")) for row in read_table(DATA / "tags_categories.csv")}


@cache
def _everyday() -> dict[str, set[str]]:
    rows = (row for path in sorted(DATA.glob("everyday_*.csv")) for row in read_table(path))
    return {row["record"]: set(filter(None, row["tags"].split(";"))) for row in rows}
