"""A user's own table of foods, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Literal, NamedTuple

from platewise.tools.catalog.barcodes import barcode_or_none
from platewise.tools.catalog.formats.headings import NUTRIENTS, UNITS, Column, read_headings
from platewise.tools.catalog.formats.rows import (
    MAX_STATEMENT_CHARACTERS,
    SALT_PER_SODIUM,
    File,
    Note,
    Rows,
    Skipped,
    clean,
    opened,
)
from platewise.tools.catalog.formats.sizes import Size, read_size
from platewise.tools.catalog.plausibility import fault
from platewise.tools.catalog.records import Portion, Record, fingerprint
from platewise.tools.catalog.tags import Tags, read_statement
from platewise.tools.catalog.words import fold, key
from platewise.tools.errors import PlatewiseError
from platewise.tools.numbers import decimal_mark, with_point
from platewise.tools.nutrients import Nutrients
from platewise.tools.text import UNKNOWN, read_text

Per = Literal["100g", "100ml", "serving"]
_HEADER_WITHIN = 50  # rows
_NUMBER = r"[-+]?(?:\d{1,3}(?: \d{3})+|\d[\d.,]*|(?=[.,]\d))(?:[.,]\d+)?(?:e[-+]?\d+)?"
_UNITS_ROW = re.compile(r"\W*(?:k?cal|kj)\b.*", re.IGNORECASE)  # its energy cell


class _Table(NamedTuple):
    delimiter: str
    title: str  # the rows above the header
    unread: list[str]  # headings
    columns: dict[str, Column]
    rows: dict[int, dict[str, str]]  # by line


class _Unusable(Exception):
    """The reason, and the cell."""


def read_table(file: File, per: Per | None) -> Rows:
    with opened(file) as stream:
        table = _table(read_text(stream))
    decimal = _decimal_mark(table)
    basis = _basis(table, per)
    if not basis and "per" not in table.columns:
        yield Note(
            "The values were taken to be per 100 g. If they aren't, add a column named per, and import it again."
        )
    if table.unread:
        yield Note(f"These columns were not read: {clean(', '.join(table.unread))}.")
    seen = set()
    for line, row in table.rows.items():
        try:
            if key(row["name"]) in ("total", "grand total", "sum", "average"):
                raise _Unusable("it sums up other rows", row["name"])
            record = _record(row, table.columns, decimal, basis)
            if problem := fault(record) or (record.id in seen and "an earlier line has the same name and brand"):
                raise _Unusable(problem, record.name)
        except _Unusable as error:
            yield Skipped(error.args[0], f"line {line}: {clean(error.args[1], 60)}")
            continue
        seen.add(record.id)
        if row.get("barcode", "").lower() not in UNKNOWN and not record.barcode:
            yield Note("A barcode that is wrong, or that a spreadsheet has rounded, was left off its food.")
        yield record


def _table(text: str) -> _Table:
    """The separator is the one that gives a header."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        title: list[str] = []
        for _, header in zip(range(_HEADER_WITHIN), reader, strict=False):
            if not {"name", "energy_kcal"} <= (columns := read_headings(header)).keys():
                title += header
                continue
            rows: dict[int, dict[str, str]] = {}
            for cells in reader:
                if not rows and _UNITS_ROW.fullmatch(" ".join(cells[columns["energy_kcal"].at :][:1])):
                    header = [" ".join(pair) for pair in zip_longest(header, cells, fillvalue="")]
                    columns |= {name: one for name, one in read_headings(header).items() if name in NUTRIENTS}
                    continue
                row = {name: "".join(cells[one.at : one.at + 1]).strip() for name, one in columns.items()}
                if any(map(str.strip, cells[len(header) :])):
                    raise PlatewiseError(
                        f"Line {reader.line_num} has more cells than the header. Put quotes around a cell that "
                        "holds the separator."
                    )
                if re.search(rf"{re.escape(delimiter)} ?\d.*\n", row["name"] + "\n" * ("\n" in row["name"])):
                    raise PlatewiseError(f"A quote mark opens before line {reader.line_num} and isn't closed.")
                if any(map(str.strip, cells)) and cells != header:
                    rows[reader.line_num] = row
            read = {one.at for one in columns.values()}
            unread = [heading.strip() for at, heading in enumerate(header) if heading.strip() and at not in read]
            return _Table(delimiter, " ".join(title), unread, columns, rows)
    raise PlatewiseError(
        "It isn't a USDA or Open Food Facts file, or a CSV table with a header. "
        "A table of your own foods needs a name column and a calories column."
    )


