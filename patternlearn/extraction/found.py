"""The result of extraction."""

from collections.abc import Iterator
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

    def by_document(self) -> Iterator[list[Span]]:
        claims = self.claims
        columns = claims.label.tolist(), claims.rule.tolist(), claims.confidence.round(3).tolist()
        spans = [
            Span(start, end, self.labels[label], rule, confidence)
            for (_, start, end), label, rule, confidence in zip(
                self.corpus.offsets(claims.spans), *columns, strict=True
            )
        ]
        return (
            spans[first:last] for first, last in pairwise(np.searchsorted(claims.start, self.corpus.document_bounds))
        )
