"""Results as tables for the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from platewise.assistant import cards
from platewise.tools.catalog.records import Record
from platewise.tools.meals.meal import NO_FOOD, Meal
from platewise.tools.nutrients import number


def meal_table(meal: Meal, title: str = "") -> RenderableType:
    if not meal.is_food:
        return Text(f"{title}: {NO_FOOD}" if title else NO_FOOD)
    weight = f"{number(sum(item.grams for item in meal.items))} g"
    total = {"Food": "Total", "Weight": weight, **cards.macros(meal.total)}
    table = _table([*cards.rows(meal), total, {"Food": "Likely range", "Weight": "", **cards.ranges(meal)}], title)
    table.rows[-3].end_section, table.rows[-2].style = True, "bold"
    sources = [cards.citations(meal.sources)] if title else []  # in a chat, they follow the reply
    return Group(table, Text("\n".join([cards.assumptions(meal), *sources]), style="dim"))


def records_table(found: Mapping[str, Sequence[Record]], query: str) -> RenderableType:
    if not found["results"]:
        return Text(f"No food matches {query}. Try a plainer name.")
    return _table(
        [
            {"Food": record.name, "Per": f"100 {record.unit}", **cards.macros(record.nutrients), "Record": record.id}
            for record in found["results"]
        ]
    )


def status_table(status: Mapping[str, object], _: str) -> RenderableType:
    return Text("\n".join(f"{name:<10} {value}" for name, value in status.items()))


def _table(rows: Sequence[Mapping[str, str]], title: str = "") -> Table:
    first, *others = rows[0]
    columns = [Column(first, overflow="fold"), *(Column(name, justify="right", no_wrap=True) for name in others)]
    table = Table(*columns, title=Text(title, "bold"), title_justify="left", box=box.HORIZONTALS, padding=(0, 0, 0, 1))
    for row in rows:
        table.add_row(*map(Text, row.values()))
    return table
