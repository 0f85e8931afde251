"""VIF²'s view of a plate: its totals, shared out among its ingredients."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.optimize import lsq_linear
from torch import Tensor

from platewise.tools.catalog.everyday import everyday
from platewise.tools.meals.meal import MealItem
from platewise.tools.photo.model import PhotoModel
from platewise.tools.photo.views import Views
from platewise.tools.photo.vif2 import QUANTITIES

_CONSIDERED = 20
_MAX_FOODS = 6
_OF_ENERGY = 0.7
_MIN_SHARE = 0.06
_TOLERANCE = np.array([2.0, 2.0, 2.5, 2.5, 15.0])  # how far the items' sum may stray from each of the QUANTITIES
_SAID = 5.0  # logits for an ingredient that the user names


def ingredient_shares(model: PhotoModel, views: Views, said: Sequence[MealItem] = ()) -> Tensor:
    labels = {food.label for item in said if (food := everyday(item.name))}
    named = torch.tensor([food.name in labels for food in model.sights.foods[: model.sights.ingredients]])
    shares: Tensor = (model.predictor(views.pooled.mean(0)) + _SAID * named).softmax(-1)
    return shares


def share_out(model: PhotoModel, shares: Tensor, totals: Tensor) -> dict[int, float]:
    """The grams whose catalog values add up closest to the totals, while staying near the predicted shares."""
    likeliest = shares.topk(min(_CONSIDERED, len(shares)))
    energies = likeliest.values * torch.tensor(
        [model.sights.record(at).nutrients.energy_kcal for at in likeliest.indices.tolist()]
    )
    # By weight or by energy, since a spoon of oil weighs nothing.
    worth = torch.maximum(likeliest.values, energies / energies.sum().clamp(min=1) * _OF_ENERGY).topk(_MAX_FOODS)
    kept = likeliest.indices[worth.indices[worth.values >= worth.values[0].clamp(max=_MIN_SHARE)]].tolist()
    values = [model.sights.record(at).nutrients for at in kept]
    content = np.array([[*(getattr(one, key) / 100 for key in QUANTITIES[:-1]), 1] for one in values]).T
    parts, is_learnt = (shares[kept] / shares[kept].sum()).numpy(), model.errors[:, 0].isfinite().numpy()
    total_g = float(totals[-1]) if is_learnt[-1] else float(totals[0]) / max(content[0] @ parts, 0.1)
    expected = parts * total_g + 0.5
    slack = 0.3 * expected + 2
    system = np.vstack([(content / _TOLERANCE[:, None])[is_learnt], np.diag(1 / slack)])
    wanted = np.concatenate([(totals.numpy() / _TOLERANCE)[is_learnt], expected / slack])
    solved = lsq_linear(system, wanted, bounds=(expected / 3, expected * 2.5), method="bvls").x
    return dict(zip(kept, solved.tolist(), strict=True))
