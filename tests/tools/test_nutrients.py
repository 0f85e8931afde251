import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.tools import Meal, MealItem, Nutrients, Source
from platewise.tools.nutrients import figure, total

amounts = st.floats(0, 900)


def item(grams, **per_100g):
    return MealItem(name="food", grams=grams, per_100g=Nutrients(**per_100g), source=Source(id="x", name="Food"))


@given(st.lists(st.tuples(amounts, amounts), min_size=1, max_size=8))
def test_a_meal_is_the_sum_of_its_items(parts):
    meal = Meal(items=tuple(item(grams, energy_kcal=kcal) for grams, kcal in parts))
    assert meal.total.energy_kcal == pytest.approx(sum(grams * kcal / 100 for grams, kcal in parts), abs=1e-6)
    assert Meal.model_validate_json(meal.model_dump_json()) == meal


@given(st.lists(st.none() | amounts, min_size=1, max_size=6))
def test_one_unknown_part_makes_the_sum_unknown(fibers):
    assert (total([Nutrients(fiber_g=fiber) for fiber in fibers]).fiber_g is None) == (None in fibers)


def test_a_partly_known_sum_is_called_a_minimum():
    meal = Meal(items=(item(100, fiber_g=3), item(100, protein_g=5)))
    assert meal.figure("fiber") == "at least 3 g of fiber"
    assert meal.figure("iron") == "an unknown amount of iron"


def test_a_photo_without_food_has_no_calories_rather_than_zero():
    assert Meal(is_food=False).total.energy_kcal is None


@pytest.mark.parametrize(
    ("nutrient", "amount", "text"),
    [("calories", 3.4, "3 kcal"), ("protein", 3.44, "3.4 g of protein"), ("sodium", 232.6, "233 mg of sodium")],
)
def test_figures_are_rounded_for_display(nutrient, amount, text):
    assert figure(nutrient, amount) == text
