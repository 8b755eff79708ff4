"""The result of extraction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patternlearn.corpus.columns import Corpus
from patternlearn.extraction.claims import Claims


class Span(NamedTuple):
    """Offsets count code points of the text as it was given."""

    start: int
    end: int
    label: str
    rule: str
    confidence: float


@dataclass(frozen=True, eq=False)
class Found:
    """A corpus's spans, in order and without overlaps."""

    corpus: Corpus
    labels: list[str]
    claims: Claims

    def of_document(self, number: int) -> list[Span]:
        return self._spans(slice(*np.searchsorted(self.claims.start, self.corpus.document_bounds[number : number + 2])))

    def by_document(self) -> Iterator[list[Span]]:
        spans = self._spans(slice(None))
        return (
            spans[first:last]
            for first, last in pairwise(np.searchsorted(self.claims.start, self.corpus.document_bounds))
        )

    def _spans(self, rows: slice) -> list[Span]:
        claims = self.claims[rows]
        columns = claims.label.tolist(), claims.rule.tolist(), claims.confidence.round(3).tolist()
        return [
            Span(start, end, self.labels[label], rule, confidence)
            for (_, start, end), label, rule, confidence in zip(
                self.corpus.offsets(claims.spans), *columns, strict=True
            )
        ]

    def counts(self) -> Counter[tuple[str, str]]:
        """How many spans each label and rule gave."""
        return Counter(
            zip(map(self.labels.__getitem__, self.claims.label.tolist()), self.claims.rule.tolist(), strict=True)
        )

    def documents_by(self, rule: str) -> Sequence[int]:
        numbers: list[int] = np.unique(self.corpus.document_of(self.claims.start[self.claims.rule == rule])).tolist()
        return numbers

    def documents_with(self, labels: Sequence[str]) -> Sequence[int]:
        has_label = np.isin(self.claims.label, [self.labels.index(label) for label in labels])
        numbers: list[int] = np.unique(self.corpus.document_of(self.claims.start[has_label])).tolist()
        return numbers
