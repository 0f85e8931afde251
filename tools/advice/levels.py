"""What counts as low or high. The model never judges an amount: it copies these words."""

from typing import Literal

from platewise.tools.nutrients import Nutrient

Level = Literal["low", "moderate", "high"]

# 21 CFR 101.9. Total sugars have no Daily Value.
DAILY_VALUE: dict[Nutrient, float] = {
    "calories": 2000,
    "protein": 50,
    "fat": 78,
    "carbs": 275,
    "fiber": 28,
    "sodium": 2300,
    "saturated_fat": 20,
    "calcium": 1300,
    "iron": 18,
    "potassium": 4700,
}

# (low below, high from) for one of three meals a day: our own convention, set out in docs/using.md.
_MEAL: dict[Nutrient, tuple[float, float]] = {
    "calories": (400, 750),
    "protein": (15, 25),
    "fat": (10, 31),
    "carbs": (30, 75),
    "sugar": (10, 30),
    "fiber": (5, 9),
    "sodium": (460, 920),
    "saturated_fat": (4, 8),
    "calcium": (200, 430),
    "iron": (3, 6),
    "potassium": (600, 1200),
}


def meal_level(nutrient: Nutrient, amount: float) -> Level:
    low, high = _MEAL[nutrient]
    return "low" if amount < low else "high" if amount >= high else "moderate"


def serving_level(nutrient: Nutrient, amount: float) -> Level | None:
    """The FDA's rule for one serving: 5% of the Daily Value or less is low, and 20% or more is high."""
    if nutrient not in DAILY_VALUE:
        return None
    share = amount / DAILY_VALUE[nutrient]
    return "low" if share <= 0.05 else "high" if share >= 0.2 else "moderate"
