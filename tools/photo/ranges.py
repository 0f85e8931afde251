"""80% ranges around a meal's totals."""

from collections.abc import Sequence

import torch
from torch import Tensor

from platewise.tools.meals.meal import Meal
from platewise.tools.photo.model import PhotoModel, error_scale
from platewise.tools.photo.servings import Reading
from platewise.tools.photo.vif2 import QUANTITIES

PORTION_SPREAD = 0.25  # the standard deviation of the log of a real portion over a usual one
_DOUBT = 0.5  # of the readings' variance, which repeats some of that of portions
_RANGED = QUANTITIES[:-1]
_FLOORS = torch.tensor([100.0, 5, 10, 5])  # added before taking logs: an estimate of nothing is not certain either
_Z_80 = 1.28


def typical_energy(readings: Sequence[Reading]) -> float:
    """The readings' mean in logs, which one whole pizza among the slices doesn't drag."""
    logs = sum(reading.chance * (reading.totals[0] + _FLOORS[0]).log() for reading in readings)
    return max(float(torch.as_tensor(logs).exp() - _FLOORS[0]), 0)


def regression_ends(meal: Meal, model: PhotoModel) -> Tensor:
    """From VIF²'s errors out of fold: (nutrients, low and high). NaN where it was trained on no such label."""
    totals = _totals(meal)[:, None]
    errors = model.errors[: len(_RANGED)]
    return totals + torch.stack([errors[:, 0].clamp(max=0), errors[:, 1].clamp(min=0)], 1) * error_scale(totals)


def serving_ends(meal: Meal, readings: Sequence[Reading] = ()) -> Tensor:
    """From how portions vary, and how far the readings lie from the meal."""
    centre = (_totals(meal) + _FLOORS).log()
    doubt = sum(one.chance * ((one.totals[: len(_RANGED)] + _FLOORS).log() - centre) ** 2 for one in readings)
    reach = _Z_80 * (_DOUBT * doubt + torch.full_like(centre, PORTION_SPREAD**2)).sqrt()
    return torch.stack([centre - reach, centre + reach], 1).exp() - _FLOORS[:, None]


def with_ranges(meal: Meal, ends: Tensor) -> Meal:
    known = zip(_RANGED, ends.clamp(min=0).tolist(), ends.isfinite().all(1).tolist(), strict=True)
    totals = meal.total
    ranges = {
        key: (min(round(low, 1), getattr(totals, key)), max(round(high, 1), getattr(totals, key)))
        for key, (low, high), is_known in known
        if is_known
    }
    return meal.model_copy(update={"range": ranges})


def with_wide_ranges(meal: Meal) -> Meal:
    return with_ranges(meal, serving_ends(meal))


def _totals(meal: Meal) -> Tensor:
    amounts = (getattr(meal.total, key) for key in _RANGED)
    return torch.tensor([torch.nan if amount is None else amount for amount in amounts])
