"""Typed meals, on the starter catalog."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.tools import PlatewiseError, estimate_meal
from platewise.tools.numbers import in_digits


def grams(text):
    return [item.grams for item in estimate_meal(text).items]


def records(text):
    return [item.source.name for item in estimate_meal(text).items]


def near(value):
    return pytest.approx(value, rel=0.1)


@pytest.mark.parametrize(
    ("text", "nutrient", "amount"),
    [
        ("label: 176 kJ per 100 ml; drank 250 ml", "energy_kcal", 105),
        ("salt 1.2 g per 100 g; ate 50 g", "sodium_mg", 240),
        ("120 kcal per 30 g serving; ate 45 g", "energy_kcal", 180),
        ("200 g at 130 kcal per 100 g", "energy_kcal", 260),
        ("a 950 kcal recipe weighs 600 g cooked; ate 200 g", "energy_kcal", 317),
        ("1,200 kcal", "energy_kcal", 1200),
        ("0.6 g salt", "sodium_mg", 233),
        ("per 100g: 250 kcal, 10g protein. I ate 150g", "energy_kcal", 375),
        ("serving size 30g, 120 calories, I had 45g", "energy_kcal", 180),
        ("3 slices bread 90 kcal per slice", "energy_kcal", 270),
        ("calories: 230, protein: 10g", "energy_kcal", 230),
        ("protein bar 20g protein", "protein_g", 20),
        ("2 protein bars 210 kcal each", "energy_kcal", 420),
    ],
)
def test_the_arithmetic_of_labels(text, nutrient, amount):
    assert round(getattr(estimate_meal(text).total, nutrient)) == amount


def test_what_a_label_leaves_out_is_unknown():
    total = estimate_meal("label says 1674 kJ, fat 12,5 g, salt 1,2 g per 100g. had 45g").total
    assert (round(total.energy_kcal), round(total.fat_g, 1), total.sodium_mg) == (180, 5.6, 216)
    assert total.protein_g is None


def test_a_total_with_an_unknown_part_is_a_floor():
    meal = estimate_meal("30 g at 400 kcal, fibre 10 g per 100 g; 200 kcal")
    assert meal.total.fiber_g is None
    assert meal.figure("fiber") == "at least 3 g of fiber"


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("greek yoghurt 100gr 15 gram granola", [100, 15]),
        ("oats 50g honey 10g banana 120g", [50, 10, 120]),
        ("chicken 150, rice 200", [150, 200]),
        ("dinner at 7 200g steak", [200]),
        ("100g rice and 80g peas, ate half the rice", [50, 80]),
        ("1.2kg watermelon", [1200]),
        ("1,200 g watermelon", [1200]),
        ("0,25 kg watermelon", [250]),
        ("two 100g burgers", [200]),
        ("2 x 30g cheddar", [60]),
        ("half a 200g bag of almonds", [100]),
        ("2 slices (60 g) of bread", [60]),
        ("1 cup (240 g) milk", [240]),
        ("3 eggs (150g)", [150]),
        ("a 360g cup of tea", [360]),
        ("- 100g rice\n- 50g peas", [100, 50]),
        ("For lunch I enjoyed 85 grams of crisp, fresh broccoli alongside a 150g baked potato.", [85, 150]),
    ],
)
def test_weights_are_exact(text, weights):
    assert grams(text) == pytest.approx(weights)


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("100 ml olive oil", [91]),
        ("8 oz steak, 12 oz cola", [227, 370]),
        ("1,5 cups milk, 2 eggs", [366, 100]),
        ("1\N{VULGAR FRACTION ONE HALF} cups of milk", [366]),
        ("a cup and a half of milk", [366]),
        ("three quarters of a cup of milk", [183]),
        ("eggs x3", [150]),
        ("a dozen almonds", [14.4]),
        ("2 tbsp peanut butter", [32]),
        ("a 7 up", [370]),
    ],
)
def test_counts_and_volumes_become_grams(text, weights):
    assert grams(text) == near(weights)


def test_ounces_of_a_drink_are_a_volume():
    assert "355 ml" in estimate_meal("12 oz cola").items[0].assumptions[0]


def test_sizes_are_in_order():
    small, medium, large = (grams(f"a {size} apple")[0] for size in ("small", "medium", "large"))
    assert small < medium < large


def test_rice_is_cooked_unless_it_is_said_to_be_dry():
    cooked, dry = (estimate_meal(text).items[0] for text in ("100 g rice", "100 g rice, dry"))
    assert (cooked.nutrients.energy_kcal, dry.nutrients.energy_kcal) == (near(130), near(365))
    assert "taken as cooked" in cooked.assumptions[0]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("milk, egg, apple", ["Milk,", "Egg, whole", "Apple, raw"]),
        ("2 eggs and a slice of toast w butter", ["Egg, whole", "Bread", "Butter"]),
        ("chiken ceasar salad and a bananna", ["Chicken", "Caesar salad", "Banana, raw"]),
        ("forgot yesterdays dinner, 150g salmon and a baked potato", ["Fish, salmon", "Potato, baked"]),
        ("1 cup milk, cafe latte", ["Milk,", "Coffee"]),
        ("coffee with milk no sugar", ["Coffee, brewed", "Milk,"]),
        ("cereal with milk", ["Cereal", "Milk,"]),
        ("burger no cheese and fries", ["Hamburger", "Potato"]),
        ("apple banana orange", ["Apple", "Banana", "Orange"]),
        ("smoothie (1 banana, 200ml milk)", ["Banana", "Milk,"]),
        ("no breakfast just coffee", ["Coffee"]),
        ("sugar free red bull", ["Energy drink, sugar-free"]),
        ("chicken stock, marinara", ["Soup", "Spaghetti sauce"]),
        ("mac n cheese", ["Macaroni"]),
        ("a ham and cheese sandwich", ["Ham"]),
        ("eggs toast coffee", ["Egg", "Bread", "Coffee"]),
        ("courgette and a snickers", ["Squash", "Candies, MARS SNACKFOOD US, SNICKERS"]),
    ],
)
def test_each_food_gets_its_plain_record(text, starts):
    found = records(text)
    assert [name[: len(start)] for name, start in zip(found, starts, strict=True)] == starts


def test_a_breakfast():
    meal = estimate_meal("breakfast: 2 eggs, slice of wholewheat toast w butter, black coffee")
    assert len(meal.items) == 4
    assert 260 <= meal.total.energy_kcal <= 330
    assert all(item.assumptions for item in meal.items)
    assert meal.unmatched == ()


def test_what_is_left_out_is_not_counted():
    whole, without = (estimate_meal(text) for text in ("cheeseburger", "cheeseburger no cheese"))
    assert len(without.items) == 1
    assert without.total.energy_kcal < whole.total.energy_kcal - 50
    assert len(records("toast no butter and an apple")) == 2


def test_a_share_of_a_recipe():
    pot = "500g lean beef, 2 cans kidney beans, 1 can tomatoes, 1 tbsp oil"
    meal = estimate_meal(f"made chili: {pot}. pot weighs 1.6kg, I had 400g")
    assert [item.grams for item in meal.items] == pytest.approx([one / 4 for one in grams(pot)])
    assert "raw" in meal.items[0].source.name
    assert "1 can taken as 400 g" in meal.items[2].assumptions


@pytest.mark.parametrize("share", ["serves 4, had 1", "I ate a quarter", "makes 8 servings, had 2", "ate 25% of it"])
def test_other_ways_to_give_a_share(share):
    assert grams(f"soup with 400g carrots, 200g onion. {share}") == pytest.approx([100, 50])


@pytest.mark.parametrize(
    ("text", "found", "unmatched"),
    [
        ("2 eggs and 50g of flurbo", 1, "50 g of flurbo"),
        ("zorbulated zxqv steak", 1, "zxqv"),
        ("a carburetor gasket", 0, "carburetor gasket"),
        ("my dog", 0, "dog"),
        ("an apple, \N{CJK UNIFIED IDEOGRAPH-997A}\N{CJK UNIFIED IDEOGRAPH-5B50}", 1, "\u997a\u5b50"),
        ("hello there", 0, "hello"),
    ],
)
def test_words_that_match_nothing_are_listed(text, found, unmatched):
    meal = estimate_meal(text)
    assert (len(meal.items), meal.is_food) == (found, bool(found))
    assert unmatched in " ".join(meal.unmatched)


def test_the_same_meal_gives_the_same_total():
    meals = [estimate_meal("bowl of oatmeal w honey, 2 coffees and a handful of walnuts") for _ in range(10)]
    assert all(meal == meals[0] for meal in meals)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "empty"),
        ("egg " * 600, "longer than"),
        ("900 kg rice", "more than 20 kg"),
        ("-2 eggs", "negative"),
        ("1674 kcal per 100 g, ate 50 g", "can't be true"),
    ],
)
def test_bad_meals_get_a_sentence(text, message):
    with pytest.raises(PlatewiseError, match=message):
        estimate_meal(text)


@given(st.integers(0, 20), st.integers(1, 7), st.sampled_from([2, 3, 4, 8]))
def test_mixed_numbers(whole, top, bottom):
    assert float(in_digits(f"{whole} {top}/{bottom}")) == pytest.approx(whole + top / bottom)


@given(
    st.lists(
        st.tuples(st.sampled_from(["rice", "cheddar", "salmon", "black beans", "almonds"]), st.integers(1, 999)),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["{1}g {0}", "{1} grams of {0}", "{0} {1} g", "{0} ({1}g)"]),
    st.sampled_from([", ", " and ", " + ", "\n", " "]),
)
def test_any_list_of_weighed_foods_keeps_its_weights(foods, form, joint):
    assert grams(joint.join(form.format(*food) for food in foods)) == [weight for _, weight in foods]


PIECES = "2 0 1/2 1/0 a half x3 g ml cup slice of and with no , . ( ) : per kcal each serves ate egg rice milk big _ %"


@given(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=12).map(" ".join) | st.text(max_size=40))
def test_any_text_gives_a_possible_meal_or_a_sentence(text):
    try:
        meal = estimate_meal(text)
    except PlatewiseError as error:
        assert str(error).endswith(".")
    else:
        assert meal.items or meal.unmatched
        assert all(math.isfinite(item.grams) and (item.per_100g.energy_kcal or 0) < 1100 for item in meal.items)
