"""Splits tokens into mentions: a run of words, its amount, and how it hangs on the mention before."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from platewise.tools.catalog.words import singular
from platewise.tools.meals.tokens import Token
from platewise.tools.meals.units import SIZE_WORDS, Unit, units
from platewise.tools.meals.vocabulary import Vocabulary


class Link(Enum):
    APART = auto()  # a new sentence, or "alongside"
    LISTING = auto()  # a colon
    NEXT = auto()  # no word between
    AND = auto()
    WITH = auto()
    MADE_OF = auto()
    WITHOUT = auto()
    NAMELY = auto()


_LINKS = {
    **dict.fromkeys([*".;!?\n+", "alongside", "then", "plus", "while", "also", "for", "to", "after", "before"], Link.APART),
    **dict.fromkeys(("beside", "besides", "but", "during", "at", "as"), Link.APART),
    **dict.fromkeys(":=-\u2013\u2014", Link.LISTING),
    **dict.fromkeys(("and", "n", "nd", "or", *"&,/()"), Link.AND),
    **dict.fromkeys(("with", "w", "wit", "wth", "on", "in", "over", "inside", "atop", "into", "con"), Link.WITH),
    **dict.fromkeys(("containing", "contains", "featuring", "features", "combines", "combining"), Link.MADE_OF),
    **dict.fromkeys(("includes", "including", "consisting"), Link.MADE_OF),
    **dict.fromkeys(("no", "without", "minus", "hold", "sans", "skipped", "excluding", "except", "not"), Link.WITHOUT),
    **dict.fromkeys(("specifically", "namely", "aka"), Link.NAMELY),
}
_BESIDE = {"along", "paired", "served", "complemented", "accompanied", "followed", "down", "together", "finished", "it"}
_MAKING = {"made", "prepared", "crafted", "filled", "stuffed", "packed", "loaded", "flavored", "infused", "enriched"}
_PRECEDENCE = (Link.AND, Link.NEXT, Link.WITH, Link.MADE_OF, Link.APART, Link.LISTING, Link.NAMELY, Link.WITHOUT)


@dataclass
class Amount:
    count: float | None = None
    unit: Unit | None = None
    size: str | None = None
    has_article: bool = False
    hints: list[str] = field(default_factory=list)  # other words about the portion

    @property
    def is_measured(self) -> bool:
        return bool(self.unit and self.unit.is_measure)

    @property
    def is_given(self) -> bool:
        return self.count is not None or self.unit is not None


@dataclass
class Mention:
    link: Link = Link.APART
    joint: str = ""  # the link's word
    amount: Amount = field(default_factory=Amount)
    words: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)  # with the amount
    is_food: bool = False  # it has a word that names a food, or one that we don't know
    stated: int | None = None  # which of the text's stated values are its own
    follows: bool = False  # an amount that can only belong to the mention before


def read_mentions(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Mention]:
    mentions = [Mention()]
    for at, token in enumerate(tokens):
        now, word = mentions[-1], singular(token.text)
        after = [one.text for one in tokens[at + 1 : at + 3]]
        if link := _link(token.text, tokens[at - 1].text if at else "", after):
            if token.text in "()" and now.amount.is_given and not now.is_food:
                continue  # "1 cup (240 g) milk"
            if now.amount.is_given or now.stated is not None or any(map(vocabulary.tells, now.words)):
                mentions.append(Mention(link, token.text))
            elif len(mentions) > 1 and (now.link is not Link.WITHOUT or not now.words):
                mentions[-1] = Mention(*max((now.link, now.joint), (link, token.text), key=lambda x: _PRECEDENCE.index(x[0])))
            else:
                mentions[-1] = Mention(link if len(mentions) > 1 or link is Link.WITHOUT else Link.APART, token.text)
            continue
        if marker := re.fullmatch(r"stated_(\d+)_", token.text):
            has_its_own = now.is_food or now.amount.is_given or now.link in (Link.APART, Link.AND) and now.joint not in ",("
            about = now if has_its_own or len(mentions) == 1 else mentions[-2]
            about.stated = int(marker[1])
            about.typed.append("")
            continue
        unit = units().get(word)
        if token.value is not None:
            now = _count(mentions, token, next(filter(None, (units().get(singular(one)) for one in after[:1])), None))
        elif unit and _is_unit(unit, now, after, tokens[at - 1].value is not None):
            now = _next(mentions) if now.is_food else now
            _measure(now.amount, unit)
        elif token.text in ("a", "an", "another"):
            now = _next(mentions) if now.is_food else now
            now.amount.has_article = True
        elif word in SIZE_WORDS:
            now = _next(mentions) if now.is_food and after and vocabulary.is_food(after[0]) else now
            now.amount.size = SIZE_WORDS[word] if now.amount.size in (None, "regular") else now.amount.size
            now.words += [word] if word == "regular" else []
        elif word in ("each", "individual", "heaped", "heaping") or word.endswith("inch") and word[0].isdigit():
            now.amount.hints.append(word)
        elif word not in ("x", "size", "sized"):
            for part in vocabulary.spell(token.text):
                now.words.append(part)
            now.is_food = now.is_food or vocabulary.is_food(" ".join(now.words[-4:]))
        now.typed.append(token.text)
    return list(_placed(_shifted([one for one in mentions if one.typed]), vocabulary))


def _link(word: str, before: str, after: Sequence[str]) -> Link | None:
    if word in ("with", "by") and before in _BESIDE:
        return Link.APART
    if word in ("with", "from", "of", "using") and before in _MAKING:
        return Link.MADE_OF
    return None if word == "not" and after[:1] in (["eaten"], ["added"]) else _LINKS.get(word)


def _next(mentions: list[Mention]) -> Mention:
    mentions.append(Mention(Link.NEXT))
    return mentions[-1]


def _count(mentions: list[Mention], token: Token, unit: Unit | None) -> Mention:
    """`unit` follows the number."""
    now, value = mentions[-1], token.value or 0
    if token.is_times and (now.is_food or (now.amount.count is None and len(mentions) > 1 and not now.words)):
        mentions += [Mention(Link.NEXT, amount=Amount(value), typed=[token.text], follows=True), Mention(Link.NEXT)]
        return Mention()
    held = now.amount.unit
    waiting = len(mentions) > 1 and now.link is Link.NEXT and not mentions[-2].amount.is_given
    if now.is_food or now.stated is not None or (held and (waiting or not unit or (held.kind == "weight" and unit.kind == "weight"))):
        now = _next(mentions)
    elif held and unit and unit.is_measure and (held.is_measure or "of" not in now.words):
        now.amount.count = now.amount.unit = None  # "2 slices (60 g)" says it again; "2 cans of 400 g" multiplies
        now.amount.hints.append(held.name)
    now.amount.count = value * (1 if now.amount.count is None else now.amount.count)
    return now


def _is_unit(unit: Unit, now: Mention, after: Sequence[str], after_number: bool) -> bool:
    """ "Slice" is one in "slice of ham" and "2 slices ham". In "ham slice" it is part of the name."""
    if len(unit.name) < 3 or unit.is_measure and unit.name not in ("cup", "pint", "tbsp", "tsp"):
        return after_number or (not now.is_food and (now.amount.has_article or now.amount.count is not None))
    if now.is_food:
        return after[:1] == ["of"] or unit.name in ("tbsp", "tsp", "handful", "splash")
    return unit.name not in ("drink", "bite", "can", "side", "serving") or after[:1] == ["of"] or now.amount.is_given or now.amount.has_article


def _measure(amount: Amount, unit: Unit) -> None:
    """A measure outranks its container, as in "a 12 oz can"."""
    if amount.unit and not unit.is_measure and (amount.unit.is_measure or unit.kind == "serving"):
        amount.hints.append(unit.name)
    else:
        amount.unit = unit


def _shifted(mentions: list[Mention]) -> list[Mention]:
    """In "oats 50g milk 200ml", each amount follows its food."""
    for end, last in enumerate(mentions):
        if last.is_food or not last.amount.is_given:
            continue
        start = end
        while start and mentions[start].link is Link.NEXT and mentions[start - 1].is_food:
            start -= 1
            if not mentions[start].amount.is_given:
                if end - start > 1:
                    for one, following in zip(mentions[start:end], mentions[start + 1 : end + 1], strict=True):
                        one.amount = following.amount
                    last.amount = Amount()
                break
    return mentions


def _placed(mentions: Sequence[Mention], vocabulary: Vocabulary) -> Iterable[Mention]:
    """Gives each amount without a food to the food that it is about."""
    placed: list[Mention] = []
    for at, one in enumerate(mentions):
        food = next((other for other in reversed(placed) if other.is_food and other.link is not Link.WITHOUT), None)
        following = mentions[at + 1] if at + 1 < len(mentions) else None
        if one.stated is not None and not one.is_food and food and food.stated is None and not one.amount.is_given and one.joint in ".;:":
            food.stated, one.stated = one.stated, None
        one.is_food = one.is_food or one.stated is not None
        if not one.is_food and one.amount.is_given:
            is_open = following and following.is_food and not following.amount.is_given
            if following and is_open and (not food or following.words[:1] == ["of"] or following.link is Link.MADE_OF):
                following.amount, following.link = one.amount, one.link
            elif food and _restate(food.amount, one):
                food.typed += one.typed
            elif not food and one.amount.count is not None:
                placed.append(replace(one, is_food=True))
                continue
            one.amount = Amount()
        elif not one.is_food and one.amount.size and food and len(one.typed) <= 2:
            food.amount.size = food.amount.size or one.amount.size
        if one.is_food or any(map(vocabulary.tells, one.words)):
            placed.append(one)
        elif following and one.link is not Link.WITHOUT and _PRECEDENCE.index(one.link) > _PRECEDENCE.index(following.link) and one.link is not Link.NEXT:
            following.link, following.joint = one.link, one.joint
    return placed


def _restate(amount: Amount, later: Mention) -> bool:
    """Whether the later amount says more about the first."""
    new = later.amount
    if later.follows or (new.unit is None and amount.is_given and len(later.words) <= 4 and (new.count or 1) < 1):
        amount.count = (new.count or 0) * (1 if amount.count is None else amount.count)
    elif new.is_measured and not (amount.unit and amount.unit.kind == "weight"):
        each = "each" in new.hints or bool(new.hints and amount.unit and amount.unit.name in new.hints)
        amount.count = (1 if new.count is None else new.count) * ((amount.count or 1) if each else 1)
        amount.unit, amount.hints = new.unit, [*amount.hints, *new.hints]
    elif not amount.is_given and (new.count is not None or len(later.words) <= 2):
        amount.count, amount.unit, amount.size = new.count, new.unit, new.size or amount.size
    else:
        return False
    return True
