"""FoodData Central as Parquet tables: generic, portions, recipes and branded."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow.parquet

from platewise.tools.catalog.formats import fdc
from platewise.tools.catalog.formats.rows import File, Rows
from platewise.tools.catalog.records import Kind, Portion
from platewise.tools.progress import report

_KINDS: dict[str, Kind] = {"foundation": "foundation", "sr_legacy": "reference", "fndds": "survey"}


def generic_foods(folder: File) -> Rows:
    portions: dict[int, list[Portion]] = defaultdict(list)
    recipes = defaultdict(list)
    for one in sorted(_rows(folder, "portions"), key=lambda one: one["seq"] or 0):
        portions[one["fdc_id"]] += fdc.portion_of(one["amount"], [one["description"]], one["grams"])
    for one in _rows(folder, "recipes"):
        recipes[one["fdc_id"]].append(one["ingredient_description"])
    for food in _rows(folder, "generic"):
        yield fdc.generic_food(
            food["fdc_id"],
            _KINDS[food["source"]],
            food["description"],
            food,
            category=food["category"],
            portions=portions[food["fdc_id"]],
            recipe=recipes[food["fdc_id"]],
            also=[food["additional_description"]],
            published=None,
        )


def products(folder: File) -> Rows:
    for row in _rows(folder, "branded"):
        renamed = {"household_serving_fulltext": row["household_serving"], "branded_food_category": row["category"]}
        yield fdc.product(row | renamed, row)


def _rows(folder: File, table: str) -> Iterator[dict[str, Any]]:
    if (file := folder / f"{table}.parquet").exists():
        with file.open("rb") as stream:
            source, done = pyarrow.parquet.ParquetFile(stream), 0
            for batch in source.iter_batches(10_000):
                yield from batch.to_pylist()
                done += len(batch)
                report(f"Reading {file.name}", done / source.metadata.num_rows)
