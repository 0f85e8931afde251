"""Everything that the photo tool has learnt, in one weights file."""

import json
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.sights import Food, Scene, Sights
from platewise.tools.photo.vif2 import QUANTITIES, IngredientPredictor, Regressor

SHIPPED = Path(__file__).parent / "data" / "vif2.safetensors"
FAMILIAR_DIRECTIONS = 24
_PACKED = ("steps", "step", "centre")


class PhotoModel(nn.Module):
    familiar: Tensor  # the main directions of the training photos' embeddings
    errors: Tensor  # the 10th and 90th percentiles of errors out of fold, in units of `error_scale`

    def __init__(self, encoder: str, sights: Sights, patch_width: int, regressors: int) -> None:
        super().__init__()
        self.encoder, self.sights, self._patch_width = encoder, sights, patch_width
        width = sights.of_foods.shape[1]
        self.predictor = IngredientPredictor(sights.of_foods[: sights.ingredients])
        self.regressors = nn.ModuleList(Regressor(patch_width, width) for _ in range(regressors))
        self.register_buffer("familiar", torch.zeros(FAMILIAR_DIRECTIONS, width))
        self.register_buffer("errors", torch.zeros(len(QUANTITIES), 2))

    def regress(self, maps: Tensor, areas: Tensor, shares: Tensor) -> Tensor:
        """The QUANTITIES of one plate, from its views and its ingredients' shares."""
        ingredients = self.predictor.embed(shares[None])
        return torch.cat([regressor(maps, areas, ingredients) for regressor in self.regressors]).mean(0)

    def save(self, path: Path) -> None:
        sights = self.sights
        tensors = {name: tensor.half().contiguous() for name, tensor in self.state_dict().items()} | sights.packed
        shape = [self.encoder, sights.foods, sights.scenes, sights.ingredients, self._patch_width, len(self.regressors)]
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, path, {"shape": json.dumps(shape, separators=(",", ":"))})

    @classmethod
    def load(cls, path: Path) -> "PhotoModel":
        try:
            with safe_open(path, "pt") as file:
                encoder, foods, scenes, ingredients, *sizes = json.loads(file.metadata()["shape"])
                packed = {name: file.get_tensor(name) for name in _PACKED}
                sights = Sights([Food(*one) for one in foods], [Scene(*one) for one in scenes], ingredients, packed)
                model = cls(encoder, sights, *sizes)
                model.load_state_dict({name: file.get_tensor(name) for name in model.state_dict()})
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise PlatewiseError(f"{path} holds no usable photo model. Make one with: platewise train photo") from error
        return model.eval()


def error_scale(estimates: Tensor) -> Tensor:
    """Errors grow a little more slowly than the amount does."""
    return (estimates + 1) ** 0.75