def _basis(table: _Table, per: Per | None) -> Size | str | None:
    """What the values are for, where a row doesn't say."""
    headed = {column.per for column in table.columns.values()} - {None}
    if len(headed) > 1:
        raise PlatewiseError("Its columns are for different amounts, such as per 100 g and per serving. Keep one kind.")
    titled = re.search(r"\bper (serving|portion|100 ?(?:g|ml))", table.title.lower())
    said = per or (titled and titled[1])
    basis = next(iter(headed), None) or (said and (read_size(said) or "serving"))
    if not basis and "serving" in table.columns and "per" not in table.columns:
        raise PlatewiseError(
            "It has a serving column, so its values could be per serving or per 100 g. "
            "Say which with --per serving or --per 100g, or in a column named per."
        )
    return basis or None


def _decimal_mark(table: _Table) -> str:
    numeric = [name for name in table.columns if name in NUTRIENTS or name == "serving"]
    cells = ((line, name, row[name]) for line, row in table.rows.items() for name in numeric)
    return decimal_mark(cells, table.delimiter)


def _amount(cell: str, decimal: str, column: Column, ours: str) -> float | None:
    """In our unit."""
    text = re.sub(r"^.* ?kj ?/ ?(?=.*cal)", "", " ".join(fold(cell[:100]).split()))
    if text in UNKNOWN:
        return None
    if text in ("tr", "trace"):
        return 0
    match = re.fullmatch(rf"[<~]? ?({_NUMBER}) ?({'|'.join(UNITS)})?s?", text)
    try:
        number = float(with_point(match[1], decimal).replace(",", ".") if match else "")
    except ValueError:
        raise _Unusable("a value isn't a number", cell) from None
    unit = (match and match[2]) or column.unit
    if ours == "kcal" and not unit:
        raise PlatewiseError("Its energy column doesn't say kcal or kJ. Add the unit to the heading.")
    return number * UNITS.get(unit or ours, 1) / UNITS[ours]


def _record(row: Mapping[str, str], columns: Mapping[str, Column], decimal: str, basis: Size | str | None) -> Record:
    name, brand = clean(row["name"]), clean(row.get("brand"))
    unit = row.get("unit") or (columns["serving"].unit if "serving" in columns else None)
    serving = read_size(f"{with_point(row.get('serving', ''), decimal)} {unit or ''}")
    if per := row.get("per"):
        basis = read_size(with_point(per, decimal)) or (re.search("serving|portion", per.lower()) and "serving") or ""
    size = Size(100, "g") if basis is None else serving if basis == "serving" else basis
    if not isinstance(size, Size):
        raise _Unusable("the weight that its values are for isn't given, with its unit", name)
    values = {}
    for nutrient in NUTRIENTS & columns.keys():
        ours = "g" if nutrient == "salt" else nutrient.rpartition("_")[2]
        if (amount := _amount(row[nutrient], decimal, columns[nutrient], ours)) is not None:
            values[nutrient] = amount * 100 / size.amount
    if (salt_g := values.pop("salt", None)) is not None:
        values.setdefault("sodium_mg", salt_g * 1000 / SALT_PER_SODIUM)
    measure = re.match(r"\d[\d./ ]* [^\W\d]+(?= ?[(,])", row.get("serving", ""))
    serving = serving or (size if size.amount not in (1, 100) else None)
    contains, may_contain = (read_statement(row.get(column, "")).contains for column in ("contains", "may_contain"))
    return Record(
        id=f"own:{fingerprint(key(f'{name} {brand}') or name)}",
        name=name,
        brand=brand or None,
        basis="100ml" if size.unit == "ml" else "100g",
        nutrients=Nutrients(**{nutrient: round(value, 6) for nutrient, value in values.items()}),
        kind="own",
        category=clean(row.get("category")) or None,
        portions=(Portion(text=measure[0] if measure else "1 serving", amount=serving.amount),) if serving else (),
        barcode=barcode_or_none(row.get("barcode", "").lstrip("'").removesuffix(".0")),
        ingredients=clean(row.get("ingredients"), MAX_STATEMENT_CHARACTERS) or None,
        declared=Tags.of(contains, may_contain) if contains or may_contain else None,
    )
