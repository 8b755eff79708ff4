"""The review deck: a component in which the browser moves from card to card by itself."""

from typing import Any

import streamlit as st

from patternlearn import Project
from patternlearn.corpus.tokenizer import token_offsets
from patternlearn.patterns.items import Example, Item
from patternlearn.project.state import Step
from patternlearn.ui.markup import asset, label_colours, sentence_parts
from patternlearn.ui.outbox import receipts, receive

_KEY = "deck"
_TOKENS_BESIDE = 5


def review_deck(project: Project, step: Step, items: list[Item], first: int) -> Item | None:
    """Draw the deck, and return the item whose card is on screen."""
    deck = st.components.v2.component(
        "review_deck",
        html=asset("deck.html"),
        css=asset("shared.css") + asset("deck.css"),
        js="".join(map(asset, ("dom.js", "outbox.js", "deck.js"))),
    )
    page = f"{step.number} {first} {project.labels}"
    cards = _cards(project, f"{project.id} {page}", items)
    asked = st.session_state.get(_KEY, {})
    for number, item in enumerate(items):
        if item.id == st.session_state.get("rescored") == asked.get("cursor"):
            items[number] = _rescored(project, project.id, project.revision, item.label, item.content)
            cards[number] = _card(project, items[number])
        if item.id == asked.get("more"):
            cards[number]["sentences"] = [sentence_parts(project.text, e) for e in project.sentences(item)] or cards[
                number
            ]["sentences"]
    data = {
        "project": project.id,
        "step": step.number,
        "page": page,
        "kind": "term" if step.kind == "term" else "pattern",
        "next": step == project.steps[-1] and ("See the terms" if step.kind == "pattern" else "Start the next round"),
        "notes": list(step.notes.items()),
        "labels": list(label_colours(project.labels).items()),
        "cards": cards,
        "verdicts": project.verdicts(items),
        "receipts": receipts(),
        "canUndo": any(event.action for event in project.history),
    }
    state = deck(
        key=_KEY,
        data=data,
        on_outbox_change=lambda: receive(project, _KEY),
        on_cursor_change=lambda: None,
        on_more_change=lambda: None,
    )
    return next((item for item in items if item.id == state.get("cursor")), None)


@st.cache_resource(max_entries=8, show_spinner=False)
def _rescored(_project: Project, project_id: str, revision: int, label: str, pattern: str) -> Item:
    return _project.pattern(label, pattern)


@st.cache_data(max_entries=8, show_spinner=False)
def _cards(_project: Project, page: str, _items: list[Item]) -> list[dict[str, Any]]:
    return [_card(_project, item) for item in _items]


def _card(project: Project, item: Item) -> dict[str, Any]:
    evidence = item.evidence
    examples = [Example(*example) for example in evidence["examples"]]
    return {
        **{name: getattr(item, name) for name in ("id", "kind", "label", "text", "score")},
        **{name: evidence.get(name) for name in ("counts", "positive", "negative", "occurrences", "patterns")},
        "isAligned": "aligned" in evidence,
        "unlabelled": [term[:4] for term in evidence.get("unlabelled", [])],
        "like": evidence.get("like", []),
        "spellings": [text for _, text in evidence.get("spellings", [])],
        "sentences": [sentence_parts(project.text, example) for example in examples],
        "around": _around(project, examples[0]) if item.kind == "term" else None,
    }


def _around(project: Project, example: Example) -> dict[str, Any]:
    """The first example's tokens, each with any space before it, so that the browser can move the term's edges."""
    text = project.text(example.document)
    offsets = token_offsets(text, example.sentence_start, example.sentence_end)
    inside = [n for n, (start, _) in enumerate(offsets) if example.start <= start < example.end]
    first = max(inside[0] - _TOKENS_BESIDE, 0)
    kept = offsets[first : inside[-1] + 1 + _TOKENS_BESIDE]
    tokens = [" " * text[start - 1 : start].isspace() + text[start:end] for start, end in kept]
    return {"tokens": tokens, "start": inside[0] - first, "end": inside[-1] + 1 - first}
