"""The stored conversations. The open one is named in the page's address, so that a reload keeps it."""

import streamlit as st

from platewise.assistant.store.conversations import Conversations
from platewise.assistant.ui.messages import plain

PARAMETER = "conversation"
_PAGE = 20


def show_sidebar(store: Conversations) -> None:
    st.button("New conversation", icon=":material/add:", on_click=st.query_params.clear, width="stretch")
    shown = st.session_state.setdefault("conversations_shown", _PAGE)
    summaries = store.recent(shown + 1)
    for summary in summaries[:shown]:
        is_open = summary.id == st.query_params.get(PARAMETER)
        st.button(
            plain(summary.title),
            key=summary.id,
            help=f"{summary.updated_at.astimezone():%d %B %Y, %H:%M}",
            type="primary" if is_open else "tertiary",
            on_click=st.query_params.from_dict,
            args=({PARAMETER: summary.id},),
            width="stretch",
        )
    if len(summaries) > shown:
        st.button("Show older", on_click=st.session_state.update, kwargs={"conversations_shown": shown + _PAGE})
    if PARAMETER in st.query_params:
        with st.popover("Delete this conversation", icon=":material/delete:", width="stretch"):
            if st.button("Delete it and its photos for good"):
                store.delete(st.query_params.pop(PARAMETER))
                st.rerun()
    st.caption("Your photos and messages stay on this machine. The figures are estimates, not medical advice.")
