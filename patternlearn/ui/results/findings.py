"""What was found: counts by term, and one label against another."""

from collections.abc import Callable
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st

from patternlearn import Project
from patternlearn.api.charts import PICK, heatmap
from patternlearn.api.files import table_csv
from patternlearn.api.patterns import Status
from patternlearn.api.studies import Findings, Unit, cross_table
from patternlearn.ui.common.markup import line, notice, show_sentences
from patternlearn.ui.common.widgets import csv_download, search_box, selectable_table, show_chart
from patternlearn.ui.results.quality import span_examples

_SHOWN, _SENTENCES = 14, 30
_MERE_COMPANY = (
    "These terms only occur together. A drug may have caused a symptom, or relieved it. A relation tells which."
)


def counts_view(project: Project, findings: Findings) -> None:
    table, side = st.columns(2, gap="medium")
    with table:
        with st.container(horizontal=True):
            query = search_box()
            labels = st.multiselect("Labels", project.labels, placeholder="All labels", label_visibility="collapsed")
        counts = findings.counts()
        counts = counts[
            counts["term"].str.contains(query, case=False, regex=False) & counts["label"].isin(labels or project.labels)
        ]
        titles = {
            "label": "Label",
            "term": "Term",
            "documents": "Documents",
            "negated_in": "Negated in",
            "spans": "Spans",
        }
        rows = selectable_table(counts, "counts", selection_mode="single-row", height=458, column_config=titles)
        csv_download("CSV", "counts", lambda: table_csv(counts), type="tertiary", icon=":material/download:")
    with side:
        for label, term in counts.iloc[rows or slice(1), :2].itertuples(index=False):
            spans = findings.spans
            _sentences(project, term, spans[(spans["label"] == label) & (spans["term"] == term)])


def cross_view(project: Project, findings: Findings) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice("warning", _MERE_COMPANY)
        st.button(
            "Count links", icon=":material/arrow_forward:", on_click=st.session_state.update, args=({"view": "Links"},)
        )
    chart, side = st.columns([3, 2], gap="medium")
    with chart.container(horizontal=True):
        label = st.selectbox("Rows", project.labels)
        choices = [("label", name) for name in sorted(project.labels, key=lambda name: name == label)]
        choices += [("column", name) for name in findings.columns]
        kind, other = st.selectbox("Against", choices, format_func=lambda pair: f"{pair[1]} ({pair[0]})")
        units: list[Unit] = ["document", "sentence"]
        unit = st.selectbox("In the same", units, disabled=kind == "column")
    pairs = findings.with_label(label, other, unit) if kind == "label" else findings.with_column(label, other)
    table = cross_table(pairs)
    if table.empty:
        notice("info", "These never stand together. Choose others, or learn more terms.")
        return
    cells = table
    for axis in ("against", "term"):
        order = table.groupby(axis)["affirmed"].sum().nlargest(_SHOWN).rank(method="first", ascending=False)
        cells = cells[cells[axis].isin(order.index)].assign(
            **{f"_{axis}": lambda rows, o=order, a=axis: rows[a].map(o)}
        )
    axes = [list(cells.sort_values(f"_{axis}")[axis].unique()) for axis in ("term", "against")]

    def pick(fields: dict[str, Any]) -> None:
        st.session_state["cell"] = fields["term"], fields["against"]

    with chart:
        drawn = heatmap(cells[list(table.columns)], "term", "against", "affirmed", "d", axes)
        show_chart(drawn.add_params(alt.selection_point(PICK, fields=["term", "against"])), "pairs", pick)
        csv_download("The whole table as CSV", "pairs", lambda: table_csv(table), icon=":material/download:")
        st.caption("Counts leave out negated mentions; the table has those apart. Click a cell for its sentences.")
    with side:
        shown = list(zip(table["term"], table["against"], strict=True))
        term, against = cell if (cell := st.session_state.get("cell")) in shown else shown[0]
        chosen = pairs[(pairs["term"] == term) & (pairs["against"] == against)]
        if kind == "label":
            others = chosen.filter(regex="^document$|_other$").rename(columns=lambda name: name.removesuffix("_other"))
            chosen = pd.concat([chosen, others.assign(negated=chosen["negated"])]).sort_index(kind="stable")
        _sentences(project, f"{term} × {against}", chosen)


def _sentences(project: Project, title: str, spans: pd.DataFrame) -> None:
    line(title, "strong")
    show_by_negation(
        spans.drop_duplicates(["negated", "document", "sentence_start"]),
        lambda rows, status: show_sentences(project.text, span_examples(rows, status)),
    )


def show_by_negation(sentences: pd.DataFrame, show: Callable[[pd.DataFrame, Status], None]) -> None:
    """`show` draws the first of the affirmed rows, and then of the negated ones."""
    with st.container(height=470, border=False):
        for is_negated, group in sentences.groupby("negated"):
            line("Negated" if is_negated else "Affirmed", "eyebrow")
            show(group[:_SENTENCES], "negative" if is_negated else "positive")
            if len(group) > _SENTENCES:
                line(f"The first {_SENTENCES} of {len(group):,} sentences.", "muted")
