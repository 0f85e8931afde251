"""Which record a phrase means."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from platewise.tools.catalog.embedding import is_english
from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.lexicon import DESCRIBED, Place
from platewise.tools.catalog.named import Named, name_key, named, named_foods
from platewise.tools.catalog.ranking import Match, ranker_for
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.search import products_with
from platewise.tools.catalog.terms import FILLER, opposite, terms
from platewise.tools.catalog.words import phrases, words
from platewise.tools.meals.mentions import Mention
from platewise.tools.meals.vocabulary import Vocabulary

_VARIANTS = {"diet", "zero", "light", "lite", "free", "mini", "mix", "powder", "flavored"}  # never assumed of a product
_MEATLESS = {opposite("meat"), "vegetarian", "vegan"}
_RARE = 6.3  # the weight of a term that about 20 foods have
_LONGEST_NAME = 5  # words


@dataclass
class Food:
    mention: Mention  # the first, which has the amount
    name: str
    record: Record | None = None
    row: int | None = None  # among the generic foods
    usual: Named | None = None
    strays: list[str] = field(default_factory=list)  # words that name nothing in the catalog
    lacks: list[str] = field(default_factory=list)  # foods in the name that the record doesn't mention
    included: list[str] = field(default_factory=list)  # foods taken to be part of it
    left_out: list[str] = field(default_factory=list)
    share: float | None = None  # of it that was eaten
    goes_with: "Food | None" = None  # what it is a topping or a side of

    @property
    def category(self) -> str:
        return (self.record and self.record.category) or ""


class Matcher:
    def __init__(self, catalog: Catalog, vocabulary: Vocabulary) -> None:
        self.catalog, self.vocabulary, self.lexicon = catalog, vocabulary, catalog.generics.lexicon
        self._ranked: dict[str, list[Match]] = {}

    def rank(self, phrase: str) -> list[Match]:
        if phrase not in self._ranked:
            self._ranked[phrase] = ranker_for(self.catalog.generics).rank(phrase)
        return self._ranked[phrase]

    def find(self, phrase: str, mention: Mention | None = None, match: Match | None = None) -> Food:
        food = Food(mention or Mention(), phrase)
        match = match or self._best(phrase, food.mention)
        strays = self.vocabulary.unknown(phrase)
        lacks = [noun for noun in self.vocabulary.nouns(phrase) if not match or noun not in match.covered]
        is_named = match is not None and self._is_named(phrase, match)
        if named(phrase):
            strays, lacks = [], []
        if product := self._product(phrase, [*strays, *lacks], is_named=is_named):
            food.record = product
        elif match and is_named:
            food.record, food.row = self.catalog.generics.record(match.row), match.row
            food.strays, food.lacks = (_typed(phrase, some) for some in (strays, lacks))
            diets = re.findall(r"\b(?:(?:gluten|dairy|lactose|sugar|nut|egg) free|vegan)\b", phrase)
            food.lacks += [diet for diet in diets if not match.covered.issuperset(terms(diet)) and not named(phrase)]
            if re.search("dishes|soups", food.category, re.IGNORECASE):
                food.lacks += [word for word in ("raw", "dry") if word in terms(phrase) and word not in match.covered]
            known = (named(name) for name in (phrase, *phrases(name_key(phrase).split(), named_foods(), _LONGEST_NAME)))
            food.usual = next((one for one in known if one and one.record == food.record.name), None)
        return food

    def holds(self, food: Food, phrase: str, places: int = DESCRIBED | Place.RECIPE) -> bool:
        """Whether its record has the food that the phrase names."""
        main = self.vocabulary.nouns(phrase)[-1:]
        return bool(main) and food.row is not None and bool(self.lexicon.places(main)[0, food.row] & places)

    def _best(self, phrase: str, mention: Mention) -> Match | None:
        best = next(iter(self.rank(phrase)), None)
        if not best:
            return None
        if _MEATLESS.intersection(terms(phrase)) and not named(phrase):
            unwanted = "animal" if "vegan" in terms(phrase) else "meat"
            tags = ((one, self.catalog.generics.record(one.row).tags) for one in self.rank(phrase))
            fitting = (one for one, held in tags if _MEATLESS & one.covered or (held and unwanted not in held.contains))
            return next(fitting, None)
        if mention.amount.unit and mention.amount.unit.name == "can":
            canned = self.rank(f"canned {phrase}")[0]
            if named(f"canned {phrase}") or canned.covered >= {*best.covered, "canned"}:
                return canned
        if named(phrase):
            return best
        # A description that the record doesn't have says nothing: "golden fries" are the usual fries.
        rest = " ".join(
            word for word in phrase.split() if best.covered.issuperset(terms(word)) or self.vocabulary.nouns(word)
        )
        rest = rest if best.covered <= {*terms(rest)} else phrase
        unbranded = phrase.partition(" ")[2]
        if " " in unbranded and named(unbranded) and not best.covered.issuperset(terms(unbranded)):
            rest = unbranded  # "kelloggs froot loops"
        return self.rank(rest)[0] if {*terms(rest)} < {*terms(phrase)} and self.rank(rest) else best

    def _is_named(self, phrase: str, match: Match) -> bool:
        """Sharing a word isn't enough: "paper" is no rice paper."""
        said = terms(phrase)
        if named(phrase) or " ".join(said) in self.lexicon.names:
            return True
        nouns, unknown = self.vocabulary.nouns(phrase), self.vocabulary.unknown(phrase)
        if not nouns and not unknown:  # "protein powder" is all description
            return len(match.covered) > 1 and match.likeness >= 0.62
        if not match.covered.intersection(nouns) or len(unknown) > 2 * len(match.covered):
            return False
        is_rare = any(
            self.lexicon.weights[self.lexicon.terms[noun]] > _RARE for noun in match.covered.intersection(nouns)
        )
        if len(said) == 1 and is_english(phrase):
            head = terms(self.catalog.generics.record(match.row).name.partition(",")[0])
            return (
                match.named > 0.75
                or (said == head[:1] and match.likeness >= 0.62)
                or (match.named > 0.6 and said != head[-1:] and match.likeness >= 0.45)
            )
        if match.named > 0.75 or (is_rare and match.likeness >= 0.25 and not unknown):
            return True
        is_loose = bool(unknown) or (len(match.covered) == 1 and not match.covered & {nouns[-1]} & self.lexicon.dishes)
        return match.likeness >= (0.3 if not is_loose else 0.45 if match.named > 0.6 or is_rare else 0.62)

    def _product(self, phrase: str, unexplained: Sequence[str], *, is_named: bool) -> Record | None:
        """The user's own product of that name; one whose brand was typed; or, failing any food, one of that name."""
        said = [word for word in words(phrase) if word not in FILLER]
        has_own = any("own" in shelf.summary["kinds"] for shelf in self.catalog.products)
        if not said or (is_named and not unexplained and not has_own):
            return None
        for product in products_with(self.catalog, said, Filters(), 12):
            name, maker = set(words(product.name)) - FILLER, set(words(f"{product.brand or ''} {product.also or ''}"))
            unasked = name.difference(said, maker)
            if product.kind == "own" and not unasked:
                return product
            if product.nutrients.carbohydrate_g is None or not product.portions or unasked & _VARIANTS:
                continue
            brands = {word for word in maker.intersection(unexplained) if word in name or not is_english(word)}
            is_by_brand = bool(brands) and (len(said) > 1 or bool(name.intersection(said)))
            is_by_name = (
                name.issuperset(said)
                and len(unasked) < len(said)
                and (not is_named or bool(self.vocabulary.unknown(phrase)))
            )
            if (is_by_brand and len(unasked) <= 5) or (is_by_name and (len(said) > 1 or not is_english(phrase))):
                return product
        return None


def _typed(phrase: str, some: Sequence[str]) -> list[str]:
    return [word for word in phrase.split() if set(terms(word)).intersection(some)]
