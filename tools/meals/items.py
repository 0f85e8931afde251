"""A matched food as an item of a meal."""

import re
from dataclasses import replace

from platewise.tools.catalog.named import named
from platewise.tools.catalog.plausibility import impossibility
from platewise.tools.catalog.records import Record, Source
from platewise.tools.catalog.words import words
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.categories import BREADS, FLESH, HANDHELD, HOT_DRINKS, WEIGHED_RAW_OR_COOKED
from platewise.tools.meals.matching import Food, Matcher
from platewise.tools.meals.meal import MealItem, scaled
from platewise.tools.meals.mentions import Amount
from platewise.tools.meals.stated import Stated
from platewise.tools.meals.weighing import Weighed, grams_per_unit, is_drink, usual_grams, weigh
from platewise.tools.nutrients import Nutrients, listing, number

STATED = Source(id="stated", name="The values that you gave")
_MIXED_KCAL_PER_G = 1.5  # of an ordinary meal
STATES = {
    "raw",
    "dry",
    "dried",
    "uncooked",
    "cooked",
    "boiled",
    "grilled",
    "baked",
    "fried",
    "roast",
    "roasted",
    "steamed",
}
_UNCOOKED = re.compile(r"(?<!from )\b(?:raw|dry(?! heat)|uncooked)\b")
_SPLASH_G = 30  # of milk in a hot drink


def per_100g(record: Record) -> Nutrients:
    return record.nutrients.times(1 / grams_per_unit(record))


def item_for(food: Food, record: Record, matcher: Matcher, *assumed: str) -> MealItem:
    amount, said = food.mention.amount, words(food.name)
    host = food.goes_with
    if amount.is_bare and food.name.endswith("eggs"):
        return item_for(replace(food, mention=replace(food.mention, amount=Amount(2))), record, matcher, "2 assumed")
    grams, note = (
        _beside(food, record, host, host.record)
        if host and host.record and amount.is_bare
        else weigh(record, amount, said, food.usual)
    )
    notes = [*assumed, *([note] if note else [])]
    if amount.is_measured and not STATES.intersection(said) and WEIGHED_RAW_OR_COOKED.search(record.category or ""):
        if _UNCOOKED.search(record.name):
            notes.append("taken as uncooked")
        elif record.kind == "survey" and not re.search("dishes|sandwich", record.category or ""):
            notes.append("taken as cooked; say dry or raw if it was weighed uncooked")
    notes += [f"the closest record doesn't mention {listing(food.lacks)}"] if food.lacks else []
    notes += [f"taken to include the {name}" for name in food.included]
    item = MealItem(
        name=food.name, grams=grams, per_100g=per_100g(record), source=record.source, assumptions=tuple(notes)
    )
    for name in food.left_out:
        item = _without(item, food, record, name, matcher)
    if amount.count and not amount.is_measured:
        item = item.model_copy(update={"count": amount.count})
    return item if food.share is None else scaled(item, food.share, f"{food.share:.0%} of it")


def as_ingredient(food: Food, matcher: Matcher) -> Food:
    """What goes into a recipe is weighed uncooked."""
    if (
        not food.mention.amount.is_measured
        or STATES.intersection(words(food.name))
        or not WEIGHED_RAW_OR_COOKED.search(food.category)
    ):
        return food
    raw = matcher.find(f"raw {food.name}", food.mention)
    is_raw = raw.record and _UNCOOKED.search(raw.record.name) and not raw.lacks and "canned" not in food.name
    return replace(raw, name=food.name) if is_raw and (named(raw.name) or FLESH.search(food.category)) else food


