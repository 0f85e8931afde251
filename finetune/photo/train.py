"""Fits the photo model."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from platewise.finetune.photo.examples import Examples
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.photo.model import FAMILIAR_DIRECTIONS, PhotoModel
from platewise.tools.photo.vif2 import Fusion, IngredientPredictor
from platewise.tools.progress import report

EPOCHS = 40
_BATCH = 32
_RATE = 2e-3
_PREDICTOR_L2 = 4e-4
_LOSS_WEIGHTS = torch.tensor([2, 0.5, 0.5, 0.5, 1])  # of the QUANTITIES, each as a share of its mean


def fit(examples: Examples, epochs: int = EPOCHS, seed: int = 0) -> PhotoModel:
    """Train on these dishes. The ranges come from models that each leave one of their folds out."""
    torch.manual_seed(seed)
    labels = [food.label for food in everyday_foods()]
    model = PhotoModel(
        examples.encoder, labels, len(examples.not_food), examples.names.shape[1], examples.maps.shape[3]
    )
    model.not_food.copy_(examples.not_food)
    directions = torch.linalg.svd(examples.pooled.flatten(0, 1), full_matrices=False)[2][:FAMILIAR_DIRECTIONS]
    model.familiar[: len(directions)] = directions
    model.predictor = _fit_predictor(examples)

    # Fusion must learn how far to trust a predicted list, so it trains on lists predicted for unseen folds.
    folds = [examples.folds == fold for fold in examples.folds.unique()]
    predicted = torch.zeros(*examples.pooled.shape[:2], examples.names.shape[1])  # (dishes, views, width)
    for held in folds:
        shares = _fit_predictor(examples.only(~held))(examples.pooled[held]).softmax(-1)
        predicted[held] = model.predictor.embed(shares).detach()
    true = model.predictor.embed(examples.shares)

    estimates = torch.zeros_like(examples.totals)
    for done, held in enumerate(folds, 1):
        fusion = _fit_fusion(examples.only(~held), true[~held], predicted[~held], epochs)
        estimates[held] = fusion(examples.maps[held, 0], predicted[held, 0]).detach()
        report("Training VIF²", done / len(folds))
    errors = (examples.totals - estimates) / (estimates + 1).sqrt()
    model.errors.copy_(errors.quantile(torch.tensor([0.1, 0.9]), dim=0).T)
    model.fusion = _fit_fusion(examples, true, predicted, epochs)
    return model.eval()


def _fit_predictor(examples: Examples) -> IngredientPredictor:
    pooled = examples.pooled.mean(1)
    predictor = IngredientPredictor(*examples.names.shape)
    predictor.names.copy_(examples.names)
    predictor.centre.copy_(pooled.mean(0))
    optimizer = torch.optim.LBFGS(predictor.parameters(), max_iter=40, line_search_fn="strong_wolfe")

    def closure() -> Tensor:
        optimizer.zero_grad()
        penalty = predictor.weight.square().sum() + predictor.bias.square().sum()
        loss = cross_entropy(predictor(pooled), examples.shares) + _PREDICTOR_L2 * penalty
        loss.backward()
        return loss

    optimizer.step(closure)
    return predictor


def _fit_fusion(examples: Examples, true: Tensor, predicted: Tensor, epochs: int) -> Fusion:
    dishes, views, _, patch_width = examples.maps.shape
    fusion = Fusion(patch_width, true.shape[1])
    fusion.mean.copy_(examples.maps.mean((0, 1, 2)))
    fusion.spread.copy_(examples.maps.std((0, 1, 2)))
    fusion.scale.copy_(examples.totals.mean(0))
    batches = [batch for _ in range(epochs) for batch in torch.randperm(dishes).split(_BATCH)]
    optimizer = torch.optim.AdamW(fusion.parameters(), _RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        view = torch.randint(views, (len(batch),))
        ingredients = torch.where(torch.rand(len(batch), 1) < 0.5, true[batch], predicted[batch, view])
        errors = (fusion(examples.maps[batch, view], ingredients) - examples.totals[batch]).abs()
        optimizer.zero_grad()
        (errors / fusion.scale * _LOSS_WEIGHTS).mean().backward()
        optimizer.step()
        schedule.step()
    return fusion.eval()
