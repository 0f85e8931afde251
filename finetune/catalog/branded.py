"""A spread of distinct, plausible branded products."""

import re
import string
from collections import Counter

import pandas as pd

from platewise.finetune.catalog import sources
from platewise.tools.catalog.records import Portion, Record
from platewise.tools.catalog.words import key, words

PRODUCTS = 22_000
_FLUID_SERVING = r"(?i)\b(?:oza|fl|ml|mlt)\b"
_DRINK_CATEGORY = r"(?i)^(?:soda|water|milk|plant based (?:milk|water))$|drinks|juice|iced & bottle|ready to drink"
_UNIT_CODES = {"onz": "oz", "oza": "fl oz", "grm": "g", "mlt": "ml"}


def branded_records(food_data: pd.DataFrame) -> list[Record]:
    products = food_data[food_data.data_type == "branded_food"]
    products = products.assign(brand=_brands(products.name), name=products.name.map(_tidy))
    products = products[plausible(products) & products.category.notna()]
    products = products.assign(key=products.name.map(key), id=[sources.name_id("branded", n) for n in products.name])
    products = products[products.key.str.count(" ") >= 2].drop_duplicates("key")  # "Cookies" names no product
    # Categories take turns, the larger ones more often. Within one, so do brands; products with none come last.
    products = products.sort_values("id")
    products = products.assign(turn=products.groupby(["category", "brand"]).cumcount()).sort_values(["turn", "id"])
    by_category = products.groupby("category")
    products = products.assign(turn=by_category.cumcount() / by_category.name.transform("size") ** 0.7)
    products = products.sort_values(["turn", "id"]).head(PRODUCTS).sort_values("name")
    return [
        Record(
            id=row["id"],
            name=row["name"],
            brand=row["brand"] if pd.notna(row["brand"]) else None,
            basis="100ml" if row["liquid"] else "100g",
            nutrients=sources.nutrients_of(row),
            kind="branded",
            category=row["category"].strip(),
            portions=(Portion(text=_serving(row["serving"]), amount=round(row["serving_amount"], 1)),),
        )
        for row in products.assign(liquid=_liquid(products)).to_dict("records")
    ]


def plausible(foods: pd.DataFrame) -> "pd.Series[bool]":
    """Rows whose values could all be true of 100 g of one food. Energy and the three macros must be known."""
    atwater = 4 * foods.protein_g + 9 * foods.fat_g + 4 * foods.carbohydrate_g
    impossible = (
        (foods[list(sources.NUTRIENT_SOURCES)] < 0).any(axis=1)
        | (foods.sugars_g > foods.carbohydrate_g)
        | (foods.fiber_g > foods.carbohydrate_g)
        | (foods.saturated_fat_g > foods.fat_g)
        | (foods.sodium_mg > 10_000)
        | (foods.potassium_mg > 3_000)
        | (foods.calcium_mg > 2_000)
        | (foods.iron_mg > 70)
        | ((foods.energy_kcal == 0) & (foods.serving_amount < 30))  # a label rounds a tiny serving down to nothing
    )
    return (
        ~impossible
        & foods.energy_kcal.between(0, 900)
        & (foods.protein_g + foods.fat_g + foods.carbohydrate_g <= 100)
        & ((foods.energy_kcal - atwater).abs() <= 10 + 0.12 * atwater)
        & foods.serving_amount.between(2, 1000)
    )


def _liquid(products: pd.DataFrame) -> "pd.Series[bool]":
    """The table doesn't say which values are per 100 ml; the serving and the category tell."""
    poured = products.serving.str.contains(_FLUID_SERVING, na=False) | products.category.str.contains(_DRINK_CATEGORY)
    spooned = products.category.str.contains(r"(?i)\boils\b|milk additives") & (products.serving_amount == 15)
    return (poured & (products.serving_amount >= 50)) | spooned


def _brands(names: "pd.Series[str]") -> "pd.Series[str]":
    """A brand opens many names, before a comma, and holds a word that is seldom used in any other way."""
    heads = names.str.extract(r"^([^,]+),", expand=False)
    uses = Counter(word for name in names for word in set(words(name)))
    brands = {
        head: _tidy(str(head))
        for head, count in heads.value_counts().items()
        if count >= 4 and 0 < len(terms := words(str(head))) <= 4 and min(uses[term] for term in terms) <= 2 * count
    }
    return heads.map(brands)


def _tidy(name: str) -> str:
    """Labels shout, and repeat the flavour: "PESTO HUMMUS, PESTO" becomes "Pesto Hummus"."""
    kept: list[str] = []
    for part in name.split(","):
        if not set(words(part)) <= set(words(" ".join(kept))):
            kept.append(part.strip())
    return string.capwords(", ".join(kept))


def _serving(text: object) -> str:
    if not isinstance(text, str) or not re.fullmatch(r"[\d./ ]+ [A-Za-z. ]{1,20}", text):
        return "1 serving"
    return " ".join(_UNIT_CODES.get(part, part) for part in text.lower().split())
