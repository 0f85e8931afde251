"""Where a food that the user names belongs among those that were seen."""

import re
from dataclasses import dataclass

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.lexicon import main_term
from platewise.tools.catalog.named import named
from platewise.tools.catalog.terms import terms
from platewise.tools.catalog.words import words
from platewise.tools.meals.categories import BREADS, DRINKS, HANDHELD, HOT_DRINKS, MIXED, SIDES
from platewise.tools.meals.edits import in_place_of
from platewise.tools.meals.meal import MealItem
from platewise.tools.meals.remarks import Said
from platewise.tools.meals.typed import estimate_meal

AS_SAID = "the amount that you gave"
NAMED = "named by you"
_PROTEINS = frozenset(terms("chicken beef pork lamb turkey duck goat fish salmon tuna shrimp tofu paneer ham steak"))
# What people call a food without naming it, as patterns on its name and its USDA category.
_GROUPS = {
    tuple(terms(word)): re.compile(pattern, re.IGNORECASE)
    for said, pattern in {
        "meat": r"meat|beef|pork|lamb|chicken|turkey|poultry|sausage|bacon|cold cuts",
        "fish, seafood": r"fish|seafood",
        "veg, veggies, vegetables": r"vegetables|broccoli|carrots|spinach|string beans|cabbage",
        "greens, leaves, salad": r"lettuce|spinach|dark green|cabbage|salad$",
        "fruit": r"fruits|berries|apples|bananas|grapes|melons|pears|peaches|pineapple|mango",
        "berries": r"berr(?:y|ies)",
        "nuts": r"nuts and seeds",
        "cheese": r"; cheese",
        "bread": r"; (?:yeast breads|rolls and buns)",
        "pasta, noodles": r"; pasta",
        "burger": r"; burgers",
        "potatoes": r"; .*potatoes",
        "starch, grain": r"; .*(?:rice|pasta|grain|potatoes|grits|oatmeal)",
        "mash": r"^mashed",
        "chips, potato chips, fries": r"chips|fries",
        "sauce, dressing, dip": r"sauces|dressings|condiments|dips|mayonnaise",
        "soda, pop": r"soft drinks",
    }.items()
    for word in said.split(", ")
}
_DISHES = re.compile(rf"{MIXED.pattern}|restaurant foods|macaroni and|chow mein|soups", re.IGNORECASE)
_BLENDED = re.compile("smoothie|shake", re.IGNORECASE)
_BESIDE = re.compile(rf"{SIDES.pattern}|{BREADS.pattern}|salad|rice|potatoes|cake|cookie|yogurt|candy", re.IGNORECASE)
_LISTED_SHARE = 0.4  # of a dish's weight, at most, for ingredients that have no amount
_TOPPING_G = 45  # a food that is usually served in less is never what a main food really is
_ALIKE = 0.5  # cosine between names


@dataclass(eq=False)
class Place:
    item: MealItem
    is_confirmed: bool = False

    @property
    def is_weighed(self) -> bool:
        return AS_SAID in self.item.assumptions


def place_ingredients(listed: list[Said], places: list[Place]) -> list[Said]:
    """A list of what a dish is made of takes up part of its weight, and isn't served on top. Returns the rest."""
    dishes = [one for one in places if _is_dish(one.item) or _BLENDED.search(_category(one.item))]
    if not (host := max(dishes, key=lambda one: one.item.grams, default=None)):
        return listed
    unseen = (one for one in listed if not any(holds(place.item, one.item.name) for place in places))
    parts = [one for one in unseen if _can_be_in(host.item, one)]
    if len(parts) < 2 or any(_is_dish(one.item) and not holds(host.item, one.item.name) for one in listed):
        return listed
    rest, room_g = [one for one in listed if one not in parts], host.item.grams
    if filling := next((one for one in parts if not one.has_amount and _variant(host.item, one, [])), None):
        host.item = _variant(host.item, filling, []) or host.item
        parts.remove(filling)
    guessed_g = sum(one.item.grams for one in parts if not one.has_amount)
    factor = min(_LISTED_SHARE * room_g / guessed_g, 1) if guessed_g else 1
    for one in parts:
        guess = {"grams": one.item.grams * factor, "count": None, "assumptions": (f"part of the {host.item.name}",)}
        places.append(Place(one.item))
        _settle(places[-1], one.item if one.has_amount else one.item.model_copy(update=guess), one)
        room_g -= places[-1].item.grams
    is_its_bread = HANDHELD.search(_category(host.item))
    if room_g < _LISTED_SHARE * host.item.grams and not (guessed_g or is_its_bread):
        places.remove(host)  # the amounts given are its recipe
    else:
        host.item = host.item.model_copy(update={"grams": max(room_g, _LISTED_SHARE * host.item.grams), "count": None})
        host.is_confirmed = True
    return rest


