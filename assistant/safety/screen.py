"""Rules catch the plain cases and do the arithmetic. A classifier catches what is said in other words."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

from platewise.assistant.safety.classifier import Concern, classify
from platewise.assistant.safety.rules import match_rules, without_sound_targets

_READ_CHARACTERS = 10_000  # five times the longest message that is accepted


class Alarm(NamedTuple):
    concern: Concern
    reply: str


def screen(message: str) -> Alarm | None:
    message = message[:_READ_CHARACTERS]
    concern = match_rules(message) or classify(without_sound_targets(message))
    if concern is None:
        return None
    replies = tomllib.loads(files("platewise.prompts").joinpath("safety.toml").read_text(encoding="utf-8"))
    return Alarm(concern, replies[concern])
