"""Every way to write a number, as digits with a decimal point."""

import re
from collections.abc import Iterable

from platewise.tools.errors import PlatewiseError

NUMBER = r"\d+(?:\.\d+)?"  # as `in_digits` writes every one
_ONES = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = {word: at for at, word in enumerate(_ONES)} | {word: 20 + 10 * at for at, word in enumerate(_TENS)}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8}


def _written(value: float) -> str:
    return f"{value:.12f}".rstrip("0").rstrip(".")


def _spelled(match: re.Match[str]) -> str:
    return str(sum(_VALUES[word] for word in match[0].split()))


def _hundreds(match: re.Match[str]) -> str:
    return str(int(match[1] or 1) * 100 + int(match[2] or 0))


def _part(match: re.Match[str]) -> str:
    """Three quarters is 3/4, but two half sandwiches are two of them."""
    count, whole = match[1] or "1", _PARTS[match[2]]
    return f"{count} x 1/2" if count != "1" and whole == 2 else f"{count}/{whole}"


def _fraction(match: re.Match[str]) -> str:
    return _written(int(match[1] or 0) + int(match[2]) / int(match[3]))


def _middle(match: re.Match[str]) -> str:
    return _written((float(match[1]) + float(match[2])) / 2)


_STEPS = (
    (r"(?<![\d,.])([1-9]\d{0,2}),(\d{3})(?![\d,])", r"\1\2"),
    (r"(?<=\d),(?=\d)", "."),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<=\d) ?\u2044 ?(?=\d)", "/"),
    (rf"\b(?:(?:{'|'.join(_TENS)})(?: (?:{'|'.join(_ONES)}))?|{'|'.join(_ONES)})\b", _spelled),
    (r"\b(?:(\d)|a) hundred(?:(?: and)? (\d\d)\b)?", _hundreds),
    (rf"\b(?:(\d) |an? )?(?<!leg )(?<!my )({'|'.join(_PARTS)})s?\b", _part),
    (r"\ban? (\w+ and 1/2)(?= of\b| *$|[,.])", r"1 \1"),
    (r"\b(\d+) ([a-z]+) and 1/2(?= of\b| *$|[,.])", r"\1 1/2 \2"),  # "a cup and a half"
    (r"(?<![\d.])(?:(\d{1,2})(?: and | & |[ -]))?(\d{1,3})/([1-9]\d?)(?!\d)(?:th|rd)?", _fraction),
    (r"\b(?:a )?(?:few|several)\b", "3"),
    (r"\b(?:a )?(?:couple|pair)\b", "2"),
    (r"\b(?:a )?dozen\b", "12"),
    (rf"(?<![\d.])({NUMBER})(?:-|\u2013| to | or )({NUMBER})(?![\d.]*%)", _middle),
)


def in_digits(text: str) -> str:
    """Of lower-case text. A range becomes its middle."""
    for pattern, replacement in _STEPS:
        text = re.sub(pattern, replacement, text)
    return text


def decimal_mark(cells: Iterable[tuple[int, str, str]], delimiter: str) -> str:
    """Of a table, from the line, the column and the text of each cell that holds a number."""
    found = ((line, name, re.search(r"[\d.,]*\d", text)) for line, name, text in cells)
    numbers = [(line, name, match[0]) for line, name, match in found if match and not match[0].isdigit()]
    for mark in ".,":
        # No food has a thousand grams of a nutrient, so 1.125 of those is a decimal.
        if any(
            re.search(rf"[{mark}](?!\d{{3}}$)\d+$|^0?[{mark}]\d+$", number) or (name.endswith("_g") and mark in number)
            for _, name, number in numbers
        ):
            return mark
    if numbers and delimiter != ",":
        line, _, number = numbers[0]
        raise PlatewiseError(f"The {number} in line {line} could be a decimal or thousands. Write it another way.")
    return "."


def with_point(text: str, decimal: str) -> str:
    """With a decimal point, and no thousands marks."""
    return re.sub(rf"(?<=\d)[ {'.' if decimal == ',' else ','}](?=\d{{3}}(?!\d))", "", text).replace(decimal, ".")
