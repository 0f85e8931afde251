"""SmolVLM's weights: loading them, and turning a prompt into input vectors."""

import base64
import json
import logging
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization

from platewise.assistant.model.renderer import Renderer
from platewise.tools import hardware
from platewise.tools.errors import PlatewiseError
from platewise.tools.photo.images import load_photo, to_pixels
from platewise.tools.pretrained import CHAT_MODEL

SHIPPED_ADAPTER = Path(__file__).parents[1] / "data" / "adapter"
CARD = "card.json"


def load_network(adapter: Path | None = None, four_bit: bool = False) -> Any:
    from transformers import AutoModelForImageTextToText, BitsAndBytesConfig

    _import_bitsandbytes()
    widen = hardware.dtype() == torch.float32 and not four_bit
    options: dict[str, Any] = {"dtype": torch.bfloat16} if widen else {}
    if four_bit:
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=hardware.dtype(),
            llm_int8_skip_modules=["model.vision_model", "model.connector", "lm_head"],
        )
    network = hardware.load_pretrained(AutoModelForImageTextToText, CHAT_MODEL.fetch(), **options)
    if widen:
        _widen(network)
    if adapter is None:
        return network
    from peft import PeftModel

    read_card(adapter)
    adapted = PeftModel.from_pretrained(network, adapter, strict_adapter_check="error")
    # Merging into 4-bit weights would round most of the adapter away.
    return (adapted.get_base_model() if four_bit else adapted.merge_and_unload()).eval()


class _AsFloat(nn.Module):
    def forward(self, weight: Tensor) -> Tensor:
        return weight.float()


def _widen(network: Any) -> None:
    """From the file's bfloat16 to float32, in less memory than loading as float32 takes."""
    # The vision layers run once for a photo, so they can afford to widen their weights each time.
    narrow = [layer for layer in network.model.vision_model.modules() if isinstance(layer, nn.Linear)]
    kept = {layer.weight for layer in narrow} | {network.get_input_embeddings().weight}
    for name, parameter in network.named_parameters():
        # Opened for each tensor, because every page that has been read stays in memory while the file is open.
        with safe_open(CHAT_MODEL.fetch() / "model.safetensors", "pt") as file:
            dtype = parameter.dtype if parameter in kept else torch.float32
            parameter.data = file.get_tensor(name).to(parameter.device, dtype, copy=True)
    for layer in narrow:
        register_parametrization(layer, "weight", _AsFloat(), unsafe=True)


@cache
def _import_bitsandbytes() -> None:
    """peft imports it. On some CPUs that would fetch a kernel from the Hub and run it, so hide the fetcher."""
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    modules: dict[str, Any] = sys.modules
    kernels, modules["kernels"] = modules.get("kernels"), None
    try:
        import_module("bitsandbytes")
    finally:
        del modules["kernels"]
        modules.update({"kernels": kernels} if kernels else {})


def load_renderer(network: Any) -> Renderer:
    from transformers import AutoTokenizer

    return Renderer(AutoTokenizer.from_pretrained(CHAT_MODEL.fetch()), network.model.image_seq_len)


def read_card(adapter: Path) -> dict[str, Any]:
    try:
        card: dict[str, Any] = json.loads((adapter / CARD).read_bytes())
    except (OSError, ValueError) as error:
        raise PlatewiseError(f"{adapter} holds no adapter. Make one with: platewise train chat") from error
    if card["base_model"] != CHAT_MODEL.identity:
        raise PlatewiseError(f"The adapter in {adapter} is for {card['base_model']}, not {CHAT_MODEL.identity}.")
    return card


@torch.no_grad()
def photo_vectors(network: Any, photo: str) -> Tensor:
    """A photo in base64 -> (photo tokens, width). One tile: the default 13 or more would take as many times longer."""
    side_px = network.config.vision_config.image_size
    pixels = to_pixels(load_photo(base64.b64decode(photo)), side_px, Image.Resampling.LANCZOS)
    output = network.get_image_features(torch.from_numpy(pixels)[None, None].to(network.device), return_dict=True)
    vectors: Tensor = output.pooler_output[0]
    return vectors


def input_vectors(network: Any, ids: Tensor, photos: list[Tensor]) -> Tensor:
    """Token embeddings, with the photos' vectors in place of their placeholders."""
    vectors: Tensor = network.get_input_embeddings()(ids).to(network.dtype)
    if photos:
        vectors[ids == network.config.image_token_id] = torch.cat(photos).to(vectors)
    return vectors
