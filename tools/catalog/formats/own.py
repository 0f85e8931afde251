"""A user's own table of foods, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from platewise.tools.catalog.barcodes import barcode_or_none
from platewise.tools.catalog.formats.fdc import MAX_STATEMENT_CHARACTERS
from platewise.tools.catalog.formats.rows import KJ_PER_KCAL, SALT_PER_SODIUM, File, Rows, Skipped, clean, opened
from platewise.tools.catalog.records import Portion, Record, fingerprint
from platewise.tools.catalog.words import fold, key
from platewise.tools.errors import PlatewiseError
from platewise.tools.nutrients import MEASURES, Nutrients
from platewise.tools.text import read_text

Per = Literal["100g", "100ml", "serving"]
_HEADER_WITHIN = 50  # rows
_COLUMNS = {
    **{key(word): measure.key for measure in MEASURES.values() for word in measure.words},
    **dict.fromkeys(("saturated", "saturated fatty acid"), "saturated_fat_g"),
    **dict.fromkeys(("", "cal", "kilocalory"), "energy_kcal"),  # a heading that is only "kcal" or "kJ"
    **dict.fromkeys(("name", "food", "food name", "product", "product name", "item", "description", "dish"), "name"),
    **dict.fromkeys(("serving", "serving size", "serving weight", "portion", "portion size", "weight"), "serving"),
    **dict.fromkeys(("amount", "quantity", "size"), "serving"),
    **dict.fromkeys(("barcode", "upc", "ean", "gtin"), "barcode"),
    **dict.fromkeys(("basis", "per"), "per"),
    **dict.fromkeys(("unit", "serving unit"), "unit"),
    **{"salt": "salt", "brand": "brand", "category": "category", "ingredient": "ingredients"},
}
_NUTRIENTS = {*Nutrients.model_fields, "salt"}
_UNITS = {
    "g": 1,
    "gram": 1,
    "mg": 1e-3,
    "mcg": 1e-6,
    "kg": 1000,
    "oz": 28.3495,
    "ml": 1,
    "kcal": 1,
    "kj": 1 / KJ_PER_KCAL,
}
_PER = re.compile(r"(?:\bper )?\b100 ?(g|ml)\b|(?:per|(?<=\w)) (serving|portion)$")
_NUMBER = r"[-+]?(?:\d{1,3}(?:[ ']\d{3})+|\d[\d.,]*|(?=[.,]\d))(?:[.,]\d+)?(?:e[-+]?\d+)?"
_UNKNOWN = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "?", "n/a", "na", "#n/a", "nan", "null", "none", "unknown")


class _Column(NamedTuple):
    at: int
    unit: str | None
    per: str | None


def read_table(file: File, per: Per | None) -> Rows:
    with opened(file) as stream:
        text = read_text(stream)
    delimiter, columns, rows = _table(text)
    numeric = [name for name in columns if name in _NUTRIENTS or name == "serving"]
    decimal = _decimal_mark({f"line {line}, {n}": row[n] for line, row in rows.items() for n in numeric}, delimiter)
    per_headings = {column.per for column in columns.values()} - {None}
    if len(per_headings) > 1:
        raise PlatewiseError("Some columns are per 100 and some per serving. Keep one kind.")
    basis = next(iter(per_headings), per)
    if not basis and "serving" in columns and "per" not in columns:
        raise PlatewiseError(
            "It has a serving column, so its values could be per serving or per 100 g. "
            "Say which with --per serving or --per 100g, or in a column named per."
        )
    for line, row in rows.items():
        try:
            yield _record(row, columns, decimal, basis or "100g")
        except _Unusable as error:
            yield Skipped(error.args[0], f"line {line}: {clean(error.args[1], 60)}")


class _Unusable(Exception):
    """The reason, and the cell."""


def _table(text: str) -> tuple[str, dict[str, _Column], dict[int, dict[str, str]]]:
    """The separator is the one that gives a header. Rows are by line number."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        for _, header in zip(range(_HEADER_WITHIN), reader, strict=False):
            if {"name", "energy_kcal"} <= (columns := _columns(header)).keys():
                rows = {}
                for cells in reader:
                    if any(map(str.strip, cells[len(header) :])):
                        raise PlatewiseError(
                            f"Line {reader.line_num} has more cells than the header. Put quotes around a cell "
                            "that holds the separator."
                        )
                    if any(map(str.strip, cells)) and cells != header:
                        padded = cells + [""] * len(header)
                        rows[reader.line_num] = {name: padded[column.at].strip() for name, column in columns.items()}
                return delimiter, columns, rows
    raise PlatewiseError(
        "It isn't a USDA or Open Food Facts file, or a CSV table with a header. "
        "A table of your own foods needs a name column and a calories column."
    )


