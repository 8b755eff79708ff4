"""How a project has gone, decision by decision and round by round."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from patternlearn.extraction.spans import term_uses
from patternlearn.project.log.changes import PlaceMarked, SentencesAnswered, StepTaken
from patternlearn.project.log.state import State
from patternlearn.project.storage.store import Store
from patternlearn.snapshot import Snapshot

_RECENT, _FEWEST = 20, 10
_DRIFTING_BELOW, _EXHAUSTED_BELOW = 0.5, 0.2


class Answer(NamedTuple):
    """One decision, as the history lists it."""

    time: str
    who: str
    source: str
    round: int
    verdict: str
    kind: str
    """`term`, `pattern`, `sentence`, `place`, `link` or `link-pattern`."""
    label: str
    text: str
    action: str
    corrected_from: str = ""
    """What was proposed, if the person accepted something else in its place."""


class RoundFigures(NamedTuple):
    label: str
    round: int
    terms: int
    """Of today's lexicon, those that were there by this round."""
    spans: int
    """How often those terms occur."""
    acceptance: float | None
    """The share of a person's decisions on terms that accepted. Corrections count as neither."""


def answers(state: State, store: Store) -> list[Answer]:
    numbered = [*_on_items(state), *_on_places(state, store), *_on_sentences(state)]
    return [answer for _, answer in sorted(numbered, key=lambda pair: pair[0])]


def _on_items(state: State) -> Iterator[tuple[int, Answer]]:
    for ruling, event, source, number, _ in state.rulings:
        item = ruling.correction or ruling.item
        proposed = f"{ruling.item.text} ({ruling.item.label})" if ruling.correction else ""
        decision = ruling.verdict, item.kind, item.label, item.text
        yield event.number, Answer(event.time, event.who, source, number, *decision, event.action, proposed)


def _on_places(state: State, store: Store) -> Iterator[tuple[int, Answer]]:
    number = 0
    for event in state.events:
        if isinstance(change := event.change, StepTaken):
            number = change.round
        elif (
            isinstance(change, PlaceMarked)
            and (label := state.names.of(change.label, event) if change.label else "") is not None
        ):
            text = " ".join(store.text(change.document)[change.start : change.end].split())
            verdict = "accept" if label else "reject"
            yield (
                event.number,
                Answer(event.time, event.who, "person", number, verdict, "place", label, text, event.action),
            )


def _on_sentences(state: State) -> Iterator[tuple[int, Answer]]:
    """The text has each span in brackets, with its label."""
    number = 0
    for event in state.events:
        if isinstance(change := event.change, StepTaken):
            number = change.round
        for answer in change.answers if isinstance(change, SentencesAnswered) else ():
            text = answer.text
            for start, end, name in reversed(answer.spans or ()):
                if label := state.names.of(name, event):
                    first, last = start - answer.start, end - answer.start
                    text = f"{text[:first]}[{text[first:last]}: {label}]{text[last:]}"
            decision = answer.verdict, "sentence", "", " ".join(text.split())
            yield event.number, Answer(event.time, event.who, "person", number, *decision, event.action)


def _term_answers(state: State) -> list[tuple[str, int, bool]]:
    """The label and the round of each plain yes or no that a person gave to a term, and whether it was a yes."""
    return [
        (ruling.item.label, number, ruling.verdict == "accept")
        for ruling, _, source, number, _ in state.rulings
        if source == "person"
        and ruling.item.kind == "term"
        and ruling.verdict in ("accept", "reject")
        and not ruling.correction
    ]


def round_figures(state: State, snapshot: Snapshot) -> list[RoundFigures]:
    uses, answered = term_uses(snapshot), Counter(_term_answers(state))
    terms: Counter[tuple[str, int]] = Counter()
    spans: Counter[tuple[str, int]] = Counter()
    for term in state.rules.all_terms:
        terms[term.label, term.round] += 1
        spans[term.label, term.round] += uses[term.key]
    rounds = range(max([state.round, *(number for _, number in terms)]) + 1)
    figures = []
    for label in state.rules.labels:
        terms_so_far = list(accumulate(terms[label, number] for number in rounds))
        spans_so_far = list(accumulate(spans[label, number] for number in rounds))
        for number in rounds:
            accepted, rejected = answered[label, number, True], answered[label, number, False]
            share = accepted / (accepted + rejected) if accepted + rejected else None
            figures.append(RoundFigures(label, number, terms_so_far[number], spans_so_far[number], share))
    return figures


def warnings(state: State) -> list[str]:
    """For each label that is drifting or exhausted, a plain sentence."""
    given, found = _term_answers(state), []
    last_terms = next((step for step in reversed(state.steps) if step.kind == "term"), None)
    for label in state.rules.labels:
        recent = [is_accepted for name, _, is_accepted in given if name == label][-_RECENT:]
        share = sum(recent) / len(recent) if len(recent) >= _FEWEST else 1
        tally = f"you accepted {sum(recent)} of its last {len(recent)} terms"
        if share < _EXHAUSTED_BELOW:
            found.append(f"{label} looks exhausted: {tally}. Stop here, or add text.")
        elif share < _DRIFTING_BELOW:
            found.append(
                f"{label} may be drifting: {tally}. Look for a wrong term or pattern in the Lexicon, and retract it."
            )
        elif last_terms and label in last_terms.notes and state.round > 1:
            found.append(f"{label} looks exhausted. {last_terms.notes[label]}")
    return found
