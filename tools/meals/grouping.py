"""Which mentions make one food: "mac and cheese" is one, "eggs and toast" two, and "toast w butter" one on another."""

import re
from collections.abc import Sequence
from itertools import pairwise

from platewise.tools.catalog.lexicon import DESCRIBED, NAMED, Place
from platewise.tools.catalog.named import named
from platewise.tools.catalog.ranking import Match
from platewise.tools.catalog.terms import is_absence, terms
from platewise.tools.meals.categories import COMPOSED, FILLINGS, HANDHELD, HOT_DRINKS, MIXED, SIDES
from platewise.tools.meals.matching import Food, Matcher
from platewise.tools.meals.mentions import Link, Mention

_BREADS = {"bread", "bun", "roll", "toast", "biscuit", "croissant", "muffin", "bagel", "tortilla", "wheat", "rye"}
_HOLDS = re.compile(r"\b(?:with|and|on|in|added|pack|containing|\w+ed)\b")
_SNACKS = re.compile("cookies|bars|chips|cakes|candy", re.IGNORECASE)
_INSIDE = (Link.WITH, Link.MADE_OF)
_JOINTS = {Link.AND: "and", Link.WITH: "with", Link.MADE_OF: "with", Link.WITHOUT: "without"}
_LONGEST_SPAN = 7  # mentions
_LONGEST_RUN = 14  # words of one food's name
_TRIED = 8  # of the ranked records, for a span


