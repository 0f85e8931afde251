"""Normalized text as numbers, words and marks."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from platewise.tools.catalog.named import spellings
from platewise.tools.catalog.terms import chatter
from platewise.tools.catalog.words import phrases, singular, words
from platewise.tools.meals.units import SIZE_WORDS, units
from platewise.tools.numbers import NUMBER

_AND = {"&": "and", "n": "and"}
_LONGEST_NAME = 5  # words
_TOKEN = re.compile(
    rf"(?P<word>{NUMBER} ?%|{NUMBER}inch|\b[a-w]\d\b|\w*_\w*)|(?P<times>\bx ?{NUMBER}(?![\d.]| ?(?:g|ml|oz)\b))|"
    rf"(?P<number>{NUMBER})|[^\W\d]+|\s[-\u2013\u2014]+\s|\n|[^\s\"\u201c\u201d*~#-]"
)


class Token(NamedTuple):
    text: str
    value: float | None = None  # of a number
    is_times: bool = False  # "x2", which follows its food


def tokens(text: str) -> list[Token]:
    """A known name that a link or an amount would split, such as "fish n chips", is one token."""
    found, joined = list(_tokens(text)), []
    at, forms = 0, [_form(token) for token in found]
    for phrase in phrases(forms, _fragile_names(), _LONGEST_NAME):
        length = phrase.count(" ") + 1 if phrase != forms[at] else 1
        joined.append(
            Token("_".join(_AND.get(one.text, one.text) for one in found[at : at + length]) + "_")
            if length > 1
            else found[at]
        )
        at += length
    return joined


def _form(token: Token) -> str:
    return _AND.get(token.text) or singular(token.text)


@cache
def _fragile_names() -> frozenset[str]:
    """Those with a word that isn't a plain part of a name, unless they start with an amount."""
    amounts = {*units(), *SIZE_WORDS}
    found = (
        words(name.replace("&", " and ")) for name in spellings() if " " in name and not re.search(r"\d|\bwith\b", name)
    )
    return frozenset(
        " ".join(_AND.get(word, word) for word in name)
        for name in found
        if any(word in chatter() or word in amounts for word in name)
        and (name[0] not in amounts or name[0] in ("big", "pot", "little", "filet", "patty", "jumbo", "giant"))
    )


def _tokens(text: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        if match["number"] or match["times"]:
            yield Token(match[0], float(match[0].lstrip("x ")), bool(match["times"]))
        else:
            yield Token(match[0].strip(" "))
