"""What a message says about the plate in a photo."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.named import named
from platewise.tools.catalog.terms import terms
from platewise.tools.catalog.words import key, words
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.amounts import read_mentions
from platewise.tools.meals.grouping import Grouper
from platewise.tools.meals.items import item_for
from platewise.tools.meals.matching import Food, Matcher
from platewise.tools.meals.meal import MealItem
from platewise.tools.meals.mentions import Link
from platewise.tools.meals.recipes import WEIGHT, grams_in
from platewise.tools.meals.statements import IT_IS, statements
from platewise.tools.meals.typed import MAX_MEAL_CHARACTERS
from platewise.tools.meals.units import DATA
from platewise.tools.meals.vocabulary import Vocabulary
from platewise.tools.meals.wording import normalize
from platewise.tools.nutrients import MEASURES

_EXTRA = re.compile(
    r"\b(?:also|plus|too|added|extra|theres|there (?:is|was|are)|under\w*|hidden|hiding|inside|mixed in|stirred"
    r"|(?:cooked|fried|tossed) (?:in|with)|drizzl\w*|on (?:top|the side)|as well|forgot|missed)\b"
)
_ONLY = re.compile(
    r"\b(?:its (?:just|only)|nothing (?:else|but))\b"
    r"|^ *(?:just|only) (?!had|ate|got|made|\w+ed\b|a (?:little|bit|splash))"
)
_UNSEEN = re.compile(
    r"\bnot (?:pictured|shown|visible|in (?:the )?(?:photo|pic\w*|frame|shot))\b|\b(?:you |u )?cant see\b"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in {
        r"\b(?:i )?(?:didnt|did not|wont|not) (?:eat|have|touch|use|drink|finish)(?:ing)?\b": "without",
        r"\bfor (?:tea|my \w+)\b": "",
        r"\b(?:ignore|skipped|removed?|(?:took|picked|scraped|left) (?:off|out)|dont count)\b": "without",
        r"\b(?:took|picked|scraped|peeled) (.+?) (?:off|out)\b": r"without \1",
        r"\b(?:the )?(\w+) (?:without|is not|arent|are not) mine\b": r"without \1",
        r"\bthe (\w+(?: \w+)?) (?:is|was|are|were)(?: actually| really)? (?=[a-z])(?!about|around|roughly|only|like)"
        r"(.+)": r"\2 for_the_ \1",
    }.items()
]
_OF_THE_WHOLE = re.compile(
    r"\b(?:whole|total|all|altogether|together|everything|plate|bowl|portion|meal|thing|weigh\w*|scale)\b"
    rf"(?: (?:is|was|weigh\w*|about|around|of it|came to|like|says|said))*:? ?{WEIGHT}(?! of)"
)
_IN_TOTAL = re.compile(rf"{WEIGHT} (?:in )?(?:total|all|altogether|together|for (?:everything|the (?:lot|whole)))")
_NO_FOODS_WEIGHT = re.compile(
    r"\b(?:i weigh|weight to|im|i am|los[te]|down|gained|protein|carbs?|fat|fib(?:er|re)|sugars?)\b"
)
_PART_EATEN = re.compile(
    r"^(?:\W|i|only|just|ate|had|finished|eating|about|like|it|was)*?"
    r"(0\.\d+|[1-9](?= of))(?: of)?(?: (?:it|this|that|these|them|the plate))?\W*$"
)
_MOST_STRAYS = 2
_NUTRIENTS = {key(word) for measure in MEASURES.values() for word in measure.words}


class Said(NamedTuple):
    item: MealItem
    has_amount: bool
    is_extra: bool  # it is there besides what was seen
    is_instead: bool  # it is what something seen really is
    about: str = ""  # the "rice" of "the rice is brown"


@dataclass
class Remarks:
    said: list[Said] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    total_g: float | None = None
    share: float | None = None  # that was eaten
    is_all: bool = False  # there is nothing but what was said

    @property
    def is_pointed(self) -> bool:
        """Whether it must be about a plate. A bare "banana" could be a new question."""
        is_told = any(one.is_instead or one.is_extra for one in self.said)
        return is_told or bool(self.absent or self.total_g or self.share)


def read_remarks(text: str) -> Remarks:
    if len(text) > MAX_MEAL_CHARACTERS:
        raise PlatewiseError(f"That note is longer than {MAX_MEAL_CHARACTERS:,} characters. Shorten it.")
    if not text.strip():
        return Remarks()
    remarks, matcher = Remarks(), Matcher(catalog(), Vocabulary(catalog()))
    for clause in statements(normalize(text)):
        remarks.is_all |= bool(_ONLY.search(clause))
        if part := _PART_EATEN.match(clause):
            remarks.share = float(part[1]) or None
        else:
            _read(clause, matcher, remarks)
    return remarks


def _read(clause: str, matcher: Matcher, remarks: Remarks) -> None:
    is_extra, is_instead = bool(_EXTRA.search(clause) or _UNSEEN.search(clause)), bool(IT_IS.search(clause))
    clause = _EXTRA.sub(" and ", IT_IS.sub(" ", _UNSEEN.sub(" ", clause)))
    for pattern, replacement in _REWRITES:
        clause = pattern.sub(replacement, clause)
    if remarks.said and re.search(r"without (?:it|them|any)\W*$", clause):
        remarks.absent.append(remarks.said.pop().item.name)
        return
    clause, _, about = clause.partition(" for_the_ ")
    foods, absent = _foods(clause, matcher)
    if about and not foods:  # "the rice is brown"
        foods, absent = _foods(f"{clause} {about}", matcher)
    weight = _OF_THE_WHOLE.search(clause) or _IN_TOTAL.search(clause) or (not foods and re.search(WEIGHT, clause))
    if (
        weight
        and not _NO_FOODS_WEIGHT.search(clause)
        and (len(foods) != 1 or re.search("whole|total|all|thing", clause))
    ):
        remarks.total_g = grams_in(weight[1], weight[2]) or None
        foods, absent = _foods(clause.replace(weight[0], " "), matcher)
    has_cue = is_extra or is_instead or about or absent or any(food.mention.amount.is_measured for food in foods)
    is_undecided = " or " in clause and not absent
    if is_undecided or _strays(clause, [*absent, *(food.name for food in foods)], matcher) > (
        _MOST_STRAYS if has_cue else 0
    ):
        return
    remarks.absent += absent
    for food in foods:
        amount, is_with = food.mention.amount, food.goes_with or re.match(" *(?:with|w) ", clause)
        item = item_for(food, food.record, matcher) if food.record else None
        if item:
            is_beside = is_extra or bool(is_with and not about)
            remarks.said.append(Said(item, amount.is_given, is_beside, is_instead or bool(about), about))


def _foods(clause: str, matcher: Matcher) -> tuple[list[Food], list[str]]:
    """Those that are there, and the names of those that aren't."""
    present, absent, is_absent = [], [], False
    for one in read_mentions(clause, matcher):
        is_absent = one.link is Link.WITHOUT or (is_absent and one.link is Link.AND)
        if not is_absent:
            present.append(one)
        elif matcher.vocabulary.nouns(phrase := " ".join(matcher.vocabulary.content(one.words))):
            absent.append(phrase)
    return [
        food for food in Grouper(matcher).foods(present) if _is_plain(food, matcher) and not _is_nutrient(food)
    ], absent


