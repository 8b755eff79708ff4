"""What do I have, where did each item come from, and how do I correct it?"""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from patternlearn import Decision
from patternlearn.extraction.extractor import pattern_rule, term_rule
from patternlearn.patterns.rules import Rule, Term
from patternlearn.ui.markup import line, notice
from patternlearn.ui.new_project import typed_terms
from patternlearn.ui.session import CURATE, current_project

NO_LABEL = "(no label)"

project = current_project()
terms, patterns, labels = project.terms(unlabelled=True), project.patterns(), project.labels
spans = project.found().counts()


@st.dialog("Add seeds")
def add_seeds() -> None:
    label = st.selectbox("Label", [*labels, NO_LABEL], accept_new_options=True, help="Type a name to make a new label.")
    typed = typed_terms(st.text_area("Terms, one a line"))
    if st.button("Add", type="primary"):
        project.add_seeds(("" if label == NO_LABEL else label, term) for term in typed)
        st.rerun()


def table(name: str, known: Sequence[Term | Rule], rows: pd.DataFrame) -> None:
    """A searchable table whose selected rows can be rejected."""
    rows = rows[
        rows[name].str.contains(query.strip(), case=False, regex=False) & rows["Label"].isin(shown or rows["Label"])
    ]
    # Selection is by position, so the table is a new one whenever its rows change.
    chosen = st.dataframe(
        rows,
        key=f"{name} {project.revision} {query} {shown}",
        on_select="rerun",
        hide_index=True,
        height=350,
        column_config={"Score": st.column_config.NumberColumn(format="%.2f")},
    ).selection.rows
    decisions = [Decision(known[rows.index[row]].item.id, "reject") for row in chosen]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Reject selected", key=name, disabled=not chosen, on_click=project.decide, args=[decisions])
        st.caption(
            f"{len(rows):,} shown. A rejected item leaves the lexicon and does not come back; Undo is on Curate."
        )


with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    if st.button("Add seeds", icon=":material/add:"):
        add_seeds()
    for title, make in (("terms", project.terms_csv), ("patterns", project.patterns_csv)):
        # The byte order mark tells a spreadsheet that the file is UTF-8.
        st.download_button(
            f"Download {title}",
            lambda make=make: make().encode("utf-8-sig"),  # type: ignore[misc]
            f"{title}.csv",
            "text/csv",
            icon=":material/download:",
        )

sizes = Counter(term.label for term in terms)
line(" · ".join(f"{label}: {sizes[label]:,} terms" for label in labels), "muted")
with st.container(horizontal=True):
    query = st.text_input("Search", placeholder="Search", label_visibility="collapsed", icon=":material/search:")
    shown = st.multiselect("Labels", [*labels, NO_LABEL], placeholder="All labels", label_visibility="collapsed")

terms_tab, patterns_tab = st.tabs(["Terms", "Patterns"])
with terms_tab:
    newest = sorted(terms, key=lambda term: -term.round)
    frame = pd.DataFrame(
        [
            (t.text, t.label or NO_LABEL, spans[t.label, term_rule(t.text)], t.round, t.score, t.source, t.group)
            for t in newest
        ],
        columns=["Term", "Label", "Spans", "Round", "Score", "Source", "Spelling of"],
    )
    if terms:
        table("Term", newest, frame)
    else:
        notice("info", "No terms yet. Add a few seeds to begin.")
with patterns_tab:
    frame = pd.DataFrame(
        [
            (str(r.pattern), r.label, spans[r.label, pattern_rule(r.pattern)], r.round, r.score, r.source)
            for r in patterns
        ],
        columns=["Pattern", "Label", "Further spans", "Round", "Score", "Source"],
    )
    if patterns:
        table("Pattern", patterns, frame)
    else:
        st.page_link(CURATE, label="No patterns yet. Accept some on the Curate page.", icon=":material/arrow_forward:")
