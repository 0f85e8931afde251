"""Ingredient lists as vectors, and the noise that they get in training."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from platewise.finetune.photo.dishes import ingredient_name
from platewise.finetune.vif2.recipes import Recipe
from platewise.tools.catalog.words import key, read_table
from platewise.tools.photo.encoder import Encoder

_SYNONYMS = Path(__file__).parents[1] / "data" / "ingredient_synonyms.csv"


def synonyms(name: str) -> Sequence[str]:
    return _synonyms().get(key(name), ())


@cache
def _synonyms() -> dict[str, list[str]]:
    return {key(ingredient_name(row["name"]) or ""): row["synonyms"].split(";") for row in read_table(_SYNONYMS)}


def with_noise(names: Sequence[str], recipe: Recipe, rng: Random) -> list[str]:
    if names and rng.random() < recipe.subset:
        names = rng.sample(names, rng.randint(1, len(names)))
    return [rng.choice(synonyms(name)) if synonyms(name) and rng.random() < recipe.swap else name for name in names]


class Vocabulary:
    def __init__(self, names: Iterable[str], encoder: Encoder) -> None:
        self.names = sorted(set(names))
        texts = sorted({*self.names, *(synonym for name in self.names for synonym in synonyms(name))}) or ["food"]
        vectors = encoder.texts(texts)
        # Food names all lie close together, so what tells them apart is brought to unit size.
        self._vectors = dict(
            zip(texts, (vectors - vectors.mean(0)) / (vectors - vectors.mean(0)).std().clamp(min=1e-6), strict=True)
        )
        self.width = vectors.shape[1]

    def embed(self, names: Sequence[str]) -> Tensor:
        """The mean of the names' embeddings. No names give the average name."""
        return torch.stack([self._vectors[name] for name in names]).mean(0) if names else torch.zeros(self.width)
