"""Trains the model of portion weights, on USDA's portions and on what SNAPMe's participants ate."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file
from torch import nn

from platewise.finetune.meals.descent import descend
from platewise.tools.catalog.generics import Generics
from platewise.tools.meals.measures import EACH, USUAL, choose, measures
from platewise.tools.meals.portion_model import inputs
from platewise.tools.meals.units import SIZES, units

_EPOCHS = 60
_HELD_OUT = 10  # one food in this many


class Example(NamedTuple):
    row: int
    words: frozenset[str]
    grams: float


def train_portions(foods: Generics, reports: pd.DataFrame, out: Path) -> dict[str, float]:
    """`reports` has SNAPMe's `grams`, and each food's `name` in the catalog."""
    examples = list(_published(foods))
    eaten = reports[reports.grams > 0].groupby("name").grams.agg(["median", "size"])
    examples += [
        Example(foods.rows[str(name)], frozenset({USUAL}), one["median"])
        for name, one in eaten.iterrows()
        if one["size"] > 1
    ]
    uses = Counter(word for example in examples for word in example.words)
    known = {word: at for at, word in enumerate(sorted(word for word, count in uses.items() if count >= 12))}
    x = torch.from_numpy(
        np.array([inputs(foods.record(e.row), foods.vectors[e.row], e.words, known) for e in examples])
    )
    table = pd.DataFrame(
        {"words": [" ".join(sorted(e.words)) for e in examples], "log": np.log([e.grams for e in examples])}
    )
    y = torch.tensor(table.log.to_numpy(), dtype=torch.float32)
    held_out = np.array([example.row % _HELD_OUT == 0 for example in examples])
    by_rule = table.words[held_out].map(table[~held_out].groupby("words").log.median()).fillna(table.log.median())
    by_model = _fit(x[~held_out], y[~held_out])(x[held_out])[:, 0].numpy()
    save_file(
        {name: tensor.half() for name, tensor in _fit(x, y).state_dict().items()}, out, {"words": " ".join(known)}
    )
    return {
        "examples": len(examples),
        **{
            f"held_out_within_25_percent_{name}": float(np.mean(np.abs(guess - table.log[held_out]) <= np.log(1.25)))
            for name, guess in (("learned", by_model), ("by_median", by_rule))
        },
    }


def _published(foods: Generics) -> Iterator[Example]:
    asked = {*SIZES, *(unit.name for unit in units().values()), USUAL, "individual"}
    for row in foods.rows.values():
        record = foods.record(row)
        for measure in measures(record):
            if not (measure.unit and measure.unit.kind == "weight"):
                yield Example(row, measure.words, measure.amount)
        # The tool asks with a bare unit, so teach it the measure that it would choose.
        for name in sorted(
            {m.unit.name for m in measures(record) if m.unit and m.unit.kind != "weight" and not m.words <= asked}
        ):
            if chosen := choose(record, units().get(name), None, ()):
                yield Example(row, frozenset({name}), chosen.amount)
        if chosen := choose(record, None, None, ()):
            yield Example(row, frozenset({EACH}), chosen.amount)


def _fit(x: torch.Tensor, y: torch.Tensor) -> nn.Module:
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(x.shape[1], 320), nn.ReLU(), nn.Linear(320, 192), nn.ReLU(), nn.Linear(192, 1))

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        return nn.functional.smooth_l1_loss(model(x[batch])[:, 0], y[batch], beta=0.1)

    descend(
        model,
        loss_of,
        examples=len(x),
        batch_size=256,
        epochs=_EPOCHS,
        rate=0.004,
        decay=0.05,
        step="Training the portion model",
    )
    return model
