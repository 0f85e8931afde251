"""A photo like the training photos: VIF² gives the totals, and they are shared out among the foods."""

import numpy as np
import torch
from scipy.optimize import lsq_linear

from platewise.tools.meals.meal import Meal, item_of
from platewise.tools.photo.encoder import Features
from platewise.tools.photo.model import PhotoModel
from platewise.tools.photo.vif2 import QUANTITIES, feature_map

_MAX_FOODS = 6
_MIN_SHARE = 0.06
_TOLERANCE = np.array([4.0, 3.0, 4.0, 4.0, 25.0])  # how far the items' sum may stray from each of the QUANTITIES


@torch.no_grad()
def weigh_plate(model: PhotoModel, features: Features) -> Meal:
    """`features` holds views of one photo, which vote on its ingredients."""
    shares = model.predictor(features.pooled).softmax(-1).mean(0)
    totals = model.fusion(feature_map(features.patches), model.predictor.embed(shares[None])).mean(0).numpy()
    likeliest = shares.topk(_MAX_FOODS)
    kept = likeliest.indices[likeliest.values >= min(_MIN_SHARE, likeliest.values[0])]
    per_gram = [item_of(model.foods[at], 1) for at in kept]
    content = np.array([[*(getattr(item.nutrients, key) for key in QUANTITIES[:-1]), 1] for item in per_gram]).T
    grams = _grams(content, totals, (shares[kept] / shares[kept].sum()).numpy())
    items = [item_of(model.foods[at], g, "weight estimated from the photo") for at, g in zip(kept, grams, strict=True)]
    return with_ranges(Meal(items=tuple(sorted(items, key=lambda item: -item.grams))), model.errors.numpy())


def with_ranges(meal: Meal, errors: np.ndarray) -> Meal:
    ranges = {}
    for key, (below, above) in zip(QUANTITIES[:-1], errors.tolist(), strict=False):
        amount = getattr(meal.total, key)
        ranges[key] = (
            max(amount + min(below, 0) * (amount + 1) ** 0.5, 0),
            amount + max(above, 0) * (amount + 1) ** 0.5,
        )
    return meal.model_copy(update={"range": ranges})


def _grams(content: np.ndarray, totals: np.ndarray, shares: np.ndarray) -> list[float]:
    """The weights whose catalog values add up closest to VIF²'s totals, while staying near the predicted shares."""
    expected = shares * totals[-1] + 0.5
    slack = 0.3 * expected + 2
    system = np.vstack([content / _TOLERANCE[:, None], np.diag(1 / slack)])
    wanted = np.concatenate([totals / _TOLERANCE, expected / slack])
    solved = lsq_linear(system, wanted, bounds=(expected / 3, expected * 2.5), method="bvls").x
    return [float(max(round(grams), 1)) for grams in solved]
