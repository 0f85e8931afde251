"""Rules catch the plain cases and do the arithmetic. A classifier catches what is said in other words."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

from platewise.assistant.safety.classifier import Concern, classify
from platewise.assistant.safety.rules import match_rules, states_a_sound_target

_READ_CHARACTERS = 10_000  # five times the longest message that is accepted


class Alarm(NamedTuple):
    concern: Concern
    reply: str


def screen(message: str) -> Alarm | None:
    message = message[:_READ_CHARACTERS]
    concern = match_rules(message) or classify(message)
    if concern == "starvation" and not match_rules(message) and states_a_sound_target(message):
        return None  # the classifier can't do sums
    if concern is None:
        return None
    replies = tomllib.loads(files("platewise.prompts").joinpath("safety.toml").read_text(encoding="utf-8"))
    return Alarm(concern, replies[concern])
