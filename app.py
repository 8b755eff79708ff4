"""Navigation. Run with `patternlearn` or `streamlit run app.py`."""

import streamlit as st

from patternlearn.ui.common.navigation import run_page
from patternlearn.ui.common.session import show_error
from patternlearn.ui.hosting.server import guards, opening_a_browser

PAGES = [
    "start",
    "curate",
    "bulk",
    "workbench",
    "lexicon",
    "relations",
    "documents",
    "align",
    "history",
    "compare",
    "results",
    "learn",
]


def main() -> None:
    # No icons: a page's Material icon becomes the tab's too, which the browser fetches from Google.
    pages = [st.Page(f"pages/{name}.py", title=name.title()) for name in PAGES]
    run_page(st.navigation(pages, position="top").run)


# With a function as the entry point, a deep link cannot run a page without `main`.
app = st.App(main, lifespan=opening_a_browser, middleware=guards(), on_script_error=show_error)
