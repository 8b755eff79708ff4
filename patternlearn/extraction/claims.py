"""Spans that rules lay claim to, and who wins where they overlap."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from patternlearn.arrays import Bools, Floats, Ints
from patternlearn.corpus.spans import NO_SPAN, Spans, without_overlaps


class Standing(IntEnum):
    """Who stands behind a claim, the strongest first."""

    PLACE = 0
    """A person decided about that very place."""
    TERM = 1
    """A person gave or accepted the term."""
    PATTERN = 2
    """A person accepted the pattern."""
    GUESS = 3


@dataclass(frozen=True, eq=False)
class Table:
    """Each field is a column, and all are equally long."""

    @classmethod
    def stacked(cls, parts: Sequence["Table"]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass(frozen=True, eq=False)
class Claims(Table):
    start: Ints
    end: Ints
    label: Ints
    confidence: Floats
    rule: NDArray[np.object_]
    """The rule as it prints."""
    standing: Ints

    @classmethod
    def of(cls, spans: Spans, label: Any, confidence: Any, rule: Any, standing: Any = Standing.GUESS) -> Self:
        """Each column is given whole, or as one value for all the spans."""
        kinds = ((label, np.int64), (confidence, float), (rule, object), (standing, np.int8))
        columns: list[Any] = [np.full(len(spans), value, kind) for value, kind in kinds]
        return cls(spans.start, spans.end, *columns)

    @classmethod
    def join(cls, *parts: "Claims") -> Self:
        filled: Sequence[Claims] = [cls.of(Spans.concatenate([]), 0, 0, ""), *filter(len, parts)]
        return cls.stacked(filled)

    def __len__(self) -> int:
        return len(self.start)

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    @property
    def is_guess(self) -> Bools:
        return np.asarray(self.standing == Standing.GUESS)

    def settled(self, *priorities: NDArray[Any]) -> Self:
        """Without overlaps, in text order. Lower priorities win, the first deciding; ties go to the left."""
        if not len(self):
            return self
        order = np.argsort(self.start, kind="stable")
        # Most claims have no rival, and need no ranking.
        opens_group = self.start[order] >= np.append(0, np.maximum.accumulate(self.end[order]))[:-1]
        is_alone = opens_group & np.append(opens_group[1:], True)
        rivals = order[~is_alone]
        is_kept = np.ones(len(self), bool)
        is_kept[rivals] = False
        best_first = np.lexsort([column[rivals] for column in (self.start, *reversed(priorities))])
        is_kept[without_overlaps(self.spans, rivals[best_first])] = True
        return self[order[is_kept[order]]]

    def longest(self) -> Self:
        return self.settled(self.start - self.end, -self.confidence)

    def filled_with(self, others: "Claims") -> Self:
        """These, which must be settled, and the others wherever these leave room."""
        both = self.join(self, others[others.spans.avoid(self.spans)].longest())
        return both[np.argsort(both.start, kind="stable")]


def who_wins(claims: Claims, threshold: float) -> Claims:
    """The spans to report. docs/patterns.md states this order for users."""
    places, terms, patterns, guesses = (claims[claims.standing == standing] for standing in Standing)
    places = places.longest()
    terms = terms[terms.spans.avoid(places.spans)].longest()

    def admitted(weaker: Claims) -> Claims:
        return weaker[weaker.spans.avoid(places.spans) & weaker.spans.spare(terms.spans)]

    patterns = admitted(patterns).longest()
    guesses = admitted(guesses[(guesses.confidence >= threshold) & guesses.spans.avoid(patterns.spans)])
    guesses = guesses[~guesses.spans.lie_inside(guesses.spans)]
    guesses = guesses.settled(-guesses.confidence)
    winners = Claims.join(places, patterns, guesses).longest().filled_with(terms)
    return winners[winners.label != NO_SPAN]
