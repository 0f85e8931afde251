"""The starter catalog that ships in the package: xz-compressed JSON Lines, a record a line."""

import lzma
from collections.abc import Iterable
from pathlib import Path

from platewise.tools.catalog.records import Record

STARTER = Path(__file__).parent / "data" / "starter.jsonl.xz"


def read_records(path: Path) -> list[Record]:
    with lzma.open(path) as lines:
        return [Record.model_validate_json(line) for line in lines]


def write_records(path: Path, records: Iterable[Record]) -> None:
    with lzma.open(path, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(record.model_dump_json(exclude_defaults=True) + "\n" for record in records)
