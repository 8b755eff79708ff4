"""The result of extraction."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from patternlearn.corpus.columns import Corpus
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.negation import is_negated


class Span(NamedTuple):
    """Offsets count code points of the text as it was given."""

    start: int
    end: int
    label: str
    rule: str
    confidence: float
    negated: bool = False
    """Whether the text denies it, as in `no rash`."""
    term: str = ""
    """The lexicon's term that it is, or is a spelling of. Empty if no term found it."""
    sentence: tuple[int, int] = (0, 0)
    columns: Mapping[str, str] = {}
    """The other cells of that term's row in the seed list, such as its code."""

    def __hash__(self) -> int:
        return hash(self[:5])


@dataclass(frozen=True, eq=False)
class Found:
    """A corpus's spans, in order and without overlaps."""

    corpus: Corpus
    labels: list[str]
    claims: Claims
    terms: Mapping[str, tuple[str, Mapping[str, str]]] = field(default_factory=dict)
    """For a term's rule: the text of its main term, and its columns."""

    def by_document(self) -> Iterator[list[Span]]:
        claims, corpus = self.claims, self.corpus
        columns = claims.label, claims.rule, claims.confidence.round(3), is_negated(corpus, claims.spans)
        spans = [
            Span(start, end, self.labels[label], rule, confidence, negated, term, around[1:], more)
            for (_, start, end), around, label, rule, confidence, negated in zip(
                corpus.offsets(claims.spans),
                corpus.offsets(corpus.sentences_around(claims.spans)),
                *(column.tolist() for column in columns),
                strict=True,
            )
            for term, more in [self.terms.get(rule, ("", {}))]
        ]
        return (
            spans[first:last] for first, last in pairwise(np.searchsorted(claims.start, self.corpus.document_bounds))
        )
