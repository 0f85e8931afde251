"""What the catalog makes of each typed word."""

from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.spelling import speller_for
from platewise.tools.catalog.terms import FILLER, chatter, is_absence, terms
from platewise.tools.catalog.words import singular, words
from platewise.tools.meals.units import SIZE_WORDS, units

# Some record's name ends in each of these, but said alone they describe a food.
_DESCRIPTIONS = frozenset(
    words(
        "sweet light whole raw dry dried fresh frozen plain white red green black brown yellow diet hot cold fried "
        "baked roast grilled boiled cooked skin fat lean half mix mixed blend regular flavor flavored coating icing "
        "crust filling topping caffeine sour spicy soft hard home style center heart back light spread spice slice "
        "piece cup part stick base cut round ground powder liquid sodium fiber calorie protein carb vitamin"
    )
)


class Vocabulary:
    def __init__(self, catalog: Catalog) -> None:
        self._lexicon, self._speller = catalog.generics.lexicon, speller_for(catalog)
        self.corrections: dict[str, str] = {}  # the typo that each word was read from

    def spell(self, typed: str) -> list[str]:
        """A token's words, corrected."""
        if "_" in typed:
            return typed.replace("_", " ").split()
        word = self._speller.respell(typed)
        if word != typed:
            self.corrections[word] = typed
        return [word]

    def nouns(self, phrase: str) -> list[str]:
        """The terms that name a food."""
        return [term for term in terms(phrase) if term in self._lexicon.nouns and term not in _DESCRIPTIONS]

    def unknown(self, phrase: str) -> list[str]:
        """The terms that neither the generic foods nor chatter have."""
        known = self._lexicon.terms
        return [t for t in terms(phrase) if t not in known and t not in chatter() and not (is_absence(t) or t[0].isdigit())]

    def is_food(self, phrase: str) -> bool:
        """Whether it names a food, or may name one that we don't know."""
        said = terms(phrase)
        return bool(self.nouns(phrase) or self.unknown(phrase) or (len(said) > 1 and " ".join(said) in self._lexicon.names))

    def tells(self, word: str) -> bool:
        """Whether it could help to choose a record."""
        word = singular(word)
        return word not in FILLER and (word not in chatter() or word in self._lexicon.terms)

    def is_amount(self, word: str) -> bool:
        return singular(word) in units() or word in SIZE_WORDS or word == "x"

    def is_chatter(self, word: str) -> bool:
        return singular(word) in chatter() and singular(word) not in self._lexicon.nouns
