"""The panel beside the documents, which shows whatever was clicked last."""

import streamlit as st

from patternlearn import Project
from patternlearn.api.relations import Extracted, has_only_given_spans
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.documents.choice import FoundLink, NewLink, Outcome, Words, choose, chosen
from patternlearn.ui.documents.linking import answer_buttons, describe_link, new_link_panel, outcome_panel
from patternlearn.ui.documents.own_spans import OWN_SPANS
from patternlearn.ui.documents.selection import selection_panel

_HOW_TO_BEGIN = (
    "Click a span to see why it is there, to reject it, or to link it. Drag over words to label them. "
    "Click the name of a link or a role to inspect it."
)
_ONLY_OWN_SPANS = (
    f"In a project without terms, you add and reject links between the file's spans. Switch on “{OWN_SPANS}”."
)


def side_panel(project: Project, *, given_spans: bool) -> None:
    choice, snapshot = chosen(), project.snapshot()
    if choice is None or choice.document not in snapshot.text.documents:
        notice("info", _HOW_TO_BEGIN)
        return
    (found,) = project.links([choice.document], given_spans=given_spans)
    can_link = given_spans or not has_only_given_spans(snapshot)
    match choice:
        case Outcome(action=str(action)) if not project.next_undo(action):
            # It was undone on another page.
            notice("info", _HOW_TO_BEGIN)
        case Outcome():
            outcome_panel(project, choice)
        case Words():
            _words_panel(project, choice, found, given_spans=given_spans)
        case NewLink() if can_link:
            new_link_panel(project, choice, found)
        case NewLink():
            notice("info", _ONLY_OWN_SPANS)
        case FoundLink():
            _found_link_panel(project, choice, found, can_link=can_link)


def _found_link_panel(project: Project, choice: FoundLink, found: Extracted, *, can_link: bool) -> None:
    if not (link := next((link for link in found.links if link[:2] == (choice.relation, choice.ends)), None)):
        notice("info", _HOW_TO_BEGIN)
        return
    describe_link(found.document.text, link)
    if can_link:
        answer_buttons(project, choice.document, link)
    else:
        notice("info", _ONLY_OWN_SPANS)


def _words_panel(project: Project, words: Words, found: Extracted, *, given_spans: bool) -> None:
    ((start, end),) = words.ends
    span = next((span for span in found.spans if span[:2] == (start, end)), None)
    line(found.document.text[start:end], "heading")
    if span:
        line(f"{span.label}, by {span.rule} (confidence {span.confidence:.2f})")
        st.button("Link it, or give it a role", icon=":material/link:", on_click=choose, args=(NewLink(*words),))
    if given_spans:
        notice("info", f"The file's spans stay as they are. To label words yourself, switch off “{OWN_SPANS}”.")
    else:
        selection_panel(project, words.document, start, end, span)
