"""Splits a run of words that names several foods: "eggs toast coffee"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from platewise.tools.catalog.lexicon import NAMED
from platewise.tools.catalog.named import named
from platewise.tools.catalog.terms import synonyms, terms
from platewise.tools.catalog.words import key
from platewise.tools.meals.categories import FILLINGS, FLESH, HANDHELD, SIDES
from platewise.tools.meals.matching import Matcher
from platewise.tools.meals.mentions import Link, Mention

_SEASONINGS = {"garlic", "ginger", "lemon", "lime", "cinnamon", "chili", "chilli", "pepper", "herb", "sesame"}
_STAPLES = {"toast", "butter", "milk", "rice"}  # flavored at times, but more often eaten beside
_FORMS = {"steak", "meat", "sauce", "crumble", "nugget"}  # "halibut steak" is halibut
_LONGEST_NAME = 5  # words


def split_run(mention: Mention, matcher: Matcher) -> Iterator[Mention]:
    said = matcher.vocabulary.content(mention.words)
    is_one = "or" in mention.words or (mention.amount.is_measured and "of" in mention.words)
    is_one |= mention.link is Link.WITHOUT or len(matcher.vocabulary.nouns(" ".join(said))) < 2
    pieces = None if is_one or named(" ".join(said)) else _pieces(said, matcher)
    if not pieces or len(pieces) == 1 or _is_one_food([" ".join(piece) for piece in pieces], matcher):
        yield mention
        return
    yield replace(mention, words=["_".join(pieces[0]) + "_"], stated=None)
    for piece in pieces[1:]:
        stated = mention.stated if piece is pieces[-1] else None
        yield Mention(Link.NEXT, words=["_".join(piece) + "_"], typed=piece, is_food=True, stated=stated)


def _is_one_food(pieces: Sequence[str], matcher: Matcher) -> bool:
    """It is if one record has them all and is like them, or if the first only flavors the last: "mango muffin"."""
    phrase = " ".join(pieces)
    best, nouns = matcher.rank(phrase)[0], matcher.vocabulary.nouns(phrase)
    first, *_, last = (matcher.find(piece).category for piece in pieces)
    is_dish = nouns[-1] in matcher.lexicon.dishes - _STAPLES and nouns[-1] in best.covered
    is_baby_food = matcher.catalog.generics.record(best.row).name.startswith("Baby")
    if best.covered.issuperset(nouns) and not is_baby_food and not all(named(one) and " " in one for one in pieces):
        is_main = bool(set(matcher.lexicon.mains[best.row]) & {matcher.lexicon.terms[noun] for noun in nouns})
        is_alike = is_main or (best.likeness >= 0.5 and nouns[-1] not in _STAPLES)
        if is_dish or (is_alike and (len(pieces) == 2 or best.named > 0.9)):
            return True
    if len(pieces) > 2:
        return is_dish and bool(HANDHELD.search(last) and FILLINGS.search(first)) and not HANDHELD.search(first)
    if pieces[0] in _SEASONINGS or nouns[-1] in _FORMS:
        return bool(best.covered.intersection(nouns[-1:] if pieces[0] in _SEASONINGS else nouns[:-1]))
    is_apart = (
        HANDHELD.search(first) or re.search("cereal|coffee", first, re.I) or (SIDES.search(last) and " " in pieces[1])
    )
    return is_dish and not is_apart and not (nouns[-1] == "salad" and FLESH.search(first))


def _pieces(said: Sequence[str], matcher: Matcher) -> list[list[str]] | None:
    """The fewest runs of words that each name a food."""
    best: list[list[list[str]] | None] = [[], *[None] * len(said)]
    for end in range(1, len(said) + 1):
        for start in range(max(0, end - _LONGEST_NAME), end):
            before, now, run = best[start], best[end], list(said[start:end])
            if before is not None and (now is None or len(before) + 1 < len(now)) and _is_name(" ".join(run), matcher):
                best[end] = [*before, run]
    return best[-1]


def _is_name(phrase: str, matcher: Matcher) -> bool:
    said, nouns, lexicon = terms(phrase), matcher.vocabulary.nouns(phrase), matcher.lexicon
    if not nouns or not matcher.vocabulary.is_food(phrase.split()):
        return False
    is_described = len(nouns) == 1 and nouns[0] in lexicon.names and (lexicon.places(said) & NAMED).all(0).any()
    return bool(named(phrase) or key(phrase) in synonyms() or " ".join(said) in lexicon.names or is_described)