def _columns(header: Sequence[str]) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    for at, heading in enumerate(header):
        text = key(re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", heading))
        basis = _PER.search(text)
        said = [word for word in _PER.sub("", text).split() if word not in ("total", "dietary", "in", "of", "which")]
        unit = next((word for word in said if word in _UNITS), None)
        name = _COLUMNS.get(rest := " ".join(word for word in said if word not in _UNITS))
        if not rest and unit not in ("kcal", "kj"):
            name = "serving" if unit else None
        if name:
            column = _Column(at, unit, basis and (f"100{basis[1]}" if basis[1] else "serving"))
            if name not in columns or _preference(column, rest) > _preference(columns[name], header[columns[name].at]):
                columns[name] = column
    return columns


def _preference(column: _Column, heading: str) -> tuple[bool, ...]:
    """Between two columns for the same thing."""
    return column.per not in (None, "serving"), column.unit != "kj", column.unit is not None, "name" in heading.lower()


def _decimal_mark(cells: Mapping[str, str], delimiter: str) -> str:
    numbers = {place: match[0] for place, cell in cells.items() if (match := re.search(r"[\d.,]*\d", cell))}
    for mark in ".,":
        if any(re.search(rf"[{mark}](?!\d{{3}}$)\d+$|^0?[{mark}]\d+$", number) for number in numbers.values()):
            return mark
    for place, number in numbers.items():
        if delimiter != "," and not number.isdigit():
            raise PlatewiseError(f"The {number} in {place} could be a decimal or thousands. Drop the thousands mark.")
    return "."


def _amount(cell: str, decimal: str) -> tuple[float, str | None] | None:
    """A number and its unit, if it has one."""
    if (text := " ".join(fold(cell).split())) in _UNKNOWN:
        return None
    if text in ("tr", "trace"):
        return 0, None
    match = re.fullmatch(rf"[<~]? ?({_NUMBER}) ?({'|'.join(_UNITS)})?s?", text)
    number = re.sub(rf"[ {'.' if decimal == ',' else ','}](?=\d{{3}}(?!\d))", "", match[1]) if match else ""
    try:
        return float(number.replace(",", ".")), match[2] if match else None
    except ValueError:
        raise _Unusable("a value isn't a number", cell) from None


def _weight(text: str, decimal: str, unit: str | None) -> tuple[float, str] | None:
    """From "30", "30 g" or "1 bar (45 g)"."""
    if found := re.search(rf"{_NUMBER} ?(?:g|grams?|kg|oz|ml)\b|^{_NUMBER}$", fold(text)):
        amount, written = _amount(found[0], decimal) or (0, None)
        if amount > 0 and (name := written or unit or "g") in _UNITS:
            return amount * _UNITS[name], "ml" if name == "ml" else "g"
    return None


def _record(row: Mapping[str, str], columns: Mapping[str, _Column], decimal: str, basis: str) -> Record:
    name, brand = clean(row["name"]), clean(row.get("brand"))
    unit = key(row.get("unit", "")) or (columns["serving"].unit if "serving" in columns else None)
    serving = _weight(row.get("serving", ""), decimal, unit)
    per = row.get("per") or basis
    size = _weight(per, decimal, None) or (serving if re.search("serving|portion", per.lower()) else None)
    if not size:
        raise _Unusable("the weight that its values are for isn't given", name)
    values = {}
    for nutrient in _NUTRIENTS & columns.keys():
        if found := _amount(row[nutrient], decimal):
            ours = "g" if nutrient == "salt" else nutrient.rpartition("_")[2]
            values[nutrient] = found[0] * _UNITS[found[1] or columns[nutrient].unit or ours] / _UNITS[ours]
    if (salt_g := values.pop("salt", None)) is not None:
        values.setdefault("sodium_mg", salt_g * 1000 / SALT_PER_SODIUM)
    code = row.get("barcode", "").lstrip("'").removesuffix(".0")
    if code and not barcode_or_none(code):
        raise _Unusable("its barcode is wrong, or a spreadsheet has rounded it", code)
    measure = re.match(r"\d[\d./ ]* [^\W\d]+(?= ?[(,])", row.get("serving", ""))
    serving = serving or (size if size[0] != 100 else None)
    return Record(
        id=f"own:{fingerprint(key(f'{name} {brand}'))}",
        name=name,
        brand=brand or None,
        basis="100ml" if size[1] == "ml" else "100g",
        nutrients=Nutrients(**{nutrient: round(value * 100 / size[0], 6) for nutrient, value in values.items()}),
        kind="own",
        category=clean(row.get("category")) or None,
        portions=(Portion(text=measure[0] if measure else "1 serving", amount=serving[0]),) if serving else (),
        barcode=barcode_or_none(code),
        ingredients=clean(row.get("ingredients"), MAX_STATEMENT_CHARACTERS) or None,
    )
