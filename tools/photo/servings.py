"""Readings of a photo as foods in their usual servings. They need no sense of scale, so they suit any photo."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from platewise.tools.catalog.lexicon import main_term
from platewise.tools.photo.sights import SHARPNESS, Sights
from platewise.tools.photo.views import Views
from platewise.tools.photo.vif2 import QUANTITIES

# In logits. docs/figures.md says what these were set on.
_CANDIDATES = 32
_TEMPER = 0.9
_LONE_FOOD = -3.0  # a bare name against a scene
_UNSEEN = -0.75  # a scene's food is left out if it trails the scene's other foods by this in every region
_UNSEEN_COST = 4.0
_COVERAGE = 0.35  # the weight of how well a reading's foods explain all the regions
_FURTHER = 2.0  # by how much a further food must better the regions' mean match
_IN_SIGHT = 5.0  # and how far it may trail the best food in the photo as a whole
_SAME_FOOD = 0.3  # names more alike than this are two guesses at one food
_BRAND_COST = 0.15  # of agreement: a chain is named only when nothing plain will do


class Reading(NamedTuple):
    chance: float
    foods: dict[int, float]  # grams, by place among the sights' foods
    totals: Tensor  # the QUANTITIES


def read_photo(sights: Sights, views: Views) -> list[Reading]:
    """The scenes and foods that best match the photo, each checked against its regions.

    The encoder matches "a burger with fries" to a lone burger, so each food must also win somewhere.
    """
    priors, photo = sights.priors(), SHARPNESS * normalize(views.pooled.mean(0), dim=0)
    of_foods = sights.of_foods @ photo
    scores = torch.cat([_TEMPER * sights.of_scenes @ photo, _TEMPER * of_foods + priors + _LONE_FOOD]).topk(_CANDIDATES)
    matches = SHARPNESS * views.regions @ sights.of_foods.T  # (regions, foods)
    best = (matches + priors).logsumexp(1)
    weights = ((best - (SHARPNESS * views.regions @ sights.of_others.T).logsumexp(1)) / 2).softmax(0)
    sides = sights.sides[(of_foods[sights.sides] > (of_foods + priors).max() - _IN_SIGHT) & (priors[sights.sides] > -9)]
    plates, logits = [], []
    for score, at in zip(scores.values.tolist(), scores.indices.tolist(), strict=True):
        lone = at - len(sights.scenes)
        served = dict(sights.scenes[at].foods) if lone < 0 else {lone: sights.serving_g(lone)}
        found = matches[:, [*served]]
        explained = found.amax(1)
        leads = (found - explained[:, None]).amax(0).tolist()
        plate = {food: grams for (food, grams), lead in zip(served.items(), leads, strict=True) if lead >= _UNSEEN}
        logits.append(score - _UNSEEN_COST * (len(served) - len(plate)) + _COVERAGE * weights @ (explained - best))
        gains = weights @ (matches[:, sides] + priors[sides] - explained[:, None]).relu()
        plates.append(plate | _further(sights, [*plate], sides, gains))
    chances = torch.stack(logits).softmax(0).tolist()
    return [Reading(chance, plate, _totals(sights, plate)) for chance, plate in zip(chances, plates, strict=True)]


def most_typical(sights: Sights, readings: Sequence[Reading], energy_kcal: float) -> Reading:
    """The reading whose foods agree most with all the readings', and whose energy is near the estimate."""
    foods = sorted({food for reading in readings for food in reading.foods})
    grams = torch.tensor([[reading.foods.get(food, 0) for food in foods] for reading in readings])
    shares, chances = normalize(grams.sqrt(), p=1), torch.tensor([reading.chance for reading in readings])
    nearest = (sights.likeness(foods, foods).relu() * (grams > 0)[:, None]).amax(2)  # (readings, foods)
    agreement = (shares @ nearest.T + nearest @ shares.T) / 2 @ chances
    misfit = ((torch.stack([reading.totals[0] for reading in readings]) + 100) / (energy_kcal + 100)).log().abs()
    branded = torch.tensor([any(sights.foods[food].is_branded for food in reading.foods) for reading in readings])
    return readings[int((agreement - misfit**2 - _BRAND_COST * branded).argmax())]


def _further(sights: Sights, plate: list[int], sides: Tensor, gains: Tensor) -> dict[int, float]:
    """A food that explains what the plate's foods leave unexplained."""
    kinds = {main_term(sights.foods[food].name) for food in plate}
    for food in sides[gains.argsort(descending=True)[: int((gains > _FURTHER).sum())]].tolist():
        if main_term(sights.foods[food].name) not in kinds and sights.likeness([food], plate).max() <= _SAME_FOOD:
            return {food: sights.serving_g(food, beside=True)}
    return {}


def _totals(sights: Sights, plate: dict[int, float]) -> Tensor:
    """For weighing readings against each other. The totals shown come from the items."""
    values = (sights.record(food).nutrients for food in plate)
    rows = [[*(getattr(one, key) or 0 for key in QUANTITIES[:-1]), 100] for one in values]
    return torch.tensor([*plate.values()]).float() @ torch.tensor(rows).float() / 100
