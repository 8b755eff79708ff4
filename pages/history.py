"""How is it going, what did I decide, and how do I go back?"""

import altair as alt
import pandas as pd
import streamlit as st

from patternlearn.api.projects import Answer, RoundFigures, Step
from patternlearn.ui.common.markup import label_colours, line, notice
from patternlearn.ui.common.navigation import create_once
from patternlearn.ui.common.session import CURATE, announce, current_project, redo, shelf, undo
from patternlearn.ui.common.widgets import search_box, selectable_table

FIGURES = {"terms": "Terms", "spans": "Uses of those terms", "acceptance": "Share of terms that you accepted"}

project = current_project()
starts = {step.round: step for step in reversed(project.steps)}
undoable, redoable = project.next_undo(), project.next_redo()


@st.dialog("Return there?")
def confirm_return(step: Step) -> None:
    lost = project.lost_by_rewind(step)
    line(f"This takes back {lost}." if lost else "Nothing has been decided or learned since then.", "strong")
    st.write("Seeds, labels, word lists, documents and annotations stay. Undo comes forward again.")
    if st.button("Return", type="primary"):
        project.rewind(step)
        announce(f"Returned to the start of round {step.round}.")
        st.rerun()


with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    st.button("Undo", icon=":material/undo:", disabled=not undoable, on_click=undo, args=(project,))
    st.button("Redo", icon=":material/redo:", disabled=not redoable, on_click=redo, args=(project,))
    if starts:
        number = st.selectbox(
            "Round", starts, format_func=lambda n: f"The start of round {n}", label_visibility="collapsed", width=210
        )
        if st.button("Return there"):
            confirm_return(starts[number])
        if st.button("Fork there"):
            folder = shelf().free_path(f"{project.folder.name} from round {number}")
            create_once(project.id, number, create=lambda: project.fork(folder, starts[number]).folder)
next_actions = {"Undo takes back": undoable, "Redo brings back": redoable}
line(" ".join(f"{verb} {action.summary}." for verb, action in next_actions.items() if action), "muted")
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
charted = {name: title for name, title in FIGURES.items() if figures[name].notna().any()}
for column, (name, title) in zip(st.columns(len(FIGURES)), charted.items(), strict=False):
    is_share = name == "acceptance"
    lines = (
        alt.Chart(figures.dropna(subset=name), title=alt.Title(title, fontSize=13))
        .mark_line(point=True)
        .encode(
            alt.X("round:Q", title="Round", axis=alt.Axis(tickMinStep=1, format="d"), scale=alt.Scale(zero=True)),
            alt.Y(
                f"{name}:Q", title=None, axis=alt.Axis(format=".0%" if is_share else ",d"), scale=alt.Scale(domainMin=0)
            ),
            alt.Color("label:N", scale=alt.Scale(domain=list(colours), range=list(colours.values())), legend=legend),
            tooltip=["label:N", "round:Q", f"{name}:Q"],
        )
    )
    column.altair_chart(lines.properties(height=250), width="stretch")

query = search_box("Search the decisions")
shown = answers[answers["text"].str.contains(query, case=False, regex=False)]
rows = selectable_table(
    shown.drop(columns="action")
    .assign(time=pd.to_datetime(shown["time"]))
    .rename(columns=lambda name: name.replace("_", " ").capitalize()),
    "decisions",
    selection_mode="single-row",
    height=213,
    column_config={"Time": st.column_config.DatetimeColumn("Time (UTC)", format="D MMM YYYY, HH:mm:ss")},
)
action = shown["action"].iloc[rows[0]] if rows else None
others = int((answers["action"] == action).sum()) - 1
title = "Undo the selected decision" + (f" and the {others:,} made with it" if others > 0 else "")
st.button(title, disabled=not action, on_click=undo, args=(project, action))
