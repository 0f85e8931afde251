"""Trains the model that picks a generic food for a phrase."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from safetensors.torch import save_file
from torch import nn

from platewise.finetune.meals.descent import descend
from platewise.tools.catalog.generics import Generics
from platewise.tools.catalog.lexicon import DESCRIBED, Place
from platewise.tools.catalog.ranking import CANDIDATES, Ranker
from platewise.tools.catalog.records import fingerprint
from platewise.tools.catalog.terms import terms
from platewise.tools.catalog.words import DATA, read_table
from platewise.tools.progress import report

_PHRASES = Path(__file__).parents[1] / "data" / "food_phrases.csv"
_IDLE = (
    "unsweetened",
    "fresh",
    "plain",
    "cooked",
    "sweet",
    "cold",
    "hot",
    "creamy",
    "crispy",
    "whole",
    "mixed",
    "soft",
)
_TERMS = 14  # of a phrase or a name; the few past it are left out of training
_EPOCHS = 12
_HELD_OUT = 10  # one food in this many


class Example(NamedTuple):
    phrase: str
    row: int
    weight: float
    is_written: bool = False  # by a model, rather than cut from the food's name


class Scorer(nn.Module):
    def __init__(self, features: int, terms: int) -> None:
        super().__init__()
        self.unasked, self.missed = nn.Parameter(torch.zeros(terms + 1)), nn.Parameter(torch.zeros(terms + 1))
        self.hidden, self.out = nn.Linear(features + 3, 48), nn.Linear(48, 1, bias=False)
        self.direct = nn.Linear(features + 3, 1, bias=False)
        self.direct.weight.data[0, -3:-1] = 1

    def forward(self, features: torch.Tensor, unasked: torch.Tensor, missed: torch.Tensor) -> torch.Tensor:
        # features: (batch, foods, features), the last one popularity. Others: (batch, foods, terms), padded with -1.
        by_word = [
            (table[ids] * (ids >= 0)).sum(-1, keepdim=True)
            for table, ids in ((self.unasked, unasked), (self.missed, missed))
        ]
        joined = torch.cat([features[..., :-1], *by_word, features[..., -1:]], -1)
        scores: torch.Tensor = self.out(self.hidden(joined).relu()) + self.direct(joined)
        return scores[..., 0]


def train_ranker(foods: Generics, reports: pd.DataFrame, out: Path) -> dict[str, float]:
    """`reports` has SNAPMe's `subject` and `food`, and each food's `name` in the catalog."""
    ranker = Ranker(foods)
    eaters = reports.groupby("name").subject.nunique()
    reported = {fingerprint(str(name)): math.log1p(count) / 3 for name, count in eaters.items()}
    popularity = np.zeros(foods.lexicon.size, np.float32)
    popularity[list(foods.rows.values())] = [reported.get(fingerprint(name), 0) for name in foods.rows]
    examples = list(_examples(foods))
    tensors, found = _tensors(ranker, examples, popularity)
    held_out = torch.tensor([example.row % _HELD_OUT == 0 for example in found])
    scored = held_out & torch.tensor([example.is_written for example in found])
    asked = sum(example.is_written and example.row % _HELD_OUT == 0 for example in examples)
    trial = _fit([tensor[~held_out] for tensor in tensors], len(foods.lexicon.terms))
    *inputs, real, answers, _ = (tensor[scored] for tensor in tensors)
    figures = {
        "examples": len(found),
        "held_out_first_learned": float((trial(*inputs).masked_fill(~real, -1e9).argmax(1) == answers).sum() / asked),
        "held_out_first_by_overlap": float((answers == 0).sum() / asked),
    }
    state = _fit(tensors, len(foods.lexicon.terms)).state_dict()
    state |= {name: state[name][:-1].clone() for name in ("unasked", "missed")}
    state["reported"] = torch.tensor(list(reported.values()))
    save_file(state, out, {"terms": " ".join(foods.lexicon.terms), "foods": " ".join(reported)})
    return figures


def _examples(foods: Generics) -> Iterator[Example]:
    random = Random(0)
    rows = {fingerprint(name): row for name, row in foods.rows.items()}
    usual = {line["food"]: line for line in read_table(DATA / "usual_names.csv")}
    weights = {rows[food]: 1.7 ** (int(line["commonness"]) - 3) for food, line in usual.items() if food in rows}
    for line in read_table(_PHRASES):
        if (row := rows.get(line["food"])) is not None:
            yield from (Example(line[column], row, weights.get(row, 0.5), True) for column in ("typed", "spoken"))
    yield from (
        Example(line["name"], rows[food], 0.3 * weights[rows[food]]) for food, line in usual.items() if food in rows
    )
    for food, line in usual.items():  # people add words that no record of that food has
        if food in rows and int(line["commonness"]) >= 3:
            word, row = random.choice(_IDLE), rows[food]
            alike = foods.lexicon.places([*terms(line["name"])[-1:], word]) & DESCRIBED
            if all(
                foods.record(other).category != foods.record(row).category
                for other in np.flatnonzero(alike.all(0)).tolist()
            ):
                yield Example(f"{word} {line['name']}", row, weights[row])
    for name, row in foods.rows.items():
        head, *details = name.split(", ")
        if row in weights or random.random() < 0.5:
            kept = [detail for detail in details if random.random() < (0.7 if row in weights else 0.85)]
            turn = random.randint(0, len(kept))
            yield Example(" ".join([*reversed(kept[:turn]), head, *kept[turn:]]).lower(), row, weights.get(row, 0.4))


def _tensors(
    ranker: Ranker, examples: Sequence[Example], popularity: np.ndarray
) -> tuple[list[torch.Tensor], list[Example]]:
    """For the examples whose food is among the candidates."""
    names = np.array([(ids + [-1] * _TERMS)[:_TERMS] for ids in ranker.lexicon.terms_in(Place.NAME)])
    columns, kept = [], []
    for done, example in enumerate(examples):
        report("Finding each phrase's candidates", done / len(examples))
        found = ranker.candidates(example.phrase)
        if example.row not in found.rows:
            continue
        unasked = np.where(np.isin(names[found.rows], found.terms), -1, names[found.rows])
        missed = np.where(found.places & DESCRIBED == 0, np.array(found.terms)[:, None], -1).T[:, :_TERMS]
        features = np.column_stack([found.features, popularity[found.rows]])
        spare = CANDIDATES - len(found.rows)
        columns.append(
            (
                np.pad(features, ((0, spare), (0, 0))),
                np.pad(unasked, ((0, spare), (0, 0)), constant_values=-1).astype(np.int32),
                np.pad(missed, ((0, spare), (0, _TERMS - missed.shape[1])), constant_values=-1).astype(np.int32),
                np.arange(CANDIDATES) < len(found.rows),
                list(found.rows).index(example.row),
                np.float32(example.weight),
            )
        )
        kept.append(example)
    return [torch.from_numpy(np.array(column)) for column in zip(*columns, strict=True)], kept


def _fit(tensors: Sequence[torch.Tensor], terms: int) -> Scorer:
    torch.manual_seed(0)
    model = Scorer(tensors[0].shape[-1] - 1, terms)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        *inputs, real, answers, weights = (tensor[batch] for tensor in tensors)
        losses = nn.functional.cross_entropy(model(*inputs).masked_fill(~real, -1e9), answers, reduction="none")
        return (losses * weights).mean() + 1e-4 * (model.unasked.square().sum() + model.missed.square().sum())

    descend(
        model,
        loss_of,
        examples=len(tensors[0]),
        batch_size=128,
        epochs=_EPOCHS,
        rate=0.02,
        decay=0.01,
        step="Training the ranker",
    )
    return model
