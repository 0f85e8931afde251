"""In "smoothie: 1 banana, 200 ml milk", the first word names the whole, and is no food of its own."""

from collections.abc import Iterator, Sequence

from platewise.tools.catalog.terms import terms
from platewise.tools.meals.mentions import Link, Mention

# Dishes, and what each is made from. With that listed, the list is the whole dish.
_BASES = {
    dish: set(terms(bases))
    for dishes, bases in {
        "omelet scramble frittata": "egg",
        "oatmeal": "oats",
        "sandwich toastie": "bread toast bun",
        "wrap burrito quesadilla": "tortilla",
        "pancake cake cookie muffin bread": "flour",
        "shake": "whey protein",
        "smoothie": "milk yogurt juice whey water",
        "latte cappuccino": "espresso",
    }.items()
    for dish in terms(dishes)
}


def without_titles(mentions: Sequence[Mention], *, is_recipe: bool) -> Iterator[Mention]:
    for at, mention in enumerate(mentions):
        following = [one for one in mentions[at + 1 : at + 8] if one.is_food]
        could_be = following and not mention.amount.is_measured and mention.stated is None
        if not (could_be and _is_title(mention, following, is_first=is_recipe and not at)):
            yield mention
        elif following[0].link is not Link.WITHOUT:
            following[0].link = Link.APART


def _is_title(mention: Mention, following: Sequence[Mention], *, is_first: bool) -> bool:
    opens = following[0].link in (Link.LISTING, Link.MADE_OF) or following[0].joint == "("
    bases = _BASES.get("".join(_terms(mention)[-1:]), set())
    if opens or following[0].link is Link.WITH:
        is_smoothie = "yogurt" in bases and len(following) > 1
        listed = [one for one in following if one.amount.is_given or is_smoothie]
        if any(bases.intersection(_terms(one)[-2:]) and "oatmeal" not in _terms(one) for one in listed):
            return True
    is_made = "made" in mention.words or (is_first and not mention.amount.is_given)
    has_amounts = following[0].amount.is_given and any(one.amount.is_given for one in following[1:4])
    return (opens or is_made) and has_amounts


def _terms(mention: Mention) -> list[str]:
    return terms(" ".join(mention.words).replace("_", " "))
