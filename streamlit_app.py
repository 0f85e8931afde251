"""For `streamlit run streamlit_app.py`, once Platewise is installed."""

from platewise.assistant.ui.page import show_page

show_page()
