"""The starter catalog that ships in the package: its records, and the vectors of the generic foods' names.

The vectors ship too because embedding those names takes an older laptop most of a minute.
"""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.records import Record
from platewise.tools.pretrained import TEXT_ENCODER

RECORDS = "starter.jsonl.xz"
VECTORS = "starter_vectors.npz"

_STEP = 0.03  # rounding to this moves a cosine by about 0.01, and lets a number compress to 3 bits


def read_records(folder: Path) -> Iterator[Record]:
    with lzma.open(folder / RECORDS) as lines:
        yield from map(Record.model_validate_json, lines)


def read_vectors(folder: Path) -> np.ndarray:
    """(generic foods, 384)"""
    with np.load(folder / VECTORS) as file:
        if file["encoder"] != TEXT_ENCODER.identity:
            raise ValueError(f"The catalog's vectors are from {file['encoder']}. Run: platewise train catalog")
        return np.asarray(file["steps"] * np.float32(_STEP))


def write_starter(folder: Path, records: Sequence[Record]) -> None:
    vectors = embed([record.name for record in records if not record.is_product], "Embedding the names")
    folder.mkdir(parents=True, exist_ok=True)
    steps = np.round(vectors / _STEP).astype(np.int8)
    np.savez_compressed(folder / VECTORS, steps=steps, encoder=TEXT_ENCODER.identity)
    with lzma.open(folder / RECORDS, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(record.stored() + "\n" for record in records)
