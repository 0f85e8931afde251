"""Finding foods by name: Chroma's vectors joined with a match on words, the plain food first."""

import re
from functools import cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.everyday import Everyday, everyday, everyday_names
from platewise.tools.catalog.index import Index
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.starter import STARTER
from platewise.tools.catalog.words import words
from platewise.tools.errors import PlatewiseError
from platewise.tools.settings import Settings

MAX_QUERY_CHARACTERS = 200
_CANDIDATES = 40
_ESTABLISHED = 3  # a word in this many names is taken as typed
_CLOSE_IN_MEANING = 0.62  # cosine; below it, a record must hold every word of the query
_FILLER = frozenset({"a", "an", "and", "the", "of", "with", "or", "in", "some"})
_PLAIN = frozenset(
    {"raw", "nfs", "ns", "as", "to", "plain", "regular", "cooked", "fresh"}
)  # NFS: not further specified
_NO_FOOD = frozenset(words("it this that these those they my meal food dish plate one lunch dinner"))
_AMOUNT = re.compile(
    r"(?:(?:[\d./]+ ?(?:g|grams?|kg|oz|ml|lbs?)|\d{1,2}|an?|one|two|three|four|half an?) +)?"
    r"(?:(?:slice|cup|bowl|glass|piece|can|plate|handful|serving|tbsp|tsp)(?:e?s)? +of +|of +)?",
    re.IGNORECASE,
)
_KIND_BONUS = {"survey": 0.15, "reference": 0.08, "branded": 0.0}


def catalog() -> Index:
    """The user's catalog, indexed on first use."""
    return _open(Settings().folder("catalog"))


@cache
def _open(parent: Path) -> Index:
    return Index(STARTER, parent)


def record_of(food: Everyday) -> Record:
    return catalog().named(food.record)


def search(query: str, limit: int = 10) -> list[Record]:
    """The records that best match a food's name. Empty when nothing is close."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise PlatewiseError(f"That search is longer than {MAX_QUERY_CHARACTERS} characters. Give just a food's name.")
    if not query.strip():
        raise PlatewiseError("The search is empty. Give a food's name, such as lentil soup.")
    query = without_amount(query)
    spelled = respell(query)
    terms = [word for word in spelled.split() if word not in _FILLER]
    if set(terms) <= _NO_FOOD:
        return []
    index, wanted = catalog(), max(limit, _CANDIDATES)
    vector = embed([query if spelled.split() == words(query) else spelled])[0]
    candidates = {record.id: record for record in [*index.with_words(terms, wanted), *index.nearest(vector, wanted)]}
    similarity = index.similarities(vector, list(candidates.values()))
    scores = {record.id: _score(record, set(terms), similarity[record.id]) for record in candidates.values()}
    ranked = sorted((key for key in candidates if scores[key] > 0), key=lambda key: (-scores[key], key))
    plain = [record_of(food)] if (food := everyday(spelled)) else []
    return [*plain, *(candidates[key] for key in ranked if candidates[key] not in plain)][:limit]


def without_amount(query: str) -> str:
    """The food in "2 slices of pizza". The number stays if no everyday food follows, as in "7 up"."""
    rest = _AMOUNT.sub("", query.strip(), count=1)
    return rest if everyday(respell(rest)) and not everyday(query) else query


def respell(query: str) -> str:
    """The query's words, with each that the catalog doesn't know replaced by a known one a slip away."""
    known = _known_words(catalog())

    def nearest(word: str) -> str:
        uses = known.get(word, 0)
        if uses >= _ESTABLISHED or len(word) < 5 or not word.isalpha():
            return word
        slips = 1 if uses or len(word) < 8 else 2
        near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=slips, limit=None)
        near = [hit for hit in near if known[hit[0]] > 100 * uses]  # labels have typos too: "Chicken Brest"
        return min(near, key=lambda hit: (hit[1], -known[hit[0]]))[0] if near else word

    return " ".join(map(nearest, words(query)))


@cache
def _known_words(index: Index) -> dict[str, int]:
    plain = {word for name in everyday_names() for word in name.split()}
    return index.vocabulary | {word: max(index.vocabulary.get(word, 0), _ESTABLISHED) for word in sorted(plain)}


def _score(record: Record, terms: set[str], similarity: float) -> float:
    name = set(words(record.name)) - _FILLER
    covered = len(terms & name) / len(terms)
    if covered < 1 and similarity < _CLOSE_IN_MEANING:
        return 0
    unasked = len(name - terms - _PLAIN) / max(len(name), 1)
    leads = set(words(record.name.partition(",")[0])) <= terms  # USDA names put the food first: "Milk, whole"
    return similarity + 0.6 * covered + 0.25 * (1 - unasked) + 0.1 * leads + _KIND_BONUS[record.kind]
