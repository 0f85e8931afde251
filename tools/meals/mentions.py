"""Splits tokens into mentions: a run of words, its amount, and how it hangs on the mention before."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from platewise.tools.catalog.words import singular
from platewise.tools.meals.tokens import Token
from platewise.tools.meals.units import SIZE_WORDS, Unit, units
from platewise.tools.meals.vocabulary import Vocabulary


class Link(IntEnum):
    """Of two links with nothing between them, the greater stands."""

    NEXT = auto()  # no word between
    AND = auto()
    WITH = auto()
    MADE_OF = auto()
    APART = auto()  # a new sentence, or "alongside"
    LISTING = auto()  # a colon
    NAMELY = auto()
    WITHOUT = auto()


_LINKS = {
    word: link
    for link, listed in {
        Link.APART: ". ; ! ? \n + alongside then plus while also for to after before beside besides but during at as",
        Link.LISTING: ": = - \u2013 \u2014",
        Link.AND: "and n nd y or & , / ( )",
        Link.WITH: "with w wit wth on in over inside atop into con",
        Link.MADE_OF: "containing contains featuring features combines combining includes including consisting",
        Link.WITHOUT: "no without minus hold sans skipped excluding except not didnt instead",
        Link.NAMELY: "specifically namely aka",
    }.items()
    for word in listed.split(" ")
}
_BESIDE = {"along", "paired", "served", "complemented", "accompanied", "followed", "down", "together", "finished", "it"}
_MAKING = {"made", "prepared", "crafted", "filled", "stuffed", "packed", "loaded", "flavored", "infused", "enriched"}
_HOLDING = {("covered", "in"), ("covered", "with"), ("coated", "in"), ("coated", "with"), ("such", "as")}
_HINTS = re.compile(r"each|individual|heaped|heaping|footlong|\d.*inch")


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

    @property
    def is_bare(self) -> bool:
        return not (self.is_given or self.has_article) and self.size in (None, "regular")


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

    @property
    def is_open(self) -> bool:
        """Whether it is a food that still lacks an amount."""
        return self.is_food and not self.amount.is_given


def split_mentions(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[Mention]:
    mentions = [Mention()]
    for at, token in enumerate(tokens):
        before = tokens[at - 1] if at else Token("")
        after = tokens[at + 1] if at + 1 < len(tokens) else Token("")
        if link := _link(token.text, before.text, after, mentions[-1]):
            _close(mentions, link, token.text, vocabulary)
        elif marker := re.fullmatch(r"stated_(\d+)_", token.text):
            now = mentions[-1]
            is_aside = len(mentions) > 1 and now.joint in (",", "(") and not now.is_food and not now.amount.is_given
            about = mentions[-2] if is_aside else now
            about.stated = int(marker[1])
            about.typed.append("")
        elif token.text not in "()":
            _add(mentions, token, before, after, vocabulary).typed.append(token.text)
    return [one for one in mentions if one.typed]


def _link(word: str, before: str, after: Token, now: Mention) -> Link | None:
    if word in "()" and not now.is_food and now.typed and (word == "(" or now.joint != "("):
        return None  # "1 cup (240 g) milk", "low-fat (1%) milk"
    if word == "or" and now.is_food and now.link is not Link.WITHOUT and after.value is None and after.text != "a":
        return None  # "chicken or turkey soup"
    if word in ("just", "only") and now.link is Link.WITHOUT:
        return Link.APART
    if word in ("with", "by") and before in _BESIDE:
        return Link.APART
    if (word in ("with", "from", "of", "using") and before in _MAKING) or (before, word) in _HOLDING:
        return Link.MADE_OF
    return _LINKS.get(word)


def _close(mentions: list[Mention], link: Link, joint: str, vocabulary: Vocabulary) -> None:
    now = mentions[-1]
    if (
        joint in ("with", "by", "in")
        and now.words
        and now.words[-1].endswith("ed")
        and (link is not Link.WITH or len(now.words) == 1)
    ):
        now.words.pop()  # "filled with" and "sweetened with" are about what follows
    if now.amount.is_given or now.stated is not None or now.amount.size or vocabulary.content(now.words):
        mentions.append(Mention(link, joint))
        return
    # Nothing but chatter: "with a side that I loved, and toast" forgets the "with".
    is_kept = now.link > link and (
        not now.words
        or now.link is Link.APART
        or (now.link is Link.WITH and link is Link.AND and now.amount.has_article)
    )
    is_kept = (
        is_kept and not (now.link is Link.WITHOUT and (link is Link.APART or joint == ",")) and link is not Link.MADE_OF
    )
    mentions[-1] = Mention(now.link, now.joint) if is_kept else Mention(link, joint)
    mentions[-1].amount.has_article = now.amount.has_article and link is Link.AND and len(now.words) <= 2


def _add(mentions: list[Mention], token: Token, before: Token, after: Token, vocabulary: Vocabulary) -> Mention:
    """Returns the mention that took the token."""
    now, word = mentions[-1], singular(token.text)
    unit = units().get(word)
    if token.value is not None:
        return _count(mentions, token, units().get(singular(after.text)))
    if unit and _is_unit(unit, now, before, after, vocabulary):
        now = _next(mentions) if now.is_food else now
        if (
            now.amount.unit
            and (not unit.is_measure or now.amount.is_measured)
            and (now.amount.is_measured or unit.kind == "serving")
        ):
            now.amount.hints.append(unit.name)  # a measure outranks its container, as in "a 12 oz can"
        else:
            now.amount.unit = unit
    elif token.text in ("a", "an", "another"):
        now = _next(mentions) if now.is_food else now
        now.amount.has_article = True
    elif word in SIZE_WORDS:
        is_ahead = after.text[:1].isalpha() and (vocabulary.is_food([after.text]) or vocabulary.is_amount(after.text))
        now = _next(mentions) if now.is_food and is_ahead and after.text not in ("size", "sized") else now
        now.amount.size = SIZE_WORDS[word] if now.amount.size in (None, "regular") else now.amount.size
    elif _HINTS.fullmatch(word):
        now.amount.hints.append(word)
    elif word not in ("x", "size", "sized"):
        now.words.append(vocabulary.spell(token.text))
        now.is_food = now.is_food or vocabulary.is_food(now.words[-4:])
    return now


def _next(mentions: list[Mention]) -> Mention:
    mentions.append(Mention(Link.NEXT))
    return mentions[-1]


def _count(mentions: list[Mention], token: Token, unit: Unit | None) -> Mention:
    """`unit` follows the number."""
    now, value = mentions[-1], token.value or 0
    if token.is_times and (now.is_food or (len(mentions) > 1 and not now.words and now.amount.count is None)):
        mentions += [Mention(Link.NEXT, amount=Amount(value), follows=True), Mention(Link.NEXT)]
        return mentions[-2]
    held = now.amount.unit
    is_awaited = len(mentions) > 1 and now.link is Link.NEXT and mentions[-2].is_open
    is_another = held and not token.is_times and (is_awaited or not unit or held.kind == unit.kind == "weight")
    if now.is_food or now.stated is not None or (is_another and now.words[-1:] != ["of"]):
        now = _next(mentions)
    elif not held and set(now.words) - {"of", "the", "my", "those", "these"} and not (unit and unit.is_measure):
        now.amount.count = None  # "after 5 I had 2 eggs"
    elif held and unit and unit.is_measure and (held.is_measure or "of" not in now.words):
        now.amount.count = now.amount.unit = None  # "2 slices (60 g)" says it again; "2 cans of 400 g" multiplies
        now.amount.hints.append(held.name)
    now.amount.count = value * (1 if now.amount.count is None else now.amount.count)
    return now


def _is_unit(unit: Unit, now: Mention, before: Token, after: Token, vocabulary: Vocabulary) -> bool:
    """ "Bar" is one in "bar of chocolate" and "2 bars chocolate". In "protein bar" it names the food."""
    if before.value is not None or (after.text == "of" and len(unit.name) > 2):
        return True
    if len(unit.name) < 3 or (unit.is_measure and unit.name not in ("cup", "pint", "tbsp", "tsp")):
        return not now.is_food and (now.amount.has_article or now.amount.count is not None)
    if now.is_food:
        return unit.name in ("tbsp", "tsp", "handful", "splash") or before.text == "whole"
    if unit.name in ("drink", "bite", "can", "side", "serving") and now.amount.is_bare:
        return False
    is_last = not after.text.isalpha() or after.text in _LINKS or vocabulary.is_chatter(after.text)
    return not (is_last and unit.name in ("bar", "drink", "patty", "stick", "ball") and now.words)
