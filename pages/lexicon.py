"""What do I have, where did each item come from, and how do I correct it?"""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from patternlearn import Decision
from patternlearn.api.patterns import AcceptedPattern, Term, item_spans
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.session import CURATE, RELATIONS, callback, current_project
from patternlearn.ui.common.widgets import csv_download, search_box, selectable_table
from patternlearn.ui.curate.retirement import offer_retirements
from patternlearn.ui.lexicon.dialogs import NO_LABEL, add_seeds, edit_labels, import_rules
from patternlearn.ui.lexicon.provenance import confirm_retraction, show_provenance

project = current_project()
terms, patterns, labels = project.terms(unlabelled=True), project.patterns(), project.labels
uses = project.term_uses()


def table(name: str, known: Sequence[Term | AcceptedPattern], rows: pd.DataFrame) -> None:
    """A searchable table whose selected rows can be rejected."""
    rows = rows[rows[name].str.contains(query, case=False, regex=False) & rows["Label"].isin(shown or rows["Label"])]
    listing, side = st.columns([2, 1], gap="medium")
    with listing:
        scores = {"Score": st.column_config.NumberColumn(format="%.2f")}
        chosen = selectable_table(rows, name, height=350, column_config=scores)
    items = [known[rows.index[row]].item for row in chosen]
    with listing.container(horizontal=True, vertical_alignment="center"):
        decisions = [Decision(item, "reject") for item in items]
        st.button("Reject selected", key=name, disabled=not items, on_click=callback(project.decide), args=[decisions])
        if st.button("Retract …", key=f"retract {name}", disabled=len(items) != 1):
            confirm_retraction(project, items[0])
        st.caption(f"{len(rows):,} shown. Retracting also withdraws what was guessed only through it.")
    with side:
        if len(items) == 1:
            show_provenance(project, items[0])
        else:
            notice("info", "Select one row to see its chain back to the seeds.")


def source_of(known: AcceptedPattern) -> str:
    return "weights" if known.is_from_weights else known.source


with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    if st.button("Add seeds", icon=":material/add:"):
        add_seeds(project)
    if st.button("Import rules", icon=":material/upload:"):
        import_rules(project)
    if st.button("Labels", icon=":material/label:"):
        edit_labels(project)
    for title, make in (("terms", project.terms_csv), ("patterns", project.patterns_csv)):
        csv_download(f"Download {title}", title, make, icon=":material/download:")
sizes = Counter(term.label for term in terms)
line(" · ".join(f"{label}: {sizes[label]:,} terms" for label in labels), "muted")
with st.container(horizontal=True):
    query = search_box()
    shown = st.multiselect("Labels", [*labels, NO_LABEL], placeholder="All labels", label_visibility="collapsed")

if (
    st.segmented_control("Kind", ["Terms", "Patterns"], default="Terms", required=True, label_visibility="collapsed")
    == "Terms"
):
    newest = sorted(terms, key=lambda term: -term.round)
    frame = pd.DataFrame(
        [(t.text, t.label or NO_LABEL, uses[t.key], t.round, t.score, t.source, t.group) for t in newest],
        columns=["Term", "Label", "Uses", "Round", "Score", "Source", "Spelling of"],
    )
    if terms:
        table("Term", newest, frame)
    else:
        notice("info", "No terms yet. Add a few seeds to begin.")
else:
    snapshot = project.snapshot()
    frame = pd.DataFrame(
        [
            (str(r.pattern), r.label, len(item_spans(snapshot, r.item)), r.round, r.score, source_of(r))
            for r in patterns
        ],
        columns=["Pattern", "Label", "Matches", "Round", "Score", "Source"],
    )
    if patterns:
        table("Pattern", patterns, frame)
        offer_retirements(project)
    else:
        st.page_link(CURATE, label="No patterns yet. Accept some on the Curate page.", icon=":material/arrow_forward:")
    st.page_link(RELATIONS, label="Relations and roles have patterns of their own", icon=":material/arrow_forward:")
