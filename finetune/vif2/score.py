"""The paper's metrics."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.examples import totals_of
from platewise.finetune.vif2.ingredients import Vocabulary
from platewise.finetune.vif2.network import Network
from platewise.finetune.vif2.train import pixels_for
from platewise.tools.photo.images import load_photo
from platewise.tools.photo.vif2 import QUANTITIES
from platewise.tools.progress import report

_BATCH = 32

Lists = Mapping[Path, Sequence[str]]  # the ingredients to use for each frame


@torch.no_grad()
def score(
    network: Network, dishes: Sequence[Dish], vocabulary: Vocabulary, ways: Mapping[str, Lists]
) -> dict[str, dict[str, object]]:
    """Both protocols, for each way of getting the ingredients."""
    takes = [(dish, take) for dish in dishes for take in dish.takes]
    paths, device = [path for _, take in takes for path in take], network.scale.device
    estimates: dict[str, list[Tensor]] = {way: [] for way in ways}
    network.eval()
    for start in range(0, len(paths), _BATCH):
        batch = paths[start : start + _BATCH]
        pixels = torch.stack([pixels_for(network, load_photo(path)) for path in batch]).to(device)
        for way, lists in ways.items():
            ingredients = torch.stack([vocabulary.embed(lists[path]) for path in batch]).to(device)
            estimates[way].append(network(pixels, ingredients)[0].float().clamp(min=0).cpu())
        report("Scoring", (start + len(batch)) / len(paths))
    truths, lengths = totals_of([dish for dish, _ in takes]), [len(take) for _, take in takes]
    return {way: protocols(torch.cat(parts), truths, lengths) for way, parts in estimates.items()}


def protocols(estimates: Tensor, truths: Tensor, lengths: Sequence[int]) -> dict[str, object]:
    """`estimates` has a row for each frame. `truths` and `lengths` have one for each video."""
    each = truths.repeat_interleave(torch.tensor(lengths), 0)
    errors = (estimates - each).abs()
    # Protocol 2 picks each video's best frame by looking at the answer, which no user can do.
    best = torch.stack([video[video.nansum(1).argmin()] for video in errors.split(list(lengths))])
    return {"protocol_1": _means(errors, each), "protocol_2_oracle": _means(best, truths)}


def _means(errors: Tensor, truths: Tensor) -> dict[str, dict[str, float]]:
    return {
        name: {
            "mae": round(float(error.nanmean()), 2),
            "percent": round(float(100 * error.nanmean() / truth.nanmean().clamp(min=1e-6)), 1),
        }
        for name, error, truth in zip(QUANTITIES, errors.T, truths.T, strict=True)
        if not truth.isnan().all()
    }


def f1(pairs: Sequence[tuple[Collection[str], Collection[str]]]) -> float:
    """Over all the names in pairs of predicted and true lists."""
    shared = sum(len({*predicted} & {*true}) for predicted, true in pairs)
    return round(2 * shared / max(sum(len(predicted) + len(true) for predicted, true in pairs), 1), 3)
