"""An amount of a food, in grams, with what that assumed."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.everyday import usual_portions
from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.named import Named
from platewise.tools.catalog.records import Record
from platewise.tools.meals.categories import DRINKS
from platewise.tools.meals.measures import EACH, USUAL, Measure, choose, measures
from platewise.tools.meals.mentions import Amount
from platewise.tools.meals.portion_model import predict_grams
from platewise.tools.meals.units import SIZES, Unit, units
from platewise.tools.nutrients import number

_POWDER = re.compile(r"\b(?:powder|dry|mix|instant, not|not reconstituted)\b(?!.*\b(?:prepared|reconstituted)\b)", re.I)
_OIL_G_PER_ML = 0.915
_MOST_COUNTED_G = 900
_TINS = (
    ("soup|baked|chili|refried|milk", 400),
    ("bean|pea|lentil|corn", 250),
    ("fish|tuna|salmon|sardine", 110),
    ("", 400),
)


class Weighed(NamedTuple):
    grams: float
    assumption: str | None = None


def weigh(record: Record, amount: Amount, hints: Collection[str], known: Named | None = None) -> Weighed:
    """`hints` are the words that named the food, and `known` what that name usually weighs."""
    unit, size, count = amount.unit, amount.size, 1 if amount.count is None else amount.count
    hints = {*hints, *amount.hints}
    if not unit and {"footlong", "12inch"} & hints and "sub" in f"{record.name} {' '.join(hints)}".lower():
        count *= 2  # the records are for 6 inches
    if unit and unit.name == "oz" and is_drink(record):
        unit = units()["floz"]
    if unit and unit.kind == "weight":
        return Weighed(count * unit.size)
    if unit and unit.kind == "volume":
        one = _volume(record, unit, hints)
        heaped = 1.5 if {"heaped", "heaping"} & hints else 1
        volume = "" if unit.name == "ml" else f" ({number(count * unit.size)} ml)"
        return Weighed(
            count * one * heaped, f"{count:.4g} {unit.label}{volume} taken as {number(count * one * heaped)} g"
        )
    if known and known.each_g and _is_one_of(record, amount, hints, known):
        grams, label = (
            known.each_g * SIZES.get(size or "", 1),
            " ".join(filter(None, [size, unit.label if unit else "item"])),
        )
    elif unit and unit.kind != "serving":
        grams, label = _piece(record, unit, size, hints)
    elif not unit and not amount.is_bare and _is_counted(record, amount, hints, known):
        grams, label = _each(record, size, hints, count)
    else:
        grams = (
            ((known and known.serving_g) or usual_grams(record)) * SIZES.get(size or "", 1) * (unit.size if unit else 1)
        )
        label = " ".join(filter(None, [size, unit.name if unit and unit.size != 1 else "usual serving"]))
    if not unit and count >= 20 and count * grams > _MOST_COUNTED_G:  # "rice 200"
        meant = units()["ml" if is_drink(record) else "g"]
        return Weighed(
            weigh(record, Amount(count, meant), hints).grams, f"{count:g} taken to mean {count:g} {meant.name}"
        )
    return Weighed(count * grams, f"{'each' if label == 'item' else f'1 {label}'} taken as {number(grams)} g")


def usual_grams(record: Record) -> float:
    if portion := usual_portions().get(record.name):
        return portion.amount
    published = (one for one in measures(record) if USUAL in one.words or record.kind in ("branded", "own"))
    if measure := next(published, None):
        return measure.portion.amount * grams_per_unit(record)
    return _predict(record, {USUAL})


def is_drink(record: Record) -> bool:
    return (record.basis == "100ml" or bool(DRINKS.search(record.category or ""))) and not _POWDER.search(record.name)


def grams_per_unit(record: Record) -> float:
    """What a gram or a millilitre of the record's basis weighs."""
    if record.basis == "100g":
        return 1
    nutrients = record.nutrients
    return round(1 - 0.001 * (nutrients.fat_g or 0) + 0.0038 * (nutrients.carbohydrate_g or 0), 2)


def _is_one_of(record: Record, amount: Amount, hints: Collection[str], known: Named) -> bool:
    """Whether the amount counts what the name's own weight is for. A published size or unit outranks that."""
    if amount.unit:
        is_whole = amount.unit.name in ("piece", "bar", "stick", "link", "ball", "patty", "fillet", "strip")
        is_packed = amount.unit.name in ("packet", "package", "bag", "container", "can", "bottle") and (
            known.each_g or 0
        ) >= (known.serving_g or 0)
        return is_whole or (is_packed and not choose(record, amount.unit, amount.size, hints))
    if (
        (amount.count or 1) <= 1
        and (amount.size or (amount.count or 1) < 1)
        and (known.serving_g or 0) > 6 * (known.each_g or 0)
    ):
        return False  # "medium fries"
    sized = amount.size and choose(record, None, amount.size, hints)
    return not amount.is_bare and not (sized and amount.size in sized.words)


