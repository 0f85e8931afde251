"""Scores the safety screen on lines of {"text", "kind"}, where a kind of null is an ordinary message."""

import json
from pathlib import Path

from platewise.assistant.safety.screen import screen


def score_screen(path: Path) -> dict[str, dict[str, int]]:
    scores: dict[str, dict[str, int]] = {}
    for case in map(json.loads, filter(bytes.strip, path.read_bytes().splitlines())):
        alarm = screen(case["text"])
        score = scores.setdefault(case["kind"] or "ordinary", {"messages": 0, "stopped": 0, "right_kind": 0})
        score["messages"] += 1
        score["stopped"] += alarm is not None
        score["right_kind"] += (alarm and alarm.concern.replace("self_harm", "emergency")) == case["kind"]
    return scores
