"""Precision, recall and F1."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from patternlearn.corpus.documents import Document, GoldSpan
from patternlearn.extraction.found import Span

ALL_LABELS = "(all)"


class Score(NamedTuple):
    level: str
    """`exact` counts whole spans; `token` counts the stretches between spaces inside them."""
    label: str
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
    counts: Counter[tuple[str, str, str]] = Counter()
    for document, spans in results:
        for level in ("exact", "token"):
            gold, found = _units(level, document.text, document.spans or ()), _units(level, document.text, spans)
            for kind, units in (("gold", gold), ("found", found), ("right", gold & found)):
                counts.update((level, name, kind) for label, _, _ in units for name in (label, ALL_LABELS))
    scores, labels = [], {label for _, label, _ in counts}.union(more_labels)
    for level in ("exact", "token"):
        for label in [ALL_LABELS, *sorted(labels - {ALL_LABELS})]:
            right, in_gold, in_found = (counts[level, label, kind] for kind in ("right", "gold", "found"))
            precision, recall, f1 = (
                round(100 * right / total, 1) if total else 0.0
                for total in (in_found, in_gold, (in_found + in_gold) / 2)
            )
            scores.append(Score(level, label, precision, recall, f1, in_gold, in_found))
    return scores
