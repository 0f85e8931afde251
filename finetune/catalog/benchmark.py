"""Times the catalog: an import into an empty home, and warm searches and typed meals."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from platewise.finetune.meals.evaluate import product_queries, sample_products
from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.packs import list_packs
from platewise.tools.catalog.search import search
from platewise.tools.catalog.words import DATA, read_table
from platewise.tools.meals.typed import MAX_MEAL_CHARACTERS, estimate_meal


def time_import(path: Path) -> dict[str, float | None]:
    with TemporaryDirectory() as home:
        command = [sys.executable, "-m", "platewise.assistant.cli", "catalog", "import", str(path)]
        start, first = time.perf_counter(), None
        with subprocess.Popen(command, env=os.environ | {"PLATEWISE_HOME": home}, stdout=sys.stderr) as process:
            while process.poll() is None:
                time.sleep(0.2)
                first = first or (round(time.perf_counter() - start) if list_packs(Path(home, "foods")) else None)
        if process.returncode:
            raise SystemExit(process.returncode)
        return {
            "first_foods_usable_s": first,
            "import_s": round(time.perf_counter() - start),
            "peak_gb": round(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9, 2),
            "disk_gb": round(sum(file.stat().st_size for file in Path(home).rglob("*")) / 1e9, 2),
        }


def time_lookups(messages: Path) -> dict[str, object]:
    """No input is timed twice."""
    random = Random(0)
    names = [row["name"] for row in random.sample(read_table(DATA / "usual_names.csv"), 500)]
    products = [query for product in sample_products(100) for query in product_queries(product, random).values()]
    meals = [json.loads(line)["text"] for line in messages.read_text(encoding="utf-8").splitlines()]
    days = [". ".join(names[at::10] + meals[at::10])[:MAX_MEAL_CHARACTERS] for at in range(10)]
    narrow = Filters(without=("peanut", "milk"), at_most={"sugar": 5})
    search("zesty qwertish kumquat crunch"), estimate_meal("a kumquatt")
    return {
        "records": sum(catalog().counts().values()),
        "search_food_ms": _time(search, names[:300]),
        "search_product_ms": _time(search, products),
        "search_filtered_ms": _time(lambda name: search(name, filters=narrow), names[300:]),
        "meal_ms": _time(estimate_meal, meals),
        "longest_meal_ms": _time(estimate_meal, days),
    }


def _time(function: Callable[[str], object], inputs: Sequence[str]) -> dict[str, float]:
    times = []
    for one in inputs:
        start = time.perf_counter()
        function(one)
        times.append(1000 * (time.perf_counter() - start))
    return {"median": round(float(np.median(times)), 1), "p95": round(float(np.percentile(times, 95)), 1)}
