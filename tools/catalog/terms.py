"""A food's name as terms: its words in USDA's spelling, with what it lacks told apart from what it has."""

import re
from collections.abc import Sequence
from functools import cache

from platewise.tools.catalog.words import DATA, fold, key, phrases, read_table, words

FILLER = frozenset(words("a an and the of with or in on to as from for some made added eaten type style than w n"))
_LONGEST_SYNONYM = 4  # words
_REWORDINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\bns as to [^,]*|\bnfs\b|\(includes foods for[^)]*\)|\bnot further specified\b": "",
        r"\bfrom raw\b|\bwith or without \w+": "",
        r"(\d+(?:\.\d+)?) ?(?:%|percent)": r"\1pc ",
        r"\b(?:fat[ -]?free|non[ -]?fat|zero fat|0pc +(?:fat)?)\b": " nonfat ",
        r"\blow[ -]fat\b": "lowfat",
        r"\b(skin|peel|coating)(?: ?/ ?coating)? not eaten\b|\b(skin)less\b": r"no \1\2",
        r"\bskin ?/ ?coating\b": "skin coating",
        r"\b(?<!un)peeled\b": "no peel",
        r"\bun(salt|butter)ed\b": r"no \1",
        r"\bmeatless\b": "no meat",
        r"\bnon[ -]?(dairy|alcoholic|chocolate)\b": r"no \1",
        r"\b(\w+)[ -]free\b(?![ -]range)": r"no \1",
        r"\b(\w+) not added\b": r"no \1",
        r"\b(?:no|not|without|excluding|other than)(?: (?:any|added|the|an?))* (?=\w)": "no0",
        r"\buncooked\b": "raw",
    }.items()
]
_ABSENT = "no0"


def terms(text: str) -> list[str]:
    """As in "Chicken breast, skin not eaten": chicken, breast, no0skin."""
    text = fold(text)
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    return list(dict.fromkeys(word for word in usda_words(words(text)) if word not in FILLER))


def usda_words(said: Sequence[str]) -> list[str]:
    table = synonyms()
    return [word for phrase in phrases(said, table, _LONGEST_SYNONYM) for word in table.get(phrase, phrase).split()]


def opposite(term: str) -> str:
    return term.removeprefix(_ABSENT) if is_absence(term) else _ABSENT + term


def is_absence(term: str) -> bool:
    return term.startswith(_ABSENT)


@cache
def synonyms() -> dict[str, str]:
    return {key(row["said"]): key(row["means"]) for row in read_table(DATA / "synonyms.csv")}


@cache
def chatter() -> frozenset[str]:
    """Words that say nothing about which food was eaten, or how much."""
    return frozenset(words((DATA / "chatter.txt").read_text(encoding="utf-8"))) | FILLER
