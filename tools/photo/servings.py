"""Any other photo: VIF² would misjudge its scale, so each recognised food gets its usual serving."""

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize

from platewise.tools.meals.meal import Meal, item_of
from platewise.tools.nutrients import MACROS, MEASURES
from platewise.tools.photo.model import PhotoModel

_MAX_FOODS = 4
_CROP = 0.55
_SAME_FOOD = 0.3  # names more alike than this are two guesses at one food
_SEEN = 0.5  # how sure a corner must be of a further food
_RANGE = (0.5, 2.5)  # of the estimate; see docs/figures.md
_RANGE_MARGIN = {"kcal": 20, "g": 3}  # an estimate of nothing is not certain either


def corners(photo: Image.Image) -> list[Image.Image]:
    width, height = round(photo.width * _CROP), round(photo.height * _CROP)
    origins = [(left, top) for top in (0, photo.height - height) for left in (0, photo.width - width)]
    return [photo.crop((left, top, left + width, top + height)) for left, top in origins]


def count_servings(model: PhotoModel, whole: Tensor, parts: Tensor) -> Meal:
    """From the embeddings of the photo, (width,), and of those of its corners that show food, (corners, width)."""
    names = model.predictor.names
    centred = normalize(names - names.mean(0))
    alike = (centred @ centred.T > _SAME_FOOD).float()
    chances = (100 * torch.cat([whole[None], parts]) @ names.T).softmax(-1)  # (views, foods)
    chosen = [int(chances[0].argmax())]
    guesses = [(float(view @ alike[view.argmax()]), int(view.argmax())) for view in chances[1:]]
    for sureness, at in sorted(guesses, reverse=True):
        if sureness >= _SEEN and not alike[at, chosen].any() and model.foods[at].role not in ("garnish", "drink"):
            chosen.append(at)
    foods = [model.foods[at] for at in chosen[:_MAX_FOODS]]
    items = (item_of(food, food.portion.amount, f"taken as a usual serving ({food.portion.text})") for food in foods)
    return with_wide_ranges(Meal(items=tuple(items)))


def with_wide_ranges(meal: Meal) -> Meal:
    ranges = {}
    for nutrient in MACROS:
        key, unit, _ = MEASURES[nutrient]
        if (amount := meal.total.of(nutrient)) is not None:
            ranges[key] = (amount * _RANGE[0], amount * _RANGE[1] + _RANGE_MARGIN[unit])
    return meal.model_copy(update={"range": ranges})
