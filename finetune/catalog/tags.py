"""Learns from FNDDS's recipes what a dish may hide, and checks the inferred tags against those recipes."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.tags import TAGS, Tags, clues, infer_tags, named_tags, read_statement
from platewise.tools.errors import PlatewiseError

_FOLDS = 5
_SUSPICIOUS = 0.4  # the share of the dishes with a clue whose recipes have a tag that their names don't give


class Dish(NamedTuple):
    clues: set[str]
    named: set[str]
    in_recipe: set[str]


def train_hidden_tags(out: Path) -> dict[str, object]:
    """Gives the share of the recipes' tags that names alone find, and with the learned table, out of fold."""
    dishes = _dishes()
    counts: Counter[str] = Counter()
    for fold in range(_FOLDS):
        table = _learn([dish for at, dish in enumerate(dishes) if at % _FOLDS != fold])
        for dish in dishes[fold::_FOLDS]:
            found = dish.named.union(*(table.get(clue, ()) for clue in dish.clues))
            counts.update(truth=len(dish.in_recipe), named=len(dish.in_recipe & dish.named))
            counts.update(learned=len(dish.in_recipe & found), given=len(found))
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("w", encoding="utf-8", newline="") as file:
        rows = sorted((clue, ";".join(tags)) for clue, tags in _learn(dishes).items())
        csv.writer(file, lineterminator="\n").writerows([("clue", "tags"), *rows])
    return {
        "dishes": len(dishes),
        "found_by_name": round(counts["named"] / counts["truth"], 3),
        "found_with_the_table": round(counts["learned"] / counts["truth"], 3),
        "given_and_in_the_recipe": round(counts["learned"] / counts["given"], 3),
    }


def _dishes() -> list[Dish]:
    foods, dishes = catalog().generics, []
    for record in map(foods.record, foods.rows.values()):
        if record.kind == "survey" and record.ingredients:
            parts = record.ingredients.split(" | ")
            held = {tag for one in parts for tag in {*read_statement(one).contains} & {*infer_tags(one, None).contains}}
            named = Tags.of(named_tags(record.name, record.category)).contains
            dishes.append(Dish(clues(record.name, record.category), set(named), set(held)))
    if len(dishes) < 1000:
        raise PlatewiseError("The catalog has no recipes. First run: platewise catalog update --no-products")
    return dishes


def _learn(dishes: Sequence[Dish]) -> Mapping[str, list[str]]:
    table: dict[str, list[str]] = {}
    for tag in TAGS:
        unnamed = [dish for dish in dishes if tag not in dish.named]
        seen = Counter(clue for dish in unnamed for clue in dish.clues)
        hidden = Counter(clue for dish in unnamed if tag in dish.in_recipe for clue in dish.clues)
        for clue, count in hidden.items():
            if count >= 2 and count >= _SUSPICIOUS * seen[clue]:
                table.setdefault(clue, []).append(tag)
    return table
