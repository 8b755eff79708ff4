"""Showing the file's own spans, which are what links join in a project without terms."""

import streamlit as st

from patternlearn.api.learning import Snapshot

OWN_SPANS = "The file's own spans"


def own_spans_switch(snapshot: Snapshot) -> bool:
    """It starts on if the project has relations, and then stays as the visitor leaves it."""
    st.session_state.setdefault("own_spans", bool(snapshot.rules.own_relations))
    return st.toggle(
        OWN_SPANS,
        key="own_spans",
        persist_state="session",
        help="This project has no terms, so links join the spans that its file gave. Off, you see what is found.",
    )


def labels_shown(snapshot: Snapshot, *, given_spans: bool) -> list[str]:
    """The file may have labels that the project lacks."""
    annotated = snapshot.gold_documents.values() if given_spans else ()
    of_the_file = sorted({span.label for document in annotated for span in document.spans or ()})
    return list(dict.fromkeys([*snapshot.rules.labels, *of_the_file]))
