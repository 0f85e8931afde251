"""The words for amounts. Cups, spoons and pints are US ones."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from platewise.tools.catalog.words import read_table, singular

DATA = Path(__file__).parent / "data"
# Each size, and how much it changes a portion that has no such size
SIZES = {"mini": 0.4, "thin": 0.7, "small": 0.7, "medium": 1, "regular": 1, "thick": 1.4, "large": 1.35, "xl": 1.7}
SIZE_WORDS = {
    **{size: size for size in SIZES},
    **dict.fromkeys(("miniature", "tiny", "bitesize", "funsize", "slider"), "mini"),
    **dict.fromkeys(("sm", "sml", "little", "lil", "snacksize", "jr", "junior"), "small"),
    **dict.fromkeys(("med", "md", "grande"), "medium"),
    **dict.fromkeys(("reg", "standard", "normal", "average"), "regular"),
    **dict.fromkeys(("lg", "lrg", "lge", "big", "venti", "kingsize"), "large"),
    **dict.fromkeys(("jumbo", "huge", "massive", "giant"), "xl"),
}
# Amounts of two words, made one, in typed text and in USDA's portions alike
JOINED = {
    r"\b(?:fl\.?|fluid)[ -]?(?:oz|ounces?)\b": "floz",
    r"\bcubic inch(?:es)?\b": "cubicinch",
    r"\bextra[ -]large\b|\bx-large\b": "xl",
    r"\b(bite|fun|snack|king)[ -]sized?\b": r"\1size",
    r"\b(table|tea|dessert|serving) (spoons?)\b": r"\1\2",
    r"\bsliver\b": "thin slice",
    r"\bjuice box": "juicebox",
    r"\bsingle[ -]serv(?:ing|e)\b": "individual",
}

Kind = Literal["weight", "volume", "vessel", "serving", "piece"]


class Unit(NamedTuple):
    name: str
    kind: Kind
    size: float  # grams for a weight; millilitres for a volume, or for a vessel's usual fill; else usual servings
    like: tuple[str, ...]  # USDA's portions that can stand in for it

    @property
    def is_measure(self) -> bool:
        return self.kind in ("weight", "volume")

    @property
    def label(self) -> str:
        return {"floz": "fl oz", "cubicinch": "cubic inch", "servingspoon": "serving spoon"}.get(self.name, self.name)


@cache
def units() -> dict[str, Unit]:
    """By each of their words, in the singular."""
    found: dict[str, Unit] = {}
    for row in read_table(DATA / "units.csv"):
        like = tuple(filter(None, row["like"].split(";")))
        unit = Unit(row["unit"], cast(Kind, row["kind"]), float(row["size"] or 1), like)
        found |= {singular(word): unit for word in (row["unit"], *row["also"].split(";")) if word}
    return found
