"""The starter catalog that ships in the package: its records, and the vectors of their names.

The vectors ship too because embedding every name takes an older laptop well over a minute.
"""

import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.records import Record
from platewise.tools.pretrained import TEXT_ENCODER
from platewise.tools.progress import report

STARTER = Path(__file__).parent / "data"
RECORDS = "starter.jsonl.xz"
VECTORS = "starter_vectors.npz"

_STEP = 0.03  # rounding to this moves a cosine by about 0.01, and lets a number compress to 3 bits
_BATCH = 2048


def read_records(folder: Path) -> Iterator[Record]:
    with lzma.open(folder / RECORDS) as lines:
        yield from map(Record.model_validate_json, lines)


def read_vectors(folder: Path) -> np.ndarray:
    """(records, 384)"""
    with np.load(folder / VECTORS) as file:
        if file["encoder"] != TEXT_ENCODER.identity:
            raise ValueError(f"The catalog's vectors are from {file['encoder']}. Run: platewise train catalog")
        return np.asarray(file["steps"] * np.float32(_STEP))


def write_starter(folder: Path, records: Sequence[Record]) -> None:
    batches = []
    for start in range(0, len(records), _BATCH):
        batches.append(embed([record.name for record in records[start : start + _BATCH]]))
        report("Embedding the names", (start + _BATCH) / len(records))
    folder.mkdir(parents=True, exist_ok=True)
    steps = np.round(np.concatenate(batches) / _STEP).astype(np.int8)
    np.savez_compressed(folder / VECTORS, steps=steps, encoder=TEXT_ENCODER.identity)
    with lzma.open(folder / RECORDS, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(record.model_dump_json(exclude_defaults=True) + "\n" for record in records)
