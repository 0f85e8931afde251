"""A labelled dish, from any data set."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from platewise.tools.catalog.words import key

FOLDS = 5
_NO_INGREDIENT = {
    *("", "deprecated", "plate only", "plate", "bowl", "cup", "fork", "knife", "spoon", "chopstick", "napkin", "tray"),
    *("meat", "vegetable", "fruit", "food", "ingredient", "seasoning", "spice", "sauce", "garnish", "topping"),
}


@dataclass(frozen=True, eq=False)
class Dish:
    id: str
    takes: tuple[tuple[Path, ...], ...]  # each is one still photo, or the sampled frames of one video
    totals: Mapping[str, float]  # those of the QUANTITIES that are known
    ingredients: Mapping[str, float] = field(default_factory=dict)  # grams, or 1 each where they weren't weighed
    fold: int | None = None
    is_test: bool = False
    group: str = ""  # such as the restaurant
    name: str = ""

    @property
    def photo(self) -> Path:
        return self.takes[0][0]


def ingredient_name(text: str) -> str | None:
    """Without notes in brackets. None for a utensil, or a word as vague as "meat"."""
    name = " ".join(re.sub(r"\(.*?\)|\[.*?\]|_", " ", text.lower()).split())
    return None if key(name) in _NO_INGREDIENT else name


def ingredients_of(amounts: Iterable[tuple[str, float]], spellings: dict[str, str]) -> dict[str, float]:
    """`spellings` gathers a data set's vocabulary, so that "egg" and "eggs" are one ingredient throughout."""
    grams: dict[str, float] = {}
    for text, amount in amounts:
        if name := ingredient_name(text):
            name = spellings.setdefault(key(name), name)
            grams[name] = grams.get(name, 0) + amount
    return grams
