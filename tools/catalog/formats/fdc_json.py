"""FoodData Central's JSON: a download, or what its API gives for one food or several."""

from typing import Any

import ijson

from platewise.tools.catalog.formats import fdc
from platewise.tools.catalog.formats.rows import File, Rows, Skipped, Withdrawn, opened
from platewise.tools.catalog.records import Kind, Record

_KINDS: dict[str, Kind] = {"Foundation": "foundation", "SR Legacy": "reference", "Survey (FNDDS)": "survey"}
_COLUMNS = {
    "fdcId": "fdc_id",
    "description": "description",
    "brandOwner": "brand_owner",
    "brandName": "brand_name",
    "subbrandName": "subbrand_name",
    "gtinUpc": "gtin_upc",
    "ingredients": "ingredients",
    "servingSize": "serving_size",
    "servingSizeUnit": "serving_size_unit",
    "householdServingFullText": "household_serving_fulltext",
    "brandedFoodCategory": "branded_food_category",
    "publicationDate": "publication_date",
}


def read_json(file: File, prefix: str) -> Rows:
    """`prefix` says where the foods are, as in "BrandedFoods.item"."""
    with opened(file) as stream:
        for number, food in enumerate(ijson.items(stream, prefix, use_float=True), 1):
            try:
                yield _record(food)
            except (AttributeError, KeyError, TypeError, ValueError):
                yield Skipped("it isn't in USDA's format", f"food {number}")


def _record(food: dict[str, Any]) -> Record | Skipped | Withdrawn:
    measured = (one for one in food["foodNutrients"] if one.get("amount") is not None)
    nutrients = fdc.nutrients_from({one["nutrient"]["id"]: one["amount"] for one in measured if "nutrient" in one})
    if food["dataType"] == "Branded":
        record = fdc.product({column: food.get(name) for name, column in _COLUMNS.items()}, nutrients)
        return Withdrawn(record) if food.get("discontinuedDate") else record
    if food["dataType"] not in _KINDS:
        return Skipped(fdc.NOT_A_FOOD, food["description"])
    portions = []
    for one in sorted(food.get("foodPortions") or (), key=lambda one: one.get("sequenceNumber", 0)):
        words = (one.get("measureUnit", {}).get("name"), one.get("portionDescription"), one.get("modifier"))
        portions += fdc.portion_of(one.get("amount"), words, one.get("gramWeight"))
    return fdc.generic_food(
        food["fdcId"],
        _KINDS[food["dataType"]],
        food["description"],
        nutrients,
        category=food.get("wweiaFoodCategory", {}).get("wweiaFoodCategoryDescription")
        or food.get("foodCategory", {}).get("description"),
        portions=portions,
        recipe=[one.get("ingredientDescription") for one in food.get("inputFoods") or ()],
        also=[
            one.get("value")
            for one in food.get("foodAttributes") or ()
            if one.get("foodAttributeType", {}).get("name") in ("Additional Description", "Common Name")
        ],
        published=food.get("publicationDate"),
    )
