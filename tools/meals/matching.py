"""Which mentions make one food, and which record that is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.index import Catalog
from platewise.tools.catalog.lexicon import DESCRIBED, NAMED, Place
from platewise.tools.catalog.ranking import Match, ranker_for
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.search import products_with
from platewise.tools.catalog.terms import FILLER, terms
from platewise.tools.catalog.words import words
from platewise.tools.meals.mentions import Amount, Link, Mention
from platewise.tools.meals.vocabulary import Vocabulary

_LONGEST_SPAN = 7  # mentions
_LONGEST_RUN = 14  # words, for one food's name
_INSIDE = (Link.WITH, Link.MADE_OF)
_JOINTS = {Link.AND: "and", Link.WITH: "with", Link.MADE_OF: "with", Link.WITHOUT: "without"}


@dataclass
class Food:
    mention: Mention  # the first, which has the amount
    name: str
    record: Record | None = None
    row: int | None = None  # among the generic foods
    strays: list[str] = field(default_factory=list)  # words that the record doesn't account for
    included: list[str] = field(default_factory=list)  # foods taken to be part of it
    left_out: list[str] = field(default_factory=list)
    goes_with: "Food | None" = None  # what it is a topping or a side of


class Matcher:
    def __init__(self, catalog: Catalog, vocabulary: Vocabulary) -> None:
        self._catalog, self._vocabulary = catalog, vocabulary
        self._ranker, self._lexicon = ranker_for(catalog.generics), catalog.generics.lexicon

    def foods(self, mentions: Sequence[Mention]) -> list[Food]:
        mentions = [part for mention in self._without_titles(mentions) for part in self._split(mention)]
        foods: list[Food] = []
        at, host, link = 0, None, Link.APART  # a link holds over a list: "with ham, egg and cheese"
        while at < len(mentions):
            first = mentions[at]
            is_listed = first.link in (Link.AND, Link.NEXT) and not (first.amount.is_given or first.amount.has_article)
            link = link if is_listed and (link is not Link.WITHOUT or first.joint == "or") else first.link
            host = host if link in (*_INSIDE, Link.WITHOUT, Link.NAMELY) else None
            length = 1
            if link is Link.WITHOUT:
                if first.is_food and foods:
                    (host or foods[-1]).left_out.append(self._phrase([first]))
            elif first.is_food:
                length, food = self._longest(mentions[at : at + _LONGEST_SPAN])
                if host and self._is_part(food, host, link):
                    host.included.append(food.name)
                else:
                    foods.append(food)
                    food.goes_with = host
                    host = host if host and not (first.amount.is_given or first.amount.has_article) else food
                    link = link if host is not food else Link.APART
                link = self._last_link(mentions[at + 1 : at + length], link)
            at += length
        return foods

    def find(self, phrase: str, mention: Mention | None = None) -> Food:
        food = Food(mention or Mention(), phrase)
        match = self._best(phrase)
        strays = [term for term in self._vocabulary.unknown(phrase) if not match or term not in match.covered]
        missed = [noun for noun in self._vocabulary.nouns(phrase) if not match or noun not in match.covered]
        is_named = match is not None and self._is_named(phrase, match)
        if product := self._product(phrase, is_needed=bool(strays or missed or not is_named)):
            return replace(food, record=product)
        if match and is_named:
            strays = [word for word in phrase.split() if set(terms(word)).intersection(strays)]
            return replace(food, record=self._catalog.generics.record(match.row), row=match.row, strays=strays)
        return food

    def holds(self, food: Food, phrase: str, places: int = DESCRIBED | Place.RECIPE) -> bool:
        """Whether its record has the food that the phrase names."""
        main = self._vocabulary.nouns(phrase)[-1:]
        return bool(main) and food.row is not None and bool(self._lexicon.places(main)[0, food.row] & places)

    def _best(self, phrase: str) -> Match | None:
        return next(iter(self._ranker.rank(phrase)), None)

    def _is_named(self, phrase: str, match: Match) -> bool:
        """Sharing a word isn't enough: "dog" is no hot dog."""
        if " ".join(terms(phrase)) in self._lexicon.names:
            return True
        nouns, unknown = self._vocabulary.nouns(phrase), self._vocabulary.unknown(phrase)
        if not match.covered.intersection(nouns) or len(unknown) > 2 * len(match.covered):
            return False
        return match.named >= 0.5 or match.likeness >= (0.6 if unknown else 0.4)

    def _product(self, phrase: str, *, is_needed: bool) -> Record | None:
        """The user's own product of that name; or, if the generic foods lack a word, a product that has them all."""
        said = [word for word in words(phrase) if word not in FILLER and not self._vocabulary.is_chatter(word)]
        if not said or not (is_needed or any("own" in shelf.summary["kinds"] for shelf in self._catalog.products)):
            return None
        products = products_with(self._catalog, said, Filters(), 12)
        for product in products:
            name, maker = set(words(product.name)) - FILLER, set(words(f"{product.brand or ''} {product.also or ''}"))
            if product.kind == "own" and name <= set(said):
                return product
            is_by_brand = bool(maker.intersection(self._vocabulary.unknown(phrase))) and len(said) > 1
            if is_needed and product.nutrients.carbohydrate_g is not None and product.portions:
                if len(name.difference(said)) <= (5 if is_by_brand else len(said) - 1):
                    return product
        return None

    def _phrase(self, span: Sequence[Mention]) -> str:
        parts = []
        for at, mention in enumerate(span):
            said = [word for word in mention.words if self._vocabulary.tells(word)]
            parts += [_JOINTS.get(mention.link, "") if at and said else "", *said[-_LONGEST_RUN:]]
        return " ".join(filter(None, parts))

    def _longest(self, mentions: Sequence[Mention]) -> tuple[int, Food]:
        """The first food, over as many mentions as one record can stand for."""
        reach = 1
        while reach < len(mentions) and self._may_join(mentions[reach]):
            reach += 1
        for length in range(reach, 1, -1):
            span = mentions[:length]
            if self._is_one_food(span):
                return length, self.find(self._phrase(span), span[0])
        return 1, self.find(self._phrase(mentions[:1]), mentions[0])

    def _may_join(self, mention: Mention) -> bool:
        if mention.link is Link.NAMELY:
            return not mention.amount.is_given
        if mention.amount.is_given or mention.stated is not None or mention.link in (Link.APART, Link.LISTING):
            return False
        is_new = mention.amount.has_article or bool(mention.amount.size)
        return mention.link in _INSIDE if is_new else mention.link is not Link.NEXT or not mention.is_food

    def _is_one_food(self, span: Sequence[Mention]) -> bool:
        nouns = [self._vocabulary.nouns(self._phrase([mention])) for mention in span]
        had = [found for found, mention in zip(nouns, span, strict=True) if found and mention.link is not Link.WITHOUT]
        phrase = self._phrase(span)
        others = [mention for mention in span[1:] if mention.is_food and mention.link is not Link.WITHOUT]
        if span[1].link is Link.NAMELY:
            return len(others) <= 2
        if not nouns[0] or any(not found and one.is_food for found, one in zip(nouns, span, strict=True)):
            return False
        mains = self._lexicon.places([found[-1] for found in had])
        if not (mains & (DESCRIBED | Place.RECIPE)).all(0).any() or not (match := self._best(phrase)):
            return False
        placed = mains[:, match.row]
        if any(one.link is Link.WITHOUT and not match.covered & set(terms(self._phrase([span[0], one]))[-1:]) for one in span):
            return False
        if not others:
            return bool(placed[0] & NAMED)
        if others[0].link in _INSIDE:
            return bool(placed[0] & NAMED and placed[1] & DESCRIBED and placed.all() and self._keeps(span[0], match))
        amount = span[0].amount
        if " ".join(terms(phrase)) in self._lexicon.names:
            return amount.unit is not None or (amount.count or 1) <= 1 or had[-1][-1] in self._lexicon.dishes
        listed = 1 + next((at for at, one in enumerate(others) if one.link in _INSIDE), len(others))
        dish = had[listed - 1]
        is_dish = len(dish) > 1 and dish[-1] in self._lexicon.dishes and had[0][-1] not in self._lexicon.dishes - {"cheese"}
        return bool((placed & (NAMED if not is_dish else DESCRIBED)).all() and (is_dish or self._is_spelled_out(had, match)))

    def _is_spelled_out(self, had: Sequence[Sequence[str]], match: Match) -> bool:
        """Whether the record's own name lists the foods, as "Beans and franks" does."""
        return " and " in self._catalog.generics.record(match.row).name and match.named > 0.75 and len(had) <= 3

    def _keeps(self, first: Mention, match: Match) -> bool:
        """Whether the record for the whole is as true to the first mention as that mention's own."""
        alone = self._best(self._phrase([first]))
        return alone is None or alone.covered.intersection(self._vocabulary.nouns(self._phrase([first]))) <= match.covered

    def _is_part(self, food: Food, host: Food, link: Link) -> bool:
        amount = food.mention.amount
        if amount.is_given or food.mention.stated is not None or not host.record or not food.record:
            return False
        is_dish = bool(self._lexicon.dishes.intersection(self._vocabulary.nouns(host.name)))
        is_wrapping = food.mention.joint in ("on", "in", "inside") and (self.holds(host, "sandwich") or self.holds(host, "burger"))
        is_bread = bool({"bread", "bun", "roll", "toast"}.intersection(terms(food.name)))
        return self.holds(host, food.name) or (link is Link.MADE_OF and is_dish) or link is Link.NAMELY or (is_wrapping and is_bread)

    @staticmethod
    def _last_link(joined: Sequence[Mention], link: Link) -> Link:
        return next((one.link for one in reversed(joined) if one.link in _INSIDE), link)

    def _without_titles(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """In "smoothie: 1 banana, 200 ml milk", the first word names the whole, and is no food of its own."""
        for at, mention in enumerate(mentions):
            following = [one for one in mentions[at + 1 : at + 5] if one.is_food]
            opens = bool(following) and (
                following[0].link in (Link.LISTING, Link.MADE_OF) or (following[0].link is Link.WITH and "made" in mention.words)
            )
            is_title = (
                opens
                and not mention.amount.is_measured
                and len(following) > 1
                and following[0].amount.is_given
                and any(one.amount.is_given for one in following[1:])
            )
            if not is_title:
                yield mention

    def _split(self, mention: Mention) -> Iterator[Mention]:
        """ "eggs toast coffee" is three foods, as no record has them all."""
        said = [word for word in mention.words if self._vocabulary.tells(word)]
        nouns = self._vocabulary.nouns(" ".join(said))
        pieces = None
        if len(nouns) > 1 and len(said) <= 4 * _LONGEST_RUN and mention.link is not Link.WITHOUT:
            is_whole = (self._lexicon.places(nouns) & DESCRIBED).all(0).any()
            pieces = None if is_whole or self._vocabulary.unknown(" ".join(said)) else self._pieces(said)
        if pieces and len(pieces) == 2 and self._is_flavored(pieces):
            pieces = None
        if not pieces:
            yield mention
            return
        yield replace(mention, words=pieces[0])
        yield from (Mention(Link.NEXT, "", Amount(), piece, piece, is_food=True) for piece in pieces[1:])

    def _is_flavored(self, pieces: Sequence[Sequence[str]]) -> bool:
        """Whether the first only says what kind the second is, as in "mango muffin"."""
        nouns = self._vocabulary.nouns(" ".join(pieces[1]))
        return nouns[-1] in self._lexicon.dishes and len(pieces[1]) <= 2

    def _pieces(self, said: Sequence[str]) -> list[list[str]] | None:
        """The fewest runs of words that each name a food."""
        best: list[list[list[str]] | None] = [[], *[None] * len(said)]
        for end in range(1, len(said) + 1):
            for start in range(max(0, end - 5), end):
                before, now, run = best[start], best[end], list(said[start:end])
                if before is not None and (now is None or len(before) + 1 < len(now)) and self._is_name(" ".join(run)):
                    best[end] = [*before, run]
        return best[-1]

    def _is_name(self, phrase: str) -> bool:
        said = terms(phrase)
        if not self._vocabulary.nouns(phrase):
            return False
        return " ".join(said) in self._lexicon.names or (
            len(self._vocabulary.nouns(phrase)) == 1 and bool(np.all(self._lexicon.places(said) & NAMED, axis=0).any())
        )
