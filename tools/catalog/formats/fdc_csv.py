"""FoodData Central's CSV downloads. The largest has 2 million foods and 27 million nutrient rows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from platewise.tools.catalog.formats import fdc
from platewise.tools.catalog.formats.rows import File, Rows, Skipped, Withdrawn, opened
from platewise.tools.catalog.records import Kind, Portion
from platewise.tools.errors import PlatewiseError

_KINDS: dict[str, Kind] = {
    "foundation_food": "foundation",
    "sr_legacy_food": "reference",
    "survey_fndds_food": "survey",
}
_NUMBERS = {"amount", "gram_weight", "serving_size", "seq_num"}
_INTEGERS = {"fdc_id", "nutrient_id"}
_IDS = sorted(set(fdc.NUTRIENT_IDS.values()))
_PRODUCT = (
    *("fdc_id", "brand_owner", "brand_name", "subbrand_name", "gtin_upc", "ingredients", "serving_size"),
    *("serving_size_unit", "household_serving_fulltext", "branded_food_category", "discontinued_date"),
)


class Download:
    def __init__(self, folder: File) -> None:
        self._folder = folder
        if not (folder / "food_nutrient.csv").exists():
            raise PlatewiseError("It has a food.csv but no food_nutrient.csv. Import USDA's whole download.")
        batches = list(
            self._batches("food", "fdc_id", "data_type", "description", "food_category_id", "publication_date")
        )
        if not sum(map(len, batches)):
            raise PlatewiseError("Its food.csv lists no foods.")
        self._foods = pa.Table.from_batches(batches).filter(pc.field("fdc_id").is_valid()).sort_by("fdc_id")
        self._ids = self._foods["fdc_id"].to_numpy()
        self._amounts = np.full((len(self._ids), len(_IDS)), np.nan, np.float32)
        codes, columns = pa.array(list(fdc.NUTRIENT_IDS)), np.searchsorted(_IDS, list(fdc.NUTRIENT_IDS.values()))
        for batch in self._batches("food_nutrient", "fdc_id", "nutrient_id", "amount"):
            wanted = batch.append_column("code", pc.index_in(batch["nutrient_id"], codes)).drop_null()
            rows, known = self._rows_of(wanted["fdc_id"])
            self._amounts[rows[known], columns[wanted["code"].to_numpy()[known]]] = wanted["amount"].to_numpy()[known]

    def generic_foods(self) -> Rows:
        rows = np.flatnonzero(pc.fill_null(pc.not_equal(self._foods["data_type"], "branded_food"), True))
        if not len(rows):
            return
        categories = {one["id"]: one["description"] for one in self._rows("food_category", "id", "description")}
        surveyed = ("wweia_food_category", "wweia_food_category_description")
        categories |= {one[surveyed[0]]: one[surveyed[1]] for one in self._rows("wweia_food_category", *surveyed)}
        units = {one["id"]: one["name"] for one in self._rows("measure_unit", "id", "name")}
        portions: dict[int, list[Portion]] = defaultdict(list)
        recipes, synonyms = defaultdict(list), defaultdict(list)
        columns = ("fdc_id", "seq_num", "amount", "measure_unit_id", "portion_description", "modifier", "gram_weight")
        for one in sorted(self._rows("food_portion", *columns), key=lambda one: one["seq_num"] or 0):
            words = (units.get(one["measure_unit_id"]), one["portion_description"], one["modifier"])
            portions[one["fdc_id"]] += fdc.portion_of(one["amount"], words, one["gram_weight"])
        for one in self._rows("input_food", "fdc_id", "sr_description"):
            recipes[one["fdc_id"]].append(one["sr_description"])
        for one in self._rows("food_attribute", "fdc_id", "food_attribute_type_id", "value"):
            if one["food_attribute_type_id"] in ("1000", "1001"):  # a common name, an additional description
                synonyms[one["fdc_id"]].append(one["value"])
        for row, food in zip(rows.tolist(), self._foods.take(rows).to_pylist(), strict=True):
            if food["data_type"] not in _KINDS:
                yield Skipped(fdc.NOT_A_FOOD, food["description"] or "")
                continue
            yield fdc.generic_food(
                fdc_id := food["fdc_id"],
                _KINDS[food["data_type"]],
                food["description"],
                self._nutrients(row),
                category=categories.get(food["food_category_id"]),
                portions=portions[fdc_id],
                recipe=recipes[fdc_id],
                also=synonyms[fdc_id],
                published=food["publication_date"],
            )

    def products(self) -> Rows:
        if (
            not (self._folder / "branded_food.csv").exists()
            and "branded_food" in self._foods["data_type"].unique().tolist()
        ):
            raise PlatewiseError("It lists products but has no branded_food.csv. Import USDA's whole download.")
        foods = self._foods.select(["description", "publication_date"]).combine_chunks()
        for batch in self._batches("branded_food", *_PRODUCT):
            rows, known = self._rows_of(batch["fdc_id"])
            for row, is_known, label, food in zip(
                rows, known, batch.to_pylist(), foods.take(rows).to_pylist(), strict=True
            ):
                if not is_known:
                    yield Skipped("it isn't in food.csv", f"fdc:{label['fdc_id']}")
                    continue
                record = fdc.product(label | food, self._nutrients(row))
                yield Withdrawn(record) if label["discontinued_date"] else record

    def _nutrients(self, row: int) -> dict[str, float]:
        amounts = zip(_IDS, self._amounts[row].tolist(), strict=True)
        return fdc.nutrients_from({nutrient: amount for nutrient, amount in amounts if amount == amount})

    def _rows_of(self, fdc_ids: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each id's row in food.csv, and whether it has one."""
        wanted = pc.fill_null(fdc_ids, -1).to_numpy()
        rows = np.searchsorted(self._ids, wanted).clip(max=len(self._ids) - 1)
        return rows, self._ids[rows] == wanted

    def _rows(self, table: str, *columns: str) -> Iterator[dict[str, Any]]:
        for batch in self._batches(table, *columns):
            yield from batch.to_pylist()

    def _batches(self, table: str, *columns: str) -> Iterator[Any]:
        """A table or column that this download lacks is empty."""
        if not (file := self._folder / f"{table}.csv").exists():
            return
        types = {
            name: "float64" if name in _NUMBERS else "int64" if name in _INTEGERS else "string" for name in columns
        }
        with opened(file) as stream:
            yield from pyarrow.csv.open_csv(
                stream,
                pyarrow.csv.ReadOptions(use_threads=False),
                pyarrow.csv.ParseOptions(newlines_in_values=True),
                pyarrow.csv.ConvertOptions(column_types=types, include_columns=columns, include_missing_columns=True),
            )
