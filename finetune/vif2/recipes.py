"""The backbones, the places where each can take the ingredients, and the ways to train them."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Backbone:
    timm_name: str  # with its ImageNet weights
    sites: dict[str, str]  # each site, and the module whose output is fused there
    paper_site: str
    paper_side_px: int = 224


_BLOCKS = {f"block{number}": f"layer{number}" for number in (1, 2, 3, 4)}
BACKBONES = {
    "resnet50": Backbone("resnet50.a1_in1k", _BLOCKS, "block2"),
    "resnet101": Backbone("resnet101.a1_in1k", _BLOCKS, "block2"),
    "inception_v3": Backbone(
        "inception_v3.tv_in1k",
        {"pool2": "Pool2", "mixed6e": "Mixed_6e", "mixed6e_aux": "Mixed_6e", "mixed7c": "Mixed_7c"},
        "mixed6e_aux",
        paper_side_px=299,
    ),
    "vit_b16": Backbone(
        "vit_base_patch16_224.augreg_in21k_ft_in1k",
        {"input": "norm_pre", "block4": "blocks.3", "block8": "blocks.7"},
        "input",
    ),
}
NO_FUSION = "none"


@dataclass(frozen=True)
class Recipe:
    optimizer: Literal["rmsprop", "adamw"]
    rate: float
    epochs: int
    batch: int  # over all processes
    side_px: int | None  # None is the backbone's own
    is_relative: bool  # each error counts as a share of that quantity's mean, so calories don't drown the rest
    swap: float = 0.5  # the chance that a name is swapped for a synonym
    subset: float = 0.5  # the chance that the list is cut to a random subset
    seed: int = 0


RECIPES = {
    "paper": Recipe("rmsprop", 1e-4, epochs=100, batch=256, side_px=None, is_relative=False),
    "paper-fastfood": Recipe("rmsprop", 1e-4, epochs=100, batch=64, side_px=None, is_relative=False),
    "laptop": Recipe("adamw", 3e-4, epochs=10, batch=16, side_px=128, is_relative=True),
}
