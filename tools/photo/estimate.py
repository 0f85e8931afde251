"""The photo tool: is it food, what is on the plate, and how far can VIF² be trusted with its size?"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from platewise.tools.meals.corrections import corrected
from platewise.tools.meals.meal import Meal
from platewise.tools.meals.remarks import Remarks, read_remarks
from platewise.tools.photo.encoder import Encoder, load_encoder
from platewise.tools.photo.images import PhotoSource, load_photo
from platewise.tools.photo.model import SHIPPED, PhotoModel
from platewise.tools.photo.plate import ingredient_shares, listed_ingredients, share_out
from platewise.tools.photo.question import ask
from platewise.tools.photo.ranges import regression_ends, serving_ends, typical_energy, with_ranges
from platewise.tools.photo.servings import Reading, most_typical, read_photo
from platewise.tools.photo.sights import Sights
from platewise.tools.photo.views import look_at
from platewise.tools.settings import current_settings

# These are SigLIP's. docs/figures.md says what they were set on.
_FOOD = 0.5  # log-odds
_FAMILIAR = (0.88, 0.90)  # over this span of likeness to its training photos, VIF² takes over
_PLATED = (0.76, 0.82)  # over this one it gains a say, but only on light plates, as it shrinks heavy ones
_LIGHT_G = (200, 300)
_SAY = 0.5
_BENEFIT = 1.5  # of the doubt, for a familiar photo: a few crumbs on a tray are still food
_RESIZED = (0.5, 1.6)  # the bounds on how a usual serving is scaled to meet the estimate
_NO_ENERGY_KCAL = 15  # the chance that a black coffee is sweet doesn't make it a larger one

_MEASURED = "weight estimated from the photo"
_ASSUMED = "taken as a usual serving for such a photo"


def estimate_photo(source: PhotoSource, note: str = "") -> Meal:
    """The foods in a meal photo, with their grams, nutrients and 80% ranges.

    What `note` says of the plate wins over what is seen: its foods, a weight, "no dressing".
    """
    photo, remarks = load_photo(source), read_remarks(note)
    return estimate_with(*estimator(), photo, remarks)


def estimator() -> tuple[PhotoModel, Encoder]:
    model = photo_model()
    return model, load_encoder(model.encoder)


def photo_model() -> PhotoModel:
    return _load(current_settings().photo_weights or SHIPPED)


@cache
def _load(path: Path) -> PhotoModel:
    return PhotoModel.load(path)


@torch.no_grad()
def estimate_with(model: PhotoModel, encoder: Encoder, photo: Image.Image, remarks: Remarks) -> Meal:
    sights = model.sights
    views = look_at(encoder, sights, photo)
    likeness = float((model.familiar @ views.pooled[0]).norm())
    familiarity = _ramp(likeness, _FAMILIAR)
    if sights.foodness(views.pooled).mean() < _FOOD - _BENEFIT * familiarity:
        return Meal(is_food=False)
    listed = listed_ingredients(model, remarks)
    shares = ingredient_shares(model, views, listed)
    totals = model.regress(views.maps, views.areas, shares)
    trust = max(familiarity, _SAY * _ramp(likeness, _PLATED) * (1 - _ramp(float(totals[-1]), _LIGHT_G)))
    readings = read_photo(sights, views) if trust < 1 else []
    energy_kcal = float(totals[0]) ** trust * typical_energy(readings) ** (1 - trust)
    if trust > _SAY:
        meal = _meal_of(sights, share_out(model, shares, totals * energy_kcal / totals[0], listed), _MEASURED)
        meal = with_ranges(meal, regression_ends(meal, model))
        remarks = replace(remarks, said=[one for one in remarks.said if remarks.is_all or one not in listed.values()])
    else:
        meal = _meal_of(sights, _resized(most_typical(sights, readings, energy_kcal), energy_kcal), _ASSUMED)
        meal = with_ranges(meal, serving_ends(meal, readings))
    meal = corrected(meal, remarks)
    return meal.model_copy(update={"question": ask(meal, sights, readings)})


def _resized(reading: Reading, energy_kcal: float) -> dict[int, float]:
    own_kcal = float(reading.totals[0])
    factor = float(np.clip(energy_kcal / own_kcal, *_RESIZED)) if own_kcal > _NO_ENERGY_KCAL else 1
    return {food: grams * factor for food, grams in reading.foods.items()}


def _meal_of(sights: Sights, grams: dict[int, float], assumption: str) -> Meal:
    largest_first = sorted(grams, key=lambda food: -grams[food])
    return Meal(items=tuple(sights.item(food, max(round(grams[food]), 1), assumption) for food in largest_first))


def _ramp(value: float, span: tuple[float, float]) -> float:
    return float(np.interp(value, span, (0, 1)))
