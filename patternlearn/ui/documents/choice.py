"""What a visitor has clicked on the Documents page. The side panel shows it."""

from typing import NamedTuple

import streamlit as st

from patternlearn.api.relations import Ends


class Words(NamedTuple):
    """A span, or any stretch of text."""

    document: int
    ends: Ends


class FoundLink(NamedTuple):
    document: int
    ends: Ends
    relation: str


class NewLink(NamedTuple):
    """With one end it can become a role, and the next click in its document gives it a second."""

    document: int
    ends: Ends


class Outcome(NamedTuple):
    """What was just done to a link."""

    document: int
    ends: Ends
    message: str
    action: str | None = None
    """Its name, for as long as it can be undone."""


Choice = Words | FoundLink | NewLink | Outcome


def chosen() -> Choice | None:
    choice: Choice | None = st.session_state.get("chosen")
    return choice


def choose(choice: Choice | None) -> None:
    st.session_state["chosen"] = choice


def pick_words(document: int, start: int, end: int) -> None:
    choice = chosen()
    if isinstance(choice, NewLink) and choice.document == document:
        first = choice.ends[0]
        choose(NewLink(document, (first,) if first == (start, end) else (first, (start, end))))
    else:
        choose(Words(document, ((start, end),)))


def pick_link(document: int, relation: str, ends: Ends) -> None:
    choose(FoundLink(document, ends, relation))