def stated_item(name: str, stated: Stated, amount: Amount, item: MealItem | None) -> MealItem:
    """What the user says stands. A record, if there is one, gives only the weight."""
    count, unit, notes = 1 if amount.count is None else amount.count, amount.unit, []
    stated = stated._replace(is_each=stated.is_each or "each" in amount.hints)
    energy, is_exact = stated.values.get("energy_kcal", 0), bool(unit and (unit.kind == "weight" or unit.name == "ml"))
    if item and not (energy or stated.per):  # a claim, as in "protein bar, 20 g protein"
        values = item.nutrients.model_copy(
            update={key: value * (1 if amount.is_measured else count) for key, value in stated.values.items()}
        )
        per_100 = values.times(100 / item.grams) if item.grams else item.per_100g
        note = "with the values that you gave"
        return (
            item
            if impossibility(per_100)
            else item.model_copy(update={"per_100g": per_100, "assumptions": (*item.assumptions, note)})
        )
    if unit and unit.is_measure and (not item or (stated.is_per_ml and unit.kind == "volume")):
        grams = count * unit.size
        notes += ["1 ml taken as 1 g"] if unit.kind == "volume" else []
    elif stated.per and not (item and unit and unit.kind != "serving") and (stated.per != 100 or not item):
        grams = count * stated.per
        notes.append(f"1 serving taken as {number(stated.per)} g")
    elif item and (amount.is_measured or stated.per or not (item.per_100g.energy_kcal and energy)):
        grams, notes = item.grams, list(item.assumptions)
    else:
        density = (item and item.per_100g.energy_kcal and item.per_100g.energy_kcal / 100) or _MIXED_KCAL_PER_G
        grams = max(energy / density, sum(v for k, v in stated.values.items() if k.endswith("_g")), 1) * (
            count if stated.is_each else 1
        )
        notes.append("weight guessed from the energy")
    basis = stated.per or grams / (count if stated.is_each and count and not is_exact else 1)
    values = Nutrients(**stated.values).times(100 / basis if basis else 0)
    if impossibility(values):
        raise PlatewiseError(
            f"The values given can't be true of {number(basis)} g of food. Check the numbers and their units."
        )
    return MealItem(name=name, grams=grams, per_100g=values, source=STATED, assumptions=tuple(notes))


def _beside(food: Food, record: Record, host: Food, host_record: Record) -> Weighed:
    """A food that has no amount, on or in another."""
    usual, said = weigh(record, Amount(), (), food.usual), words(record.name)
    amount = host.mention.amount
    host_grams = weigh(host_record, amount, words(host.name), host.usual).grams
    pieces = 1 if amount.is_measured else amount.count or 1
    is_milk = is_drink(record) and "milk" in said
    if is_milk and HOT_DRINKS.search(host.category):
        grams = _SPLASH_G * pieces
    elif is_milk and re.search("cereal|oatmeal", host.category, re.IGNORECASE):
        grams = 150 if (host_record.nutrients.energy_kcal or 0) > 250 else 60
    elif is_drink(record) or "fried" in food.category:
        return usual
    elif BREADS.search(host.category):
        most = 0.25 if (record.nutrients.fat_g or 0) > 70 else 8  # times the bread's weight
        grams = min(usual.grams * (pieces if usual.grams < 25 else 1), host_grams * most)
    elif HANDHELD.search(host.category):
        grams = min(usual.grams, host_grams * 0.15)
    else:
        return usual
    return Weighed(grams, f"{number(grams)} g assumed with the {host.name}")


def _without(item: MealItem, food: Food, record: Record, name: str, matcher: Matcher) -> MealItem:
    """Takes a usual amount of the food out of the item, if the record has it."""
    part = matcher.find(name).record
    is_bun = name in ("bun", "bread") and re.search("sandwich|burger", record.category or "", re.IGNORECASE)
    has_it = matcher.holds(food, name) or is_bun or f"{name}burger" in record.name.lower()
    if not part or not has_it or food.mention.amount.is_measured:
        note = f"no {name}: {'the record has some' if has_it else 'the record lists none to take out'}"
        return item.model_copy(update={"assumptions": (*item.assumptions, note)})
    grams = min(usual_grams(part) * (food.mention.amount.count or 1), item.grams * (0.35 if is_bun else 0.12))
    taken = per_100g(part).times(grams / 100)
    left = {k: max(v - (getattr(taken, k) or 0), 0) for k, v in item.nutrients if v is not None}
    return item.model_copy(
        update={
            "grams": item.grams - grams,
            "per_100g": Nutrients(**left).times(100 / (item.grams - grams)) if item.grams else item.per_100g,
            "assumptions": (*item.assumptions, f"{number(grams)} g of {name} taken out"),
        }
    )
