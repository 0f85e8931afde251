"""The training loop, on accelerate. It resumes after the last whole epoch."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from PIL import Image
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from torchvision.transforms.v2.functional import normalize, pil_to_tensor

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.examples import mean_errors, totals_of
from platewise.finetune.vif2.ingredients import Vocabulary, with_noise
from platewise.finetune.vif2.network import Network
from platewise.finetune.vif2.recipes import Recipe
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.images import load_photo
from platewise.tools.progress import report

_AUXILIARY_WEIGHT = 0.4  # as in InceptionV3's own training
_TRANSFORMER_RATE = 0.15  # of AdamW's rate: at a ResNet's, a ViT loses what it learnt on ImageNet
_TURNS = (None, Image.Transpose.FLIP_LEFT_RIGHT, Image.Transpose.FLIP_TOP_BOTTOM, Image.Transpose.ROTATE_180)


def pixels_for(network: Network, photo: Image.Image) -> Tensor:
    config = network.backbone.pretrained_cfg
    square = pil_to_tensor(photo.resize((network.side_px, network.side_px), Image.Resampling.BICUBIC)) / 255
    pixels: Tensor = normalize(square, config["mean"], config["std"])
    return pixels


class Frames(Dataset[tuple[Tensor, Tensor, Tensor]]):
    """Every photo and frame, in an order and with noise that the seed and the epoch decide."""

    def __init__(self, dishes: Sequence[Dish], network: Network, vocabulary: Vocabulary, recipe: Recipe) -> None:
        self._network, self._vocabulary, self._recipe = network, vocabulary, recipe
        self._frames = [(dish, path) for dish in dishes for take in dish.takes for path in take]
        self.shuffle(0)

    def shuffle(self, epoch: int) -> None:
        self._seed = f"{self._recipe.seed} {epoch}"
        self._shuffled = Random(self._seed).sample(self._frames, len(self._frames))

    def __len__(self) -> int:
        return len(self._frames)

    def __getitem__(self, at: int) -> tuple[Tensor, Tensor, Tensor]:
        (dish, path), rng = self._shuffled[at], Random(f"{self._seed} {at}")
        photo, turn = load_photo(path), rng.choice(_TURNS)  # never a crop, which would change the portion's size
        return (
            pixels_for(self._network, photo if turn is None else photo.transpose(turn)),
            self._vocabulary.embed(with_noise([*dish.ingredients], self._recipe, rng)),
            totals_of([dish])[0],
        )


def train(
    network: Network,
    dishes: Sequence[Dish],
    vocabulary: Vocabulary,
    recipe: Recipe,
    run: Path,
    stop_after: int | None = None,
) -> list[float]:
    """Trains the network in place, and returns each epoch's mean loss."""
    accelerator = Accelerator()
    frames = Frames(dishes, network, vocabulary, recipe)
    if recipe.is_relative:
        network.scale.copy_(totals_of(dishes).nanmean(0).nan_to_num(1).clamp(min=0.1))
    batch = max(min(recipe.batch, len(frames)) // accelerator.num_processes, 2)
    workers = 0 if accelerator.device.type == "cpu" else 8
    model, optimizer, loader = accelerator.prepare(
        network.to(memory_format=torch.channels_last),
        _optimizer(network, recipe),
        DataLoader(frames, batch, drop_last=True, num_workers=workers),
    )
    settings = (recipe, network.site, network.side_px, network.backbone.pretrained_cfg["architecture"])
    identity = hashlib.sha256(repr((settings, vocabulary.width, [dish.id for dish in dishes])).encode()).hexdigest()
    losses = _resume(run / "checkpoint.pt", identity, network, optimizer)
    rates = [group.setdefault("initial_lr", group["lr"]) for group in optimizer.param_groups]
    for epoch in range(len(losses), stop_after or recipe.epochs):
        frames.shuffle(epoch)
        model.train()
        losses.append(0.0)
        for step, (pixels, ingredients, totals) in enumerate(loader, 1):
            done = (epoch + step / len(loader)) / recipe.epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * (min(done / 0.1, (1.02 - done) / 0.9) if recipe.optimizer == "adamw" else 1)
            main, *auxiliary = ((mean_errors(one, totals) / network.scale).sum() for one in model(pixels, ingredients))
            accelerator.backward(main + _AUXILIARY_WEIGHT * sum(auxiliary))
            optimizer.step()
            optimizer.zero_grad()
            losses[-1] += accelerator.reduce(main.detach(), "mean").item() / len(loader)
            report("Training VIF²", done)
        if accelerator.is_main_process:
            state = {"identity": identity, "losses": losses, "network": network.state_dict()}
            run.mkdir(parents=True, exist_ok=True)
            is_last = len(losses) == recipe.epochs
            torch.save(state | ({} if is_last else {"optimizer": optimizer.state_dict()}), run / "checkpoint.partial")
            (run / "checkpoint.partial").replace(run / "checkpoint.pt")
    accelerator.wait_for_everyone()
    return losses


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "rmsprop":
        return torch.optim.RMSprop(network.parameters(), recipe.rate, alpha=0.9, eps=1.0, momentum=0.9)
    new = [parameter for name, parameter in network.named_parameters() if not name.startswith("backbone.")]
    rate = recipe.rate * (_TRANSFORMER_RATE if network.is_transformer else 1)
    groups: list[dict[str, Any]] = [{"params": list(network.backbone.parameters()), "lr": rate}, {"params": new}]
    return torch.optim.AdamW(groups, recipe.rate, fused=True)


def _resume(path: Path, identity: str, network: Network, optimizer: torch.optim.Optimizer) -> list[float]:
    if not path.exists():
        return []
    saved = torch.load(path, map_location="cpu")
    if saved["identity"] != identity:
        raise PlatewiseError(f"{path.parent} holds a run with other photos or settings. Choose another folder.")
    network.load_state_dict(saved["network"])
    if "optimizer" in saved:
        optimizer.load_state_dict(saved["optimizer"])
    return list(saved["losses"])
