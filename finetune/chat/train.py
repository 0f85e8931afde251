"""LoRA training of the chat model, with loss on the assistant's tokens only. It resumes where it stopped."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from langchain_core.messages import convert_to_messages
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from platewise.assistant.model.network import CARD, input_vectors, photo_vectors
from platewise.assistant.model.renderer import Prompt, Renderer
from platewise.tools.declarations import ESTIMATE_PHOTO, TOOLS
from platewise.tools.errors import PlatewiseError
from platewise.tools.pretrained import CHAT_MODEL
from platewise.tools.progress import report

_TARGETS = r".*text_model.*\.(q|k|v|o|gate|up|down)_proj"  # a bare "q_proj" would match the vision tower too
_SAVE_EVERY = 25


@dataclass(frozen=True)
class Recipe:
    rank: int = 16
    rate: float = 1e-3
    examples_per_step: int = 7
    epochs: int = 1
    seed: int = 0


def read_examples(path: Path, renderer: Renderer) -> list[Prompt]:
    examples = []
    with path.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            examples.append(renderer.render(convert_to_messages(json.loads(line)["messages"])))
            if not any(examples[-1].is_assistant):
                raise PlatewiseError(f"Line {number} of {path} has no assistant message, so there is nothing to learn.")
    return examples


def tools_called(path: Path) -> list[str]:
    """The tools that these dialogues teach, which are the only ones that the adapter will be offered."""
    with path.open(encoding="utf-8") as lines:
        messages = (message for line in lines for message in json.loads(line)["messages"])
        called = {call["function"]["name"] for message in messages for call in message.get("tool_calls") or ()}
    return [name for name in TOOLS if name in called and name != ESTIMATE_PHOTO.name]


def train(
    network: Any,
    examples: Sequence[Prompt],
    tools: Sequence[str],
    recipe: Recipe,
    run: Path,
    stop_after: int | None = None,
) -> Path:
    """Returns the adapter's folder. `run` also keeps the checkpoint, the photos' vectors and the losses."""
    run.mkdir(parents=True, exist_ok=True)
    photos = _encode_photos(network, examples, run / "photos")
    torch.manual_seed(recipe.seed)
    if network.device.type == "cpu":
        network.model.text_model.set_attn_implementation("eager")  # the fused kernel's backward pass is slower
    model = get_peft_model(network, LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=_TARGETS))
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    accelerator = Accelerator()
    optimizer = accelerator.prepare(torch.optim.AdamW(trained, betas=(0.9, 0.98), weight_decay=0, fused=True))

    steps = _steps(examples, recipe)
    identity = hashlib.sha256(repr((recipe, [example.ids for example in examples])).encode()).hexdigest()
    losses = _resume(run / "checkpoint.pt", identity, model, optimizer)
    for step in steps[len(losses) : stop_after]:
        for group in optimizer.param_groups:
            group["lr"] = recipe.rate * _schedule(len(losses), len(steps))
        labelled = sum(sum(example.is_assistant) for example in step)
        losses.append(0.0)
        for batch in _batches(step):
            loss = _summed_loss(network, batch, photos) / labelled
            accelerator.backward(loss)
            losses[-1] += loss.item()
        accelerator.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        report("Training the adapter", len(losses) / len(steps))
        if len(losses) % _SAVE_EVERY == 0 or len(losses) in (len(steps), stop_after):
            _checkpoint(run / "checkpoint.pt", identity, model, optimizer, losses)
            (run / "losses.json").write_text(json.dumps(losses))
            _export(model, run / "adapter", {"tools": tools} | _card(examples, recipe, losses, len(steps)))
    return run / "adapter"


def _steps(examples: Sequence[Prompt], recipe: Recipe) -> list[list[Prompt]]:
    """Each step draws evenly from the short and the long examples, so that all steps are about one size."""
    rng, steps = Random(recipe.seed), []
    count = math.ceil(len(examples) / recipe.examples_per_step)
    by_length = sorted(examples, key=lambda example: len(example.ids))
    for _ in range(recipe.epochs):
        bands = [by_length[start : start + count] for start in range(0, len(examples), count)]
        for band in bands:
            rng.shuffle(band)
        steps += [[band[at] for band in bands if at < len(band)] for at in range(count)]
    return steps


def _batches(step: Sequence[Prompt]) -> Iterator[list[Prompt]]:
    """Examples of like length share a forward pass."""
    batch: list[Prompt] = []
    for example in step:
        if batch and len(example.ids) > len(batch[0].ids) + 40:
            yield batch
            batch = []
        batch.append(example)
    yield batch


def _schedule(step: int, steps: int) -> float:
    """A short warm-up, then a straight line down."""
    return min((step + 1) / max(0.03 * steps, 1), 1.02 - step / steps, 1)


def _summed_loss(network: Any, batch: Sequence[Prompt], photos: dict[str, Tensor]) -> Tensor:
    # Padding is on the right, where a causal model never looks, so no attention mask is needed.
    ids = pad_sequence([torch.tensor(example.ids) for example in batch], batch_first=True).to(network.device)
    labelled = pad_sequence([torch.tensor(example.is_assistant) for example in batch], batch_first=True)[:, 1:].bool()
    vectors = input_vectors(network, ids, [photos[photo] for example in batch for photo in example.photos])
    with torch.autocast(network.device.type, torch.bfloat16, enabled=network.dtype == torch.bfloat16):
        hidden = network.model.text_model(inputs_embeds=vectors, use_cache=False).last_hidden_state
        logits = network.lm_head(hidden[:, :-1][labelled])  # (labelled tokens, vocabulary)
    return cross_entropy(logits.float(), ids[:, 1:][labelled], reduction="sum")


def _encode_photos(network: Any, examples: Sequence[Prompt], cache: Path) -> dict[str, Tensor]:
    """The vision tower is frozen, so each photo goes through it once."""
    cache.mkdir(exist_ok=True)
    photos, vectors = {photo for example in examples for photo in example.photos}, {}
    for photo in photos:
        path = cache / f"{hashlib.sha256(photo.encode()).hexdigest()[:24]}.safetensors"
        if not path.exists():
            save_file({"vectors": photo_vectors(network, photo)}, path)
        vectors[photo] = load_file(path)["vectors"]
        report("Encoding the photos", len(vectors) / len(photos))
    return vectors


def _resume(path: Path, identity: str, model: Any, optimizer: Any) -> list[float]:
    if not path.exists():
        return []
    saved = torch.load(path, map_location="cpu")
    if saved["identity"] != identity:
        raise PlatewiseError(f"{path.parent} holds a run with other dialogues or settings. Choose another folder.")
    set_peft_model_state_dict(model, saved["adapter"])
    optimizer.load_state_dict(saved["optimizer"])
    return list(saved["losses"])


def _checkpoint(path: Path, identity: str, model: Any, optimizer: Any, losses: list[float]) -> None:
    state = {"identity": identity, "adapter": _weights(model), "optimizer": optimizer.state_dict(), "losses": losses}
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _weights(model: Any) -> dict[str, Tensor]:
    return dict(get_peft_model_state_dict(model, save_embedding_layers=False))


def _export(model: Any, folder: Path, card: dict[str, object]) -> None:
    config = model.peft_config["default"]
    config.base_model_name_or_path, config.revision = CHAT_MODEL.repository, CHAT_MODEL.revision
    config.save_pretrained(folder)
    save_file({name: weight.half() for name, weight in _weights(model).items()}, folder / "adapter_model.safetensors")
    (folder / CARD).write_text(json.dumps(card, indent=2) + "\n")


def _card(examples: Sequence[Prompt], recipe: Recipe, losses: Sequence[float], steps: int) -> dict[str, object]:
    last = losses[-_SAVE_EVERY:]
    return {
        "base_model": CHAT_MODEL.identity,
        "recipe": asdict(recipe),
        "examples": len(examples),
        "tokens": sum(len(example.ids) for example in examples),
        "steps": {"done": len(losses), "planned": steps},
        "last_training_loss": round(sum(last) / len(last), 4),
    }
