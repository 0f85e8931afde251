"""Forgiving typos."""

from collections import Counter
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from platewise.tools.catalog.embedding import is_english
from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.terms import chatter, synonyms
from platewise.tools.catalog.words import singular

_RARER = 100  # labels have typos too ("Chicken Brest"), but far less often than the right spelling


class Speller:
    def __init__(self, catalog: Catalog) -> None:
        lexicon = catalog.generics.lexicon
        self._catalog = catalog
        self._trusted = {*lexicon.terms, *(word for phrase in synonyms() for word in phrase.split())}
        self._nouns = lexicon.nouns

    def is_known(self, word: str) -> bool:
        return word in self._trusted or word in chatter()

    def respell(self, typed: str) -> str:
        """A lower-case word, or the known word that it is a slip away from."""
        word = singular(typed)
        if len(word) < 4 or not word.isalpha() or self.is_known(word) or is_english(typed):
            return typed
        uses, candidates = _uses(self._catalog)
        slips = 1 if uses[word] or len(word) < 7 else 2
        near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=slips, limit=None)
        likely = [
            (distance, other not in self._trusted, other[0] != word[0], other not in self._nouns, -uses[other], other)
            for other, distance, _ in near
            if uses[other] > _RARER * uses[word] and (len(word) > 4 or other in self._nouns)
        ]
        return min(likely)[-1] if likely else typed


@lru_cache(1)
def speller_for(catalog: Catalog) -> Speller:
    return Speller(catalog)


@lru_cache(1)
def _uses(catalog: Catalog) -> tuple[Counter[str], list[str]]:
    """How many names hold each word, and the words that are worth correcting to."""
    uses: Counter[str] = Counter()
    for shelf in (catalog.generics, *catalog.products):
        uses.update(shelf.summary["words"])
    uses.update(dict.fromkeys([*catalog.generics.lexicon.terms, *synonyms()], 3))
    return uses, [word for word, count in uses.items() if count >= 3 and word.isalpha()]
