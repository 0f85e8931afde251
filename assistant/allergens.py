"""What is said about allergens and diets. Code writes it, never the model."""

from collections.abc import Sequence

from platewise.assistant.turns import Step
from platewise.tools.advice.changes import Suggestions
from platewise.tools.advice.lookup import Lookup
from platewise.tools.advice.restrictions import ALLERGY, Restrictions, read_restrictions, tags_named
from platewise.tools.catalog.everyday import everyday, everyday_names, foods_named
from platewise.tools.catalog.words import key
from platewise.tools.meals.meal import Meal
from platewise.tools.nutrients import listing

NO_GUARANTEE = "A photo or a food record can't show all that is in a dish, so check the label or ask whoever made it."
_SPOKEN = {"tree_nut": "tree nuts", "crustacean": "shellfish", "mollusc": "shellfish", "animal": "animal products"}


def warnings(message: str, steps: Sequence[Step], meal: Meal | None, restrictions: Restrictions) -> list[str]:
    """For each food in question that usually holds something that the person avoids or asks about."""
    asked = _asked_about(message, steps)
    names = [name for name in foods_named(message) if not tags_named(name) and name not in restrictions.foods]
    for step in steps:
        if isinstance(step.result, Lookup):
            names += [serving.food for serving in step.result.servings]
    if meal and (asked or any(step.result is meal for step in steps)):
        names += [item.name for item in meal.items]
    foods = dict.fromkeys(filter(None, map(everyday, names)))
    found = {food.label: food.tags & (restrictions.tags | asked) for food in foods}
    return [f"Take care: {label} usually contains {_spoken(tags)}." for label, tags in found.items() if tags]


def notes(message: str, steps: Sequence[Step], restrictions: Restrictions) -> list[str]:
    """What the suggestions now leave out, and that no food is ever called safe."""
    stated, said = read_restrictions([message]), []
    if (stated.tags or stated.foods) and (not steps or any(isinstance(step.result, Suggestions) for step in steps)):
        labels = {everyday_names()[name].label for name in stated.foods if not tags_named(name)}
        said.append(f"In this conversation, my suggestions leave out {_spoken(stated.tags | labels)}.")
    about_food = any(step.result and step.result.sources for step in steps) or foods_named(message)
    if _asked_about(message, steps) or ALLERGY.search(key(message)) or (restrictions.allergy and about_food):
        said.append(NO_GUARANTEE)
    return said


def _asked_about(message: str, steps: Sequence[Step]) -> set[str]:
    """A lookup of eggs is about the food. Any other mention of eggs may be about the allergen."""
    return set() if any(isinstance(step.result, Lookup) for step in steps) else tags_named(message)


def _spoken(tags: frozenset[str]) -> str:
    return listing(sorted({_SPOKEN.get(tag, tag) for tag in tags}))
