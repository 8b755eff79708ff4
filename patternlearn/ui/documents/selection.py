"""What can be done with a span or a stretch of text on the Documents page."""

import streamlit as st

from patternlearn import Decision, Project
from patternlearn.api.patterns import Span, pattern_rule, term_rule
from patternlearn.ui.common.session import callback
from patternlearn.ui.lexicon.provenance import show_provenance


def selection_panel(project: Project, document: int, start: int, end: int, span: Span | None) -> None:
    whole = project.text(document)
    text = whole[start:end]
    if span:
        with st.container(horizontal=True):
            st.button("Reject here", on_click=project.annotate, args=(document, start, end, None))
            st.button(
                "Reject the term",
                on_click=callback(project.decide),
                args=([Decision(project.term(span.label, text), "reject", seen_in=whole)],),
            )
    labels = project.labels
    label = st.selectbox(
        "Label", labels, labels.index(span.label) if span else 0, key=f"label {document} {start} {end}"
    )
    item = project.term(label or "", text)
    others = [term for term in project.terms() if term.key == item.key and term.label != label and not term.is_guess]
    with st.container(horizontal=True):
        everywhere = [Decision(item, "accept", seen_in=whole)]
        st.button(
            "Move the term to this label" if others else "Add the term everywhere",
            type="primary",
            disabled=not label,
            on_click=callback(project.decide),
            args=([*(Decision(term.item, "reject") for term in others), *everywhere],),
        )
        if others:
            st.button(
                "Give it this label too",
                help="Its context then chooses among its labels: first your patterns, then the weights.",
                on_click=callback(project.decide),
                args=(everywhere,),
            )
        st.button(
            "Annotate just here", disabled=not label, on_click=project.annotate, args=(document, start, end, label)
        )
    if span:
        known = {
            (term.label, term_rule(term.text)): term.item for term in project.terms() if span.rule.startswith("term")
        }
        known |= {(rule.label, pattern_rule(rule.pattern)): rule.item for rule in project.patterns()}
        if producer := known.get((span.label, span.rule)):
            show_provenance(project, producer)
