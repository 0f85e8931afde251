"""Fits the photo model."""

import torch
from torch import Tensor

from platewise.finetune.photo.examples import Examples, mean_errors
from platewise.finetune.photo.predictor import fit_predictor
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.model import FAMILIAR_DIRECTIONS, PhotoModel, error_scale
from platewise.tools.photo.sights import Sights
from platewise.tools.photo.vif2 import IngredientPredictor, Regressor
from platewise.tools.progress import report

EPOCHS = 60
_BATCH = 32
_RATE = 2e-3
_LOSS_WEIGHTS = torch.tensor([2, 0.5, 0.5, 0.5, 1])  # of the QUANTITIES, each as a share of its mean


def fit(examples: Examples, encoder: str, sights: Sights, epochs: int = EPOCHS, *, fuse: bool = True) -> PhotoModel:
    """One regressor learns from all the dishes, and one from all but each fold. Those give the ranges, and all vote.

    Without `fuse` they get no ingredients, which shows what the ingredients are worth.
    """
    torch.manual_seed(0)
    folds = [examples.folds == fold for fold in examples.folds.unique()]
    if len(folds) < 2:
        raise PlatewiseError("The ranges need photos in at least two folds. Change the fold column, or leave it out.")
    model = PhotoModel(encoder, sights, examples.maps.shape[3], 0)
    whole = examples.pooled[examples.areas == 1]
    directions = torch.linalg.svd(whole, full_matrices=False)[2][:FAMILIAR_DIRECTIONS]
    model.familiar[: len(directions)] = directions
    model.predictor = _fit_predictor(examples, sights)

    # The regressors must learn how far to trust a predicted list, so they train on lists predicted for unseen folds.
    shares = torch.zeros_like(examples.shares)
    for held in folds:
        shares[held] = _fit_predictor(examples.only(~held), sights)(examples.pooled[held, :2].mean(1)).softmax(-1)
    lists = (
        model.predictor.embed(torch.stack([examples.shares, shares], 1)) * fuse
    )  # (dishes, true or predicted, width)

    estimates = torch.zeros_like(examples.totals)
    for held in (*folds, examples.folds < examples.folds.min()):
        model.regressors.append(regressor := _fit_regressor(examples.only(~held), lists[~held], epochs))
        if not fuse:
            regressor.fusion.project.weight.zero_()
        estimates[held] = (
            sum(regressor(examples.maps[held, v], examples.areas[held, v], lists[held, 1]) for v in (0, 1)) / 2
        )
        report("Training VIF²", len(model.regressors) / (len(folds) + 1))
    errors = (examples.totals - estimates) / error_scale(estimates)
    model.errors.copy_(errors.nanquantile(torch.tensor([0.1, 0.9]), dim=0).T)  # NaN for a quantity with no labels
    return model.eval()


def _fit_predictor(examples: Examples, sights: Sights) -> IngredientPredictor:
    return fit_predictor(sights.of_foods[: sights.ingredients], examples.pooled[:, :4].mean(1), examples.shares)


def _fit_regressor(examples: Examples, lists: Tensor, epochs: int) -> Regressor:
    regressor = Regressor(examples.maps.shape[3], lists.shape[2])
    regressor.mean.copy_(examples.maps[:, 0].mean((0, 1)))
    regressor.spread.copy_(examples.maps[:, 0].std((0, 1)))
    regressor.scale.copy_(examples.totals.nanmean(0).nan_to_num(1).clamp(min=0.1))
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(lists)).split(_BATCH)]
    optimizer = torch.optim.AdamW(regressor.parameters(), _RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        view, kind = torch.randint(examples.maps.shape[1], batch.shape), torch.randint(2, batch.shape)
        estimates = regressor(examples.maps[batch, view], examples.areas[batch, view], lists[batch, kind])
        optimizer.zero_grad()
        (mean_errors(estimates, examples.totals[batch]) / regressor.scale * _LOSS_WEIGHTS).mean().backward()
        optimizer.step()
        schedule.step()
    return regressor.eval().requires_grad_(False)
