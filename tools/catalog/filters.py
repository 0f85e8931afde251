"""What a search may be narrowed by."""

import sqlite3
from contextlib import closing

from pydantic import ConfigDict, Field, FiniteFloat

from platewise.tools.catalog.records import Record
from platewise.tools.catalog.tags import TAGS, Tag
from platewise.tools.catalog.words import key
from platewise.tools.nutrients import MEASURES, Frozen, Nutrient, Nutrients

COLUMNS = ("brand", "category", "tags", *Nutrients.model_fields)


class Filters(Frozen):
    """A food whose value or ingredients are unknown passes no filter on them."""

    model_config = ConfigDict(extra="forbid")

    brand: str | None = None
    category: str | None = None
    without: tuple[Tag, ...] = ()  # neither contains nor may contain
    at_least: dict[Nutrient, FiniteFloat] = Field(default_factory=dict)  # per 100 g or ml
    at_most: dict[Nutrient, FiniteFloat] = Field(default_factory=dict)

    def allow(self, record: Record) -> bool:
        condition, values = self.sql()
        sql = f"WITH facts ({', '.join(COLUMNS)}) AS (VALUES ({', '.join('?' * len(COLUMNS))})) SELECT 1 FROM facts"
        with closing(sqlite3.connect(":memory:")) as database:
            return bool(database.execute(f"{sql} WHERE {condition}", [*columns_of(record), *values]).fetchall())

    def sql(self) -> tuple[str, list[object]]:
        """A condition on the columns that `columns_of` fills."""
        conditions: list[tuple[str, object]] = [
            *(
                (f"instr({name}, ?)", f" {key(text)} ")
                for name in ("brand", "category")
                if (text := getattr(self, name))
            ),
            *((f"{MEASURES[nutrient].key} >= ?", amount) for nutrient, amount in self.at_least.items()),
            *((f"{MEASURES[nutrient].key} <= ?", amount) for nutrient, amount in self.at_most.items()),
            *([("tags & ? = 0", _bits(self.without))] if self.without else []),
        ]
        return " AND ".join(text for text, _ in conditions) or "1", [value for _, value in conditions]


def columns_of(record: Record) -> tuple[object, ...]:
    tags = record.tags if record.is_screenable else None
    return (
        f" {key(f'{record.brand} {record.also or str()}')} " if record.brand else None,
        f" {key(record.category)} " if record.category else None,
        tags and _bits((*tags.contains, *tags.may_contain)),
        *record.nutrients.__dict__.values(),
    )


def _bits(tags: tuple[Tag, ...]) -> int:
    return sum(1 << TAGS.index(tag) for tag in set(tags))
