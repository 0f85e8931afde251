"""One nutrient in a meal: how much, whether that is a lot, and where it comes from."""

from typing import Literal

from platewise.tools.advice.levels import DAILY_VALUE, Level, meal_level
from platewise.tools.catalog.records import Source
from platewise.tools.meals.meal import Meal
from platewise.tools.nutrients import Frozen, Nutrient, figure, word


class Breakdown(Frozen):
    kind: Literal["breakdown"] = "breakdown"
    nutrient: Nutrient
    amount: str
    span: str | None
    level: Level | None
    daily_percent: int | None
    main_food: str | None
    main_amount: float | None
    sources: tuple[Source, ...]

    def lines(self) -> list[str]:
        lines = [f"The meal has {self.amount}."]
        if self.span:
            lines.append(f"Likely range: {self.span}.")
        if self.level:
            share = "" if self.daily_percent is None else f", at {self.daily_percent}% of the Daily Value"
            lines.append(f"It is {self.level} in {word(self.nutrient)} for a meal{share}.")
        if self.main_food:
            lines.append(f"Main source: {self.main_food}, with {figure(self.nutrient, self.main_amount)}.")
        return lines


def break_down(meal: Meal, nutrient: Nutrient) -> Breakdown:
    amount = meal.total.of(nutrient)
    main = meal.main_source(nutrient)
    named = len(meal.items) > 1 and bool(main.nutrients.of(nutrient))
    return Breakdown(
        nutrient=nutrient,
        amount=meal.figure(nutrient),
        span=meal.span(nutrient),
        level=None if amount is None else meal_level(nutrient, amount),
        daily_percent=round(100 * amount / DAILY_VALUE[nutrient]) if amount and nutrient in DAILY_VALUE else None,
        main_food=main.name if named else None,
        main_amount=main.nutrients.of(nutrient) if named else None,
        sources=meal.sources,
    )
