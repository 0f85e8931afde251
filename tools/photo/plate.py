"""VIF²'s view of a plate: its totals, shared out among its ingredients."""

from collections.abc import Collection

import numpy as np
import torch
from scipy.optimize import lsq_linear
from torch import Tensor

from platewise.tools.catalog.everyday import everyday
from platewise.tools.meals.remarks import Remarks, Said
from platewise.tools.photo.model import PhotoModel
from platewise.tools.photo.views import Views
from platewise.tools.photo.vif2 import QUANTITIES

_CONSIDERED = 20
_MAX_FOODS = 6
_OF_ENERGY = 0.7
_MIN_SHARE = 0.06
_TOLERANCE = np.array([2.0, 2.0, 2.5, 2.5, 15.0])  # how far the items' sum may stray from each of the QUANTITIES
_LISTED = 2.0  # logits for an ingredient that the user names
_LEAST_LISTED = 1.5  # and how far it may then trail the likeliest, were that named too


def listed_ingredients(model: PhotoModel, remarks: Remarks) -> dict[int, Said]:
    """The foods that the user names as part of what is seen, and that VIF² knows. They go into it, not on top."""
    plain = (
        one
        for one in remarks.said
        if not (remarks.absent or one.has_amount or one.is_extra or one.about or one.must_be_seen)
    )
    labels = {food.label: one for one in plain if (food := everyday(one.item.name))}
    known = model.sights.foods[: model.sights.ingredients] if labels else ()
    return {at: labels[food.name] for at, food in enumerate(known) if food.name in labels}


def ingredient_shares(model: PhotoModel, views: Views, listed: Collection[int] = ()) -> Tensor:
    logits = model.predictor(views.pooled.mean(0))
    logits[[*listed]] = (logits[[*listed]] + _LISTED).clamp(min=logits.max() + _LISTED - _LEAST_LISTED)
    shares: Tensor = logits.softmax(-1)
    return shares


def share_out(model: PhotoModel, shares: Tensor, totals: Tensor, listed: Collection[int] = ()) -> dict[int, float]:
    """The grams whose catalog values add up closest to the totals, while staying near the predicted shares."""
    likeliest = shares.topk(min(_CONSIDERED, len(shares)))
    densities = [model.sights.record(at).nutrients.energy_kcal for at in likeliest.indices.tolist()]
    energies = likeliest.values * torch.tensor(densities)
    # By weight or by energy, since a spoon of oil weighs nothing.
    worth = torch.maximum(likeliest.values, energies / energies.sum().clamp(min=1) * _OF_ENERGY).topk(_MAX_FOODS)
    seen = likeliest.indices[worth.indices[worth.values >= worth.values[0].clamp(max=_MIN_SHARE)]].tolist()
    kept = [*dict.fromkeys([*seen, *listed])]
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