class Grouper:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._vocabulary, self._lexicon = matcher, matcher.vocabulary, matcher.lexicon

    def foods(self, mentions: Sequence[Mention]) -> list[Food]:
        foods: list[Food] = []
        at, link = 0, Link.APART
        host: Food | None = None
        while at < len(mentions):
            first, length = mentions[at], 1
            # A link holds over a list, as in "with ham, egg and cheese".
            is_listed = first.link in (Link.AND, Link.NEXT) and first.amount.is_bare
            link = link if is_listed and (link is not Link.WITHOUT or first.joint == "or") else first.link
            if link is Link.WITHOUT:
                if first.is_food and host:
                    host.left_out.append(self._phrase([first]))
            elif first.is_food:
                length, food = self._longest(mentions[at : at + _LONGEST_SPAN], is_listed=link in _INSIDE)
                if host and link in (*_INSIDE, Link.NAMELY) and self._is_part(food, host, link):
                    host.included.append(food.name)
                elif earlier := self._referred_to(food, foods):
                    earlier.share = (earlier.share or 1) * (food.mention.amount.count or 1)
                elif host and self._narrows(food, host):
                    host.record, host.row, host.usual = food.record, food.row, None
                elif host and self._is_said_again(food, host):
                    host.included += [] if self._matcher.holds(host, food.name) else [food.name]
                else:
                    foods.append(food)
                    food.goes_with = host if link in _INSIDE else None
                    if not (food.goes_with and first.amount.is_bare):
                        host, link = food, Link.APART
                link = next((one.link for one in mentions[at + 1 : at + length] if one.link in _INSIDE), link)
            at += length
        return foods

    def _phrase(self, span: Sequence[Mention]) -> str:
        parts = []
        for at, mention in enumerate(span):
            said = self._vocabulary.content(mention.words)
            is_joined = at and said and (mention.is_food or mention.link is not Link.AND)
            parts += [_JOINTS.get(mention.link, "") if is_joined else "", *said[:_LONGEST_RUN]]
        return " ".join(filter(None, parts))

    def _nouns(self, mention: Mention) -> list[str]:
        return self._vocabulary.nouns(self._phrase([mention])) if mention.is_food else []

    def _longest(self, mentions: Sequence[Mention], *, is_listed: bool) -> tuple[int, Food]:
        """The first food, over as many mentions as one record can stand for."""
        reach = 1
        while reach < len(mentions) and _may_join(mentions[reach]):
            reach += 1
        for length in range(reach, 1, -1):
            span = mentions[:length]
            match = self._as_one(span, is_listed=is_listed)
            if match and (food := self._matcher.find(self._phrase(span), span[0], match)).record:
                return length, food
        return 1, self._matcher.find(self._phrase(mentions[:1]), mentions[0])

    def _as_one(self, span: Sequence[Mention], *, is_listed: bool) -> Match | None:
        foods = [one for one in span if one.is_food and one.link is not Link.WITHOUT]
        nouns, phrase = list(map(self._nouns, foods)), self._phrase(span)
        if span[1].link is Link.NAMELY:
            return next(iter(self._matcher.rank(phrase)), None) if len(foods) <= 3 else None
        if not all(nouns) or (len({found[-1] for found in nouns if found}) < len(nouns) and foods[1].link is Link.AND):
            return None
        if any(one.link is Link.WITHOUT and after.is_food and after.link is Link.AND for one, after in pairwise(span)):
            return None
        if self._is_filled(span, nouns):
            return next((match for match in self._matcher.rank(phrase) if nouns[-1][-1] in match.covered), None)
        mains = self._lexicon.places([found[-1] for found in nouns])
        if not (mains & (DESCRIBED | Place.RECIPE)).all(0).any():
            return None
        absent = {term for term in terms(phrase) if is_absence(term)}
        for match in self._matcher.rank(phrase)[:_TRIED]:
            placed = list(mains[:, match.row])
            if absent <= match.covered and all(placed):
                if len(foods) == 1 or foods[1].link in _INSIDE:
                    filling = self._filling(self._matcher.catalog.generics.record(match.row).category, foods[-1].link)
                    is_held = placed[0] & DESCRIBED and all(place & filling for place in placed[1:2])
                    if (is_held or named(phrase)) and self._is_still(span, match):
                        return match
                elif all(place & DESCRIBED for place in placed) and self._is_one_dish(foods, nouns, match, is_listed):
                    return match
        return None

    def _is_filled(self, span: Sequence[Mention], nouns: Sequence[Sequence[str]]) -> bool:
        """As in "a ham, egg and tomato sandwich", whether or not a record has all three."""
        amount = span[0].amount
        is_list = len(span) == len(nouns) and all(one.link is Link.AND for one in span[1:]) and span[-1].joint != ","
        if not (is_list and len(nouns[-1]) > 1 and (amount.is_measured or amount.has_article)):
            return False
        *fillings, dish = (self._matcher.find(self._phrase([one])).category for one in span)
        return bool(HANDHELD.search(dish)) and all(
            FILLINGS.search(one) and not COMPOSED.search(one) for one in fillings
        )

    @staticmethod
    def _filling(category: str | None, link: Link) -> int:
        """Where a record must have a food for it to be inside. A scone's synonyms may say jam, but it has none."""
        return NAMED | Place.ALSO if link is Link.MADE_OF or MIXED.search(category or "") else NAMED

    def _is_still(self, span: Sequence[Mention], match: Match) -> bool:
        """Whether the record for the whole is still the food that the first mention names."""
        first, nouns = span[0], self._nouns(span[0])
        alone, record = self._matcher.find(self._phrase([first])), self._matcher.catalog.generics.record(match.row)
        category = record.category
        if alone.row is None or not set(nouns) & self._matcher.rank(alone.name)[0].covered <= match.covered:
            return False
        if HOT_DRINKS.search(alone.category) and nouns[-1] in ("coffee", "tea") and {"milk", "cream"} & match.covered:
            return False  # a splash, not a latte
        left_out = [self._phrase([one]) for one in span if one.link is Link.WITHOUT and one.is_food]
        if alone.usual and not all(self._matcher.holds(alone, name) for name in left_out):
            return False  # the plain food lacks it already
        head, is_mixed = record.name.partition(",")[0], MIXED.search(category or "")
        if not is_mixed and alone.record and span[1].link is not Link.MADE_OF:
            if not {*self._vocabulary.nouns(head)} <= {
                *match.covered,
                *terms(alone.record.name),
                *terms(category or ""),
            }:
                return False  # a salad without dressing is no "Cobb salad, no dressing"
            if span[1].link is Link.WITH and span[1].is_food and not _HOLDS.search(record.name):
                return False  # crackers with cheese aren't "Crackers, cheese"
        is_main = self._lexicon.terms[nouns[-1]] in self._lexicon.mains[match.row]
        is_filled = span[1].link is Link.MADE_OF or (first.amount.is_measured and is_mixed)
        return bool(is_main or category == alone.category or is_filled)

    def _is_one_dish(
        self, foods: Sequence[Mention], nouns: Sequence[Sequence[str]], match: Match, is_listed: bool
    ) -> bool:
        """For foods joined by "and" or commas."""
        amount, record = foods[0].amount, self._matcher.catalog.generics.record(match.row)
        listed = next((at for at, one in enumerate(foods) if at and one.link in _INSIDE), len(foods))
        last = nouns[listed - 1]
        if foods[listed - 1].joint == ",":
            return False
        is_head = self._lexicon.places(last[-1:])[0, match.row] & (Place.HEAD | Place.USUAL)
        if len(last) > 1 and last[-1] in self._lexicon.dishes and is_head and len(nouns[0]) <= 2:
            return bool(
                self._lexicon.places(nouns[0][-1:])[0, match.row] & NAMED
                or listed > 2
                or amount.is_measured
                or amount.has_article
            )
        if is_listed or (amount.unit is None and (amount.count or 1) > 1):
            return False
        if listed < len(foods) and foods[listed].joint in ("on", "in"):
            return bool(HANDHELD.search(record.category or "") and _BREADS.intersection(nouns[listed]))
        is_all_named = (self._lexicon.places([found[-1] for found in nouns])[:, match.row] & Place.NAME).all()
        if amount.is_measured and "serving" in amount.hints and is_all_named:  # "a 200 g serving of beef and rice"
            return True
        is_spelled_out = " and " in record.name and match.named > 0.75 and all(one.joint != "," for one in foods[1:2])
        return is_spelled_out or bool(named(self._phrase(foods)) and foods[1].joint != ",")

    def _is_part(self, food: Food, host: Food, link: Link) -> bool:
        if food.mention.amount.is_given or food.mention.stated is not None or not host.record or not food.record:
            return False
        is_weighed = bool(host.mention.amount.unit and host.mention.amount.unit.kind == "weight")
        is_dish = bool(self._lexicon.dishes.intersection(self._vocabulary.nouns(host.name)[-1:]))
        is_filling = HANDHELD.search(host.category) and not SIDES.search(food.category)
        is_wrapping = food.mention.joint in ("on", "in", "inside") and _BREADS.intersection(terms(food.name))
        return bool(
            link is Link.NAMELY
            or terms(food.name)[-1:] == ["icing"]
            or (
                self._matcher.holds(host, food.name, self._filling(host.category, link) | Place.RECIPE)
                and (not SIDES.search(food.category) or link is Link.MADE_OF)
            )
            or (link is Link.MADE_OF and (is_dish or is_weighed))
            or (is_filling and is_wrapping)
            or (
                is_weighed
                and COMPOSED.search(host.category)
                and not SIDES.search(food.category)
                and not _BREADS.intersection(terms(food.name))
            )
        )

    def _referred_to(self, food: Food, earlier: Sequence[Food]) -> Food | None:
        """As in "burger and fries, ate half the fries"."""
        mention, main = food.mention, self._vocabulary.nouns(food.name)[-1:]
        if not (
            main
            and mention.amount.unit is None
            and (mention.amount.count or 1) < 1
            and {"the", "my"} & {*mention.words}
        ):
            return None
        return next((one for one in reversed(earlier) if self._vocabulary.nouns(one.name)[-1:] == main), None)

    def _narrows(self, food: Food, host: Food) -> bool:
        """As in "a 30 g cookie, a shortbread", where the second record is a kind of the first."""
        mention = food.mention
        is_aside = (mention.joint == "," or mention.link is Link.WITH) and not mention.amount.is_given
        is_new_name = self._vocabulary.nouns(host.name)[-1:] != self._vocabulary.nouns(food.name)[-1:]
        is_kind = food.category == host.category and self._matcher.holds(food, host.name, Place.HEAD)
        is_weighed = host.mention.amount.is_measured and bool(_SNACKS.search(host.category))
        return is_aside and is_new_name and is_kind and is_weighed

    def _is_said_again(self, food: Food, host: Food) -> bool:
        """As in "Gatorade, a sports drink"."""
        mention = food.mention
        is_aside = (
            mention.joint == ","
            and not mention.amount.is_given
            and (mention.amount.has_article or "the" in mention.words)
        )
        is_alike = bool(food.category) and (
            food.category == host.category or self._matcher.holds(host, food.name, Place.HEAD)
        )
        is_packed = (
            mention.link is Link.NEXT
            and mention.amount.count is None
            and mention.words[:1] == ["of"]
            and not host.mention.amount.unit
        )
        return is_alike and ((is_aside and len(mention.typed) > 3) or is_packed)


def _may_join(mention: Mention) -> bool:
    if mention.amount.is_given or mention.stated is not None or mention.link in (Link.APART, Link.LISTING):
        return False
    if not mention.amount.is_bare:
        return mention.link in (*_INSIDE, Link.NAMELY) or (mention.link is Link.NEXT and not mention.is_food)
    return mention.link is not Link.NEXT or not mention.is_food
