"""The photo tool: is it food, and which of the two estimators can be trusted with it?"""

from functools import cache
from pathlib import Path

from PIL import Image
from torch import Tensor

from platewise.tools.meals.meal import Meal
from platewise.tools.photo.encoder import Encoder, load_encoder
from platewise.tools.photo.images import PhotoSource, load_photo
from platewise.tools.photo.model import SHIPPED, PhotoModel
from platewise.tools.photo.plate import weigh_plate
from platewise.tools.photo.servings import corners, count_servings
from platewise.tools.settings import Settings

# Both thresholds are SigLIP's; docs/figures.md says what they were set on.
_FAMILIAR = 0.885
_FOOD = 0.055


def estimate_photo(source: PhotoSource) -> Meal:
    """The foods in a meal photo, with their grams, nutrients and 80% ranges."""
    photo = load_photo(source)
    return estimate_with(*estimator(), photo)


def estimator() -> tuple[PhotoModel, Encoder]:
    model = _load(Settings().photo_weights or SHIPPED)
    return model, load_encoder(model.encoder)


@cache
def _load(path: Path) -> PhotoModel:
    return PhotoModel.load(path)


def estimate_with(model: PhotoModel, encoder: Encoder, photo: Image.Image) -> Meal:
    views = encoder.photos([photo, photo.transpose(Image.Transpose.ROTATE_180)])
    whole = views.pooled[0]
    if (model.familiar @ whole).norm() >= _FAMILIAR:
        return weigh_plate(model, views)
    if not _shows_food(model, whole):
        return Meal(is_food=False)
    parts = encoder.photos(corners(photo)).pooled
    return count_servings(model, whole, parts[_shows_food(model, parts)])


def _shows_food(model: PhotoModel, pooled: Tensor) -> Tensor:
    """The best food name must match well, and better than anything that is not food."""
    best = (pooled @ model.predictor.names.T).amax(-1)
    return best + (best - (pooled @ model.not_food.T).amax(-1)) >= _FOOD
