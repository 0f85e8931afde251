"""Generic foods with household portions: Standard Reference 28 and the FNDDS survey foods."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from platewise.finetune.catalog import sources
from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.everyday import usual_portions
from platewise.tools.catalog.records import Portion, Record

_NEIGHBOURS = 5
_HOUSEHOLD = re.compile(r"1 (cup|tbsp|slice|piece|serving|medium|sandwich|fillet|bar|cookie|item|fl oz)\b")
_BULK = re.compile(r"\b(lb|package|yield|yields|recipe|quart|loaf|roast|bird|head|bunch|pie|cake|pizza)\b")


def generic_records(folder: Path, food_data: pd.DataFrame) -> list[Record]:
    """Where both tables have a name, the survey's newer values stand."""
    reference = _reference(folder)
    ids = sources.fdc_ids(folder, "survey_fndds_food")
    rows = food_data[food_data.data_type == "survey_fndds_food"].dropna(subset="energy_kcal")
    survey = [
        Record(
            id=ids.get(row["name"]) or sources.name_id("fndds", row["name"]),
            name=row["name"],
            nutrients=sources.nutrients_of(row),
            kind="survey",
            category=row["category"],
        )
        for row in rows.to_dict("records")
    ]
    records = list({record.name: record for record in [*reference, *survey]}.values())
    return _with_portions(records, [record for record in reference if record.portions])


def _reference(folder: Path) -> list[Record]:
    groups = sources.reference_table(folder, "FD_GROUP", {0: "group", 1: "category"})
    foods = sources.reference_table(folder, "FOOD_DES", {0: "ndb", 1: "group", 2: "name"}).merge(groups)
    values = sources.reference_table(folder, "NUT_DATA", {0: "ndb", 1: "number", 2: "amount"})
    keys = {number: key for key, (_, number) in sources.NUTRIENT_SOURCES.items()}
    amounts = values.pivot(index="ndb", columns="number", values="amount")[list(keys)].astype(float)
    portions = defaultdict(list)
    weights = sources.reference_table(folder, "WEIGHT", {0: "ndb", 2: "count", 3: "measure", 4: "grams"})
    for weight in weights.to_dict("records"):
        if float(weight["count"]) > 0 and float(weight["grams"]) > 0:
            text = f"{float(weight['count']):g} {weight['measure']}"
            portions[weight["ndb"]].append(Portion(text=text, amount=float(weight["grams"])))
    ids = sources.fdc_ids(folder, "sr_legacy_food")
    return [
        Record(
            id=ids.get(row["name"], f"sr28:{row['ndb']}"),
            name=row["name"],
            nutrients=sources.nutrients_of(row),
            kind="reference",
            category=row["category"],
            portions=tuple(sorted(portions[row["ndb"]], key=lambda portion: bool(_BULK.search(portion.text)))),
        )
        for row in foods.join(amounts.rename(columns=keys), on="ndb").to_dict("records")
    ]


def _with_portions(records: Sequence[Record], weighed: Sequence[Record]) -> list[Record]:
    """A food without published portions borrows one, marked as assumed, from foods alike in name and energy."""
    usual = usual_portions()
    published = {record.name: record.portions for record in weighed}
    lenders = [record for record in weighed if any(_HOUSEHOLD.match(portion.text) for portion in record.portions)]
    lenders += [
        record.model_copy(update={"portions": (usual[record.name],)}) for record in records if record.name in usual
    ]
    bare = [record for record in records if record.name not in published and record.name not in usual]
    likeness = embed([record.name for record in bare]) @ embed([record.name for record in lenders]).T
    likeness -= 0.15 * np.abs(_log_energy(bare)[:, None] - _log_energy(lenders))  # tells a powder from its drink
    likeness += 0.1 * np.array([[one.category == other.category for other in lenders] for one in bare])
    borrowed = {
        record.name: (_typical([lenders[at] for at in np.argsort(-row)[:_NEIGHBOURS]]),)
        for record, row in zip(bare, likeness, strict=True)
    }
    portions = {name: (portion,) for name, portion in usual.items()} | borrowed | published
    return [record.model_copy(update={"portions": portions[record.name]}) for record in records]


def _log_energy(records: Sequence[Record]) -> np.ndarray:
    return np.log([(record.nutrients.energy_kcal or 0) + 20 for record in records])


def _typical(neighbours: Sequence[Record]) -> Portion:
    """The measure that most neighbours use, at their median weight. The nearest breaks a tie."""
    grams = defaultdict(list)
    for record in neighbours:
        for portion in record.portions:
            if (match := _HOUSEHOLD.match(portion.text)) or portion.assumed:
                grams[match[0] if match else "1 serving"].append(portion.amount)
                break
    text = max(grams, key=lambda text: len(grams[text]))
    return Portion(text=text, amount=round(median(grams[text])), assumed=True)