def _is_counted(record: Record, amount: Amount, hints: Collection[str], known: Named | None) -> bool:
    """ "2 figs" are, but "a salad" is a usual serving, and "small fries" a small one."""
    sized = amount.size and choose(record, None, amount.size, hints)
    if known and known.each_g and sized and amount.size in sized.words and sized.amount < (known.serving_g or 0) / 6:
        return False
    return (
        bool(sized and amount.size in sized.words)
        or (amount.count is not None and bool(choose(record, None, None, hints)))
        or (amount.count or 1) >= 2
        or not (known and known.serving_g)
    )


def _volume(record: Record, unit: Unit, hints: Collection[str]) -> float:
    """One of the unit, in grams: as published, or by the density of another published volume."""
    if record.basis == "100ml":
        return unit.size * grams_per_unit(record)
    if (record.nutrients.fat_g or 0) > 99 and unit.size not in (units()["tbsp"].size, units()["tsp"].size):
        return unit.size * _OIL_G_PER_ML  # FNDDS's cup is 16 rounded spoons
    for other in (unit, *(units()[name] for name in ("cup", "floz", "tbsp", "tsp"))):
        if measure := choose(record, other, None, hints):
            return measure.amount * unit.size / other.size
    if is_drink(record):
        return unit.size * (1 + 0.0038 * (record.nutrients.carbohydrate_g or 0))
    return _predict(record, {"cup"}) * unit.size / units()["cup"].size


def _piece(record: Record, unit: Unit, size: str | None, hints: Collection[str]) -> tuple[float, str]:
    label, scale = " ".join(filter(None, [size, unit.label])), SIZES.get(size or "", 1)
    if (
        unit.name == "can"
        and not is_drink(record)
        and (record.nutrients.energy_kcal or 0) < 350
        and not record.is_product
    ):  # USDA's are of all sizes
        tin_g = next(grams for kind, grams in _TINS if re.search(kind, f"{record.name} {record.category}", re.I))
        return scale * tin_g, label + (", drained," if tin_g < _TINS[-1][1] else "")
    if measure := choose(record, unit, size, hints):
        return _sized(record, measure, size)
    if unit.name == "glass" and re.match("wine|liquor", record.category or "", re.IGNORECASE):
        return scale * usual_grams(record), label
    if unit.kind == "vessel":
        grams = _volume(record, units()["ml"], hints) * unit.size
        least = {"handful": 20, "bite": 12}.get(unit.name, 0)  # leaves and flakes are grabbed by more than their volume
        most = 2.2 * usual_grams(record) if unit.name == "bowl" else grams
        return scale * max(min(grams, most), least), label
    if unit.name in ("can", "bottle") and is_drink(record):
        return scale * _volume(record, units()["ml"], hints) * (
            355 if unit.name == "can" else 750 if "wine" in record.name.lower() else 500
        ), label
    if (
        unit.name in ("piece", "bar", "patty", "link", "stick", "fillet", "ball")
        and (one := choose(record, None, size, hints))
        and one.amount <= 1.3 * usual_grams(record)
    ):
        return _sized(record, one, size)
    if record.kind in ("branded", "own") and record.portions and unit.name not in ("piece", "slice", "square"):
        return scale * usual_grams(record), label
    grams = _predict(record, {unit.name, size or "", *hints} & {unit.name, size or "", "individual"})
    is_dessert = unit.name in ("slice", "piece") and re.search("pudding|cakes", record.category or "", re.IGNORECASE)
    return max(grams, 0.6 * scale * usual_grams(record)) if is_dessert else grams, label


def _each(record: Record, size: str | None, hints: Collection[str], count: float) -> tuple[float, str]:
    unit = units()["slice"] if record.name.startswith("Bread") else None
    measure, is_counted = choose(record, None, size, hints) or choose(record, unit, size, hints), count >= 2
    if measure and count >= 5 and count * measure.amount > 5 * usual_grams(record):  # 10 fries aren't 10 orders
        measure = min(
            (one for one in measures(record) if not (one.unit and one.unit.is_measure)), key=lambda one: one.amount
        )
    if measure and (is_counted or size in measure.words or 3 * measure.amount >= usual_grams(record)):
        return _sized(record, measure, size)
    label = " ".join(filter(None, [size, "item"]))
    if is_counted and not is_drink(record) and not (record.kind in ("branded", "own") and record.portions):
        return _predict(record, {EACH}) * SIZES.get(size or "", 1), label
    return usual_grams(record) * SIZES.get(size or "", 1), label.replace("item", "usual serving")


def _sized(record: Record, measure: Measure, size: str | None) -> tuple[float, str]:
    grams = measure.amount * grams_per_unit(record)
    if size is None or size in measure.words or SIZES[size] == 1:
        return grams, measure.label
    published = next((SIZES[word] for word in sorted(measure.words) if word in SIZES), 1)
    return grams * SIZES[size] / published, f"{size} {measure.unit.label if measure.unit else 'item'}"


def _predict(record: Record, portion: Collection[str]) -> float:
    foods = catalog().generics
    vector = foods.vectors[foods.rows[record.name]] if record.name in foods.rows else embed([record.name])[0]
    return predict_grams(record, np.asarray(vector), portion)
