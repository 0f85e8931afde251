"""A meal from a sentence."""

import re
from collections.abc import Sequence

from platewise.tools.catalog.index import catalog
from platewise.tools.errors import PlatewiseError
from platewise.tools.meals.amounts import read_mentions
from platewise.tools.meals.grouping import Grouper
from platewise.tools.meals.items import as_ingredient, item_for, stated_item
from platewise.tools.meals.matching import Matcher
from platewise.tools.meals.meal import Meal, MealItem, checked, scaled
from platewise.tools.meals.mentions import Amount, Mention
from platewise.tools.meals.recipes import Share, read_share
from platewise.tools.meals.stated import Stated, read_stated
from platewise.tools.meals.titles import without_titles
from platewise.tools.meals.units import units
from platewise.tools.meals.vocabulary import Vocabulary
from platewise.tools.meals.wording import normalize

MAX_MEAL_CHARACTERS = 2000
_UNNAMED = "food"


def estimate_meal(text: str) -> Meal:
    """The foods in a text, each with a record, its grams and what was assumed. Words that name none are listed."""
    if len(text) > MAX_MEAL_CHARACTERS:
        raise PlatewiseError(f"That meal is longer than {MAX_MEAL_CHARACTERS:,} characters. Split it in two.")
    if not text.strip():
        raise PlatewiseError("The meal is empty. Say what you ate, such as: 2 eggs and a slice of toast.")
    if re.search(r"(?:^|[,;] *|\band +)[-\u2212]\d", text) and "\n" not in text.strip():
        raise PlatewiseError("An amount can't be negative. Say what you ate, without the minus sign.")
    marked, stated = read_stated(normalize(text))
    recipe, share, besides = read_share(marked)
    items, unmatched = _read(recipe, stated, share)
    if eaten := share.of(sum(item.grams for item in items)):
        items = [scaled(item, *eaten) for item in items]
    more, more_unmatched = _read(besides, stated, Share())
    items, unmatched = [*items, *more], [*unmatched, *more_unmatched]
    unmatched = unmatched if items or unmatched else [" ".join(text.split())]
    return Meal(is_food=bool(items), items=tuple(map(checked, items)), unmatched=tuple(unmatched))


def _read(text: str, stated: Sequence[Stated], share: Share) -> tuple[list[MealItem], list[str]]:
    vocabulary = Vocabulary(catalog())
    matcher = Matcher(catalog(), vocabulary)
    items, unmatched, is_recipe = [], [], share != Share()
    mentions = list(without_titles(read_mentions(text, matcher), is_recipe=is_recipe))
    for food in Grouper(matcher).foods(mentions):
        food = as_ingredient(food, matcher) if is_recipe and len(mentions) > 1 else food
        item = item_for(food, food.record, matcher) if food.record else None
        if food.mention.stated is not None:
            amount = food.mention.amount
            if share.made_g and not amount.is_measured and len(stated) == 1:
                amount = Amount(share.made_g, units()["g"])
            items.append(stated_item(food.name or _UNNAMED, stated[food.mention.stated], amount, item))
        elif item:
            typos = [f'"{typo}" read as {word}' for word, typo in vocabulary.corrections.items() if word in food.name]
            items.append(item.model_copy(update={"assumptions": (*typos, *item.assumptions)}))
            unmatched += [" ".join(food.strays)] if food.strays else []
        else:
            unmatched.append(_as_typed(food.mention, vocabulary))
    return items, unmatched


def _as_typed(mention: Mention, vocabulary: Vocabulary) -> str:
    said = [word.replace("_", " ").strip() for word in mention.typed]
    kept = [at for at, word in enumerate(said) if not vocabulary.is_chatter(word)] or [0, len(said)]
    return " ".join(said[kept[0] : kept[-1] + 1])
