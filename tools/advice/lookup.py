"""Named foods, a serving each, and how two of them compare."""

from collections.abc import Sequence
from typing import Literal

from platewise.tools.advice.levels import Level, serving_level
from platewise.tools.catalog.everyday import everyday
from platewise.tools.catalog.records import TYPICAL, Portion, Record, Source
from platewise.tools.catalog.search import respell, search, without_amount
from platewise.tools.meals.weighing import usual_grams
from platewise.tools.nutrients import MACROS, Frozen, Nutrient, Nutrients, figures, number, word

_ABOUT_THE_SAME = 0.1


class Serving(Frozen):
    food: str
    source: Source
    size: str  # "1 cup, 158 g"
    nutrients: Nutrients
    is_closest: bool  # found by search, not by its everyday name
    is_assumed: bool = False  # the size is not one that USDA publishes for the record
    level: Level | None


class Lookup(Frozen):
    kind: Literal["lookup"] = "lookup"
    nutrient: Nutrient | None
    servings: tuple[Serving, ...]
    missing: tuple[str, ...]

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(serving.source for serving in self.servings)

    @property
    def shown(self) -> tuple[Nutrient, ...]:
        return tuple(dict.fromkeys((self.nutrient, "calories"))) if self.nutrient else MACROS

    @property
    def comparison(self) -> str | None:
        nutrient = self.nutrient or "calories"
        known = [(amount, one.food) for one in self.servings if (amount := one.nutrients.of(nutrient)) is not None]
        if len(known) != 2:
            return None
        (least, _), (most, winner) = sorted(known)
        if most - least <= _ABOUT_THE_SAME * most:
            return f"they have about the same {word(nutrient)}"
        return f"{winner} has more {word(nutrient)}"

    def lines(self) -> list[str]:
        lines = [f"No record of {name}." for name in self.missing]
        for serving in self.servings:
            heading = "Closest record" if serving.is_closest else "Record"
            lines.append(f"{heading}: {serving.food} ({serving.size}) has {figures(serving.nutrients, self.shown)}.")
            if serving.level and self.nutrient and len(self.servings) == 1:
                lines.append(f"That serving is {serving.level} in {word(self.nutrient)}.")
        return [*lines, f"Per serving, {self.comparison}."] if self.comparison else lines


def look_up(foods: Sequence[str], nutrient: Nutrient | None = None) -> Lookup:
    found = {name: _serving(name, nutrient) for name in foods}
    return Lookup(
        nutrient=nutrient,
        servings=tuple(serving for serving in found.values() if serving),
        missing=tuple(name for name, serving in found.items() if not serving),
    )


def _serving(name: str, nutrient: Nutrient | None) -> Serving | None:
    for record in search(name, limit=1):
        plain = everyday(respell(without_amount(name)))
        portion = plain.portion if plain else _usual_portion(record)
        weight = f"{number(portion.amount)} {record.unit}"
        measure = portion.text.partition("(")[0].partition(",")[0].strip()  # "1 cup, chopped (1/2 inch pieces)"
        nutrients = record.nutrients_in(portion.amount)
        amount = nutrients.of(nutrient) if nutrient else None
        return Serving(
            food=plain.label if plain else record.name,
            source=record.source,
            size=", ".join(filter(None, dict.fromkeys((measure, weight)))),
            nutrients=nutrients,
            is_closest=plain is None,
            is_assumed=portion.assumed,
            level=serving_level(nutrient, amount) if nutrient and amount is not None else None,
        )
    return None


def _usual_portion(record: Record) -> Portion:
    """The one nearest to what people have. A record's first may be "1 fl oz"."""
    usual_g, named = usual_grams(record), (one for one in record.portions if one.text != TYPICAL)
    return min(named, key=lambda one: abs(one.amount - usual_g), default=Portion(text="", amount=100))
