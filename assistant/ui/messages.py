"""Drawing one exchange. Text that isn't ours is never read as Markdown."""

import re
from collections.abc import Iterable

import streamlit as st

from platewise.assistant import cards
from platewise.assistant.conversation import Event
from platewise.assistant.turns import Step, Turn
from platewise.tools.meals.meal import Meal

USER_ICON = ":material/person:"
ICON = ":material/restaurant:"
_PHOTO_WIDTH_PX = 240


def plain(text: str) -> str:
    """For the elements that take only Markdown."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def show_question(text: str, jpeg: bytes | None) -> None:
    with st.chat_message("user", avatar=USER_ICON):
        if jpeg:
            st.image(jpeg, width=_PHOTO_WIDTH_PX)
        if text:
            st.text(text)


def show_answer(events: Iterable[Event]) -> None:
    card, words, footer = st.container(), st.empty(), st.container()
    sentences: list[str] = []
    for event in events:
        match event:
            case Step(new_meal=Meal() as meal):
                with card:
                    _show_meal(meal)
            case str():
                sentences.append(event)
                words.text(" ".join(sentences))
            case Turn():
                words.text(event.reply)
                if event.sources:
                    footer.caption(plain(cards.citations(event.sources)))


def _show_meal(meal: Meal) -> None:
    with st.container(border=True):
        ranges = cards.ranges(meal)
        with st.container(horizontal=True):
            for name, amount in cards.totals(meal).items():
                with st.container(gap=None):
                    st.metric(name, amount)
                    st.caption(f"likely {ranges[name]}" if ranges[name] else "")
        rows = [{heading: plain(cell) for heading, cell in row.items()} for row in cards.rows(meal)]
        st.table(rows, border="horizontal", hide_index=True)
        if meal.unmatched:
            st.warning(plain(cards.unmatched(meal)))
        st.caption(plain(cards.assumptions(meal)))
