"""Decisions that put a mistake right. Each is tried first, so none is offered that would do nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from patternlearn.corpus.documents import GoldSpan
from patternlearn.extraction.found import Span
from patternlearn.extraction.matching import pattern_rule
from patternlearn.extraction.spans import extract
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.decisions import Decision
from patternlearn.patterns.draft import Verdict, decided
from patternlearn.patterns.items import Item
from patternlearn.snapshot import Snapshot
from patternlearn.studies.mistakes import Mistake

_MOST_DROPPED = 4
_Change = tuple[Item, Verdict]


class Fix(NamedTuple):
    title: str
    decisions: list[Decision]


def fixes(snapshot: Snapshot, mistake: Mistake) -> list[Fix]:
    """The narrowest first."""
    return [
        Fix(title, [Decision(item, verdict, seen_in=mistake.document.text) for item, verdict in changes])
        for title, changes in _working(snapshot, mistake)
    ]


def _working(snapshot: Snapshot, mistake: Mistake) -> Iterator[tuple[str, list[_Change]]]:
    gold, found = mistake.gold, mistake.found
    if gold and gold.label in snapshot.rules.labels:
        if changes := _accepting(snapshot, mistake, gold):
            dropped = " and ".join(f"“{item.text}”" for item, verdict in changes if verdict == "wrong-boundary")
            former = "".join(f", not as {item.label or 'no label'}" for item, verdict in changes if verdict == "reject")
            title = f"Accept “{mistake.text(gold)}” as {gold.label}{former}"
            yield title + (f", and drop {dropped}" if dropped else ""), changes
    elif found:
        rejection: list[_Change] = [(_term(snapshot, mistake, found), "reject")]
        if _is_gone(snapshot, mistake, found, rejection):
            yield f"Reject “{mistake.text(found)}” as {found.label}", rejection
    for accepted in snapshot.rules.patterns_of(found.label) if found else []:
        if (
            found
            and pattern_rule(accepted.pattern) == found.rule
            and _is_gone(snapshot, mistake, found, [(accepted.item, "reject")])
        ):
            yield f"Reject the pattern {accepted.pattern}", [(accepted.item, "reject")]


def _accepting(snapshot: Snapshot, mistake: Mistake, gold: GoldSpan) -> list[_Change]:
    """The gold span as a term, with any spans dropped that would go on hiding it. Empty if that does not do it."""
    changes: list[_Change] = [(_term(snapshot, mistake, gold), "accept")]
    if (known := snapshot.rules.terms.get(changes[0][0].content)) and not known.is_guess and known.label != gold.label:
        changes.append((known.item, "reject"))
    while changes[0][0].content and len(changes) <= 1 + _MOST_DROPPED:
        touching = [
            span for span in _spans_after(snapshot, mistake, changes) if span.start < gold.end and gold.start < span.end
        ]
        if [span[:3] for span in touching] == [gold]:
            return changes
        if not touching or _term(snapshot, mistake, touching[0]).content == changes[0][0].content:
            break
        changes.append((_term(snapshot, mistake, touching[0]), "wrong-boundary"))
    return []


def _is_gone(snapshot: Snapshot, mistake: Mistake, found: Span, changes: list[_Change]) -> bool:
    return found[:3] not in [span[:3] for span in _spans_after(snapshot, mistake, changes)]


def _term(snapshot: Snapshot, mistake: Mistake, span: GoldSpan | Span) -> Item:
    text = mistake.text(span)
    return Item("term", span.label, term_key(text, snapshot.text.language), text, 1.0)


def _spans_after(snapshot: Snapshot, mistake: Mistake, changes: list[_Change]) -> list[Span]:
    rules = snapshot.rules
    for item, verdict in changes:
        rules = decided(rules, [item], verdict)
    ((_, spans),) = extract(snapshot.with_rules(rules), [mistake.document])
    return spans
