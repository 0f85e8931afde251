"""Dishes as tensors. Encoding the photos is the slow part of training, so it is cached."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from torch import Tensor

from platewise.finetune.photo.nutrition5k import Dish
from platewise.tools.catalog.everyday import everyday, everyday_foods
from platewise.tools.photo.encoder import load_encoder
from platewise.tools.photo.images import load_photo
from platewise.tools.photo.vif2 import QUANTITIES, feature_map
from platewise.tools.progress import report

_TURNS = (Image.Transpose.ROTATE_180, Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM)
_NOT_FOOD = (
    "a person, a face, a group of people, a cat, a dog, an animal, a bird, an insect, a car, a vehicle, a building, "
    "a street, a room, furniture, a landscape, a tree, a flower, a houseplant, the sky, a document, a screenshot, "
    "a computer, a phone, a tool, a toy, a ball, clothing, shoes, a book, an empty plate, an empty bowl, "
    "an empty table, kitchen utensils, a kitchen appliance, a blank wall, a texture, a drawing, a logo, a machine, "
    "an object"
)


@dataclass(frozen=True)
class Examples:
    encoder: str
    names: Tensor  # (foods, width)
    not_food: Tensor  # (others, width)
    pooled: Tensor  # (dishes, views, width)
    maps: Tensor  # (dishes, views, positions, patch width)
    shares: Tensor  # (dishes, foods), by weight
    totals: Tensor  # (dishes, quantities)
    folds: Tensor  # (dishes,)

    def only(self, rows: Tensor) -> "Examples":
        return replace(
            self,
            pooled=self.pooled[rows],
            maps=self.maps[rows],
            shares=self.shares[rows],
            totals=self.totals[rows],
            folds=self.folds[rows],
        )


def prepare(dishes: Sequence[Dish], encoder: str, cache: Path) -> Examples:
    texts = [f"a photo of {food.label}, a type of food." for food in everyday_foods()]
    texts += [f"a photo of {thing}." for thing in _NOT_FOOD.split(", ")]
    names, not_food = load_encoder(encoder).texts(texts).tensor_split([len(everyday_foods())])
    encoded = _encode(dishes, encoder, cache)
    return Examples(
        encoder,
        names,
        not_food,
        encoded["pooled"],
        encoded["maps"].float(),
        torch.stack([_shares(dish) for dish in dishes]),
        torch.tensor([[dish.total(quantity) for quantity in QUANTITIES] for dish in dishes]),
        torch.tensor([dish.fold for dish in dishes]),
    )


def _encode(dishes: Sequence[Dish], encoder: str, cache: Path) -> dict[str, Tensor]:
    digest = hashlib.sha256(encoder.encode())
    for dish in dishes:
        digest.update(dish.photo.read_bytes())
    path = cache / f"features-{digest.hexdigest()[:16]}.safetensors"
    if not path.exists():
        pooled, maps = [], []
        for done, dish in enumerate(dishes, 1):
            photo = load_photo(dish.photo)
            features = load_encoder(encoder).photos([photo, *map(photo.transpose, _TURNS)])
            pooled.append(features.pooled)
            maps.append(feature_map(features.patches).half())
            report("Encoding the photos", done / len(dishes))
        cache.mkdir(parents=True, exist_ok=True)
        save_file({"pooled": torch.stack(pooled), "maps": torch.stack(maps)}, path)
    return load_file(path)


def _shares(dish: Dish) -> Tensor:
    labels = [food.label for food in everyday_foods()]
    grams = torch.zeros(len(labels))
    for ingredient in dish.ingredients:
        if food := everyday(ingredient.name):
            grams[labels.index(food.label)] += ingredient.grams
    return grams / grams.sum().clamp(min=1e-6)
