"""Ingredients from a photo alone: a namer looks at several views of it, and each view votes."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import torch
from PIL import Image, ImageOps

from platewise.finetune.photo.dishes import Dish
from platewise.finetune.photo.predictor import fit_predictor, name_prompt
from platewise.tools.catalog.words import key, phrases, words
from platewise.tools.photo.encoder import Encoder
from platewise.tools.photo.images import load_photo, to_jpeg
from platewise.tools.progress import report

Namer = Callable[[Image.Image], set[str]]

_LEAST_CROP = 0.7  # of the area
_NAMED = 0.25  # of the likeliest ingredient's chance
_QUESTION = "What foods and ingredients are in this photo? List them, separated by commas."
_MOST_TOKENS = 30
_LONGEST_NAME = 4  # words


def views(photo: Image.Image, count: int) -> list[Image.Image]:
    """The photo, and then by turns a rotation, a flip, a crop and a greyscale copy. The same each time."""
    rng = Random(0)

    def rotation(view: Image.Image) -> Image.Image:
        return view.rotate(rng.uniform(15, 345), Image.Resampling.BILINEAR)

    def crop(view: Image.Image) -> Image.Image:
        side = rng.uniform(_LEAST_CROP, 0.95) ** 0.5
        left, top = (rng.uniform(0, 1 - side) * length for length in view.size)
        return view.crop((left, top, left + side * view.width, top + side * view.height))

    changes = (rotation, ImageOps.mirror, crop, lambda view: ImageOps.grayscale(view).convert("RGB"))
    later = (changes[at % 4](photo if at < 4 else crop(photo)) for at in range(count - 1))
    return [photo, *later]


def count_votes(paths: Sequence[Path], count: int, namer: Callable[[], Namer], cache: Path) -> list[Counter[str]]:
    """`cache` keeps each photo's votes, so the namer is made only if a photo is new."""
    cache.mkdir(parents=True, exist_ok=True)
    name, votes = None, []
    for path in paths:
        kept = cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()[:24]}-{count}.json"
        if not kept.exists():
            name = name or namer()
            counted = Counter(found for view in views(load_photo(path), count) for found in name(view))
            kept.with_suffix(".partial").write_text(json.dumps(counted), encoding="utf-8")
            kept.with_suffix(".partial").replace(kept)
        votes.append(Counter[str](json.loads(kept.read_bytes())))
        report("Voting on the ingredients", len(votes) / len(paths))
    return votes


def elected(votes: Counter[str], threshold: int) -> list[str]:
    return sorted(name for name, count in votes.items() if count >= threshold)


def encoder_namer(dishes: Sequence[Dish], names: Sequence[str], cached: Encoder, encoder: Encoder) -> Namer:
    """The encoder's match to each name, corrected on one photo of each training dish."""
    dishes = [dish for dish in dishes if dish.ingredients]
    pooled = torch.cat([cached.photos([load_photo(dish.photo)]).pooled for dish in dishes])
    present = torch.tensor([[float(name in dish.ingredients) for name in names] for dish in dishes])
    predictor = fit_predictor(cached.texts([*map(name_prompt, names)]), pooled, present / present.sum(1, keepdim=True))

    def name(view: Image.Image) -> set[str]:
        chances = predictor(encoder.photos([view]).pooled)[0].softmax(0)
        return {names[at] for at in (chances >= _NAMED * chances.max()).nonzero().flatten().tolist()}

    return name


def language_namer(names: Sequence[str]) -> Namer:
    """The vision-language model without its adapter. Only the vocabulary's names count in what it writes."""
    from langchain_core.messages import HumanMessage

    from platewise.assistant.model.chat import local_model

    model = local_model("none").model_copy(update={"max_tokens": _MOST_TOKENS})
    known = {key(name): name for name in names}

    def name(view: Image.Image) -> set[str]:
        image = {"type": "image", "base64": base64.b64encode(to_jpeg(view)).decode(), "mime_type": "image/jpeg"}
        said = model.invoke([HumanMessage([image, {"type": "text", "text": _QUESTION}])]).text
        return {known[phrase] for phrase in phrases(words(said), known, _LONGEST_NAME) if phrase in known}

    return name
