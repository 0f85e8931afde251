"""Which generic food a phrase means: a small learned model scores the foods that share its terms."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.generics import Generics
from platewise.tools.catalog.lexicon import DESCRIBED, NAMED, TRAITS, Place, main_term
from platewise.tools.catalog.named import named
from platewise.tools.catalog.records import fingerprint
from platewise.tools.catalog.terms import opposite, terms, usda_words
from platewise.tools.catalog.words import DATA, words

WEIGHTS = DATA / "ranker.safetensors"
CANDIDATES = 48
_UNCOOKED = {"raw", "dry"}


class Candidates(NamedTuple):
    rows: np.ndarray  # (foods,)
    features: np.ndarray  # (foods, features)
    terms: list[int]  # the phrase's, of those that the lexicon has
    places: np.ndarray  # (terms, foods)


class Match(NamedTuple):
    row: int
    covered: frozenset[str]  # the phrase's terms that its names and description have
    named: float  # how much of one of its names the phrase gives, 0 to 1
    likeness: float  # cosine


class Ranker:
    def __init__(self, foods: Generics) -> None:
        self.foods, self.lexicon = foods, foods.lexicon
        self._totals = {place: self.lexicon.totals(self.lexicon.weights, place) + 1e-6 for place in Place}
        is_noun = np.array([term in self.lexicon.nouns for term in self.lexicon.terms])
        self._nouns = {place: self.lexicon.totals(is_noun, place) for place in (Place.HEAD, Place.USUAL)}
        self._prior = self.lexicon.traits[:, [TRAITS.index("commonness"), TRAITS.index("everyday")]].sum(1)

    def rank(self, phrase: str, allowed: Sequence[int] | None = None, also: Sequence[int] = ()) -> list[Match]:
        """The likeliest first. `also` are rows to consider though they may share no term."""
        plain = self.foods.rows[known.record] if (known := named(phrase)) else -1
        is_allowed = plain >= 0 and (allowed is None or plain in allowed)
        found = self.candidates(phrase, allowed, [*also, *([plain] if is_allowed else [])])
        if not len(found.rows):
            return []
        weights, _, _ = _weights()
        unasked, missed, unasked_totals, reported = self._learned
        by_word = [
            unasked_totals[found.rows] - unasked[found.terms] @ (found.places & Place.NAME > 0),
            missed[found.terms] @ (found.places & DESCRIBED == 0),
            reported[found.rows],
        ]
        features = np.column_stack([found.features, *by_word])
        hidden = np.maximum(features @ weights["hidden.weight"].T + weights["hidden.bias"], 0)
        scores = hidden @ weights["out.weight"][0] + features @ weights["direct.weight"][0]
        said = [term for term in terms(phrase) if term in self.lexicon.terms]
        scores += 20 * (self._insisted(said, found) + 2 * (found.rows == plain))
        return [
            Match(
                int(found.rows[at]),
                frozenset(term for term, place in zip(said, found.places[:, at], strict=True) if place & DESCRIBED),
                float(found.features[at, 0]),
                float(found.features[at, 1]),
            )
            for at in np.argsort(-scores, kind="stable")
        ]

    def candidates(self, phrase: str, allowed: Sequence[int] | None = None, also: Sequence[int] = ()) -> Candidates:
        lexicon, everything = self.lexicon, terms(phrase)
        said = [term for term in everything if term in lexicon.terms]
        ids = [lexicon.terms[term] for term in said]
        weights, places = lexicon.weights[ids], lexicon.places(said)
        exact = lexicon.names.get(" ".join(said), [])
        rows = np.array(list(dict.fromkeys([*self._shortlist(weights, places, exact, allowed), *also])), np.intp)
        places = places[:, rows]
        if not len(rows):
            return Candidates(rows, np.empty(0), ids, places)
        shared = {mask: weights @ (places & mask > 0) for mask in (*Place, NAMED, DESCRIBED, 255)}
        given = [shared[place] / self._totals[place][rows] for place in (Place.NAME, Place.HEAD, Place.USUAL)]
        is_exact = np.isin(rows, exact)
        is_noun = np.array([term in lexicon.nouns for term in said], bool)
        main = places[is_noun][-1] if is_noun.any() else np.zeros(len(rows), np.uint8)
        first = places[is_noun][0] if is_noun.any() else main
        contrary = lexicon.places([opposite(term) for term in everything])[:, rows]
        likeness = self.foods.vectors[rows] @ _vector(phrase)
        features = [
            np.max([*given, is_exact], axis=0),
            likeness,
            likeness - likeness.max(),
            *given,
            *(amount / (weights.sum() + 1e-6) for amount in shared.values()),
            *((shared[mask] - shared[mask].max()) / 5 for mask in (Place.NAME, NAMED, DESCRIBED, 255)),
            (self._totals[Place.NAME][rows] - shared[Place.NAME]) / 20,
            (places[is_noun] & DESCRIBED == 0).sum(0),
            *(total[rows] - (places[is_noun] & place > 0).sum(0) for place, total in self._nouns.items()),
            (contrary & NAMED > 0).sum(0),
            *(term & mask > 0 for term in (main, first) for mask in (Place.HEAD, NAMED, DESCRIBED)),
            *(lexicon.mains[rows] == lexicon.terms.get(main_term(phrase), -2)).T,
            is_exact,
            rows == lexicon.everyday.get(" ".join(said), -1),
            np.full(len(rows), np.log1p(len(said))),
            *np.delete(lexicon.traits[rows], TRAITS.index("own"), axis=1).T,
        ]
        return Candidates(rows, np.column_stack(features).astype(np.float32), ids, places)

    @cached_property
    def _learned(self) -> tuple[np.ndarray, ...]:
        """By term, the worth of having it unasked and of lacking it. By food, the first's total, and its popularity."""
        weights, learned, foods = _weights()
        at = [learned.get(term, -1) for term in self.lexicon.terms]
        unasked, missed, by_food = (np.append(weights[name], 0) for name in ("unasked", "missed", "reported"))
        reported = np.zeros(self.lexicon.size)
        reported[list(self.foods.rows.values())] = by_food[
            [foods.get(fingerprint(name), -1) for name in self.foods.rows]
        ]
        return unasked[at], missed[at], self.lexicon.totals(unasked[at], Place.NAME), reported

    def _shortlist(
        self, weights: np.ndarray, places: np.ndarray, exact: Sequence[int], allowed: Sequence[int] | None
    ) -> list[int]:
        rows = np.flatnonzero((places & DESCRIBED).any(0))
        rows = rows if allowed is None else rows[np.isin(rows, allowed)]
        near = places[:, rows]
        scores = weights @ (0.6 * (near & DESCRIBED > 0) + 0.4 * (near & NAMED > 0)) / (weights.sum() + 1e-6)
        for place in (Place.NAME, Place.HEAD, Place.USUAL):
            scores += 0.15 * (weights @ (near & place > 0)) / self._totals[place][rows]
        scores += 0.1 * self._prior[rows] + np.isin(rows, exact)
        return list(rows[np.argsort(-scores, kind="stable")[:CANDIDATES]])

    def _insisted(self, said: Sequence[str], found: Candidates) -> np.ndarray:
        """What no score may outweigh: a food said to be uncooked, an everyday name, and the user's own food."""
        whole = (found.places & DESCRIBED > 0).all(0)
        uncooked = (found.places[[term in _UNCOOKED for term in said]] & Place.NAME > 0).any(0)
        uncooked &= found.features[:, 4] >= 0.99 * found.features[whole & uncooked, 4].max(
            initial=0
        )  # not rice noodles
        own = self.lexicon.traits[found.rows, TRAITS.index("own")] * (found.features[:, 3] > 0.99)
        return np.asarray(whole * (uncooked + 5 * own) + (found.rows == self.lexicon.everyday.get(" ".join(said), -1)))


@lru_cache(1)
def ranker_for(foods: Generics) -> Ranker:
    return Ranker(foods)


@lru_cache(4096)
def _vector(phrase: str) -> np.ndarray:
    said = words(phrase)
    return np.asarray(embed([phrase if usda_words(said) == said else " ".join(usda_words(said))])[0])


@cache
def _weights() -> tuple[dict[str, np.ndarray], dict[str, int], dict[str, int]]:
    """The tensors, and the terms and foods that they have a value for."""
    with safe_open(WEIGHTS, "numpy") as file:
        learned, foods = ({name: at for at, name in enumerate(file.metadata()[n].split())} for n in ("terms", "foods"))
        return {name: file.get_tensor(name) for name in file.keys()}, learned, foods  # noqa: SIM118
