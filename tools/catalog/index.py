"""The catalog on disk: records and their words in SQLite, their vectors in Chroma.

Chroma's embedded client is not safe for two writers. So an index is built under a lock, published by a rename,
and never written to again.
"""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from platewise.tools.catalog.records import Record
from platewise.tools.catalog.starter import RECORDS, read_records, read_vectors
from platewise.tools.catalog.words import key
from platewise.tools.pretrained import TEXT_ENCODER
from platewise.tools.progress import report

_LAYOUT = 1  # part of an index's name: raise it when the tables or `words` change, and indexes are built anew
_BATCH = 2048
_SHELVES = ("generic", "branded")  # apart, so that a thousand kinds of crisps never crowd out the potato


class Index:
    def __init__(self, source: Path, parent: Path) -> None:
        """Open the index of the catalog in the folder `source`, building it under `parent` if it isn't there."""
        content = (source / RECORDS).read_bytes()
        digest = hashlib.sha256(f"{_LAYOUT} {TEXT_ENCODER.identity}".encode() + content).hexdigest()
        self.folder = parent.resolve() / digest[:16]
        self._named: dict[str, Record] = {}
        if not self.folder.exists():
            with FileLock(parent / "build.lock"):
                if not self.folder.exists():
                    _build(source, self.folder)

    def named(self, name: str) -> Record:
        """The generic record with exactly this name."""
        if name not in self._named:
            sql = "SELECT json FROM records WHERE name = ? AND kind != 'branded'"
            self._named[name] = self._records(sql, [name])[0]
        return self._named[name]

    def in_category(self, category: str | None) -> list[Record]:
        """The generic records of one USDA category."""
        return self._records("SELECT json FROM records WHERE category = ? AND kind != 'branded'", [category])

    def with_words(self, words: Sequence[str], limit: int) -> list[Record]:
        """Records whose names hold all the words, the closest from each shelf."""
        match = " ".join(f'"{word}"' for word in words)
        sql = (
            "SELECT json FROM names JOIN records ON records.row = names.rowid "
            "WHERE names MATCH ? AND (kind = 'branded') = ? ORDER BY rank LIMIT ?"
        )
        return [record for branded in (False, True) for record in self._records(sql, [match, branded, limit])]

    def nearest(self, vector: np.ndarray, limit: int) -> list[Record]:
        """Records whose names are closest in meaning, from each shelf."""
        ids = [hit for shelf in self._shelves for hit in shelf.query(vector, n_results=limit, include=[])["ids"][0]]
        return self._records(f"SELECT json FROM records WHERE id IN ({','.join('?' * len(ids))})", ids)

    def similarities(self, vector: np.ndarray, records: Sequence[Record]) -> dict[str, float]:
        """Each record's cosine similarity to the vector, by id."""
        stored = [shelf.get([record.id for record in records], include=["embeddings"]) for shelf in self._shelves]
        return {
            record_id: float(embedding @ vector)
            for found in stored
            for record_id, embedding in zip(found["ids"], found["embeddings"], strict=True)
        }

    def counts(self) -> dict[str, int]:
        return dict(self._rows("SELECT kind, count(*) FROM records GROUP BY kind"))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """Every word, with the number of names that hold it."""
        return dict(self._rows("SELECT term, doc FROM vocabulary"))

    @cached_property
    def _shelves(self) -> list[Any]:
        client = _chroma(self.folder)
        return [client.get_collection(shelf, embedding_function=None) for shelf in _SHELVES]

    def _records(self, sql: str, values: Sequence[object]) -> list[Record]:
        return [Record.model_validate_json(text) for (text,) in self._rows(sql, values)]

    def _rows(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        uri = (self.folder / "records.sqlite").as_uri() + "?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute(sql, values).fetchall()


def _chroma(folder: Path) -> Any:
    import chromadb.config

    return chromadb.PersistentClient(folder / "chroma", chromadb.config.Settings(anonymized_telemetry=False))


def _build(source: Path, folder: Path) -> None:
    draft = folder.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)  # what an interrupted build left
    draft.mkdir()
    _write_records(read_records(source), draft)
    _write_vectors(read_vectors(source), draft)
    draft.rename(folder)


def _write_records(records: Iterable[Record], folder: Path) -> None:
    with closing(sqlite3.connect(folder / "records.sqlite")) as database, database:
        database.executescript(
            """
            CREATE TABLE records (
                row INTEGER PRIMARY KEY, id TEXT UNIQUE, name TEXT, kind TEXT, category TEXT, json TEXT
            );
            CREATE INDEX by_name ON records (name);
            CREATE INDEX by_category ON records (category);
            CREATE VIRTUAL TABLE names USING fts5(words, content='');
            CREATE VIRTUAL TABLE vocabulary USING fts5vocab(names, 'row');
            """
        )
        for row, record in enumerate(records):
            values = (row, record.id, record.name, record.kind, record.category, record.model_dump_json())
            database.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)", values)
            database.execute("INSERT INTO names (rowid, words) VALUES (?, ?)", (row, key(record.name)))


def _write_vectors(vectors: np.ndarray, folder: Path) -> None:
    done = 0
    with closing(_chroma(folder)) as client, closing(sqlite3.connect(folder / "records.sqlite")) as database:
        for name in _SHELVES:
            graph = {"space": "ip", "ef_construction": 48, "ef_search": 128}
            shelf = client.create_collection(name, configuration={"hnsw": graph}, embedding_function=None)
            members = database.execute("SELECT row, id FROM records WHERE (kind = 'branded') = ?", [name == "branded"])
            while batch := members.fetchmany(_BATCH):
                shelf.add([record_id for _, record_id in batch], vectors[[row for row, _ in batch]])
                done += len(batch)
                report("Indexing the food catalog (first use only)", done / len(vectors))
