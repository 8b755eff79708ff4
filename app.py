"""Navigation. Run with `patternlearn` or `streamlit run app.py`."""

import streamlit as st

from patternlearn.ui.server import guards
from patternlearn.ui.session import run_page, show_error

PAGES = {"start": "home", "curate": "checklist", "lexicon": "menu_book", "documents": "article"}


def main() -> None:
    pages = [st.Page(f"pages/{name}.py", icon=f":material/{icon}:", title=name.title()) for name, icon in PAGES.items()]
    run_page(st.navigation(pages, position="top").run)


# With a function as the entry point, a deep link cannot run a page without `main`.
app = st.App(main, middleware=guards(), on_script_error=show_error)
