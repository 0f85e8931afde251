"""Imported foods, as the user's home keeps them: a SQLite file for each part of an import, and a list of those.

A pack is never changed. An import becomes visible when the list is replaced, which is one rename.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from platewise.tools.catalog.formats.rows import Note, Row, Skipped, Withdrawn
from platewise.tools.catalog.plausibility import fault
from platewise.tools.catalog.records import Record
from platewise.tools.errors import PlatewiseError
from platewise.tools.nutrients import Frozen

_LIST = "imports.json"
_SUPERSEDED = "a newer record replaces it"
_EXAMPLES = 3


class Pack(Frozen):
    file: str
    origin: str  # what was imported. The same origin and part again replace this pack.
    part: str
    release: str  # the name of the file or folder
    generic: int
    products: int


class Skips(Frozen):
    reason: str
    count: int
    examples: tuple[str, ...]


class Written(NamedTuple):
    generic: int
    products: int
    skips: list[Skips]
    notes: list[str]


_PACKS = TypeAdapter(tuple[Pack, ...])


def list_packs(folder: Path) -> tuple[Pack, ...]:
    """The oldest first."""
    try:
        return _PACKS.validate_json((folder / _LIST).read_bytes())
    except FileNotFoundError:
        return ()
    except ValidationError as error:
        raise PlatewiseError(f"{folder / _LIST} is damaged. Delete it, and import your foods again.") from error


def publish_packs(folder: Path, packs: Sequence[Pack]) -> None:
    draft = folder / f"{_LIST}.draft"
    draft.write_bytes(_PACKS.dump_json(tuple(packs), indent=1))
    draft.replace(folder / _LIST)


def write_pack(path: Path, rows: Iterable[Row]) -> Written:
    """Keeps each food's newest record, if it is plausible."""
    counts: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}
    notes: dict[str, None] = {}
    offered = 0

    def skip(reason: str, label: str) -> None:
        counts[reason] += 1
        if len(examples.setdefault(reason, [])) < _EXAMPLES:
            examples[reason].append(label)

    def values() -> Iterator[tuple[str, str, bool, str | None, str]]:
        nonlocal offered
        for row in rows:
            if isinstance(row, Note):
                notes[row.text] = None
                continue
            if isinstance(row, Skipped):
                skip(*row)
                continue
            record, problem = (row.record, "it is off the market") if isinstance(row, Withdrawn) else (row, fault(row))
            offered += 1
            text = f"{record.name} ({record.id})".strip() if problem else record.stored()
            yield identity(record), age(record), record.is_product, problem, text

    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA cache_size = -200000;
            CREATE TABLE records (identity TEXT UNIQUE, age TEXT, is_product INTEGER, problem TEXT, json TEXT);
            """
        )
        database.executemany(
            """
            INSERT INTO records VALUES (?, ?, ?, ?, ?) ON CONFLICT (identity) DO UPDATE
            SET (age, is_product, problem, json) = (excluded.age, excluded.is_product, excluded.problem, excluded.json)
            WHERE excluded.age >= age
            """,
            values(),
        )
        for problem, label in database.execute("SELECT problem, json FROM records WHERE problem NOT NULL"):
            skip(problem, label)
            offered -= 1
        kept = dict(database.execute("SELECT is_product, count(*) FROM records WHERE problem IS NULL GROUP BY 1"))
    counts[_SUPERSEDED] = offered - sum(kept.values())
    skips = [Skips(reason=why, count=n, examples=tuple(examples.get(why, ()))) for why, n in counts.most_common() if n]
    return Written(kept.get(0, 0), kept.get(1, 0), skips, list(notes))


def read_pack(path: Path, *, products: bool) -> Iterator[tuple[int, Record]]:
    """Each usable record with its row."""
    with closing(open_read_only(path)) as database:
        sql = "SELECT rowid, json FROM records WHERE is_product = ? AND problem IS NULL"
        for row, text in database.execute(sql, [products]):
            yield row, Record.model_validate_json(text)


def open_read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)


def identity(record: Record) -> str:
    """What two records of one food share."""
    if record.barcode or record.kind == "own":
        return record.barcode or record.id
    return f"{record.kind} {record.name} {record.brand or ''}".casefold()


def age(record: Record) -> str:
    """Of two records of one food, the one that sorts last stands. The user's own always does."""
    return "own" if record.kind == "own" else f"{record.published or '0'} {record.id:0>20}"
