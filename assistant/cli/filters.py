"""Search filters, as they are typed on the command line."""

from collections.abc import Sequence

from pydantic import ValidationError

from platewise.tools.advice.restrictions import tags_named
from platewise.tools.catalog.filters import Filters
from platewise.tools.catalog.tags import TAGS
from platewise.tools.catalog.words import key
from platewise.tools.errors import PlatewiseError, explain
from platewise.tools.nutrients import MEASURES, Nutrient

# Salt isn't sodium, by a factor of 2.5.
_NUTRIENTS = {key(word): name for name, one in MEASURES.items() for word in (one.key, *one.words) if word != "salt"}


def read_filters(
    brand: str | None, category: str | None, without: Sequence[str], at_least: Sequence[str], at_most: Sequence[str]
) -> Filters:
    tags = [tag for text in without for name in text.split(",") for tag in _tags(name)]
    bounds = {"at_least": dict(map(_bound, at_least)), "at_most": dict(map(_bound, at_most))}
    try:
        return Filters.model_validate({"brand": brand, "category": category, "without": tags, **bounds})
    except ValidationError as error:
        raise PlatewiseError(f"A filter is wrong. {explain(error)}") from error


def _tags(name: str) -> list[str]:
    if tags := {key(name).replace(" ", "_")}.intersection(TAGS) or tags_named(name):
        return sorted(tags)
    raise PlatewiseError(f"Foods have no tag for {name}. Choose from: {', '.join(TAGS)}.")


def _bound(text: str) -> tuple[Nutrient, str]:
    name, _, amount = text.partition("=")
    if key(name) not in _NUTRIENTS or not amount:
        raise PlatewiseError(f"Write a limit as NUTRIENT=NUMBER, such as sugar=5. Choose from: {', '.join(MEASURES)}.")
    return _NUTRIENTS[key(name)], amount
