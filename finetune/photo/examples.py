"""Dishes as tensors."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from PIL import Image
from torch import Tensor

from platewise.finetune.photo.dishes import FOLDS, Dish
from platewise.tools.catalog.everyday import everyday
from platewise.tools.catalog.named import name_key
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.encoder import Encoder
from platewise.tools.photo.images import load_photo
from platewise.tools.photo.sights import Sights
from platewise.tools.photo.views import look_at
from platewise.tools.photo.vif2 import QUANTITIES, feature_map
from platewise.tools.progress import report

_FLIPS = (Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM)
_FEWEST = 4 * FOLDS


class Examples(NamedTuple):
    """The views are the photo, its close-up, both of those for the photo upside down, and then its two flips."""

    pooled: Tensor  # (dishes, views, width)
    maps: Tensor  # (dishes, views, positions, patch width)
    areas: Tensor  # (dishes, views)
    shares: Tensor  # (dishes, ingredients), by weight
    totals: Tensor  # (dishes, quantities), NaN where unknown
    folds: Tensor  # (dishes,)

    def only(self, rows: Tensor) -> "Examples":
        return Examples(*(part[rows] for part in self))


def trainable(dishes: Sequence[Dish]) -> list[Dish]:
    """A test split is never trained on."""
    chosen = [dish for dish in dishes if dish.takes and "energy_kcal" in dish.totals and not dish.is_test]
    if len(chosen) < _FEWEST:
        raise PlatewiseError(f"Training needs {_FEWEST} photos with calories, and that folder has {len(chosen)}.")
    return chosen


def totals_of(dishes: Sequence[Dish]) -> Tensor:
    """(dishes, quantities), NaN where unknown."""
    return torch.tensor([[dish.totals.get(name, math.nan) for name in QUANTITIES] for dish in dishes])


def mean_errors(estimates: Tensor, totals: Tensor) -> Tensor:
    """Each quantity's mean absolute error, over the dishes that have it."""
    known = ~totals.isnan()
    return ((estimates - totals.nan_to_num()).abs() * known).sum(0) / known.sum(0).clamp(min=1)


def prepare(dishes: Sequence[Dish], encoder: Encoder, sights: Sights) -> Examples:
    pooled, maps, areas = [], [], []
    for dish in dishes:
        photo = load_photo(dish.photo)
        views, turned = (look_at(encoder, sights, one) for one in (photo, photo.transpose(Image.Transpose.ROTATE_180)))
        flipped = encoder.photos([*map(photo.transpose, _FLIPS)])
        pooled.append(torch.cat([views.pooled, turned.pooled, flipped.pooled]))
        maps.append(torch.cat([views.maps, turned.maps, feature_map(flipped.patches)]))
        areas.append(torch.cat([views.areas, turned.areas, torch.ones(len(_FLIPS))]))
        report("Encoding the photos", len(pooled) / len(dishes))
    places = {name_key(food.name): at for at, food in enumerate(sights.foods[: sights.ingredients])}
    shares = torch.stack([_shares(dish, places) for dish in dishes])
    folds = torch.tensor([at % FOLDS if dish.fold is None else dish.fold for at, dish in enumerate(dishes)])
    return Examples(torch.stack(pooled), torch.stack(maps), torch.stack(areas), shares, totals_of(dishes), folds)


def _shares(dish: Dish, places: dict[str, int]) -> Tensor:
    grams = torch.zeros(len(places))
    for name, amount in dish.ingredients.items():
        if food := everyday(name):
            grams[places[name_key(food.label)]] += amount
    return grams / grams.sum().clamp(min=1e-6)
