"""Fits the ingredient predictor."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from platewise.tools.photo.vif2 import IngredientPredictor

_L2 = 4e-4


def name_prompt(name: str) -> str:
    return f"a photo of {name}, a type of food."


def fit_predictor(names: Tensor, pooled: Tensor, shares: Tensor) -> IngredientPredictor:
    """From the names' embeddings, (foods, width), the photos', (dishes, width), and the shares, (dishes, foods)."""
    predictor = IngredientPredictor(names)
    predictor.centre.copy_(pooled.mean(0))
    optimizer = torch.optim.LBFGS(predictor.parameters(), max_iter=40, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        penalty = predictor.weight.square().sum() + predictor.bias.square().sum()
        loss = cross_entropy(predictor(pooled), shares) + _L2 * penalty
        loss.backward()
        return loss

    optimizer.step(closure)
    return predictor.requires_grad_(False)
