"""Spans that rules lay claim to, before and after their overlaps are settled."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from patternlearn.arrays import Bools, Floats, Ints
from patternlearn.corpus.spans import Spans, without_overlaps


@dataclass(frozen=True, eq=False)
class Claims:
    start: Ints
    end: Ints
    label: Ints
    confidence: Floats
    rule: NDArray[np.object_]
    """The rule as it prints."""
    is_binding: Bools
    """Whether a person stands behind the rule. Such a span is never left without a label."""

    @classmethod
    def of(cls, spans: Spans, label: Any, confidence: Any, rule: Any, is_binding: Any = False) -> Self:
        """Each column is given whole, or as one value for all the spans."""
        kinds = ((label, np.int64), (confidence, float), (rule, object), (is_binding, bool))
        columns: list[Any] = [np.full(len(spans), value, kind) for value, kind in kinds]
        return cls(spans.start, spans.end, *columns)

    @classmethod
    def concatenate(cls, parts: Sequence["Claims"]) -> Self:
        parts = [cls.of(Spans.concatenate([]), 0, 0, ""), *filter(len, parts)]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    def settled(self, *priorities: NDArray[Any]) -> Self:
        """Without overlaps, in text order. Lower priorities win, the first deciding; ties go to the left."""
        return self[without_overlaps(self.spans, np.lexsort((self.start, *reversed(priorities))))]

    def longest(self) -> Self:
        return self.settled(self.start - self.end, -self.confidence)

    def filled_with(self, others: "Claims") -> Self:
        """These, which must not overlap, and the others wherever these leave room."""
        both = self.concatenate([self, others])
        return both.settled(np.arange(len(both)) >= len(self), both.start - both.end, -both.confidence)