def _strays(clause: str, names: Sequence[str], matcher: Matcher) -> int:
    """The words that a list of foods wouldn't have. "Rate it for heart health" puts no heart on the plate."""
    vocabulary, named_words = matcher.vocabulary, {word for name in names for word in words(name)}
    left = (word for word in words(clause) if word not in _remark_words() and not word[0].isdigit())
    return sum(
        not vocabulary.is_amount(word) and not {word, *words(vocabulary.spell(word))} & named_words for word in left
    )


@cache
def _remark_words() -> frozenset[str]:
    return frozenset(words((DATA / "remark_words.txt").read_text(encoding="utf-8")))


def _is_plain(food: Food, matcher: Matcher) -> bool:
    """Whether its record accounts for its name, as that of "blood pressure" doesn't."""
    if not food.record or food.strays:
        return False
    if food.row is None:
        return (" " in food.name or food.record.kind == "own") and {*words(food.name)} <= {*words(food.record.title)}
    said = [term for term in terms(food.name) if term not in _remark_words() and not matcher.vocabulary.describes(term)]
    lacking = [term for term, at in zip(said, matcher.lexicon.places(said)[:, food.row], strict=True) if not at]
    return bool(named(food.name)) or all(named(term) and term not in _NUTRIENTS for term in lacking)


def _is_nutrient(food: Food) -> bool:
    """Sugar is a food only when it is spooned on."""
    names = set(words(food.name))
    if names <= _NUTRIENTS | {"high", "low", "more", "less"}:
        return not ("sugar" in names and (food.mention.amount.is_given or food.goes_with))
    return bool(names & _NUTRIENTS - {*words(food.record.title if food.record else "")}) and not named(food.name)
