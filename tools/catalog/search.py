"""Finding foods by name or barcode: a match on words joined with Chroma's vectors, the plain food first."""

import re
from collections.abc import Sequence
from itertools import combinations, islice

from platewise.tools.catalog.barcodes import barcode_key, looks_like_barcode
from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.everyday import everyday
from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.index import Catalog, catalog
from platewise.tools.catalog.ranking import ranker_for
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.spelling import speller_for
from platewise.tools.catalog.terms import FILLER, terms, usda_words
from platewise.tools.catalog.words import fold, words
from platewise.tools.errors import PlatewiseError

MAX_QUERY_CHARACTERS = 200
MAX_RESULTS = 100
_NEAREST = 16
_PRODUCTS = 60
_LONGEST_NAME = 12  # words
_CLOSE_IN_MEANING = 0.62  # cosine; below it, a generic food must hold every word of the query
_MOST_WORDS = 0.65  # the share that a product must hold
_GENERIC_SHARE = 0.7  # of the results, when products match as well
_NO_FOOD = frozenset(words("it this that these those they my meal food dish plate one lunch dinner"))
_AMOUNT = re.compile(
    r"(?:(?:[\d./]+ ?(?:g|grams?|kg|oz|ml|lbs?)|\d{1,2}|an?|one|two|three|four|half an?) +)?"
    r"(?:(?:slice|cup|bowl|glass|piece|can|plate|handful|serving|tbsp|tsp)(?:e?s)? +of +|of +)?",
    re.IGNORECASE,
)
_ANY = Filters()


def search(query: str, limit: int = 10, filters: Filters = _ANY) -> list[Record]:
    """The records that best match a food's name, brand or barcode. Empty when nothing is close."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise PlatewiseError(f"That search is longer than {MAX_QUERY_CHARACTERS} characters. Give just a food's name.")
    query = query.encode(errors="ignore").decode()
    if not 1 <= limit <= MAX_RESULTS:
        raise PlatewiseError(f"A search can give from 1 to {MAX_RESULTS} records.")
    if not query.strip() and filters == _ANY:
        raise PlatewiseError("The search is empty. Give a food's name, such as lentil soup.")
    if looks_like_barcode(query):
        product = find_barcode(query)
        return [product] if product and filters.allow(product) else []
    foods = catalog()
    if not query.strip():
        shelves = (foods.generics, *foods.products)
        found = (record for shelf in shelves for record in shelf.records(shelf.passing(filters, 2 * limit)))
        return list(islice((one for one in found if not one.is_product or foods.is_current(one)), limit))
    phrase = respell(without_amount(query))
    said = [word for word in words(phrase) if word not in FILLER]
    if set(said) <= _NO_FOOD:
        return []
    whole, partial = _generics(foods, phrase, filters, limit)
    lead = max(1, round(_GENERIC_SHARE * limit))
    results = whole[:lead]
    if len(results) < limit:
        results += [*products_with(foods, said, filters, limit), *whole[lead:], *partial]
    if len(results) < limit:
        results += [record for record in _similar_products(foods, said, filters) if record not in results]
    return results[:limit]


def find_barcode(code: str) -> Record | None:
    foods = catalog()
    product = foods.newest(barcode_key(code))
    if product is None and not foods.is_full:
        raise PlatewiseError(
            "That barcode isn't in this catalog, which lacks USDA's products. Get them with: platewise catalog update"
        )
    return product


def products_with(foods: Catalog, said: Sequence[str], filters: Filters, limit: int) -> list[Record]:
    """Products whose name and brand hold every word, as typed or else in USDA's wording. The closest come first."""
    for wording in dict.fromkeys([tuple(said), tuple(usda_words(said))]):
        rows = ((shelf, shelf.with_words(wording, filters, max(limit, _PRODUCTS))) for shelf in foods.products)
        found = sorted((one for shelf, some in rows for one in shelf.records(some)), key=lambda one: _fit(one, wording))
        if products := list(islice(filter(foods.is_current, found), limit)):
            return products
    return []


def without_amount(query: str) -> str:
    """The food in "2 slices of pizza". The number stays if no everyday food follows, as in "7 up"."""
    rest = _AMOUNT.sub("", query.strip(), count=1)
    return rest if rest != query and everyday(respell(rest)) and not everyday(query) else query


def respell(query: str) -> str:
    speller = speller_for(catalog())
    return re.sub(r"[^\W\d_]+", lambda word: speller.respell(word[0]), fold(query))


def _generics(foods: Catalog, phrase: str, filters: Filters, limit: int) -> tuple[list[Record], list[Record]]:
    """Those that hold every term, and those that are close in meaning."""
    shelf, said = foods.generics, set(terms(phrase))
    allowed = None if filters == _ANY else shelf.passing(filters)
    matches = ranker_for(shelf).rank(phrase, allowed, shelf.nearest(embed([phrase])[0], filters, max(limit, _NEAREST)))
    whole = [match.row for match in matches if said and match.covered == said]
    partial = [match.row for match in matches if match.covered != said and match.likeness >= _CLOSE_IN_MEANING]
    return list(map(shelf.record, whole[:limit])), list(map(shelf.record, partial[:limit]))


def _similar_products(foods: Catalog, said: Sequence[str], filters: Filters) -> list[Record]:
    """Those that hold all the words but one, or else those close in meaning that hold most of them."""
    if len(said) < 3:  # most of two words is both
        return []
    shorter = list(combinations(said[:_LONGEST_NAME], min(len(said), _LONGEST_NAME) - 1))
    rows = {
        shelf: {row for some in shorter for row in shelf.with_words(some, filters, _NEAREST)}
        for shelf in foods.products
    }
    if not any(rows.values()):
        rows = {shelf: set(shelf.like(said, filters, _NEAREST)) for shelf in foods.products}
    found = (record for shelf, some in rows.items() for record in shelf.records(sorted(some)))
    close = (one for one in found if -_fit(one, said)[0] >= _MOST_WORDS * len(set(said)) and foods.is_current(one))
    return sorted(close, key=lambda one: _fit(one, said))


def _fit(product: Record, said: Sequence[str]) -> tuple[int, bool, int, bool]:
    """Lower is better: the words held, the user's own, the words unasked, a serving."""
    name = set(words(product.name)) - FILLER
    held = name.union(words(f"{product.brand or ''} {product.also or ''}")).intersection(said)
    return -len(held), product.kind != "own", len(name.difference(said)), not product.portions
