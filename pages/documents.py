"""What does it find in my text, and what does it miss?"""

import math
import re
from html import escape

import streamlit as st

from patternlearn.extraction.writers import spans_csv, spans_line
from patternlearn.project.jobs import Job
from patternlearn.ui.markup import highlighted, label_colours, line, notice
from patternlearn.ui.session import current_project

PAGE_SIZE = 10
PASSAGE_CHARACTERS = 5000

project = current_project()
with st.spinner("Labelling the text …"):
    documents, found, colours = project.documents, project.found(), label_colours(project.labels)


def reach_controls() -> None:
    st.slider(
        "Confidence that a span needs",
        0.05,
        1.0,
        project.settings.min_confidence,
        0.05,
        key="confidence",
        on_change=lambda: project.configure(min_confidence=st.session_state["confidence"]),
    )
    st.caption("Lower finds more. At 1, only your seeds and what you accepted yourself label the text.")
    if st.button("Generalise from the lexicon", disabled=not project.terms()):
        Job(project.folder).start("generalise")
        st.rerun()
    st.caption("Learns to find terms that are not in the lexicon, and to settle ambiguous ones by their context.")


with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    with st.popover("Precision or recall", icon=":material/tune:"):
        reach_controls()
    st.download_button(
        "Download spans as CSV",
        lambda: spans_csv(project.extract()).encode("utf-8-sig"),
        "spans.csv",
        "text/csv",
        icon=":material/download:",
    )
    st.download_button(
        "Download spans as JSONL",
        lambda: "".join(spans_line(*result) for result in project.extract()),
        "spans.jsonl",
        "application/jsonl",
        icon=":material/download:",
    )

with st.container(horizontal=True):
    query = st.text_input(
        "Search", placeholder="Search the text", label_visibility="collapsed", icon=":material/search:"
    )
    choices = ["Documents with spans", "All documents", "Documents without spans"]
    choices += [f"Documents with {label}" for label in project.labels]
    choice = st.selectbox("Show", range(len(choices)), format_func=choices.__getitem__, label_visibility="collapsed")

wanted = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)
everything, labelled = range(len(documents)), found.documents_with(project.labels)
if choice < 3:
    numbers = [labelled, everything, sorted(set(everything) - set(labelled))][choice]
else:
    numbers = found.documents_with([project.labels[choice - 3]])
numbers = [number for number in numbers if wanted.search(documents[number].text)]
if not numbers:
    notice("info", "No document matches. Try other words, or show all documents.")
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(f"{len(numbers):,} of {len(documents):,} documents. Point at a span to see its rule.", width="stretch")
    page = st.pagination(math.ceil(len(numbers) / PAGE_SIZE), key=f"page {query} {choice}")

for number in numbers[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
    text = documents[number].text
    with st.container(border=True, gap="xsmall"):
        start = 0
        if (parts := math.ceil(len(text) / PASSAGE_CHARACTERS)) > 1:
            first = (hit.start() if (hit := wanted.search(text)) else 0) // PASSAGE_CHARACTERS
            start = (st.pagination(parts, default=first + 1, key=f"part {number} {query}") - 1) * PASSAGE_CHARACTERS
        body = highlighted(text, found.of_document(number), colours, start, start + PASSAGE_CHARACTERS)
        st.html(f'<div class="muted">{escape(str(documents[number].id))}</div><div class="document">{body}</div>')
