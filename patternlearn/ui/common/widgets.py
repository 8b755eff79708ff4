"""Widgets that several pages share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from patternlearn.api.charts import PICK, Chart, png, svg
from patternlearn.api.files import table_csv
from patternlearn.api.runtime import Progress
from patternlearn.ui.common.markup import notice

Result = TypeVar("Result")
_ROW_HEIGHT, _HEADER_HEIGHT = 33, 35


def search_box(placeholder: str = "Search") -> str:
    return st.text_input(
        "Search", placeholder=placeholder, label_visibility="collapsed", icon=":material/search:"
    ).strip()


def view_choice(views: Sequence[str], key: str = "view") -> str:
    """A page's tabs. Only the chosen one is drawn, and the address names it."""
    return st.segmented_control(
        "View", views, default=views[0], required=True, label_visibility="collapsed", key=key, bind="query-params"
    )


def selectable_table(frame: pd.DataFrame, name: str, **options: Any) -> list[int]:
    """The positions of the selected rows. Selection is by position, so the table is a new one when its rows change."""
    key = f"{name} {pd.util.hash_pandas_object(frame.reset_index(drop=True)).sum()}"
    return list(st.dataframe(frame, key=key, on_select="rerun", hide_index=True, **options).selection.rows)


def csv_download(title: str, name: str, make: Callable[[], str], **options: Any) -> None:
    # The byte order mark tells a spreadsheet that the file is UTF-8.
    st.download_button(
        title,
        lambda: make().encode("utf-8-sig"),
        f"{name}.csv",
        "text/csv",
        key=f"csv {name}",
        on_click="ignore",
        **options,
    )


def show_table(frame: pd.DataFrame, name: str, rows: int = 10, **options: Any) -> None:
    height = _HEADER_HEIGHT + _ROW_HEIGHT * max(min(len(frame), rows), 1)
    with st.container(gap=None):
        st.dataframe(frame, hide_index=True, height=height, placeholder="", **options)
        csv_download("CSV", name, lambda: table_csv(frame), type="tertiary", icon=":material/download:")


def show_chart(chart: Chart, name: str, on_pick: Callable[[dict[str, Any]], None] | None = None) -> None:
    """`on_pick` gets the fields of a clicked mark."""

    def picked() -> None:
        for fields in st.session_state[name]["selection"].get(PICK) or []:
            if on_pick:
                on_pick(fields)

    with st.container(gap=None):
        st.altair_chart(chart, width="stretch", key=name, on_select=picked if on_pick else "ignore")
        with st.container(horizontal=True):
            for kind, make in (("svg", lambda: svg(chart)), ("png", lambda: png(chart))):
                options: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"}
                st.download_button(kind.upper(), make, f"{name}.{kind}", key=f"{kind} {name}", **options)


def cancellable(name: str, work: Callable[[Progress], Result]) -> Result:
    """Do some work, with a progress bar from its first report on."""
    place = st.empty()
    if st.session_state.get("cancelled") == name:
        notice("info", "Cancelled.")
        st.button("Start again", on_click=st.session_state.update, kwargs={"cancelled": None})
        st.stop()
    bar = None

    def report(stage: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            with place.container():
                bar = st.progress(0)
                # A click runs the page again, which ends this run at its next report.
                cancel = {"cancelled": name}
                st.button("Cancel", icon=":material/stop_circle:", on_click=st.session_state.update, kwargs=cancel)
        bar.progress(done / max(total, 1), f"{stage} …")

    try:
        return work(report)
    finally:
        place.empty()


def judgement(key: str, right: bool | None, save: Callable[[bool | None], None]) -> None:
    """Right or wrong, saved at once. A second click takes it back."""
    st.segmented_control(
        "Judgement",
        [True, False],
        default=right,
        format_func=lambda answer: "Right" if answer else "Wrong",
        label_visibility="collapsed",
        key=key,
        on_change=lambda: save(st.session_state[key]),
    )
