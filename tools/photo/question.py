"""The one question whose answer would narrow the calorie range most."""

from collections import Counter
from collections.abc import Iterator, Sequence

from platewise.tools.meals.meal import Meal, MealItem, Question
from platewise.tools.meals.placing import AS_SAID, NAMED
from platewise.tools.nutrients import number
from platewise.tools.photo.ranges import PORTION_SPREAD
from platewise.tools.photo.servings import Reading
from platewise.tools.photo.sights import Sights

_WORTH_ASKING_KCAL = 45  # the standard deviation that the answer would take away
_RIVALS = 2
_IN_ITS_PLACE = 0.1  # the likeness of names below which a food is another part of the meal
_LEAST_CHANCE = 0.08
_UNLIKE = 0.25  # in energy a gram. Nobody wants to choose between two names for the same calories.
_SIZES = (0.65, 1.5)


def ask(meal: Meal, sights: Sights, readings: Sequence[Reading]) -> Question | None:
    places = {sights.foods[at].name: at for reading in readings for at in reading.foods}
    plate = [places[item.name] for item in meal.items if item.name in places]
    candidates = [
        *(_how_much(item) for item in meal.items if AS_SAID not in item.assumptions),
        *(
            candidate
            for item in meal.items
            if item.name in places and not {AS_SAID, NAMED} & {*item.assumptions}
            for candidate in _which(item, places[item.name], plate, sights, readings)
        ),
    ]
    variance, question = max(candidates, key=lambda candidate: candidate[0], default=(0, None))
    return question if variance >= _WORTH_ASKING_KCAL**2 else None


def _how_much(item: MealItem) -> tuple[float, Question]:
    amounts = sorted({5 * max(round(item.grams * size / 5), 1) for size in _SIZES} | {round(item.grams)})
    text = f"How much {item.name} was there? I assumed {number(item.grams)} g."
    question = Question(text=text, item=item.name, answers=tuple(f"{grams} g" for grams in amounts))
    return (PORTION_SPREAD * (item.nutrients.energy_kcal or 0)) ** 2, question


def _which(
    item: MealItem, at: int, plate: list[int], sights: Sights, readings: Sequence[Reading]
) -> Iterator[tuple[float, Question]]:
    """Each reading votes for the food that it has in this one's place."""
    votes: Counter[int] = Counter()
    for reading in readings:
        likeness = sights.likeness([*reading.foods], plate)
        own_likeness = likeness[:, plate.index(at)] * (likeness.argmax(1) == plate.index(at))
        if own_likeness.max() > _IN_ITS_PLACE:
            votes[[*reading.foods][int(own_likeness.argmax())]] += round(1000 * reading.chance)
    own = item.per_100g.energy_kcal or 0
    gaps = {food: abs((sights.record(food).nutrients.energy_kcal or 0) - own) for food in votes}
    rivals = [
        food
        for food, count in votes.most_common()
        if count >= 1000 * _LEAST_CHANCE and gaps[food] > _UNLIKE * own and not sights.foods[food].is_branded
    ][:_RIVALS]
    if rivals:
        *firsts, last = names = [item.name, *(sights.foods[food].name for food in rivals)]
        question = Question(text=f"Is that {', '.join(firsts)} or {last}?", item=item.name, answers=tuple(names))
        yield sum(votes[food] / 1000 * (gaps[food] * item.grams / 100) ** 2 for food in rivals), question
