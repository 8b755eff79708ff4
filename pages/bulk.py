"""Which of these many terms can I settle at once?"""

import altair as alt
import pandas as pd
import streamlit as st

from patternlearn import Decision
from patternlearn.api.patterns import Item, Verdict
from patternlearn.ui.common.markup import label_colours, line, notice
from patternlearn.ui.common.session import announce, current_project, undo
from patternlearn.ui.common.widgets import search_box, selectable_table

project = current_project()
line(project.folder.name, "heading")
with st.spinner("Scoring terms …"):
    items, places = project.suggestions()
if not items:
    notice("info", "There are no terms to suggest. Add seeds on the Lexicon page, or accept some patterns on Curate.")
    st.stop()

frame = pd.DataFrame(
    {
        "Term": [item.text for item in items],
        "Label": [item.label for item in items],
        "Score": [item.score for item in items],
        "Uses": [item.evidence["occurrences"] for item in items],
        "Also spelled": [", ".join(text for _, text in item.evidence.get("spellings", [])) for item in items],
        "x": places[:, 0],
        "y": places[:, 1],
    }
)


def decide(chosen: list[Item], verdict: Verdict) -> None:
    project.decide(Decision(item, verdict) for item in chosen)
    announce(f"Terms {verdict}ed: {len(chosen):,}.")


with st.container(horizontal=True, vertical_alignment="bottom"):
    query = search_box()
    labels = st.multiselect("Labels", project.labels, placeholder="All labels", label_visibility="collapsed")
    least = st.slider("Score at least", 0.0, 1.0, 0.0, 0.05)
frame = frame[frame["Term"].str.contains(query, case=False, regex=False) & (frame["Score"] >= least)]
frame = frame[frame["Label"].isin(labels or project.labels)].sort_values("Score", ascending=False)
view = f"{project.revision} {query} {labels} {least}"

table, chart = st.columns(2, gap="medium")
colours = label_colours(project.labels)
legend = alt.Legend(orient="top", title=None)
points = (
    alt.Chart(frame)
    .mark_point(filled=True, opacity=0.75)
    .encode(
        alt.X("x:Q", axis=None),
        alt.Y("y:Q", axis=None),
        alt.Color("Label:N", scale=alt.Scale(domain=list(colours), range=list(colours.values())), legend=legend),
        alt.Shape("Label:N", scale=alt.Scale(domain=list(colours)), legend=legend),
        alt.Size("Uses:Q", scale=alt.Scale(type="log", range=[30, 260]), legend=None),
        tooltip=["Term:N", "Label:N", alt.Tooltip("Score:Q", format=".2f"), "Uses:Q"],
    )
    .add_params(alt.selection_interval("region"))
    .properties(height=410)
)
region = chart.altair_chart(points, on_select="rerun", key=f"map {view}", width="stretch").selection.get("region")
chart.caption("Alike terms lie close together. Drag over a region to list just its terms.")
if region:
    frame = frame[frame["x"].between(*region["x"]) & frame["y"].between(*region["y"])]

with table:
    scores = {"Score": st.column_config.NumberColumn(format="%.2f")}
    rows = selectable_table(frame.drop(columns=["x", "y"]), "terms", height=388, column_config=scores)
chosen = [items[number] for number in (frame.index[rows] if rows else frame.index)]
# With no filter and no selection, one click would settle every term on the page.
is_narrowed = bool(chosen and (rows or region or least or query))
which = f"{len(chosen):,} {'selected' if rows else 'listed'}"
with table.container(horizontal=True, vertical_alignment="center"):
    st.button(f"Accept {which}", type="primary", disabled=not is_narrowed, on_click=decide, args=(chosen, "accept"))
    st.button(f"Reject {which}", disabled=not is_narrowed, on_click=decide, args=(chosen, "reject"))
    undoable = project.next_undo()
    st.button("Undo", icon=":material/undo:", disabled=not undoable, on_click=undo, args=(project,))
    if undoable:
        line(f"Undo takes back {undoable.summary}.", "muted")
table.caption("Select rows, raise the score, search, or drag on the map. A term's other spellings go with it.")