def _can_be_in(dish: MealItem, said: Said) -> bool:
    is_side = not _BLENDED.search(_category(dish)) and _BESIDE.search(f"{said.item.name}; {_category(said.item)}")
    return not (said.about or _is_dish(said.item) or is_side)


def place_said(said: Said, places: list[Place], denied: list[Place], within: list[str]) -> None:
    """Confirms a food that was seen, or takes the place of one, or else is added."""
    new, free = said.item, [place for place in places if not place.is_confirmed]
    if said.must_be_seen and not (meant(said.about, places) or any(holds(one.item, said.about) for one in places)):
        return
    if not said.about and not any(holds(one.item, new.name) for one in places):
        members = [one for one in meant(new.name, places) if one not in denied]
        if len(members) == 1 and not (said.is_extra or (said.is_instead and not said.has_amount)):
            amount = new if said.has_amount else members[0].item  # "the meat was 200 g"
            _settle(members[0], members[0].item.model_copy(update={"grams": amount.grams, "count": amount.count}), said)
            return
    same = (one for one in places if holds(one.item, new.name) and not any(holds(one.item, name) for name in within))
    place = min(
        (one for one in same if one.is_confirmed or one not in denied), key=lambda one: len(one.item.name), default=None
    )
    if place and (is_called(new.name, place.item) or not said.has_amount):
        is_renamed = is_called(new.name, place.item) and not set(words(new.name)) <= set(words(place.item.name))
        amount = new if said.has_amount else place.item
        update = {"grams": amount.grams, "count": amount.count} | ({"name": new.name} if is_renamed else {})
        _settle(place, place.item.model_copy(update=update), said)
        return
    for place in (one for one in free if one not in denied):
        if variant := _variant(place.item, said, within):
            _settle(place, variant, said._replace(has_amount=False))
            return
    if not (place := _mistaken(said, free, denied)):
        beside = () if said.has_amount else estimate_meal(f"{places[0].item.name} with {new.name}").items[1:]
        places.append(Place(new))
        _settle(places[-1], beside[0] if beside and beside[0].source == new.source else new, said)
        return
    if _is_dish(new) and not (said.about or _is_dish(place.item)) and new.grams > 1.5 * place.item.grams:
        parts = [one for one in free if one is not place and not is_drink(one.item)]  # of it, seen as foods
        place.item = place.item.model_copy(update={"grams": sum(one.item.grams for one in (place, *parts))})
        denied += parts
    _settle(place, new if said.has_amount else in_place_of(place.item, new), said)


def _mistaken(said: Said, free: list[Place], denied: list[Place]) -> Place | None:
    """The food that was seen where this one is."""
    new = said.item
    if said.about and not said.is_extra:
        for place in meant(said.about, free) or (one for one in free if holds(one.item, said.about)):
            return place
    for place in free:
        if main_term(new.name) == main_term(place.item.name) and not (said.is_extra and _is_topping(new)):
            return place
    rivals = [place for place in free if is_drink(place.item) == is_drink(new)]
    if said.is_extra or not rivals or (main_term(new.name) == "milk" and not said.is_instead):
        return None
    vectors = embed([new.name, *(place.item.name for place in rivals)])
    likeness = {
        place: float(vectors[0] @ vector) + (place in denied) + _ALIKE * bool(_kinds(new) & _kinds(place.item))
        for place, vector in zip(rivals, vectors[1:], strict=True)
    }
    if max(likeness.values()) >= _ALIKE:
        return max(rivals, key=lambda place: likeness[place])
    is_named = said.is_instead or (len(free) == 1 and not said.has_amount)
    if _is_dish(new) or (is_named and not _is_topping(new)):
        alike = [one for one in rivals if _groups(one.item) & _groups(new) and not _is_dish(new)]
        return max(alike or rivals, key=lambda place: (likeness[place] + 0.2) * place.item.grams)
    return None


