"""The frame around every page, and going from one project to another."""

import time
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from patternlearn.api.projects import Cache
from patternlearn.ui.common.markup import asset
from patternlearn.ui.common.session import (
    ALIGN,
    CURATE,
    errors_shown,
    has_something_to_curate,
    load_project,
    shelf,
    visitor_name,
)
from patternlearn.ui.hosting.login import LOG_OUT

_OF_NO_PROJECT = ("lesson_", "created")
"""How the keys of the state begin that outlasts a change of project."""
_DOUBLE_CLICK_SECONDS = 3


def run_page(draw: Callable[[], None]) -> None:
    # Not a Material icon: the browser would fetch that from Google.
    st.set_page_config(page_title="patternlearn", page_icon=asset("icon.svg"), layout="wide")
    st.html(f"<style>{asset('shared.css')}{asset('page.css')}</style>")
    with st.container(key="script"):
        st.html(f"<script>{asset('clicks.js')}</script>", unsafe_allow_javascript=True)
    st.logo(asset("logo.svg"), size="medium")
    # The address names the project, so that a reload, a bookmark or Back comes back to it.
    name = st.query_params.get("project") or st.session_state.get("project")
    if name != st.session_state.get("project"):
        _choose(name)
    if name and "project" not in st.query_params:
        st.query_params["project"] = name
    _show_visitor()
    with errors_shown():
        draw()


def _show_visitor() -> None:
    if name := visitor_name():
        button = '<button type="submit">Log out</button>'
        st.html(f'<form class="visitor" method="post" action="{LOG_OUT}"><span>{escape(name)}</span>{button}</form>')


def _choose(name: str | None) -> None:
    """What was typed or selected for another project goes."""
    for key in list(st.session_state):
        if not str(key).startswith(_OF_NO_PROJECT):
            del st.session_state[key]
    st.session_state["project"] = name


def open_project(name: str) -> None:
    _choose(name)
    project = load_project(shelf().path(name))
    st.switch_page(CURATE if has_something_to_curate(project) else ALIGN, query_params={"project": name})


def create_once(*inputs: object, create: Callable[[], Path]) -> None:
    """Create a project and open it. The second half of a double click opens the same one."""
    made: Cache = st.session_state.setdefault("created", Cache())
    creation = made.get(_Creation.of, *inputs, create=create)
    if time.monotonic() - creation.time > _DOUBLE_CLICK_SECONDS:
        made.forget()
        creation = made.get(_Creation.of, *inputs, create=create)
    open_project(creation.folder.name)


class _Creation(NamedTuple):
    folder: Path
    time: float

    @classmethod
    def of(cls, *_inputs: object, create: Callable[[], Path]) -> "_Creation":
        return cls(create(), time.monotonic())
