"""Storing what the deck sends. Each act stays in the browser's storage until this side has stored it and says so."""

from typing import Any

import streamlit as st

from patternlearn import Decision, InputError, Project
from patternlearn.api.runtime import StorageError
from patternlearn.ui.common.markup import asset, notice

_RECEIPTS_KEPT = 1000
_PAST = {
    "accept": "accepted",
    "reject": "rejected",
    "wrong-boundary": "dropped",
    "relabel": "given another label",
    "corrected": "corrected",
}


def receipts() -> dict[str, str]:
    """For each stored act, anything that its maker should know."""
    found: dict[str, str] = st.session_state.setdefault("receipts", {})
    return found


def receive(project: Project, key: str) -> None:
    given = receipts()
    for act in st.session_state[key].get("outbox") or []:
        if act["project"] == project.id and act["action"] not in given:
            try:
                given[act["action"]] = _perform(project, act)
            except StorageError as error:
                # No receipt: the browser keeps this act and those after it, and sends them again.
                notice("error", error.for_pages)
                break
            except InputError as error:
                given[act["action"]] = error.for_pages
    st.session_state["receipts"] = dict(list(given.items())[-_RECEIPTS_KEPT:])


def _perform(project: Project, act: dict[str, Any]) -> str:
    st.session_state["deck_note"] = ""
    match act["type"]:
        case "decide":
            spans = act.get("spans") and [(span["start"], span["end"], span["label"]) for span in act["spans"]]
            decision = Decision(act["id"], act["verdict"], act.get("label"), act.get("text"), spans=spans)
            for item, before in project.decide([decision], action=act["action"]):
                if before not in (act.get("before"), act["verdict"]):
                    return f"Conflict: “{item.text}” had been {_PAST[before]} elsewhere. Undo restores that."
        case "term":
            project.decide([Decision(project.term(act["label"], act["text"]), act["verdict"])], action=act["action"])
            st.session_state["rescored"] = act["card"]
        case "undo":
            if undone := project.undo(act.get("target"), action=act["action"]):
                st.session_state["deck_note"] = f"Undid {undone.summary}."
        case "redo":
            if redone := project.redo(action=act["action"]):
                st.session_state["deck_note"] = f"Redid {redone.summary}."
        case "advance":
            kinds, relation = act.get("kinds"), act.get("relation")
            project.advance(kinds=kinds, relation=relation, after=act["step"], action=act["action"], refit=False)
    return ""


def courier(project: Project) -> None:
    """Deliver what the deck left unsaved when its page was left."""
    component = st.components.v2.component("courier", js=asset("outbox.js") + asset("courier.js"))
    with st.container(key="courier"):
        data = {"project": project.id, "receipts": receipts()}
        component(key="post", data=data, on_outbox_change=lambda: receive(project, "post"))
