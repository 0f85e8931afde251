"""The shelf of generic foods: the starter's, those imported, and the user's own."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.lexicon import Lexicon, write_lexicon
from platewise.tools.catalog.packs import identity, read_pack, write_pack
from platewise.tools.catalog.records import Record
from platewise.tools.catalog.shelf import OWN_PACK, Shelf, write_facts, write_vectors
from platewise.tools.catalog.starter import read_records, read_vectors

_PREFERENCE = ("foundation", "reference", "survey")  # for one name; the last has the most portions and fewest gaps


class Generics(Shelf):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._cache: dict[int, Record] = {}

    def record(self, row: int) -> Record:
        if row not in self._cache:
            self._cache[row] = self.records([row])[0]
        return self._cache[row]

    @cached_property
    def rows(self) -> dict[str, int]:
        """The row that stands for each USDA name."""
        rows: dict[str, int] = json.loads((self.folder / "rows.json").read_bytes())
        return rows

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.folder)

    @cached_property
    def vectors(self) -> np.ndarray:
        """Of the names, (rows, 384). Chroma has them too, but takes a second to start."""
        return np.asarray(np.load(self.folder / "vectors.npy", mmap_mode="r"))


def build_generics(folder: Path, starter: Path, packs: Sequence[Path], earlier: Generics | None) -> None:
    shipped = [record for record in read_records(starter) if not record.is_product]
    imported = (record for pack in packs for _, record in read_pack(pack, products=False))
    count = write_pack(folder / OWN_PACK, _newest([*shipped, *imported])).generic
    by_row = dict(read_pack(folder / OWN_PACK, products=False))
    records = [by_row[row] for row, _ in write_facts(folder, by_row.items(), count, "Indexing foods (1/3)")]
    rows = {record.name: row for kind in _PREFERENCE for row, record in enumerate(records) if record.kind == kind}
    (folder / "rows.json").write_text(json.dumps(rows), encoding="utf-8")
    write_lexicon(folder, records, rows)
    known = dict(zip((record.name for record in shipped), read_vectors(starter), strict=True))
    known |= {name: earlier.vectors[row] for name, row in earlier.rows.items()} if earlier else {}
    if new := sorted({record.name for record in records} - known.keys()):
        known |= dict(zip(new, embed(new, "Indexing foods (2/3)"), strict=True))
    vectors = np.array([known[record.name] for record in records], np.float32)
    np.save(folder / "vectors.npy", vectors)
    write_vectors(folder, range(len(records)), lambda batch: vectors[list(batch)], "Indexing foods (3/3)")


def _newest(records: Iterable[Record]) -> Iterable[Record]:
    """A later import replaces an earlier one, unless it is of an older release. It keeps portions that it lacks."""
    kept: dict[str, Record] = {}
    for record in records:
        old = kept.get(identity(record), record)
        if not (record.published and old.published) or record.published >= old.published:
            is_bare = not record.portions and record.kind != "own"
            kept[identity(record)] = record.model_copy(update={"portions": old.portions}) if is_bare else record
    return kept.values()
