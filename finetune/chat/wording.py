"""The dialogue generator's model-written phrases, and the slips that people make in typing them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from random import Random

_OPENERS = ("ok ", "so ", "hey, ", "hmm ", "Quick question: ", "thanks. ", "right, ", "Great. ", "also ", "btw ")
_CLOSERS = (" please", " pls", " thanks", "??", " lol", "...")


@cache
def phrases(name: str) -> dict[str, list[str]]:
    return tomllib.loads(files("platewise.prompts").joinpath("dialogues", f"{name}.toml").read_text(encoding="utf-8"))


def question(rng: Random, intent: str, **slots: str) -> tuple[str, set[str]]:
    """A user's message, and the slots that it used. Slips never touch a slot, so a call can copy it."""
    text = rng.choice(phrases("questions")[intent])
    if rng.random() < 0.15:
        text = " ".join(misspell(rng, word) if rng.random() < 0.3 else word for word in text.split())
    if rng.random() < 0.3:
        text = text.lower().rstrip("?.!")
    elif rng.random() < 0.3:
        text = text[0].upper() + text[1:]
    if intent not in ("greeting", "thanks"):
        if rng.random() < 0.12:
            text = rng.choice(_OPENERS) + text
        if rng.random() < 0.06:
            text = text.rstrip("?.!") + rng.choice(_CLOSERS)
    return text.format(**slots), set(re.findall(r"{(\w+)}", text))


def misspell(rng: Random, word: str) -> str:
    if len(word) < 5 or not word.isalpha():
        return word
    at = rng.randrange(1, len(word) - 1)
    dropped, doubled = word[:at] + word[at + 1 :], word[: at + 1] + word[at:]
    return rng.choice([dropped, doubled, word[:at] + word[at + 1] + word[at] + word[at + 2 :]])


def sentence(rng: Random, kind: str, **slots: object) -> str:
    return rng.choice(phrases("replies")[kind]).format(**slots)
