"""This round under every measure."""

from typing import Any

import streamlit as st

from patternlearn import Project
from patternlearn.api.charts import agreement_chart, bump_chart, scatter_chart
from patternlearn.api.studies import Rankings
from patternlearn.ui.common.evidence import show_extractions, show_formula
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.widgets import cancellable, show_chart, show_table

_CHARTS = ["Ranks", "One against another", "Agreement", "Table"]
_CAPTIONS = {
    "Ranks": "The first measure's best patterns, and every measure's best three. Click a point to see why.",
    "One against another": "Each pattern that is among some measure's best 100. Click one to see why.",
    "Agreement": "Kendall's tau over those patterns: 1 is the same order, 0 no relation.",
    "Table": "Ranks of each pattern that is among some measure's best 100.",
}


def round_view(project: Project) -> None:
    by_label = cancellable("rankings", lambda report: project.rankings(progress=report))
    charts, side = st.columns([3, 2], gap="medium")
    with charts.container(horizontal=True):
        label = st.selectbox("Label", list(by_label))
        rankings = by_label[label]
        names = list(rankings.measures)
        first = st.selectbox("First measure", names, names.index(project.settings.measure))
        second = st.selectbox("Second measure", names, names.index("RlogF-PUN"))
    if rankings.ranks.empty:
        notice("info", "No context holds enough of this label's terms and also a new one. Add seeds or text.")
        return
    patterns = list(rankings.ranks.sort_values(first).index)
    if st.session_state.get("compared") not in patterns:
        # To begin with, the one of the first measure's best that the second likes least.
        st.session_state["compared"] = rankings.ranks.loc[patterns[:5], second].idxmax()

    def pick(fields: dict[str, Any]) -> None:
        st.session_state["compared"] = fields["pattern"]

    with side:
        chosen = st.selectbox("Pattern", patterns, key="compared")
        _explain(rankings, chosen, first, second)
    with charts:
        kind = st.radio("Chart", _CHARTS, horizontal=True, label_visibility="collapsed")
        if kind == "Ranks":
            order = list(dict.fromkeys([first, second, *names]))
            show_chart(bump_chart(rankings, order, chosen), "ranks", pick)
        elif kind == "One against another":
            show_chart(scatter_chart(rankings, first, second, chosen), "scores", pick)
        elif kind == "Agreement":
            show_chart(agreement_chart(rankings), "agreement")
        else:
            show_table(rankings.ranks.loc[patterns].reset_index(), "ranks")
        st.caption(f"{_CAPTIONS[kind]} There are {rankings.candidates:,} candidates.")


def _explain(rankings: Rankings, pattern: str, first: str, second: str) -> None:
    show_extractions(rankings.evidence(pattern, first), 8)
    for name in dict.fromkeys([first, second]):
        measure, counts = rankings.measures[name], rankings.evidence(pattern, name)["counts"]
        line(f"{name}: rank {rankings.ranks[name][pattern]:,}. {measure.summary}", "eyebrow")
        show_formula(measure, counts, rankings.scores[name][pattern])
