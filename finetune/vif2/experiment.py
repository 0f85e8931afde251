"""One run: split the dishes, train, vote, and score."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

import torch
from accelerate import PartialState

from platewise.finetune.photo.cache import CachedEncoder
from platewise.finetune.photo.dishes import Dish
from platewise.finetune.vif2.ingredients import Vocabulary
from platewise.finetune.vif2.network import Network
from platewise.finetune.vif2.recipes import BACKBONES, Recipe
from platewise.finetune.vif2.score import Lists, f1, score
from platewise.finetune.vif2.train import train
from platewise.finetune.vif2.voting import Namer, count_votes, elected, encoder_namer, language_namer
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.encoder import load_encoder

_HELD_OUT = 5  # one dish in so many, where the data has no split of its own


@dataclass(frozen=True)
class Experiment:
    backbone: str
    site: str
    recipe: Recipe
    namer: Literal["encoder", "vlm"] = "encoder"
    views: int = 8
    thresholds: Sequence[int] = (4,)
    fold: int | None = None
    most_scored: int | None = None
    pretrained: bool = True


def split(dishes: Sequence[Dish], fold: int | None) -> tuple[list[Dish], list[Dish]]:
    """Those to train on and those to score: the given fold, else the set's own test split, else its first fold."""
    dishes = [dish for dish in dishes if dish.takes and dish.totals]
    if fold is None and not any(dish.is_test for dish in dishes):
        fold = min((dish.fold for dish in dishes if dish.fold is not None), default=None)
    if fold is not None:
        scored = [dish for dish in dishes if dish.fold == fold]
        trained = [dish for dish in dishes if dish.fold not in (fold, None) and not dish.is_test]
    else:
        scored = [dish for dish in dishes if dish.is_test] or dishes[::_HELD_OUT]
        trained = sorted({*dishes} - {*scored}, key=lambda dish: dish.id)
    if len(trained) < 2 or not scored:
        raise PlatewiseError(
            f"That leaves {len(trained)} labelled photos to train on and {len(scored)} to score. "
            "Check the fold, and that the table has a kcal column."
        )
    return trained, scored


def run_experiment(plan: Experiment, dishes: Sequence[Dish], encoder: CachedEncoder, run: Path) -> dict[str, object]:
    """The figures, in the main process. Run again, it resumes, and a finished run is only scored."""
    trained, scored = split(dishes, plan.fold)
    scored = scored[:: -(-len(scored) // (plan.most_scored or len(scored)))]
    torch.manual_seed(plan.recipe.seed)
    with PartialState().main_process_first():
        vocabulary = Vocabulary((name for dish in dishes if dish.takes for name in dish.ingredients), encoder)
        side_px = plan.recipe.side_px or BACKBONES[plan.backbone].paper_side_px
        network = Network(plan.backbone, plan.site, side_px, vocabulary.width, pretrained=plan.pretrained)
    if network.fusion and not any(dish.ingredients for dish in trained):
        raise PlatewiseError("Fusion needs an ingredients column. Add one, or train with --site none.")
    losses = train(network, trained, vocabulary, plan.recipe, run)
    if not PartialState().is_main_process:
        return {}
    true = {path: [*dish.ingredients] for dish in scored for take in dish.takes for path in take}
    voted = _vote(plan, trained, [*true], encoder) if network.fusion else {}
    scores = score(network, scored, vocabulary, {"true" if network.fusion else "none": true} | voted)
    for way, lists in voted.items():
        scores[way]["ingredient_f1"] = f1([(lists[path], true[path]) for path in true])
    sizes = {"trained": len(trained), "scored": len(scored), "frames_scored": len(true)}
    return asdict(plan) | sizes | {"losses": [round(loss, 3) for loss in losses], "ingredients": scores}


def _vote(plan: Experiment, trained: Sequence[Dish], paths: Sequence[Path], cached: CachedEncoder) -> dict[str, Lists]:
    names = sorted({name for dish in trained for name in dish.ingredients})

    def namer() -> Namer:
        if plan.namer == "vlm":
            return language_namer(names)
        return encoder_namer(trained, names, cached, load_encoder(cached.identity))

    taught = hashlib.sha256(repr([(dish.id, *dish.ingredients) for dish in trained]).encode()).hexdigest()[:16]
    votes = count_votes(paths, plan.views, namer, cached.folder / f"votes-{plan.namer}-{taught}")
    return {
        f"voted_{threshold}": {path: elected(counted, threshold) for path, counted in zip(paths, votes, strict=True)}
        for threshold in plan.thresholds
    }
