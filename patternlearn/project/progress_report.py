"""How a project has gone, round by round."""

from collections import Counter
from typing import NamedTuple

from patternlearn.project.extracting import term_uses
from patternlearn.project.workspace import Workspace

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
    label: str
    text: str
    action: str


class RoundFigures(NamedTuple):
    label: str
    round: int
    terms: int
    """Of today's lexicon, those that were there by this round."""
    spans: int
    acceptance: float | None
    """The share of a person's decisions on terms that accepted."""


def answers(space: Workspace) -> list[Answer]:
    state, number, found = space.state(), 0, []
    for event in space.log.events:
        number = event.data["round"] if event.kind == "step" else number
        for made in event.data["decisions"] if event.kind == "decisions" else []:
            label = state.label_now(made["label"], event.number) or made["label"]
            fields = event.data["source"], number, made["verdict"], made["kind"], label, made["text"]
            found.append(Answer(event.time, event.who, *fields, event.action))
    return found


def round_figures(space: Workspace) -> list[RoundFigures]:
    with space.lock:
        state = space.state()
        rules, uses = state.rules, term_uses(space)
    terms: Counter[tuple[str, int]] = Counter()
    spans: Counter[tuple[str, int]] = Counter()
    for term in rules.terms.values():
        terms[term.label, term.round] += 1
        spans[term.label, term.round] += uses[term.key]
    given = Counter((a.label, a.round, a.verdict == "accept") for a in answers(space) if _is_a_persons_term(a))
    figures = []
    for label in rules.labels:
        for number in range(max(state.round, *(n for _, n in terms), 0) + 1):
            asked = given[label, number, True] + given[label, number, False]
            so_far = (sum(counts[label, earlier] for earlier in range(number + 1)) for counts in (terms, spans))
            figures.append(
                RoundFigures(
                    label, number, next(so_far), next(so_far), given[label, number, True] / asked if asked else None
                )
            )
    return figures


def _is_a_persons_term(answer: Answer) -> bool:
    return answer.source == "person" and answer.kind == "term" and answer.verdict in ("accept", "reject")


def warnings(space: Workspace) -> list[str]:
    """For each label that is drifting or exhausted, a plain sentence."""
    state, given, found = space.state(), [answer for answer in answers(space) if _is_a_persons_term(answer)], []
    last_terms = next((step for step in reversed(state.steps) if step.kind == "term"), None)
    for label in state.rules.labels:
        recent = [answer.verdict == "accept" for answer in given if answer.label == label][-_RECENT:]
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
