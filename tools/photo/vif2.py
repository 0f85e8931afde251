"""VIF² (Qi et al., 2025) on a frozen encoder: a photo's features fused with its predicted ingredients."""

from math import isqrt

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, dropout, softplus

from platewise.tools.photo.fusion import Fusion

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

    def __init__(self, names: Tensor) -> None:
        super().__init__()
        self.register_buffer("names", names, persistent=False)
        self.register_buffer("centre", torch.zeros(names.shape[1]))
        self.trust = nn.Parameter(torch.ones(()))
        self.weight = nn.Parameter(torch.zeros_like(names))
        self.bias = nn.Parameter(torch.zeros(len(names)))

    def forward(self, pooled: Tensor) -> Tensor:
        """(photos, width) -> logits (photos, foods)"""
        return 100 * self.trust * pooled @ self.names.T + 10 * (pooled - self.centre) @ self.weight.T + self.bias

    def embed(self, shares: Tensor) -> Tensor:
        """The mean of the ingredients' text embeddings, weighted by share and standardised."""
        centred = self.names - self.names.mean(0)
        return shares @ centred / centred.std()


class Regressor(nn.Module):
    """Each position of the fused map adds to the totals, by as much of the photo as it covers."""

    mean: Tensor
    spread: Tensor
    scale: Tensor

    def __init__(self, patch_width: int, text_width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(patch_width))
        self.register_buffer("spread", torch.ones(patch_width))
        self.register_buffer("scale", torch.ones(len(QUANTITIES)))
        self.photo = nn.Linear(patch_width, _HIDDEN)
        self.zoom = nn.Linear(1, _HIDDEN)
        self.fusion = Fusion(text_width, _HIDDEN)
        self.heads = nn.Sequential(
            nn.GELU(), nn.Dropout(0.1), nn.Linear(_HIDDEN, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, len(QUANTITIES))
        )

    def forward(self, maps: Tensor, areas: Tensor, ingredients: Tensor) -> Tensor:
        """(views, positions, patch width), (views,) and (views, text width) -> (views, quantities)"""
        features = self.photo((maps - self.mean) / self.spread) + self.zoom(areas.log()[:, None, None])
        fused = self.fusion(features.mT, dropout(ingredients / 2, 0.3, self.training)).mT
        return softplus(self.heads(fused)).mean(1) * areas[:, None] * self.scale
