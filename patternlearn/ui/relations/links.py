"""The links of a relation that a person has decided."""

import pandas as pd
import streamlit as st

from patternlearn import Decision, Project
from patternlearn.api.patterns import Verdict
from patternlearn.api.relations import AnsweredLink, Relation
from patternlearn.ui.common.links import show_link_sentences, signature_in_words
from patternlearn.ui.common.markup import counted, notice
from patternlearn.ui.common.session import announce
from patternlearn.ui.common.widgets import search_box, selectable_table
from patternlearn.ui.lexicon.provenance import confirm_retraction, show_provenance


def show_links(project: Project, relation: Relation) -> None:
    if not relation.answers:
        notice("info", "You have decided none of its links yet. Curate it, or add a link in Documents.")
        return
    listing, side = st.columns([3, 2], gap="medium")
    with listing:
        query = search_box("Search the links").casefold()
        answers = [answer for answer in reversed(list(relation.answers.values())) if query in answer.text.casefold()]
        rows = selectable_table(_table(answers), "links", height=295)
    chosen = [answers[row] for row in rows]
    only = chosen[0] if len(chosen) == 1 else None
    with listing.container(horizontal=True):
        rejected, accepted = ([each for each in chosen if each.is_right == right] for right in (False, True))
        st.button("Accept selected", disabled=not rejected, on_click=_decide, args=(project, rejected, "accept"))
        st.button("Reject selected", disabled=not accepted, on_click=_decide, args=(project, accepted, "reject"))
        if st.button("Retract …", disabled=not (only and only.is_right)) and only:
            confirm_retraction(project, only.item)
    with side, st.container(key="side_panel"):
        if only:
            _show_link(project, only)
        else:
            notice("info", "Select one link to see its sentence, and where it came from.")


def _table(answers: list[AnsweredLink]) -> pd.DataFrame:
    rows = [
        (each.text, "accepted" if each.is_right else "rejected", signature_in_words(each.signature), each.round)
        for each in answers
    ]
    return pd.DataFrame(rows, columns=["Link", "Answer", "Labels", "Round"])


def _show_link(project: Project, answer: AnsweredLink) -> None:
    if examples := project.link_sentences(answer.item):
        show_link_sentences(project.text, examples)
    else:
        notice("info", "It teaches nothing now: its document is held out or removed, or an end is a span no more.")
    if answer.is_right:
        show_provenance(project, answer.item)


def _decide(project: Project, answers: list[AnsweredLink], verdict: Verdict) -> None:
    project.decide(Decision(answer.item, verdict) for answer in answers)
    announce(f"{verdict.title()}ed {counted(len(answers), 'link')}.")
