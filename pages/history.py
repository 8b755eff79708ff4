"""How is it going, what did I decide, and how do I go back?"""

import altair as alt
import pandas as pd
import streamlit as st

from patternlearn.project.progress_report import Answer, RoundFigures
from patternlearn.ui.markup import label_colours, line, notice
from patternlearn.ui.session import CURATE, callback, current_project, open_project, shelf
from patternlearn.ui.widgets import search_box, selectable_table

FIGURES = {"terms": "Terms", "spans": "Spans of those terms", "acceptance": "Share of terms that you accepted"}
ACTIONS = {
    "decisions": "decisions",
    "step": "a step or a run",
    "rewind": "a return to a round",
    "label": "a change of label",
}

project = current_project()
starts = {step.round: step for step in reversed(project.steps)}
with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    if actions := [event for event in project.history if event.action]:
        kind = next(event.kind for event in actions if event.action == actions[-1].action)
        st.button(
            f"Undo {ACTIONS.get(kind, 'the last change')}", icon=":material/undo:", on_click=callback(project.undo)
        )
    if starts:
        number = st.selectbox(
            "Round", starts, format_func=lambda n: f"The start of round {n}", label_visibility="collapsed", width=210
        )
        st.button("Return there", on_click=project.rewind, args=(starts[number],), help="Undo comes forward again.")
        if st.button("Fork there"):
            open_project(
                project.fork(
                    shelf().free_path(f"{project.folder.name} from round {number}"), starts[number]
                ).folder.name
            )
notice("warning", *project.warnings())

answers = pd.DataFrame(project.answers()[::-1], columns=list(Answer._fields))
if answers.empty:
    st.page_link(CURATE, label="No decisions yet. Make some on the Curate page.", icon=":material/arrow_forward:")
    st.stop()

figures, colours = (
    pd.DataFrame(project.round_figures(), columns=list(RoundFigures._fields)),
    label_colours(project.labels),
)
legend = alt.Legend(orient="right", title=None)
for column, (name, title) in zip(st.columns(len(FIGURES)), FIGURES.items(), strict=True):
    is_share = name == "acceptance"
    lines = (
        alt.Chart(figures.dropna(subset=name), title=alt.Title(title, fontSize=13))
        .mark_line(point=True)
        .encode(
            alt.X("round:Q", title="Round", axis=alt.Axis(tickMinStep=1, format="d"), scale=alt.Scale(zero=True)),
            alt.Y(
                f"{name}:Q", title=None, axis=alt.Axis(format="%" if is_share else ",d"), scale=alt.Scale(domainMin=0)
            ),
            alt.Color("label:N", scale=alt.Scale(domain=list(colours), range=list(colours.values())), legend=legend),
            tooltip=["label:N", "round:Q", f"{name}:Q"],
        )
    )
    column.altair_chart(lines.properties(height=250), width="stretch")

query = search_box("Search the decisions")
shown = answers[answers["text"].str.contains(query, case=False, regex=False)]
rows = selectable_table(
    shown.drop(columns="action").assign(time=pd.to_datetime(shown["time"])).rename(columns=str.title),
    "decisions",
    selection_mode="single-row",
    height=213,
    column_config={"Time": st.column_config.DatetimeColumn("Time (UTC)", format="D MMM YYYY, HH:mm:ss")},
)
action = shown["action"].iloc[rows[0]] if rows else None
others = int((answers["action"] == action).sum()) - 1
title = "Undo the selected decision" + (f" and the {others:,} made with it" if others > 0 else "")
st.button(title, disabled=not action, on_click=callback(project.undo), args=(action,))