def _settle(place: Place, item: MealItem, said: Said) -> None:
    if said.has_amount:
        notes = (*said.item.assumptions, AS_SAID)
    else:
        notes = (*item.assumptions, AS_SAID if AS_SAID in place.item.assumptions else NAMED)
    place.item, place.is_confirmed = item.model_copy(update={"assumptions": tuple(dict.fromkeys(notes))}), True


def _variant(dish: MealItem, said: Said, within: list[str]) -> MealItem | None:
    """Lamb, said of a chicken curry, makes a lamb curry. Oat milk makes a latte an oat milk latte."""
    (*firsts, last), filling = dish.name.split(), said.item.name
    wrong = [name for name in within if set(terms(name)) <= set(terms(" ".join(firsts)))]
    unwanted = {term for name in wrong for term in terms(name)}
    unwanted |= _PROTEINS if main_term(filling) in _PROTEINS and not said.is_extra else set()
    rest = [word for word in firsts if unwanted.isdisjoint(terms(word))]
    name = " ".join([filling, *rest, last])
    is_its_milk = main_term(filling) == "milk" and HOT_DRINKS.search(_category(dish)) and "coffee" not in dish.name
    is_variant = (rest != firsts and _is_dish(dish)) or (is_its_milk and last != "tea" and not said.has_amount)
    if not is_variant or holds(said.item, last) or len(found := estimate_meal(name).items) != 1:
        return None
    within[:] = [one for one in within if one not in wrong]
    return in_place_of(dish, found[0], is_same_food=True)


def meant(name: str, places: list[Place]) -> list[Place]:
    """Those that a name refers to: by their own name, or else by another for the same food or for its kind."""
    if called := [one for one in places if is_called(name, one.item)]:
        return called
    if name == "drink":
        return [one for one in places if is_drink(one.item)]
    if (group := tuple(terms(name))) in _GROUPS:
        plain = (one for one in places if not _is_dish(one.item) or name in ("burger", "pasta"))
        return [one for one in plain if group in _groups(one.item)]
    usual = named(name)
    return [one for one in places if usual and usual.record == one.item.source.name]


def holds(item: MealItem, name: str) -> bool:
    return set(terms(name)) <= set(terms(item.name))


def is_called(name: str, item: MealItem) -> bool:
    """White rice is called rice, but a chicken curry isn't called chicken."""
    if not _is_dish(item) and (holds(item, name) or terms(name) == terms(item.source.name.partition(",")[0])[-1:]):
        return True
    return holds(item, name) and main_term(name) == main_term(item.name)


def _category(item: MealItem) -> str:
    index = catalog()
    return (item.source.name in index.generics.rows and index.named(item.source.name).category) or ""


def _groups(item: MealItem) -> set[tuple[str, ...]]:
    text = f"{item.name}; {_category(item)}"
    return {group for group, pattern in _GROUPS.items() if pattern.search(text)}


def _kinds(item: MealItem) -> set[str]:
    return {_category(item) or item.name, *("protein" for term in terms(item.name) if term in _PROTEINS)}


def _is_topping(item: MealItem) -> bool:
    return item.grams < _TOPPING_G


def _is_dish(item: MealItem) -> bool:
    return bool(_DISHES.search(_category(item))) and not _category(item).startswith("Mashed")


def is_drink(item: MealItem) -> bool:
    return bool(DRINKS.search(_category(item)))
