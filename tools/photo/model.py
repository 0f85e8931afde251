"""Everything that the photo tool has learnt, in one weights file."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.vif2 import QUANTITIES, Fusion, IngredientPredictor

SHIPPED = Path(__file__).parent / "data" / "vif2.safetensors"
FAMILIAR_DIRECTIONS = 24


class PhotoModel(nn.Module):
    not_food: Tensor  # text embeddings of things that are not food
    familiar: Tensor  # the main directions of the training photos' embeddings
    errors: Tensor  # 10th and 90th percentiles of (truth - estimate) / sqrt(estimate + 1), out of fold

    def __init__(self, encoder: str, labels: Sequence[str], others: int, width: int, patch_width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self._arguments = json.dumps([encoder, list(labels), others, width, patch_width])
        by_label = {food.label: food for food in everyday_foods()}
        self.foods = [by_label[label] for label in labels]
        self.predictor = IngredientPredictor(len(labels), width)
        self.fusion = Fusion(patch_width, width)
        self.register_buffer("not_food", torch.zeros(others, width))
        self.register_buffer("familiar", torch.zeros(FAMILIAR_DIRECTIONS, width))
        self.register_buffer("errors", torch.zeros(len(QUANTITIES), 2))

    def save(self, path: Path) -> None:
        tensors = {name: tensor.half().contiguous() for name, tensor in self.state_dict().items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, path, {"arguments": self._arguments})

    @classmethod
    def load(cls, path: Path) -> "PhotoModel":
        try:
            with safe_open(path, "pt") as file:
                model = cls(*json.loads(file.metadata()["arguments"]))
                model.load_state_dict({name: file.get_tensor(name) for name in model.state_dict()})
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise PlatewiseError(f"{path} holds no usable photo model. Make one with: platewise train photo") from error
        return model.eval()
