"""The review deck: a component in which the browser moves from card to card by itself."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from patternlearn import InputError, Project
from patternlearn.api.patterns import Example, Item, PatternError, pattern_item, token_offsets
from patternlearn.api.projects import Step
from patternlearn.api.relations import link_pattern_item
from patternlearn.ui.common.evidence import gains_in_words
from patternlearn.ui.common.markup import asset, label_colours, problem_of, sentence_parts
from patternlearn.ui.common.outbox import receipts, receive
from patternlearn.ui.common.session import visitors_cache
from patternlearn.ui.curate.choices import CardChoice
from patternlearn.ui.curate.link_cards import TextOf, card_sentences, deck_relations, relations_card

_KEY = "deck"
_TOKENS_BESIDE = 5
_ORIGINS = {
    "from_weights": "the spans that the weights find",
    "from_sentences": "aligning the sentences that you answered",
}


class Page(NamedTuple):
    items: list[Item]
    first: int
    later: int
    """How many of the step's cards come before and after these."""


class OnScreen(NamedTuple):
    card_id: str
    item: Item
    """The card's own, or its pattern as a person has edited it."""


def review_deck(
    project: Project, step: Step, page: Page, choice: CardChoice, turn_page: Callable[[], None]
) -> OnScreen | None:
    """Draw the cards, and return the one on screen."""
    items, first, later = page
    deck = st.components.v2.component(
        "review_deck",
        html=asset("deck.html"),
        css="".join(map(asset, ("shared.css", "words.css", "deck.css"))),
        js="".join(map(asset, ("dom.js", "outbox.js", "sentence.js", "links.js", "deck.js"))),
    )
    cache, text_of = visitors_cache(), project.snapshot().text.at
    cards = list(cache.get(_cards, project, step.number, list(items), project.labels, text_of=text_of))
    asked = st.session_state.get(_KEY, {})
    edit, shown = asked.get("edit") or {}, dict[str, Item]()
    for number, item in enumerate(items):
        if item.id == st.session_state.get("rescored") == asked.get("cursor"):
            items[number] = project.snapshot().derived(pattern_item, item.label, item.content)
            cards[number] = _card(text_of, items[number])
        shown[item.id] = items[number]
        if item.id == edit.get("id") == asked.get("cursor"):
            shown[item.id], edited = _as_edited(project, item, edit["text"])
            cards[number] = cards[number] | {"edited": edited}
        if item.id == asked.get("more"):
            cards[number] = _with_more_sentences(project, cards[number], item, shown[item.id])
    undoable, redoable = project.next_undo(), project.next_redo()
    going_on = "See the terms" if step.kind == "pattern" and choice == CardChoice() else "Go on"
    relations = deck_relations(project.relations, project.labels)
    data = {
        "project": project.id,
        "step": step.number,
        "page": f"{step.number} {first} {project.labels} {relations}",
        "kind": "pattern" if step.kind in ("aligned", "weights") else step.kind,
        "choice": choice._asdict(),
        "first": first,
        "later": later,
        "next": "See more cards" if later else step == project.steps[-1] and going_on,
        "notes": list(step.notes.items()),
        "labels": list(label_colours(project.labels).items()),
        "relations": relations,
        "cards": cards,
        "verdicts": project.verdicts(items),
        "answers": _answers(project, items),
        "receipts": receipts(),
        "undoable": undoable and undoable.summary,
        "redoable": redoable and redoable.summary,
        "note": st.session_state.get("deck_note", ""),
    }
    state = deck(
        key=_KEY,
        data=data,
        on_outbox_change=lambda: receive(project, _KEY),
        on_cursor_change=lambda: None,
        on_turn_change=turn_page,
        on_more_change=lambda: None,
        on_edit_change=lambda: None,
    )
    cursor = state.get("cursor")
    return OnScreen(cursor, shown[cursor]) if cursor in shown else None


