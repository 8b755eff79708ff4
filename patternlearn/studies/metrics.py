"""Precision, recall and F1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from patternlearn.corpus.documents import Document, GoldSpan
from patternlearn.extraction.found import Span

ALL_LABELS = "(all)"
Unit = tuple[str, *tuple[object, ...]]
"""What is scored: its label or relation, and then its place."""


class Score(NamedTuple):
    level: str
    """`exact` counts whole spans; `token` counts the stretches between spaces inside them.

    `link` counts links, and `link-given-spans` those that are found when the gold's spans are given.
    """
    label: str
    """Or, for links, their relation."""
    precision: float
    recall: float
    f1: float
    gold: int
    found: int


def _units(level: str, text: str, spans: Sequence[Span | GoldSpan]) -> set[tuple[str, int, int]]:
    if level == "exact":
        return {(span.label, span.start, span.end) for span in spans}
    return {
        (span.label, *word.span()) for span in spans for word in re.compile(r"\S+").finditer(text, span.start, span.end)
    }


def score(results: Iterable[tuple[Document, Sequence[Span]]], more_labels: Iterable[str] = ()) -> list[Score]:
    """For each level: all labels together, and then each."""
    counts: dict[str, Counter[tuple[str, str]]] = {"exact": Counter(), "token": Counter()}
    for document, spans in results:
        for level, own in counts.items():
            count_units(own, _units(level, document.text, document.spans or ()), _units(level, document.text, spans))
    labels = {label for own in counts.values() for label, _ in own}.union(more_labels)
    return [row for level, own in counts.items() for row in scores_at(level, own, labels)]


def count_units(counts: Counter[tuple[str, str]], gold: Set[Unit], found: Set[Unit]) -> None:
    """Add one document's units to the counts, which are by label and by gold, found or right."""
    for kind, units in (("gold", gold), ("found", found), ("right", gold & found)):
        counts.update((name, kind) for label, *_ in units for name in (label, ALL_LABELS))


def scores_at(level: str, counts: Counter[tuple[str, str]], labels: Set[str]) -> list[Score]:
    scores = []
    for label in [ALL_LABELS, *sorted(labels - {ALL_LABELS})]:
        right, in_gold, in_found = (counts[label, kind] for kind in ("right", "gold", "found"))
        precision, recall, f1 = (
            round(100 * right / total, 1) if total else 0.0 for total in (in_found, in_gold, (in_found + in_gold) / 2)
        )
        scores.append(Score(level, label, precision, recall, f1, in_gold, in_found))
    return scores
