"""VIF² (Qi et al., 2025) on a frozen encoder: a photo's features fused with its predicted ingredients."""

from math import isqrt

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, dropout, relu, softplus

QUANTITIES = ("energy_kcal", "fat_g", "carbohydrate_g", "protein_g", "grams")
_GRID = 7
_HIDDEN = 128


def feature_map(patches: Tensor) -> Tensor:
    """(photos, patches, width) -> (photos, 49, width)"""
    side = isqrt(patches.shape[1])
    return adaptive_avg_pool2d(patches.transpose(1, 2).unflatten(2, (side, side)), _GRID).flatten(2).transpose(1, 2)


class IngredientPredictor(nn.Module):
    """Each food's share of the plate's weight: the encoder's own match to the food's name, plus a learnt correction."""

    names: Tensor
    centre: Tensor

    def __init__(self, foods: int, width: int) -> None:
        super().__init__()
        self.register_buffer("names", torch.zeros(foods, width))
        self.register_buffer("centre", torch.zeros(width))
        self.trust = nn.Parameter(torch.ones(()))
        self.weight = nn.Parameter(torch.zeros(foods, width))
        self.bias = nn.Parameter(torch.zeros(foods))

    def forward(self, pooled: Tensor) -> Tensor:
        """(photos, width) -> logits (photos, foods)"""
        return 100 * self.trust * pooled @ self.names.T + 10 * (pooled - self.centre) @ self.weight.T + self.bias

    def embed(self, shares: Tensor) -> Tensor:
        """The mean of the ingredients' text embeddings, weighted by share and standardised."""
        centred = self.names - self.names.mean(0)
        return shares @ centred / centred.std()


class Fusion(nn.Module):
    """The ingredient vector is added to every position of the feature map, and each position adds to the totals."""

    mean: Tensor
    spread: Tensor
    scale: Tensor

    def __init__(self, patch_width: int, text_width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(patch_width))
        self.register_buffer("spread", torch.ones(patch_width))
        self.register_buffer("scale", torch.ones(len(QUANTITIES)))
        self.photo = nn.Linear(patch_width, _HIDDEN)
        self.ingredients = nn.Linear(text_width, _HIDDEN)
        self.heads = nn.Sequential(
            nn.GELU(), nn.Dropout(0.1), nn.Linear(_HIDDEN, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, len(QUANTITIES))
        )

    def forward(self, features: Tensor, ingredients: Tensor) -> Tensor:
        """(photos, positions, patch width) and (photos, text width) -> (photos, quantities)"""
        vector = relu(self.ingredients(dropout(ingredients / 2, 0.3, self.training)))
        fused = self.photo((features - self.mean) / self.spread) + vector[:, None]
        return softplus(self.heads(fused)).mean(1) * self.scale