def _cards(
    project: Project, step: int, items: list[Item], labels: list[str], *, text_of: TextOf
) -> list[dict[str, Any]]:
    """The labels are for the cache: a link stays the same item when those of its ends are renamed."""
    makers = {"sentence": _sentence_card, "link": relations_card, "link-pattern": relations_card}
    return [makers.get(item.kind, _card)(text_of, item) for item in items]


def _as_edited(project: Project, item: Item, text: str) -> tuple[Item, dict[str, Any]]:
    """A relation's pattern with another text, and its card. If that text will not do, the card says why."""
    snapshot = project.snapshot()
    try:
        edited = snapshot.derived(link_pattern_item, snapshot.rules.relation(item.label), text)
    except PatternError as error:
        return item, {"text": text, "problem": problem_of(error), "position": error.position}
    except InputError as error:
        return item, {"text": text, "problem": error.for_pages}
    return edited, relations_card(snapshot.text.at, edited) | {"id": item.id, "text": text}


def _with_more_sentences(project: Project, card: dict[str, Any], item: Item, as_shown: Item) -> dict[str, Any]:
    text_of = project.snapshot().text.at
    if as_shown.identity != item.identity:
        return card | {"edited": _with_more_sentences(project, card["edited"], as_shown, as_shown)}
    if item.is_of_a_relation:
        return card | {"sentences": card_sentences(text_of, project.link_sentences(item)) or card["sentences"]}
    more = [sentence_parts(text_of, example) for example in project.sentences(item)]
    return card | {"sentences": more or card["sentences"]}


def _answers(project: Project, items: list[Item]) -> dict[str, list[dict[str, Any]]]:
    """By id, the spans that the answered sentences have."""
    marks = project.snapshot().marks
    places = {item.id: item.place for item in items if item.kind == "sentence"}
    return {
        item_id: [span._asdict() for span in marks.sentence_spans[place]]
        for item_id, place in places.items()
        if place in marks.sentences and marks.sentences[place].labels
    }


def _sentence_card(text_of: TextOf, item: Item) -> dict[str, Any]:
    document, position, end = item.place
    text, tokens = text_of(document), []
    for start, stop in token_offsets(text, position, end):
        tokens.append({"gap": text[position:start], "text": text[start:stop], "start": start, "end": stop})
        position = stop
    spans = [{"start": span.start, "end": span.end, "label": span.label} for span in item.spans]
    about = {name: getattr(item, name) for name in ("id", "kind", "label", "text")}
    return about | {"tokens": tokens, "spans": spans, "isCheck": item.evidence["is_check"]}


def _card(text_of: TextOf, item: Item) -> dict[str, Any]:
    evidence = item.evidence
    examples = [Example(*example) for example in evidence["examples"]]
    return {
        **{name: getattr(item, name) for name in ("id", "kind", "label", "text", "score")},
        **{name: evidence.get(name) for name in ("counts", "positive", "negative", "occurrences", "patterns")},
        "wording": evidence.get("wording", ""),
        "adds": gains_in_words(evidence),
        "origin": next((words for name, words in _ORIGINS.items() if evidence.get(name)), None),
        "isAligned": "aligned" in evidence,
        "unlabelled": [term[:4] for term in evidence.get("unlabelled", [])],
        "like": evidence.get("like", []),
        "spellings": [text for _, text in evidence.get("spellings", [])],
        "sentences": [sentence_parts(text_of, example) for example in examples],
        "around": _around(text_of, examples[0]) if item.kind == "term" else None,
    }


def _around(text_of: TextOf, example: Example) -> dict[str, Any]:
    """The first example's tokens, each with any space before it, so that the browser can move the term's edges."""
    text = text_of(example.document)
    offsets = token_offsets(text, example.sentence_start, example.sentence_end)
    inside = [n for n, (start, _) in enumerate(offsets) if example.start <= start < example.end]
    first = max(inside[0] - _TOKENS_BESIDE, 0)
    kept = offsets[first : inside[-1] + 1 + _TOKENS_BESIDE]
    tokens = [" " * text[start - 1 : start].isspace() + text[start:end] for start, end in kept]
    return {"tokens": tokens, "start": inside[0] - first, "end": inside[-1] + 1 - first}
