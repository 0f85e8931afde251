"""Checks the tags that are inferred from a dish's name against its FNDDS recipe."""

from collections import Counter

from platewise.tools.catalog.index import catalog
from platewise.tools.catalog.tags import TAGS, infer_tags, read_statement
from platewise.tools.errors import PlatewiseError


def score_tags() -> dict[str, object]:
    """For each tag: how many recipes have an ingredient with it, and the share of those whose name alone gives it."""
    foods = catalog().generics
    dishes = [record for record in map(foods.record, foods.rows.values()) if record.ingredients]
    if not dishes:
        raise PlatewiseError("The catalog has no recipes. First run: platewise catalog update --no-products")
    in_recipe: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for dish in dishes:
        names = (dish.ingredients or "").split(" | ")
        held = {tag for name in names for tag in {*read_statement(name).contains} & {*infer_tags(name, None).contains}}
        in_recipe.update(held)
        caught.update(held.intersection(infer_tags(dish.name, dish.category).contains))
    return {
        "dishes": len(dishes),
        "all": round(caught.total() / in_recipe.total(), 3),
        **{tag: [in_recipe[tag], round(caught[tag] / in_recipe[tag], 3)] for tag in TAGS if in_recipe[tag]},
    }
