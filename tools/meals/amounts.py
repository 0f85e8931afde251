"""Gives each amount, description and stated value that has no food of its own to the food that it is about."""

from collections.abc import Sequence

from platewise.tools.catalog.named import named
from platewise.tools.meals.matching import Matcher
from platewise.tools.meals.mentions import Amount, Link, Mention, split_mentions
from platewise.tools.meals.runs import split_run
from platewise.tools.meals.tokens import tokens

_WEIGHING = {"weighing", "weighed", "weighs", "totaling", "totalling", "total", "measuring"}


def read_mentions(text: str, matcher: Matcher) -> list[Mention]:
    """Of normalized text."""
    vocabulary = matcher.vocabulary
    mentions = [part for one in split_mentions(tokens(text), vocabulary) for part in split_run(one, matcher)]
    _shift(mentions)
    placed: list[Mention] = []
    for at, one in enumerate(mentions):
        food, following = _last_food(placed, one), mentions[at + 1 : at + 9]
        if one.stated is not None and not one.is_food:
            is_aside = not one.amount.is_given and one.joint in (".", ";", ":", "-", "=")
            if food and food.stated is None and (is_aside or (food.is_open and one.link is Link.NEXT)):
                food.stated, one.stated = one.stated, None
            one.is_food = one.stated is not None
        if not one.is_food:
            if following and _leads(one, following[0], food):
                _hand_on(one, following)
                continue
            said = vocabulary.content(one.words)
            if (
                said
                and said[-1] == one.words[-1]
                and named(" ".join(said))
                and (not food or (one.amount.has_article and one.link is not Link.APART))
            ):
                one.is_food = True  # "a decaf"
            elif one.amount.is_given and food and _restate(food.amount, one):
                food.typed += one.typed
                if food.stated is not None and not one.amount.unit and "had" in one.words:
                    food.amount.hints.append("each")  # "a bar is 200 kcal, had 2"
            elif one.amount.is_given and one.amount.count is not None and (one.amount.is_measured or not food):
                one.is_food = True  # so that it is listed as unmatched
            elif one.amount.size and food and len(one.typed) <= 2:
                food.amount.size = food.amount.size or one.amount.size
            if not one.is_food:
                one.amount = Amount(has_article=one.amount.has_article)
        if one.is_food or vocabulary.content(one.words):
            placed.append(one)
    return placed


def _shift(mentions: Sequence[Mention]) -> None:
    """In "oats 50g milk 200ml", each amount follows its food."""
    for end, last in enumerate(mentions):
        if last.is_food or not last.amount.is_given or last.follows:
            continue
        start = end
        while start and mentions[start].link is Link.NEXT and mentions[start - 1].is_food:
            start -= 1
            if mentions[start].is_open:
                if end - start > 1:
                    for one, following in zip(mentions[start:end], mentions[start + 1 : end + 1], strict=True):
                        one.amount, one.typed = following.amount, one.words
                    last.amount = Amount()
                break


def _last_food(placed: Sequence[Mention], later: Mention) -> Mention | None:
    """ "1 tin" is of the sardines in "sardines in oil 1 tin", but "5 g" is of the butter in "toast with butter 5 g"."""
    foods = [one for one in placed[-12:] if one.is_food and one.link is not Link.WITHOUT]
    is_of_the_whole = bool(_WEIGHING.intersection([*later.words, *(foods[-1].words if foods else ())]))
    is_of_the_whole |= later.amount.unit is not None and later.amount.unit.name in ("can", "bowl", "plate", "serving")
    at = len(foods) - 1
    while is_of_the_whole and at > 0 and foods[at].is_open and foods[at].link in (Link.AND, Link.WITH, Link.MADE_OF):
        at -= 1
        if (
            foods[at + 1].link is not Link.AND
            and not foods[at].amount.is_measured
            and foods[at].link not in (Link.WITH, Link.MADE_OF)
        ):
            return foods[at]
    return foods[-1] if foods else None


def _leads(one: Mention, following: Mention, food: Mention | None) -> bool:
    """Whether it is the start of what follows, as in "a crisp, ripe apple" or "a 200 g dish made of rice"."""
    if one.follows or one.link is Link.WITHOUT or (following.amount.is_given and following.link is not Link.AND):
        return False
    if following.link is Link.AND and not following.amount.has_article and not following.amount.is_measured:
        has_begun = one.amount.has_article or "of" in one.words or not food or one.link in (Link.APART, Link.WITH)
        is_awaited = (
            food and food.is_open and one.amount.is_given and "of" not in one.words and not one.amount.has_article
        )
        return has_begun and not is_awaited and not following.amount.is_given and bool(one.words or not food)
    is_whole = following.link in (Link.MADE_OF, Link.WITH) and one.link is not Link.NEXT and bool(one.words)
    return (
        one.amount.is_given
        and following.is_open
        and (not food or (is_whole and (following.link is Link.MADE_OF or not food.is_open)))
    )


def _hand_on(one: Mention, following: Sequence[Mention]) -> None:
    heir = following[0]
    heir.words[:0] = one.words
    if heir.link is not Link.AND and one.amount.is_measured:  # the weight is that of all the parts
        for part in following[1:]:
            if part.link is not Link.AND or part.amount.is_given:
                break
            part.link = Link.MADE_OF
    one.amount.size = one.amount.size or heir.amount.size
    heir.amount, heir.link, heir.joint, heir.typed = one.amount, one.link, one.joint, one.typed + heir.typed


def _restate(amount: Amount, later: Mention) -> bool:
    """Whether the later amount says more about the first."""
    new = later.amount
    if "actually" in later.words and new.count is not None:
        amount.count, amount.unit = new.count, new.unit or amount.unit
    elif later.follows or (new.unit is None and amount.is_given and len(later.words) <= 4 and (new.count or 1) < 1):
        amount.count = (new.count or 0) * (1 if amount.count is None else amount.count)
    elif new.is_measured and amount.unit and amount.unit.kind == "weight":
        return False
    elif new.is_measured:
        each = "each" in new.hints or bool(amount.unit and amount.unit.name in new.hints)
        amount.count = (1 if new.count is None else new.count) * ((amount.count or 1) if each else 1)
        amount.unit, amount.hints = new.unit, [*amount.hints, *new.hints]
    elif not amount.is_given and (new.count is not None or (len(later.words) <= 1 and later.link <= Link.AND)):
        amount.count, amount.unit, amount.size = new.count, new.unit, new.size or amount.size
    else:
        return False
    return True
