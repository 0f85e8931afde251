"""Forgiving typos."""

import re
from collections import Counter
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from platewise.tools.catalog.embedding import is_english
from platewise.tools.catalog.everyday import everyday_names
from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.named import named_foods
from platewise.tools.catalog.terms import chatter, synonyms
from platewise.tools.catalog.words import singular

_ESTABLISHED = 10  # names
_RARER = 100  # labels have typos too ("Chicken Brest"), but far less often than the right spelling


class Speller:
    def __init__(self, catalog: Catalog) -> None:
        lexicon = catalog.generics.lexicon
        self._catalog = catalog
        self._trusted = {*lexicon.terms, *(word for phrase in (*synonyms(), *named_foods()) for word in phrase.split())}
        self._nouns = lexicon.nouns

    def is_food_word(self, word: str) -> bool:
        return word in self._trusted

    def is_known(self, word: str) -> bool:
        return word in self._trusted or word in chatter()

    def respell(self, typed: str) -> str:
        """A lower-case word, or the known word that it is a slip away from."""
        word = singular(typed)
        if len(word) < 4 or not word.isalpha() or self.is_known(word) or is_english(typed):
            return typed
        if word.startswith(("un", "non")) and self.is_known(word.removeprefix("un").removeprefix("non")):
            return typed
        uses, candidates = _uses(self._catalog)
        drawn_in = re.sub(r"(.)\1\1+", r"\1\1", word)  # "cheeeese"
        slips = 1 if uses[word] or len(word) < 8 else 2
        near = process.extract(drawn_in, candidates, scorer=OSA.distance, score_cutoff=slips, limit=None)
        likely = [
            (
                distance,
                other not in self._trusted,
                other not in _common_words(),
                other[0] != word[0],
                other not in self._nouns,
                -uses[other],
                other,
            )
            for other, distance, _ in near
            if uses[other] > _RARER * uses[word]
            and (
                self._is_slip(drawn_in, other)
                if len(word) <= 6
                else other in self._trusted or uses[other] >= _ESTABLISHED
            )
        ]
        halves = ((typed[:at], typed[at:]) for at in range(3, len(typed) - 2) if not uses[word])
        joined = (" ".join(pair) for pair in halves if all(singular(half) in self._nouns for half in pair))
        return min(likely)[-1] if likely else next(joined, typed)

    def _is_slip(self, word: str, other: str) -> bool:
        """Short words have many neighbours, and "taho" is no taco. So one may only become a common food."""
        is_swapped = len(word) == len(other) and sorted(word) != sorted(other)
        is_common = other in _common_words() or (len(word) > 5 and other in self._nouns and not is_swapped)
        return is_common and word[0] == other[0] and (len(word) > 5 or not is_swapped)


@lru_cache(1)
def speller_for(catalog: Catalog) -> Speller:
    return Speller(catalog)


@lru_cache(1)
def _uses(catalog: Catalog) -> tuple[Counter[str], list[str]]:
    """How many names hold each word, and the words that are worth correcting to."""
    uses: Counter[str] = Counter()
    for shelf in (catalog.generics, *catalog.products):
        uses.update(shelf.summary["words"])
    uses.update(dict.fromkeys([*catalog.generics.lexicon.terms, *synonyms(), *named_foods()], 3))
    return uses, [word for word, count in uses.items() if count >= 3 and word.isalpha()]


@cache
def _common_words() -> frozenset[str]:
    return frozenset(word for name in everyday_names() for word in name.split())
