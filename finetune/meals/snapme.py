"""SNAPMe's food records, joined to the catalog by their FNDDS codes."""

from pathlib import Path

import pandas as pd

from platewise.tools.catalog.formats.rows import clean
from platewise.tools.catalog.generics import Generics
from platewise.tools.errors import PlatewiseError


def read_reports(labels: Path, usda: Path, foods: Generics) -> pd.DataFrame:
    """With each food's `name` in the catalog."""
    codes = pd.read_parquet(usda / "generic.parquet", columns=["food_code", "description"]).dropna()
    reports = pd.read_csv(labels).merge(codes, left_on="fndds_code", right_on="food_code")
    reports = reports.assign(name=reports.description.map(clean))
    if (known := reports.name.isin(foods.rows)).mean() < 0.99:
        raise PlatewiseError(f"The catalog lacks USDA's survey foods. First run: platewise catalog import {usda}")
    return reports[known]
