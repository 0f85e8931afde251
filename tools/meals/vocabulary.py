"""What each typed word is: chatter, a description, or the name of a food."""

import re
from collections.abc import Sequence
from functools import cache

from platewise.tools.catalog.embedding import is_english
from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.named import named
from platewise.tools.catalog.spelling import speller_for
from platewise.tools.catalog.terms import FILLER, chatter, is_absence, synonyms, terms
from platewise.tools.catalog.words import DATA as CATALOG_DATA
from platewise.tools.catalog.words import singular, words
from platewise.tools.meals.units import DATA, SIZE_WORDS, units

_ENDING = re.compile(r"(?:ed|ing|ly|ness)$")
_TELLING = frozenset({"restaurant", "school", "cafeteria", "homemade", "nfs"})  # chatter that still picks a record


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        self._lexicon, self._speller = catalog.generics.lexicon, speller_for(catalog)
        self.corrections: dict[str, str] = {}  # the typo that each word was read from

    def spell(self, typed: str) -> str:
        if "_" in typed or self.is_chatter(typed):
            return typed
        word = self._speller.respell(typed)
        if word != typed:
            self.corrections[word] = typed
        return word

    def content(self, said: Sequence[str]) -> list[str]:
        """The words that could help to choose a record. Chatter does in "breakfast burrito" and "fast food"."""
        kept, pairs = [], self._lexicon.pairs
        for at, word in enumerate(said):
            before, after = said[at - 1] if at else "", said[at + 1] if at + 1 < len(said) else ""
            is_paired = f"{singular(word)} {singular(after)}" in pairs or (
                f"{singular(before)} {singular(word)}" in pairs and (not self.is_chatter(before) or before == "fast")
            )
            if not self.is_chatter(word) or word in _TELLING or (is_paired and word not in FILLER):
                kept += word.replace("_", " ").split()
        return kept

    def is_food(self, said: Sequence[str]) -> bool:
        """Whether the words name a food, or may name one that we don't know."""
        phrase = " ".join(self.content(said))
        plain = [word for word in said if not self.is_chatter(word)]
        return any(self._is_noun(word) for word in plain) or bool(plain and " " in phrase and named(phrase))

    def nouns(self, phrase: str) -> list[str]:
        """The terms that name a food in the catalog."""
        known, descriptions = self._lexicon.terms, _descriptions()
        return [term for term in terms(phrase) if term in known and term not in descriptions and self._can_name(term)]

    def unknown(self, phrase: str) -> list[str]:
        """The terms that no generic food has, and that aren't mere descriptions."""
        strange = (term for term in terms(phrase) if term not in self._lexicon.terms and term not in _descriptions())
        return [term for term in strange if term not in chatter() and not is_absence(term) and not term[0].isdigit()]

    def describes(self, term: str) -> bool:
        return term in _descriptions()

    def is_amount(self, word: str) -> bool:
        return singular(word) in units() or word in SIZE_WORDS

    def is_chatter(self, word: str) -> bool:
        """ "Crisp" is, but "crisps" isn't; nor is any plural of a food."""
        if word in _typed_chatter():
            return True
        if word in _descriptions() or self._speller.is_food_word(singular(word)):
            return False
        stem = _ENDING.sub("", word)
        forms = (singular(word), stem, f"{stem}e", stem[:-1] if stem[-1:] == stem[-2:-1] else stem)
        return any(form in chatter() for form in forms if len(form) > 2) or (stem != word and is_english(word))

    def _is_noun(self, word: str) -> bool:
        if "_" in word:
            parts = word.replace("_", " ").split()
            return bool(named(" ".join(parts))) or any(self._is_noun(one) for one in parts if not self.is_chatter(one))
        is_plural_food = word != singular(word) and (named(word) or singular(word) in self._lexicon.nouns)
        return bool(is_plural_food) or (
            word[0].isalpha() and singular(word) not in _descriptions() and self._can_name(word)
        )

    def _can_name(self, term: str) -> bool:
        if is_absence(term) or term[0].isdigit() or (len(term) == 1 and term.isascii()):
            return False
        return term in self._lexicon.nouns or not _ENDING.search(term) or bool(named(term)) or term in synonyms()


@cache
def _descriptions() -> frozenset[str]:
    return frozenset(words((DATA / "descriptions.txt").read_text(encoding="utf-8")))


@cache
def _typed_chatter() -> frozenset[str]:
    return frozenset((CATALOG_DATA / "chatter.txt").read_text(encoding="utf-8").split()) | FILLER
