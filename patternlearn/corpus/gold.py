"""Annotated spans, on a corpus's tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Ints, ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.documents import GoldSpan
from patternlearn.corpus.marks import Place
from patternlearn.corpus.spans import Spans, without_overlaps


@dataclass(frozen=True, eq=False)
class Gold:
    """Spans in order and without overlaps, and the tokens that are known to have no others."""

    corpus: Corpus
    labels: list[str]
    spans: Spans
    label: Ints
    is_complete: Bools
    left_out: int = 0
    """Spans that end inside a token, or overlap a longer one."""

    @classmethod
    def locate(
        cls,
        corpus: Corpus,
        annotated: Mapping[int, Sequence[GoldSpan]],
        sentences: Mapping[Place, Sequence[GoldSpan]] = {},
    ) -> Self:
        """From the spans of each fully annotated document, by its position, and of single sentences in others."""
        sentences = {place: spans for place, spans in sentences.items() if place[0] not in annotated}
        flat = [(number, span) for number, spans in annotated.items() for span in spans]
        flat += [(place[0], span) for place, spans in sentences.items() for span in spans]
        labels = sorted({span.label for _, span in flat})
        spans, exact = corpus.locate([(number, span.start, span.end) for number, span in flat])
        label = ints(labels.index(span.label) for _, span in flat)[exact]
        kept = without_overlaps(spans, np.lexsort((label, spans.start, spans.start - spans.end)))
        is_complete = np.repeat(np.isin(np.arange(len(corpus.texts)), list(annotated)), np.diff(corpus.document_bounds))
        is_complete |= corpus.locate(list(sentences))[0].covers(len(corpus))
        return cls(corpus, labels, spans[kept], label[kept], is_complete, len(flat) - len(kept))

    @cached_property
    def by_label(self) -> dict[str, Spans]:
        return {name: self.spans[self.label == number] for number, name in enumerate(self.labels)}

    @cached_property
    def is_evidence(self) -> Bools:
        return self.is_complete & self.corpus.is_evidence
