"""What every reader yields, and how it reports its progress."""

import gzip
import string
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from platewise.tools.catalog.records import Record
from platewise.tools.catalog.words import words
from platewise.tools.progress import report

File = Path | zipfile.Path
KJ_PER_KCAL = 4.184
SALT_PER_SODIUM = 2.5
MAX_NAME_CHARACTERS = 300
MAX_STATEMENT_CHARACTERS = 10_000


class Skipped(NamedTuple):
    reason: str
    label: str  # says which row it was


class Withdrawn(NamedTuple):
    """A product that is off the market. It still supersedes its older records."""

    record: Record


class Note(NamedTuple):
    """Something assumed or passed over, which the user should hear of."""

    text: str


Row = Record | Skipped | Withdrawn | Note
Rows = Iterator[Row]


class _Metered(RawIOBase):
    def __init__(self, stream: IO[bytes], size: int, step: str) -> None:
        self._stream, self._size, self._step, self._done = stream, size, step, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._done += len(data)
        if self._size > 1 << 22:
            report(self._step, self._done / self._size)
        return len(data)


@contextmanager
def opened(file: File) -> Iterator[IO[bytes]]:
    """The file's bytes, gunzipped, with progress if it is large."""
    size = file.stat().st_size if isinstance(file, Path) else file.root.getinfo(file.at).file_size
    with file.open("rb") as raw:
        stream = BufferedReader(_Metered(raw, size, f"Reading {file.name}"), 1 << 20)
        yield cast(IO[bytes], gzip.open(stream)) if file.name.lower().endswith(".gz") else stream  # noqa: SIM115


def clean(text: object, limit: int = MAX_NAME_CHARACTERS) -> str:
    """One line of printable text."""
    line = " ".join(str(text or "")[:limit].split())
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def product_name(label: object) -> str:
    """Labels shout, and repeat the flavour: "PESTO HUMMUS, PESTO" becomes "Pesto Hummus"."""
    kept: list[str] = []
    seen: set[str] = set()
    for part in clean(label).split(","):
        if not seen.issuperset(said := words(part)):
            kept.append(part.strip())
            seen.update(said)
    name = ", ".join(kept)
    return string.capwords(name) if name.isupper() else name
