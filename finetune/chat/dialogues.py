"""The dialogue generator: simulated users, the real tools, and replies built from their results."""

import base64
import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random

from langchain_core.messages import BaseMessage, convert_to_openai_messages

from platewise.assistant.grounding import Grounds, split_sentences
from platewise.assistant.history import RECENT, context_after, prompt
from platewise.assistant.turns import PHOTO_CALL, Exchange, Step
from platewise.finetune.chat import requests
from platewise.finetune.chat.replies import reply_to
from platewise.finetune.chat.requests import Request, follow_up, pick, request
from platewise.finetune.chat.wording import question, sentence
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.meals.meal import Meal, item_of
from platewise.tools.photo.estimate import estimate_photo
from platewise.tools.photo.images import load_photo, to_jpeg
from platewise.tools.photo.ranges import with_wide_ranges
from platewise.tools.progress import report

_DRILLS_PER_DIALOGUE = 2.5
_DIALOGUES_PER_PHOTO = 12  # each photo costs as much to encode as a few hundred tokens do to train on


def write_dialogues(photos: Sequence[Path], count: int, seed: int, out: Path) -> dict[str, int]:
    """`count` dialogues, and drills: lone messages that end at the call, which teach routing for few tokens."""
    rng = Random(seed)
    photos = rng.sample(sorted(photos), min(len(photos), math.ceil(count / _DIALOGUES_PER_PHOTO)))
    tally = {"dialogues": 0, "turns": 0, "drills": round(count * _DRILLS_PER_DIALOGUE), "ungrounded": 0}
    examples = [_drill(rng) for _ in range(tally["drills"])]
    for done in range(1, count + 1):
        hidden, shown = _dialogue(rng, photos)
        if any(map(_faults, shown)):
            tally["ungrounded"] += 1  # the check would stop such a reply, so the model must not learn it
        else:
            examples.append(prompt([*hidden, *shown[:-1]], shown[-1], _read_photo))
            tally["dialogues"] += 1
            tally["turns"] += len(shown)
        report("Writing dialogues", done / count)
    rng.shuffle(examples)
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"messages": convert_to_openai_messages(example)}) + "\n" for example in examples)
    return tally


def _drill(rng: Random) -> list[BaseMessage]:
    asked = request(rng, pick(rng, requests.ANYTHING))
    if not asked.calls:
        return prompt([], _answer(rng, asked, []), _read_photo)
    return prompt([], Exchange(text=asked.text, steps=(Step(call=asked.calls[0], text=""),)), _read_photo)[:-1]


def _dialogue(rng: Random, photos: Sequence[Path]) -> tuple[list[Exchange], list[Exchange]]:
    """The exchanges that have passed into the state, and those that the model sees."""
    opening = pick(rng, {"photo": 62, "state": 26, "nothing": 12})
    hidden = [_photo_exchange(rng, [], [])] * RECENT if opening == "state" else []
    shown = [_photo_exchange(rng, photos, [])] if opening == "photo" else []
    for _ in range(rng.choice([3, 4, 4, 4] if opening != "nothing" else [2, 3]) - len(shown)):
        earlier = [*hidden, *shown]
        if shown and rng.random() < 0.07:
            shown.append(_photo_exchange(rng, photos, earlier))
        else:
            shown.append(_answer(rng, _next_request(rng, shown), earlier))
    return hidden, shown


def _next_request(rng: Random, shown: Sequence[Exchange]) -> Request:
    last = shown[-1].steps[-1] if shown and shown[-1].steps else None
    if last and last.result and rng.random() < 0.25 and (asked := follow_up(rng, last.call)):
        return asked
    asked = request(rng, pick(rng, requests.ANYTHING))
    roll = rng.random()
    if asked.intent.startswith("assess") and roll < 0.1:
        also = request(rng, rng.choice(["more", "less", "facts_nutrient"]))
        joint = rng.choice([" and ", " And ", " Also, "])
        return Request(asked.intent, asked.text + joint + also.text, asked.calls + also.calls)
    if asked.intent.startswith("more") and roll < 0.12:
        return Request(asked.intent, f"{question(rng, 'restriction')[0]} {asked.text}", asked.calls)
    return asked


def _photo_exchange(rng: Random, photos: Sequence[Path], earlier: Sequence[Exchange]) -> Exchange:
    """A real photo through the real estimator, or a made-up plate without pixels, for foods that no photo shows."""
    photo = rng.choice(photos) if photos and rng.random() < 0.5 else None
    meal = _estimate(photo) if photo else _made_up_meal(rng)
    roll = rng.random()
    asked = Request("photo", "" if roll < 0.3 else question(rng, "photo")[0], ())
    if roll > 0.7:
        asked = request(rng, pick(rng, requests.ABOUT_THE_MEAL))
        if not meal.is_food or asked.intent in ("facts_all", "facts_energy"):
            asked = Request("photo", asked.text, ())
    exchange = Exchange(
        text=asked.text, photo_id=str(photo) if photo else None, steps=(Step.of(PHOTO_CALL, meal),), meal=meal
    )
    if not asked.calls:
        return exchange.model_copy(update={"reply": " ".join(reply_to(rng, meal))})
    answer = _answer(rng, asked, [*earlier, exchange])
    reply = f"{next(reply_to(rng, meal))} {answer.reply}"
    return exchange.model_copy(update={"steps": exchange.steps + answer.steps, "reply": reply})


def _made_up_meal(rng: Random) -> Meal:
    if rng.random() < 0.1:
        return Meal(is_food=False)
    foods = rng.sample([food for food in everyday_foods() if food.role != "garnish"], rng.choice([1, 1, 2, 2, 3, 4]))
    items = [item_of(food, max(round(food.portion.amount * rng.uniform(0.6, 1.3)), 1)) for food in foods]
    return with_wide_ranges(Meal(items=tuple(items)))


def _answer(rng: Random, asked: Request, earlier: Sequence[Exchange]) -> Exchange:
    context = context_after(earlier, asked.text)
    steps = []
    for call in asked.calls:
        steps.append(Step.run(call, context))
        if steps[-1].result is None:
            break
    parts = [sentence(rng, asked.intent)] if not steps or asked.intent == "ate" else []
    parts += [part for step in steps for part in reply_to(rng, step.result, compare=asked.intent != "ate")]
    return Exchange(text=asked.text, steps=tuple(steps), reply=" ".join(parts), meal=context.meal)


def _faults(exchange: Exchange) -> list[str]:
    grounds = Grounds([step.text for step in exchange.steps], [exchange.text])
    return [f"{fault}: {part}" for part in split_sentences(exchange.reply) if (fault := grounds.fault(part))]


@cache
def _estimate(photo: Path) -> Meal:
    return estimate_photo(photo)


@cache
def _read_photo(path: str) -> str:
    return base64.b64encode(to_jpeg(load_photo(path))).decode()
