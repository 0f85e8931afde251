"""Predicts what a portion of a food weighs, where its record doesn't say."""

from collections.abc import Collection, Mapping
from functools import cache

import numpy as np
from safetensors import safe_open

from platewise.tools.catalog.records import Record
from platewise.tools.meals.units import DATA

WEIGHTS = DATA / "portions.safetensors"


def inputs(record: Record, vector: np.ndarray, portion: Collection[str], known: Mapping[str, int]) -> np.ndarray:
    """The name's vector, how rich the food is, and the portion's words."""
    nutrients = record.nutrients
    richness = (
        nutrients.energy_kcal,
        nutrients.protein_g,
        nutrients.fat_g,
        nutrients.carbohydrate_g,
        nutrients.sodium_mg,
    )
    said = np.zeros(len(known))
    said[[known[word] for word in portion if word in known]] = 2
    return np.concatenate([4 * vector, np.log1p([amount or 0 for amount in richness]) / 3, said]).astype(np.float32)


def predict_grams(record: Record, vector: np.ndarray, portion: Collection[str]) -> float:
    layers, known = _model()
    values = inputs(record, vector, portion, known)
    for weight, bias in layers[:-1]:
        values = np.maximum(weight @ values + bias, 0)
    return float(f"{np.exp(layers[-1][0] @ values + layers[-1][1])[0]:.2g}")


@cache
def _model() -> tuple[list[tuple[np.ndarray, np.ndarray]], dict[str, int]]:
    with safe_open(WEIGHTS, "numpy") as file:
        layers = [
            (file.get_tensor(f"{at}.weight").astype(np.float32), file.get_tensor(f"{at}.bias").astype(np.float32))
            for at in (0, 2, 4)
        ]
        return layers, {word: at for at, word in enumerate(file.metadata()["words"].split())}
