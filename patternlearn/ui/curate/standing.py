"""Where curation stands, by the random sentences; and the offer to learn from a file's annotations."""

from html import escape

import streamlit as st

from patternlearn import Project
from patternlearn.api.patterns import Item
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.common.session import ALIGN, announce, errors_shown


def show_standing(project: Project) -> None:
    standing = project.estimate()
    figures = {"Precision": standing.precision, "Recall": standing.recall}
    if not any(figures.values()):
        st.caption("Precision and recall will show here once you have answered a few random sentences.")
        return
    with st.container(horizontal=True, key="standing"):
        for name, share in figures.items():
            if share:
                with st.container(gap=None):
                    st.metric(name, f"{share.value:.0f}%")
                    line(f"{share.low:.0f} to {share.high:.0f}, from {share.spans:,} spans", "muted")
    st.caption(
        f"From your last {standing.sentences} random sentences, each scored before it was learned from. "
        "The ranges are 95% intervals."
    )
    if standing.has_stopped_paying:
        notice("info", "More work has stopped paying: the figures are level, and little is left in doubt.")


def sentence_panel(project: Project, item: Item) -> None:
    title = (
        "Drawn at random, to measure how good the spans are" if item.evidence["is_check"] else "Chosen to teach most"
    )
    st.html(f'<div class="eyebrow" data-explains="{item.id}">{title}</div>')
    text = project.text(item.place[0])
    rows = (
        f"<tr><td>{escape(text[span.start : span.end])}<td>{escape(span.label)}<td>{span.confidence:.2f}"
        for span in item.spans
    )
    table = f'<table class="plain"><tr><th>Found<th>Label<th>Confidence{"".join(rows)}</table>'
    st.html(table if item.spans else "No span was found in it.")
    show_standing(project)


def offer_annotations(project: Project) -> None:
    if not (positions := project.untaught_documents()):
        return
    with st.popover("Use my annotations", icon=":material/school:"):
        st.write(
            f"Documents that came with annotated spans: {len(positions):,}. No round has read those spans. "
            "They can teach the lexicon, the weights and the patterns, as answered sentences do."
        )
        st.caption("To measure against some of them later, hold those out first on the Results page.")
        if st.button("Learn from them", type="primary"):
            with errors_shown():
                announce(f"Annotated documents that now teach every round: {project.teach():,}.")
                st.rerun()
        st.page_link(ALIGN, label="Or induce patterns from them alone", icon=":material/arrow_forward:")
