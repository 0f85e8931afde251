"""Writes the starter catalog."""

from collections import Counter
from pathlib import Path

from platewise.finetune.catalog import sources
from platewise.finetune.catalog.branded import branded_records
from platewise.finetune.catalog.generic import generic_records
from platewise.tools.catalog.starter import write_starter


def build_starter(packages: Path, out: Path) -> dict[str, int]:
    """Returns how many records of each kind were written."""
    food_data = sources.food_data(packages)
    records = [*generic_records(packages, food_data), *branded_records(food_data)]
    write_starter(out, records)
    return dict(Counter(record.kind for record in records))
