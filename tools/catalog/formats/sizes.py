"""The weight or volume in a serving's description."""

import re
from typing import NamedTuple

from platewise.tools.catalog.words import fold, singular
from platewise.tools.meals.units import JOINED, units
from platewise.tools.numbers import NUMBER, in_digits

_MEASURE = re.compile(rf"(?:({NUMBER}) ?[x\u00d7] ?)?({NUMBER}) ?([a-z]+)")
_HOUSEHOLD = ("cup", "tbsp", "tsp", "dessertspoon")  # of a solid, these say nothing of its basis
_LARGEST = 20_000


class Size(NamedTuple):
    amount: float
    unit: str  # "g" or "ml"


def read_size(text: str) -> Size | None:
    """From "1 bar (45 g)", "1/2 oz" or "2 x 25 g". Grams come first, then millilitres."""
    text = fold(re.sub("[\u00bc-\u00be]", r" \g<0>", text[:200]))
    for pattern, replacement in JOINED.items():
        text = re.sub(pattern, replacement, text)
    found = []
    for count, amount, word in _MEASURE.findall(in_digits(" ".join(text.split()))):
        unit = units().get(singular(word))
        if unit and unit.is_measure and unit.name not in _HOUSEHOLD:
            size = Size(float(count or 1) * float(amount) * unit.size, "g" if unit.kind == "weight" else "ml")
            found += [((unit.name != "g", unit.name != "ml"), size)] if 0 < size.amount < _LARGEST else []
    return min(found, key=lambda pair: pair[0])[1] if found else None
