"""A shelf of products.

MiniLM would take a laptop 20 minutes over USDA's product names. So each word is embedded once, a name's vector is the
sum of its words', and only the main axes are kept, which also keeps Chroma's index small in memory.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.packs import read_pack
from platewise.tools.catalog.shelf import Shelf, write_facts, write_vectors

_AXES = 48


class Products(Shelf):
    def like(self, words: Sequence[str], filters: Filters, limit: int) -> list[int]:
        return self.nearest(_unit((embed(words) @ self._axes).sum(0)), filters, limit)

    @cached_property
    def _axes(self) -> np.ndarray:
        return np.asarray(np.load(self.folder / "axes.npy"))


def build_products(folder: Path, pack: Path, count: int) -> None:
    names = [name for _, name in write_facts(folder, read_pack(pack, products=True), count, "Indexing products (1/3)")]
    vocabulary = {word: at for at, word in enumerate(sorted({word for name in names for word in name.split()} | {""}))}
    vectors = embed(list(vocabulary), "Indexing products (2/3)")
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -_AXES:].astype(np.float32)
    np.save(folder / "axes.npy", axes)
    vectors = vectors @ axes

    def vectors_of(rows: Sequence[int]) -> np.ndarray:
        return _unit(np.array([vectors[[vocabulary[word] for word in names[row].split(" ")]].sum(0) for row in rows]))

    first_of_each_name = sorted({name: row for row, name in reversed(list(enumerate(names)))}.values())
    write_vectors(folder, first_of_each_name, vectors_of, "Indexing products (3/3)")


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
