"""What a photo may show, with the embedding of each: single foods, scenes of foods as served, and other things."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from platewise.tools.catalog.generics import Generics
from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.named import named
from platewise.tools.catalog.records import Record, fingerprint
from platewise.tools.meals.meal import MealItem
from platewise.tools.meals.mentions import Amount
from platewise.tools.meals.weighing import weigh

EVERYDAY = 5  # the commonness of the foods that VIF² knows as ingredients
SHARPNESS = 100  # from a cosine to a logit, as the encoders were trained
_PRIOR_PER_COMMONNESS = 0.5


class Food(NamedTuple):
    name: str
    record: str  # the fingerprint of its record's name
    commonness: int  # from 0 to 5
    is_stand_in: bool = False  # USDA has no record of it, so a similar food's stands in
    is_branded: bool = False
    alone_g: float | None = None  # as served on its own
    beside_g: float | None = None  # and with other foods


class Scene(NamedTuple):
    caption: str
    foods: Sequence[tuple[int, float]]  # each food's place among the foods, and its grams


class Sights:
    def __init__(
        self, foods: Sequence[Food], scenes: Sequence[Scene], ingredients: int, packed: dict[str, Tensor]
    ) -> None:
        """The first `ingredients` foods are the everyday ones. `packed` has the foods, the scenes, then the others."""
        self.foods, self.scenes, self.ingredients, self.packed = foods, scenes, ingredients, packed
        vectors = packed["steps"] * packed["step"] + packed["centre"]
        self.of_foods, self.of_scenes, self.of_others = vectors.tensor_split([len(foods), len(foods) + len(scenes)])
        self._food_centre = self.of_foods.mean(0)

    @staticmethod
    def pack(vectors: Tensor) -> dict[str, Tensor]:
        """A byte for each number moves a logit by about 0.02."""
        centre = vectors.mean(0)
        step = (vectors - centre).abs().amax(0).clamp(min=1e-6) / 127
        return {"steps": ((vectors - centre) / step).round().to(torch.int8), "step": step, "centre": centre}

    @cached_property
    def sides(self) -> Tensor:
        """The foods that may be found beside others."""
        places = [at for at, food in enumerate(self.foods) if food.beside_g or at < self.ingredients]
        return torch.tensor([at for at in places if not self.foods[at].is_branded])

    def priors(self) -> Tensor:
        """A log-probability for each food. One whose record comes only with the full catalog has none without it."""
        return _priors(self, catalog().generics)

    def foodness(self, embeddings: Tensor) -> Tensor:
        """The log-odds of everyday food against other things: (..., width) -> (...)"""
        food, other = (SHARPNESS * embeddings @ some.T for some in (self.of_foods[: self.ingredients], self.of_others))
        return food.logsumexp(-1) - other.logsumexp(-1)

    def likeness(self, some: Tensor | list[int], others: Tensor | list[int]) -> Tensor:
        """The cosines between foods' names, once what all food names share is taken away."""
        first, second = (normalize(self.of_foods[places] - self._food_centre) for places in (some, others))
        return first @ second.T

    def record(self, at: int) -> Record:
        generics = catalog().generics
        return generics.record(_rows(generics)[self.foods[at].record])

    def serving_g(self, at: int, *, beside: bool = False) -> float:
        food = self.foods[at]
        served_g = (food.beside_g if beside else None) or food.alone_g
        return served_g or weigh(self.record(at), Amount(), (), named(food.name)).grams

    def item(self, at: int, grams: float, assumption: str) -> MealItem:
        food, record = self.foods[at], self.record(at)
        notes = (assumption, *(["USDA has no record of it, so a similar food's is used"] if food.is_stand_in else []))
        return MealItem(name=food.name, grams=grams, per_100g=record.nutrients, source=record.source, assumptions=notes)


@lru_cache(1)
def _rows(generics: Generics) -> dict[str, int]:
    return {fingerprint(name): row for name, row in generics.rows.items()}


@lru_cache(1)
def _priors(sights: Sights, generics: Generics) -> Tensor:
    rows = _rows(generics)
    return torch.tensor(
        [_PRIOR_PER_COMMONNESS * (food.commonness - EVERYDAY) if food.record in rows else -1e4 for food in sights.foods]
    )
