import pytest

from platewise.tools import Filters, Nutrients, Record, search
from platewise.tools.catalog.tags import infer_tags, read_statement


def test_a_statement_is_read_by_whole_words():
    tags = read_statement("semolina, whey, eggplant, nutmeg. May contain peanuts")
    assert (tags.contains, tags.may_contain) == (("milk", "wheat", "gluten", "animal"), ("peanut",))
    assert not tags.inferred


def test_lookalikes_are_not_allergens():
    assert read_statement("COCOA BUTTER, COCONUT MILK, BUCKWHEAT, CREAM OF TARTAR, BUTTERNUT SQUASH").contains == ()


@pytest.mark.parametrize(
    ("food", "has", "lacks"),
    [
        ("pad thai", {"peanut"}, {"pork"}),
        ("pesto", {"tree_nut", "milk"}, {"meat"}),
        ("bacon", {"pork", "meat", "animal"}, {"milk"}),
        ("almond milk", {"tree_nut"}, {"milk", "animal"}),
        ("kidney beans", set(), {"meat", "animal"}),
    ],
)
def test_generic_foods_have_inferred_tags(food, has, lacks):
    tags = search(food)[0].tags
    assert tags.inferred
    assert has <= set(tags.contains)
    assert not lacks & set(tags.contains)


def test_a_recipe_adds_what_the_name_hides():
    assert "sesame" in infer_tags("House bowl", None, "Rice, cooked | Sesame oil").contains


def test_a_warning_of_wheat_is_one_of_gluten():
    assert "gluten" in read_statement("RICE. MAY CONTAIN WHEAT.").may_contain


def test_words_that_a_label_ran_together():
    assert {"tree_nut", "egg"} <= set(read_statement("CASHEWNUTS, EGGALBUMEN").contains)
    assert read_statement("EGGPLANTS, VEGGIES, OATMILK").contains in ((), ("gluten",))


@pytest.mark.parametrize("statement", [None, "---", "n/a", "See package", "sucre, huile et pate d'arachide"])
def test_a_product_without_a_readable_statement_passes_no_allergen_filter(statement):
    product = Record(id="a", name="Spread", nutrients=Nutrients(), kind="branded", ingredients=statement)
    assert not Filters(without=("milk",)).allow(product)
    assert Filters(without=("milk",)).allow(product.model_copy(update={"ingredients": "PLUMS"}))
