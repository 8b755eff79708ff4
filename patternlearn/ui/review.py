"""The review deck: a component in which the browser moves from card to card by itself.

Each act goes into an outbox in the browser's storage, and stays there until this side has stored it and says so.
"""

from typing import Any

import streamlit as st

from patternlearn import Decision, InputError, Project
from patternlearn.errors import StorageError
from patternlearn.patterns.items import Example, Item
from patternlearn.project.state import Step
from patternlearn.ui.markup import asset, label_colours, notice, sentence_parts

_KEY = "deck"
_RECEIPTS_KEPT = 1000


def review_deck(project: Project, step: Step, items: list[Item], first: int) -> Item | None:
    """Draw the deck, and return the item whose card is on screen."""
    deck = st.components.v2.component(
        "review_deck", html=asset("deck.html"), css=asset("shared.css") + asset("deck.css"), js=asset("deck.js")
    )
    verdicts = project.verdicts
    is_last = step == project.steps[-1]
    data = {
        "project": project.id,
        "step": step.number,
        "page": f"{step.number} {first}",
        "kind": "term" if step.kind == "term" else "pattern",
        "next": is_last and ("See the terms" if step.kind == "pattern" else "Start the next round"),
        "notes": list(step.notes.items()),
        "labels": list(label_colours(project.labels).items()),
        "cards": _cards(project, f"{project.id} {step.number} {first}", items),
        "verdicts": {item.id: verdicts[item.id] for item in items if item.id in verdicts},
        "receipts": st.session_state.get("receipts", {}),
        "canUndo": any(event.action for event in project.history),
    }
    state = deck(key=_KEY, data=data, on_outbox_change=lambda: _receive(project), on_cursor_change=lambda: None)
    return next((item for item in items if item.id == state.get("cursor")), None)


def _receive(project: Project) -> None:
    receipts: dict[str, str] = st.session_state.setdefault("receipts", {})
    for act in st.session_state[_KEY].get("outbox") or []:
        if act["project"] == project.id and act["action"] not in receipts:
            try:
                _perform(project, act)
                receipts[act["action"]] = ""
            except StorageError as error:
                # No receipt: the browser keeps this act and those after it, and sends them again.
                notice("error", str(error))
                break
            except InputError as error:
                receipts[act["action"]] = str(error)
    st.session_state["receipts"] = dict(list(receipts.items())[-_RECEIPTS_KEPT:])


def _perform(project: Project, act: dict[str, Any]) -> None:
    match act["type"]:
        case "decide":
            project.decide(
                [Decision(act["id"], act["verdict"], act.get("label"), act.get("text"))], action=act["action"]
            )
        case "undo":
            project.undo(act.get("target"), action=act["action"])
        case "advance":
            project.advance(after=act["step"], action=act["action"])


@st.cache_data(max_entries=8, show_spinner=False)
def _cards(_project: Project, page: str, _items: list[Item]) -> list[dict[str, Any]]:
    return [_card(_project, item) for item in _items]


def _card(project: Project, item: Item) -> dict[str, Any]:
    evidence = item.evidence
    return {
        "id": item.id,
        "kind": item.kind,
        "label": item.label,
        "text": item.text,
        "score": item.score,
        "counts": evidence.get("counts"),
        "isAligned": "aligned" in evidence,
        "positive": evidence.get("positive"),
        "negative": evidence.get("negative"),
        "unlabelled": [term[:4] for term in evidence.get("unlabelled", [])],
        "occurrences": evidence.get("occurrences"),
        "patterns": evidence.get("patterns"),
        "spellings": [text for _, text in evidence.get("spellings", [])],
        "sentences": [sentence_parts(project.text, Example(*example)) for example in evidence["examples"]],
    }
