"""A record's published portions, and which of them an amount means."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from platewise.tools.catalog.everyday import usual_portions
from platewise.tools.catalog.records import TYPICAL, Portion, Record
from platewise.tools.catalog.words import fold, words
from platewise.tools.meals.units import JOINED, SIZE_WORDS, SIZES, Unit, units

EACH = "each"  # the portion of "2 eggs"
USUAL = "usual"  # the portion when none is said
_COUNT = re.compile(r"(?:(\d+)[ -])?(\d+)/([1-9]\d*)|\d*\.?\d+")
_NO_PORTION = re.compile(
    r"guideline|surface|yield|with ice|not eaten|amount to make|\b100 calorie|^\S+ oz, (?:dry|raw)"
)
_PLAIN = {"medium", "regular", "nfs", "any", "ns", "whole"}
_CONTAINERS = {
    "can",
    "bottle",
    "bag",
    "packet",
    "package",
    "pouch",
    "box",
    "carton",
    "container",
    "jar",
    "tube",
    "loaf",
}
_PARTS = {"slice", "wedge", "cube", "strip", "segment", "leaf", "stick", "ring", "kernel", "chunk", "spear", "half"}


class Measure(NamedTuple):
    portion: Portion
    amount: float  # of one
    unit: Unit | None  # the first that it names
    words: frozenset[str]

    @property
    def label(self) -> str:
        """As in "large slice"."""
        return re.sub(
            r"^[\d./ -]+|^half an? |, NFS|, any size|, NS as to size| \(NFS\)| \(no ice\)", "", self.portion.text
        )


def measures(record: Record) -> Iterator[Measure]:
    """Those that it publishes, then the everyday table's. One borrowed from other foods is left out."""
    everyday = usual_portions().get(record.name)
    for portion in (*(one for one in record.portions if not one.assumed), *([everyday] if everyday else [])):
        text = re.sub("^half an? ", "1/2 ", fold(portion.text))
        if _NO_PORTION.search(re.sub(r"\(.*?yield.*", "", text)):
            continue
        if portion.text == TYPICAL:
            yield Measure(portion, portion.amount, None, frozenset({USUAL}))
            continue
        for pattern, replacement in JOINED.items():
            text = re.sub(pattern, replacement, text)
        number = _COUNT.match(text)
        count = (
            1.0
            if not number
            else int(number[1] or 0) + int(number[2]) / int(number[3])
            if number[2]
            else float(number[0])
        )
        said = [
            word
            for word in words(re.sub(r"\(.*", "", text[number.end() if number else 0 :]))
            if word not in ("or", "of", "size")
        ]
        named = [units()[word] for word in said if word in units()]
        # "1 6 oz container" is a container
        unit = next((one for one in named if not one.is_measure), None) if said and said[0].isdigit() else None
        plain = (units()[word].name if word in units() else SIZE_WORDS.get(word, word) for word in said)
        if count > 0:
            yield Measure(portion, portion.amount / count, unit or next(iter(named), None), frozenset(plain))


def choose(record: Record, unit: Unit | None, size: str | None, hints: Collection[str]) -> Measure | None:
    """The measure for one of a unit, or without a unit for one of the food."""
    name = set(words(record.name))

    def fit(measure: Measure) -> float | None:
        base: float | None
        sizes = measure.words & SIZES.keys()
        others = measure.words - sizes - _PLAIN - {unit.name if unit else "", "or"}
        if unit:
            if unit.is_measure and measure.unit != unit:
                return None
            base = 3 if unit.name in measure.words else 1 if measure.words.intersection(unit.like) else None
        elif USUAL in measure.words or (measure.unit and (measure.unit.is_measure or measure.unit.kind == "serving")):
            return None
        elif (measure.words & (_CONTAINERS | _PARTS)).difference(hints):
            base = -2
        else:
            base = 1 + 1.5 * bool(others & name) + (not others)
        if base is None:
            return None
        is_sized = size in sizes or (size in ("medium", "regular", None) and bool(measure.words & _PLAIN))
        unasked = others.difference(hints, name)
        return (
            base
            + (3 if size else 1) * is_sized
            - (0 if is_sized or not sizes else 3 if sizes & {"mini", "xl"} else 1.5)
            + 2 * len(others.intersection(hints))
            - 0.4 * min(len(unasked), 4)
        )

    fits = [(score, measure) for measure in measures(record) if (score := fit(measure)) is not None]
    best = max(fits, key=lambda pair: pair[0], default=None)
    return best[1] if best and (unit or best[0] > -1) else None
