"""What does it find in my text, and what does it miss?"""

import math
import re
from collections.abc import Sequence
from functools import partial

import streamlit as st

from patternlearn.api.projects import Job
from patternlearn.api.relations import Relation, has_only_given_spans
from patternlearn.api.studies import column_groups
from patternlearn.ui.common.markup import label_colours, line, notice
from patternlearn.ui.common.session import RESULTS, current_project
from patternlearn.ui.common.widgets import cancellable, search_box
from patternlearn.ui.common.words import ClickableLinks, clickable_text
from patternlearn.ui.documents.choice import FoundLink, chosen, pick_link, pick_words
from patternlearn.ui.documents.dialogs import add_documents, remove_document
from patternlearn.ui.documents.own_spans import labels_shown, own_spans_switch
from patternlearn.ui.documents.panel import side_panel

PAGE_SIZE = 8
PASSAGE_CHARACTERS = 5000
USES = {"open": "Open", "learn": "Complete: learn from it", "held-out": "Complete: hold it out"}
USES_OF_GOLD = {
    "open": "File's gold: for induction",
    "learn": "File's gold: learn from it",
    "held-out": "File's gold: hold it out",
}
FILTERS = ("All documents", "Documents with spans", "Documents without spans", "Complete documents")

# Holding a document out changes what the learners index, which can wait until they next run.
project = current_project(for_learning=False)
snapshot = project.snapshot()
documents, complete = snapshot.text.documents, snapshot.marks.uses
rules = {f"{rule.label}: {rule.pattern}": rule for rule in project.patterns()}


def confidence_slider(title: str, setting: str) -> None:
    value = getattr(project.settings, setting)
    # Named by its value, so that it follows an undo or a change made elsewhere.
    key = f"{setting} {value}"
    st.slider(
        title, 0.05, 1.0, value, 0.05, key=key, on_change=lambda: project.configure(**{setting: st.session_state[key]})
    )


def reach_controls() -> None:
    confidence_slider("Confidence that a span needs", "min_confidence")
    confidence_slider("Confidence that a link needs", "min_link_confidence")
    st.caption("Lower finds more. At 1, only your seeds and what you accepted yourself label the text.")
    if st.button("Generalise from the lexicon", disabled=not project.terms()):
        Job(project.folder).start("generalise")
        st.rerun()
    st.caption("Learns to find terms that are not in the lexicon, and to settle ambiguous guesses by their context.")


def shown_documents(choice: tuple[str, str]) -> Sequence[int]:
    match choice:
        case "label", label:
            return documents_with([label])
        case "relation", name:
            return documents_with(snapshot.rules.relation(name))
        case "pattern", rule:
            return project.documents_with(rules[rule])
        case _, "Documents with spans":
            return documents_with(labels)
        case _, "Documents without spans":
            return sorted(documents.keys() - documents_with(labels))
        case _, "Complete documents":
            return sorted(documents.keys() & complete.keys())
    return list(documents)


def documents_with(wanted: Sequence[str] | Relation) -> list[int]:
    return cancellable("findings", lambda report: project.documents_with(wanted, report, given_spans=given_spans))


def mark(document: int, key: str) -> None:
    project.mark_complete(document, None if st.session_state[key] == "open" else st.session_state[key])


with st.container(horizontal=True, vertical_alignment="center"):
    line(project.folder.name, "heading")
    if st.button("Add documents", icon=":material/add:"):
        add_documents(project)
    with st.popover("Precision or recall", icon=":material/tune:"):
        reach_controls()
    st.page_link(RESULTS, label="Export", icon=":material/download:", query_params={"view": "Export"})
    given_spans = has_only_given_spans(snapshot) and own_spans_switch(snapshot)

labels = labels_shown(snapshot, given_spans=given_spans)

with st.container(horizontal=True):
    query = search_box("Search the text")
    choices = [("", name) for name in FILTERS]
    choices += [("label", label) for label in labels]
    choices += [("relation", relation.name) for relation in project.relations]
    choices += [("pattern", name) for name in rules]
    choice = st.selectbox(
        "Show",
        choices,
        format_func=lambda pair: ": ".join(pair) if pair[0] in ("label", "relation") else pair[1],
        label_visibility="collapsed",
        key="show",
    )
    groups = column_groups(snapshot)
    group = (
        st.selectbox(
            "Column", list(groups), None, placeholder="Any value of the file's columns", label_visibility="collapsed"
        )
        if groups
        else None
    )

wanted = re.compile(r"\s+".join(map(re.escape, query.split())), re.IGNORECASE)
numbers = sorted(set(shown_documents(choice)).intersection(groups[group])) if group else shown_documents(choice)
numbers = [number for number in numbers if wanted.search(documents[number].text)] if query else numbers

reading, side = st.columns([2, 1], gap="medium")
with side, st.container(key="selection"):
    side_panel(project, given_spans=given_spans)
if not numbers:
    with reading:
        notice("info", "No document matches. Try other words, or show all documents.")
    st.stop()

with reading.container(horizontal=True, vertical_alignment="center"):
    st.caption(f"{len(numbers):,} of {len(documents):,} documents", width="stretch")
    page = st.pagination(math.ceil(len(numbers) / PAGE_SIZE), key=f"page {query} {choice} {group}")

colours = label_colours(labels)
on_page = numbers[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
for number, (_, spans, links) in zip(on_page, project.links(on_page, given_spans=given_spans), strict=True):
    text, uses = documents[number].text, USES if documents[number].spans is None else USES_OF_GOLD
    use = complete[number] if complete.get(number) in uses else "open"
    with reading.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(str(documents[number].id), "muted")
            key = f"use {number} {use}"
            st.selectbox(
                "Status",
                uses,
                list(uses).index(use),
                format_func=uses.__getitem__,
                label_visibility="collapsed",
                width=215,
                key=key,
                on_change=mark,
                args=(number, key),
            )
            if st.button("Remove", key=f"remove {number}", type="tertiary"):
                remove_document(project, number, documents[number])
        start = 0
        if (parts := math.ceil(len(text) / PASSAGE_CHARACTERS)) > 1:
            first = (hit.start() if (hit := wanted.search(text)) else 0) // PASSAGE_CHARACTERS
            start = (st.pagination(parts, default=first + 1, key=f"part {number} {query}") - 1) * PASSAGE_CHARACTERS
        clicked = last if (last := chosen()) and last.document == number else None
        clicked_link = (clicked.relation, clicked.ends) if isinstance(clicked, FoundLink) else None
        clickable_text(
            text,
            spans,
            colours,
            key=f"text_{number}",
            on_pick=partial(pick_words, number),
            chosen=clicked.ends if clicked else (),
            window=slice(start, start + PASSAGE_CHARACTERS),
            links=ClickableLinks(links, partial(pick_link, number), clicked_link),
        )
