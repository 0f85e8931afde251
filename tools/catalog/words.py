"""Food names as comparable words."""

import csv
import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

DATA = Path(__file__).parent / "data"
_APOSTROPHES = str.maketrans(
    {"'": "", "`": "", "\N{RIGHT SINGLE QUOTATION MARK}": "", "\N{LATIN SMALL LIGATURE OE}": "oe"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_IRREGULAR = {"leaves": "leaf", "loaves": "loaf", "halves": "half", "chilies": "chili", "chillies": "chilli"}


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().translate(_APOSTROPHES)))
    return unicodedata.normalize("NFC", plain)


def words(text: str) -> list[str]:
    """Lower-case singular words without accents: "Jalapeños, raw" gives jalapeno, raw."""
    return [singular(word) for word in _WORD.findall(fold(text))]


def key(text: str) -> str:
    return " ".join(words(text))


@lru_cache(50_000)
def singular(word: str) -> str:
    # Both forms of a word need only meet: "cookie" and "cookies" become "cooky", as "berries" becomes "berry".
    if len(word) <= 3 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    return re.sub(r"(?<=..)ies?$", "y", re.sub(r"(?<=ch|sh|to|go|ss|[io]x)es$|(?<![su])s$", "", word))


def phrases(said: Sequence[str], known: Container[str], longest: int) -> Iterator[str]:
    """The words in order, joined wherever they make a known phrase. The longest phrase wins."""
    at = 0
    while at < len(said):
        lengths = range(min(longest, len(said) - at), 1, -1)
        length = next((length for length in lengths if " ".join(said[at : at + length]) in known), 1)
        yield " ".join(said[at : at + length])
        at += length


def read_table(path: Path) -> list[dict[str, str]]:
    """One of our own tables."""
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
