"""Where each term occurs among the generic foods, and how commonly each food is eaten."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from pathlib import Path

import numpy as np

from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.catalog.named import spellings
from platewise.tools.catalog.records import Record, fingerprint
from platewise.tools.catalog.terms import FILLER, chatter, is_absence, terms, usda_words
from platewise.tools.catalog.words import DATA, read_table, words

_DRY_STAPLES = re.compile(r"Cereal Grains and Pasta|Legumes and Legume Products|Breakfast Cereals")
_CHATTER_WEIGHT = 0.3
TRAITS = ("survey", "reference", "own", "unspecified", "everyday", "commonness", "length", "branded", "gaps")


class Place(IntEnum):
    NAME = 1
    HEAD = 2  # the name up to its first comma
    USUAL = 4  # what people call it
    EVERYDAY = 8
    ALSO = 16
    CATEGORY = 32
    RECIPE = 64
    TYPED = 128  # a name in the table of named foods, for which this is the closest record


NAMED = Place.NAME | Place.USUAL | Place.EVERYDAY
DESCRIBED = NAMED | Place.ALSO | Place.TYPED


class Lexicon:
    def __init__(self, folder: Path) -> None:
        listed = json.loads((folder / "lexicon.json").read_bytes())
        self.terms: dict[str, int] = {term: at for at, term in enumerate(listed["terms"])}
        self.names: dict[str, list[int]] = listed["names"]  # each short name, as its terms, with the rows that have it
        self.everyday: dict[str, int] = listed["everyday"]
        self.nouns = frozenset(listed["nouns"])  # terms that can name a food
        self.dishes = frozenset(listed["dishes"])  # nouns that other foods flavor or fill: soup, muffin
        self.pairs = frozenset(listed["pairs"])  # neighbouring words in a name, one of them chatter
        with np.load(folder / "lexicon.npz") as arrays:
            self.traits, self.mains, self._starts, self._rows, self._places = (arrays[name] for name in sorted(arrays))
        self.size = len(self.traits)
        self._term_of = np.repeat(np.arange(len(self.terms)), np.diff(self._starts))
        uses = np.bincount(self._term_of, self._places & NAMED > 0, len(self.terms))
        self.weights = np.log(1 + self.size / (uses + 8)).astype(np.float32)
        self.weights[[at for term, at in self.terms.items() if term in chatter()]] *= _CHATTER_WEIGHT

    def places(self, said: Sequence[str]) -> np.ndarray:
        """Where each food has each term, (terms, foods)."""
        found = np.zeros((len(said), self.size), np.uint8)
        for line, term in zip(found, said, strict=True):
            if (at := self.terms.get(term)) is not None:
                span = slice(self._starts[at], self._starts[at + 1])
                line[self._rows[span]] = self._places[span]
        return found

    def totals(self, values: np.ndarray, place: int) -> np.ndarray:
        """For each food, the sum of a value over its terms in that place."""
        return np.bincount(self._rows, values[self._term_of] * (self._places & place > 0), self.size).astype(np.float32)

    def terms_in(self, place: int) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in range(self.size)]
        for row, term in zip(*(array[self._places & place > 0] for array in (self._rows, self._term_of)), strict=True):
            found[row].append(term)
        return found


def write_lexicon(folder: Path, records: Sequence[Record], preferred: dict[str, int]) -> None:
    """`preferred` gives the row that stands for each USDA name."""
    usual = {row["food"]: row for row in read_table(DATA / "usual_names.csv")}
    # A name that has a synonym would claim the synonym's words too: "toaster strudel" would take "breakfast tart".
    literal = {
        name: food for name, food in spellings().items() if terms(name) and usda_words(words(name)) == words(name)
    }
    literal |= {food.label: spellings()[food.label] for food in everyday_foods()}
    everyday = {" ".join(terms(name)): preferred[food.record] for name, food in literal.items()}
    plain: dict[int, list[str]] = defaultdict(list)
    aliases: dict[int, list[str]] = defaultdict(list)
    for food in everyday_foods():
        plain[preferred[food.record]] += terms(", ".join([food.label, *food.aliases]))
    for name, one in literal.items():
        aliases[preferred[one.record]] += terms(name)
    pairs = _pairs(
        [
            *spellings(),
            *(row["name"] for row in usual.values()),
            *(one.name for one in records if one.kind != "reference"),
        ]
    )
    postings: dict[str, dict[int, int]] = defaultdict(dict)
    names = defaultdict(list, {name: [row] for name, row in everyday.items()})
    heads, traits, mains = set(), [], []
    for row, record in enumerate(records):
        known = usual.get(fingerprint(record.name), {}) if preferred.get(record.name) == row else {}
        said = terms(record.name)
        if _DRY_STAPLES.fullmatch(record.category or "") and {"raw", "dry"} & set(said) and "cooked" not in said:
            said = list(dict.fromkeys([*said, "raw", "dry"]))
        placed = {
            Place.NAME: said,
            Place.HEAD: terms(record.name.partition(",")[0]),
            Place.USUAL: said if record.kind == "own" else terms(known.get("name", "")),
            Place.EVERYDAY: plain.get(row, []),
            Place.ALSO: terms(record.also or ""),
            Place.TYPED: aliases.get(row, []),
            Place.CATEGORY: terms(record.category or ""),
            Place.RECIPE: terms(record.ingredients or ""),
        }
        for place, found in placed.items():
            for term in found:
                postings[term][row] = postings[term].get(row, 0) | place
        if placed[Place.USUAL]:
            names[" ".join(placed[Place.USUAL])].append(row)
        mains.append([main_term(record.name.partition(",")[0]), main_term(known.get("name", ""))])
        heads |= {*placed[Place.HEAD][-1:], *placed[Place.USUAL][-1:]}
        traits.append(_traits(record, known, len(said), is_everyday=row in aliases))
    nouns = {term for term in heads | {name.split()[-1] for name in everyday} if not is_absence(term)}
    endings = {tuple(name.split()[-2:]) for name in names if " " in name}
    flavored = Counter(last for first, last in endings if first in names)
    listed = {
        "terms": list(postings),
        "names": names,
        "everyday": everyday,
        "nouns": sorted(nouns),
        "dishes": [noun for noun, flavors in flavored.items() if flavors >= 3],
        "pairs": pairs,
    }
    (folder / "lexicon.json").write_text(json.dumps(listed), encoding="utf-8")
    numbers = {term: at for at, term in enumerate(postings)}
    np.savez(
        folder / "lexicon.npz",
        np.array(traits, np.float32),
        np.array([[numbers.get(term, -1) for term in pair] for pair in mains]),
        np.cumsum([0, *map(len, postings.values())]),
        np.array([row for rows in postings.values() for row in rows], np.int32),
        np.array([place for rows in postings.values() for place in rows.values()], np.uint8),
    )


def main_term(name: str) -> str:
    """What a name is a kind of: the "roll" of "ham roll with cheese"."""
    said = terms(re.split(r"\b(?:with|without|on|in|from)\b|\(", name, maxsplit=1)[0])
    return said[-1] if said else ""


def _pairs(names: Sequence[str]) -> list[str]:
    found = (pair for name in names for part in name.split(",") for pair in pairwise(words(part)))
    return sorted({" ".join(pair) for pair in found if chatter().intersection(pair) and not FILLER.intersection(pair)})


def _traits(record: Record, known: dict[str, str], length: int, *, is_everyday: bool) -> list[float]:
    """In the order of TRAITS."""
    nutrients = record.nutrients
    return [
        record.kind in ("survey", "own"),
        record.kind == "reference",
        record.kind == "own",
        bool(re.search(r"\bNF?S\b", record.name)),
        is_everyday,
        int(known.get("commonness") or 0) / 5,
        np.log1p(length),
        record.names_a_brand,
        None in (nutrients.protein_g, nutrients.fat_g, nutrients.carbohydrate_g, nutrients.sugars_g),
    ]
