"""Changes to a meal. Each makes a new meal from grams, so keeping the old one undoes it exactly."""

from collections.abc import Sequence

from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.terms import terms
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.amounts import read_mentions
from platewise.tools.meals.meal import Meal, MealItem, checked
from platewise.tools.meals.tokens import tokens
from platewise.tools.meals.typed import estimate_meal
from platewise.tools.meals.vocabulary import Vocabulary
from platewise.tools.meals.wording import normalize
from platewise.tools.nutrients import listing

Which = int | str  # an item's position from 0, or words from its name
_STATES = {"raw", "dry", "uncooked", "cooked"}


def scale_meal(meal: Meal, factor: float, item: Which | None = None) -> Meal:
    """The whole meal, or one item, in a larger or smaller amount."""
    chosen = range(len(meal.items)) if item is None else [_position(meal, item)]
    return _with(
        meal, [_weighing(one, one.grams * factor) if at in chosen else one for at, one in enumerate(meal.items)]
    )


def set_grams(meal: Meal, item: Which, grams: float) -> Meal:
    at = _position(meal, item)
    return _with(meal, [*meal.items[:at], _weighing(meal.items[at], grams), *meal.items[at + 1 :]])


def add_foods(meal: Meal, text: str) -> Meal:
    added = _typed(text)
    return _with(meal, [*meal.items, *added.items], added.unmatched)


def remove_item(meal: Meal, item: Which) -> Meal:
    at = _position(meal, item)
    return _with(meal, [*meal.items[:at], *meal.items[at + 1 :]])


def replace_item(meal: Meal, item: Which, text: str) -> Meal:
    """Without an amount, the grams stay. Without a food, as in "dry" or "2 cups", the food stays."""
    at = _position(meal, item)
    old = meal.items[at]
    vocabulary = Vocabulary(catalog())
    if not text.strip():
        raise PlatewiseError("Say what to put in its place.")
    if not any(
        vocabulary.is_food([token.text])
        for token in tokens(normalize(text))
        if token.value is None and not vocabulary.is_amount(token.text)
    ):
        restated = _STATES.intersection(text.lower().split())
        text = " ".join([text, *(word for word in old.name.split() if not (restated and word in _STATES))])
    new = _typed(text)
    items = new.items
    amounts = [one.amount for one in read_mentions(normalize(text), vocabulary)]
    if len(items) == 1 and all(one.is_bare for one in amounts):
        items = (_weighing(items[0], old.grams),)
    return _with(meal, [*meal.items[:at], *items, *meal.items[at + 1 :]], new.unmatched)


def _typed(text: str) -> Meal:
    if not (meal := estimate_meal(text)).items:
        raise PlatewiseError(
            f"No food matches {listing(meal.unmatched)}, so the meal is unchanged. Try a plainer name."
        )
    return meal


def _weighing(item: MealItem, grams: float) -> MealItem:
    """What was assumed about the old weight no longer holds."""
    kept = tuple(note for note in item.assumptions if not note.endswith(" g") and " g assumed " not in note)
    if not grams > 0:
        raise PlatewiseError("An amount must be more than zero. To leave a food out, remove it.")
    return checked(item.model_copy(update={"grams": grams, "assumptions": kept}))


def _position(meal: Meal, item: Which) -> int:
    if isinstance(item, int):
        found = [item] if 0 <= item < len(meal.items) else []
    else:
        wanted = set(terms(item))
        names = [set(terms(one.name)) for one in meal.items]
        found = (
            [at for at, name in enumerate(names) if wanted == name]
            or [at for at, name in enumerate(names) if wanted <= name]
            or [at for at, name in enumerate(names) if wanted <= name.union(terms(meal.items[at].source.name))]
        )
    if len(found) != 1:
        problem = "More than one item is" if found else "No item is"
        items = listing([f"{at} is {one.name}" for at, one in enumerate(meal.items)]) or "the meal is empty"
        raise PlatewiseError(f"{problem} {item}. Give its name or position: {items}.")
    return found[0]


def _with(meal: Meal, items: Sequence[MealItem], unmatched: Sequence[str] = ()) -> Meal:
    """A photo's ranges keep their proportion to the total."""
    new = Meal(is_food=bool(items), items=tuple(items), unmatched=(*meal.unmatched, *unmatched))
    totals = {key: (getattr(meal.total, key), getattr(new.total, key)) for key in meal.range}
    ranges = {
        key: (meal.range[key][0] * now / was, meal.range[key][1] * now / was)
        for key, (was, now) in totals.items()
        if was and now is not None
    }
    return new.model_copy(update={"range": ranges})
