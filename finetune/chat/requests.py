"""What a simulated user asks next, and the tool calls that would answer it."""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import get_args

from platewise.assistant.turns import ToolCall
from platewise.finetune.chat.wording import misspell, question
from platewise.tools.advice.assessment import Goal
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.catalog.starter import read_records
from platewise.tools.catalog.words import DATA
from platewise.tools.nutrients import MEASURES, Nutrient

# Intents, and how often each comes up.
ABOUT_THE_MEAL = {
    **{f"assess_{goal}": 3 for goal in get_args(Goal)},
    **{"assess_general": 5, "assess_weight_loss": 9, "facts_all": 3, "facts_energy": 3, "facts_nutrient": 9},
    **{"more": 13, "more_energy": 1, "more_filling": 1, "less": 7, "less_energy": 3},
}
ABOUT_A_FOOD = {
    "lookup_all": 5,
    "lookup_energy": 4,
    "lookup_nutrient": 6,
    "compare_nutrient": 3,
    "compare_energy": 2,
    "ate": 3,
}
NEEDS_NO_TOOL = {
    **{"edit": 2, "diary": 2, "allergen": 2, "restriction": 1, "no_source": 4, "off_topic": 4},
    **{"greeting": 1, "thanks": 2, "help": 1},
}
ANYTHING = ABOUT_THE_MEAL | ABOUT_A_FOOD | NEEDS_NO_TOOL

_SOUGHT: dict[Nutrient, float] = {
    "protein": 6,
    "fiber": 3,
    "calcium": 1,
    "iron": 1,
    "potassium": 1,
    "carbs": 1,
    "fat": 1,
}
_LIMITED: dict[Nutrient, float] = {"fat": 3, "carbs": 3, "sugar": 3, "sodium": 3, "saturated_fat": 2, "protein": 0.3}
_BY_DIRECTION = {"more": _SOUGHT, "less": _LIMITED}
_ASKED: dict[Nutrient, float] = dict.fromkeys(MEASURES, 1.0) | {"protein": 3.0, "carbs": 2.0, "sodium": 1.5, "fat": 1.5}
_AMOUNTS = ("2 ", "three ", "100g ", "200 g of ", "a bowl of ", "a cup of ", "some ", "a slice of ", "a large ")


@dataclass(frozen=True)
class Request:
    intent: str
    text: str
    calls: tuple[ToolCall, ...]


def pick(rng: Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def request(rng: Random, intent: str) -> Request:
    kind, _, detail = intent.partition("_")
    nutrient, spoken = _nutrient(rng, _BY_DIRECTION.get(kind, _ASKED))
    foods = [_food(rng), _food(rng)]
    amount = rng.choice(_AMOUNTS) if intent in ABOUT_A_FOOD and rng.random() < 0.1 else ""
    text, used = question(rng, intent, nutrient=spoken, food=amount + foods[0], food2=foods[1])
    about = {"all": "all", "energy": "calories", "filling": "fiber"}.get(detail, nutrient)
    if kind == "facts":
        call = ToolCall(name="describe_meal", args={"nutrient": about})
    elif kind == "assess":
        call = ToolCall(name="assess_meal", args={"goal": detail})
    elif kind in ("more", "less"):
        call = ToolCall(name="suggest_foods", args={"nutrient": about, "change": kind})
    elif intent in ABOUT_A_FOOD:
        named = sorted(foods[: 1 + ("food2" in used)], key=text.find)
        call = ToolCall(name="search_foods", args={"foods": named, "nutrient": "all" if kind == "ate" else about})
    else:
        return Request(intent, text, ())
    return Request(intent, text, (call,))


def follow_up(rng: Random, last: ToolCall) -> Request | None:
    """A message that means nothing without the call before it."""
    if last.name == "suggest_foods" and rng.random() < 0.6:
        return Request("another", question(rng, "another")[0], (last,))
    if last.name == "search_foods" and rng.random() < 0.5:
        food = _food(rng)
        intent, text, changed = "next_food", question(rng, "next_food", food=food)[0], {"foods": [food]}
        return Request(intent, text, (ToolCall(name=last.name, args=last.args | changed),))
    if "nutrient" not in last.args:
        return None
    nutrient, spoken = _nutrient(rng, _BY_DIRECTION.get(last.args.get("change", ""), _ASKED))
    intent = "facts_nutrient" if last.name == "search_foods" and rng.random() < 0.3 else "next_nutrient"
    text = question(rng, intent, nutrient=spoken)[0]
    if any(word in text.lower() for word in ("meal", "plate", "lunch", "dinner", "breakfast", "photo")):
        return None
    return Request(intent, text, (ToolCall(name=last.name, args=last.args | {"nutrient": nutrient}),))


def _nutrient(rng: Random, weights: dict[Nutrient, float]) -> tuple[Nutrient, str]:
    nutrient = rng.choices(list(weights), list(weights.values()))[0]
    spoken = rng.choice(MEASURES[nutrient].words)
    return nutrient, misspell(rng, spoken) if rng.random() < 0.06 else spoken


def _food(rng: Random) -> str:
    roll = rng.random()
    if roll < 0.04:  # in no catalog
        return "".join(rng.choice("bdfgklmprstvz") + rng.choice("aeiou") for _ in range(rng.randint(3, 4)))
    if roll < 0.22:
        return rng.choice(_catalog_names())
    food = rng.choice(everyday_foods())
    name = rng.choice([food.label, food.label, *food.aliases])
    return misspell(rng, name) if roll < 0.3 else name


@cache
def _catalog_names() -> list[str]:
    names = (record.name.lower().replace(",", "") for record in read_records(DATA))
    return [name for name in names if len(name.split()) <= 3 and name.replace(" ", "").isalpha() and len(name) < 30]
