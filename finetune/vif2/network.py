"""A timm backbone with the fusion at one site, and a head for each quantity."""

from contextlib import ExitStack
from typing import Any

import timm
import torch
from timm.models.inception_v3 import InceptionAux
from torch import Tensor, nn

from platewise.finetune.vif2.recipes import BACKBONES, NO_FUSION
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.fusion import Fusion
from platewise.tools.photo.vif2 import QUANTITIES

_HEAD_WIDTH = 4096
_MIXED_6E_WIDTH = 768
_AUXILIARY_SIDE_PX = 299  # the branch's kernels fit no smaller map


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.each = nn.ModuleList(
            nn.Sequential(nn.Linear(width, _HEAD_WIDTH), nn.ReLU(), nn.Linear(_HEAD_WIDTH, 1)) for _ in QUANTITIES
        )

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([head(features) for head in self.each], 1)


class Network(nn.Module):
    backbone: Any
    scale: Tensor

    def __init__(self, backbone: str, site: str, side_px: int, text_width: int, *, pretrained: bool = True) -> None:
        super().__init__()
        sites, self.side_px = BACKBONES[backbone].sites, side_px
        if site not in (*sites, NO_FUSION):
            raise PlatewiseError(f"{backbone} has no site {site}. Choose from: {', '.join([*sites, NO_FUSION])}.")
        self.is_transformer, has_branch = backbone.startswith("vit"), site.endswith("_aux")
        if has_branch and side_px < _AUXILIARY_SIDE_PX:
            raise PlatewiseError(f"{site} needs photos of {_AUXILIARY_SIDE_PX} pixels. Choose the site mixed6e.")
        options: dict[str, Any] = {"img_size": side_px} if self.is_transformer else {}
        try:
            self.backbone = timm.create_model(BACKBONES[backbone].timm_name, pretrained, **options)
        except OSError as error:
            raise PlatewiseError(f"The ImageNet weights of {backbone} can't be downloaded. {error}") from error
        self.backbone.reset_classifier(0)
        self.heads = Heads(self.backbone.num_features)
        if has_branch:  # a new one, as timm's checkpoint has none
            self.backbone.AuxLogits, self.backbone.aux_logits = InceptionAux(_MIXED_6E_WIDTH, 1), True
            self.backbone.AuxLogits.fc = Heads(self.backbone.AuxLogits.conv1.conv.out_channels)
        self.site = sites.get(site)
        self.fusion = Fusion(text_width, self._width_at_site(), as_token=self.is_transformer) if self.site else None
        self.register_buffer("scale", torch.ones(len(QUANTITIES)))

    def forward(self, pixels: Tensor, ingredients: Tensor) -> list[Tensor]:
        """The estimates, (photos, quantities), and then those of the auxiliary branch if there is one."""
        with ExitStack() as hooks:
            if (fusion := self.fusion) is not None:
                hooks.enter_context(self._hook(lambda _, __, features: fusion(features, ingredients)))
            output = self.backbone(pixels.contiguous(memory_format=torch.channels_last))
        features, *auxiliary = output if isinstance(output, tuple) else [output]
        return [estimates * self.scale for estimates in (self.heads(features), *auxiliary)]

    def _hook(self, hook: Any) -> Any:
        return self.backbone.get_submodule(self.site).register_forward_hook(hook)

    @torch.no_grad()
    def _width_at_site(self) -> int:
        shapes: list[torch.Size] = []
        with self._hook(lambda _, __, features: shapes.append(features.shape)):
            self.backbone.eval()(torch.zeros(1, 3, self.side_px, self.side_px))
        return shapes[0][-1 if self.is_transformer else 1]
