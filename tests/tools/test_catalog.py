from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from platewise.tools import Filters, PlatewiseError, search
from platewise.tools.catalog.embedding import embed
from platewise.tools.catalog.everyday import everyday_foods
from platewise.tools.catalog.index import record_of
from platewise.tools.catalog.named import named_foods
from platewise.tools.catalog.starter import read_records, read_vectors, write_starter
from platewise.tools.catalog.words import DATA


@pytest.fixture(scope="module")
def records():
    return list(read_records(DATA))


def test_the_starter_has_generic_foods_with_portions_and_20000_distinct_products(records):
    generic = [record for record in records if record.kind != "branded"]
    branded = [record for record in records if record.kind == "branded"]
    assert len(generic) > 12_000
    assert all(record.portions for record in generic)
    assert len({record.name.lower() for record in branded}) >= 20_000
    assert len(Counter(record.category for record in branded)) > 300
    assert len({record.id for record in records}) == len(records)


def test_no_record_is_impossible(records):
    for record in records:
        nutrients = record.nutrients
        assert 0 <= nutrients.energy_kcal <= 905, record
        assert all(0 <= value <= 100 for key, value in nutrients if key.endswith("_g") and value), record


def test_the_shipped_vectors_are_those_of_the_names(records):
    generic = [record for record in records if not record.is_product]
    similarities = (read_vectors(DATA)[::701] * embed([record.name for record in generic[::701]])).sum(1)
    assert similarities.min() > 0.93


def test_every_everyday_food_has_a_record_with_its_macronutrients():
    for food in everyday_foods():
        nutrients = record_of(food).nutrients
        assert None not in (nutrients.energy_kcal, nutrients.protein_g, nutrients.fat_g, nutrients.carbohydrate_g)


@pytest.mark.parametrize(
    ("query", "start"),
    [
        ("milk", "Milk,"),
        ("EGGS", "Egg, whole"),
        ("2 eggs", "Egg, whole"),
        ("200g of apples", "Apple, raw"),
        ("apple", "Apple, raw"),
        ("bananna", "Banana, raw"),
        ("aubergine", "Eggplant"),
        ("Coca-Cola", "Soft drink, cola"),
        ("oreos", "Cookie, chocolate sandwich"),
    ],
)
def test_the_plain_food_comes_first(query, start):
    assert search(query)[0].name.startswith(start)


@pytest.mark.parametrize("query", ["zzqxv", "this meal", "carburetor gasket", '" OR * NEAR('])
def test_what_is_no_food_finds_nothing(query):
    assert search(query) == []


@pytest.mark.parametrize(("query", "message"), [("  ", "empty"), ("rice " * 100, "longer than 200")])
def test_bad_queries_get_a_sentence(query, message):
    with pytest.raises(PlatewiseError, match=message):
        search(query)


@given(st.text(st.characters(), min_size=1, max_size=40).filter(str.strip))
def test_any_text_can_be_searched(query):
    assert len(search(query, 3)) <= 3


def test_filters_narrow_generic_foods():
    lean = search("cheese", 20, Filters(at_least={"protein": 20}, at_most={"fat": 15}))
    assert lean
    assert all(one.nutrients.protein_g >= 20 and one.nutrients.fat_g <= 15 for one in lean)
    vegan = search("milk", 20, Filters(without=("animal",)))
    assert vegan
    assert all(one.kind != "branded" and "animal" not in one.tags.contains for one in vegan)


def test_every_named_food_has_a_record(records):
    assert {food.record for food in named_foods().values()} <= {record.name for record in records}


def test_a_starter_is_written_as_it_is_read(records, tmp_path):
    write_starter(tmp_path, records[::1000])
    assert list(read_records(tmp_path)) == records[::1000]
    assert len(read_vectors(tmp_path)) == sum(not record.is_product for record in records[::1000])
