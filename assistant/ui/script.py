"""The script that the `platewise` command hands to Streamlit."""

from platewise.assistant.ui.page import show_page

show_page()
