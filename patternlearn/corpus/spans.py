"""Stretches of tokens, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Ints, distinct, find_sorted, ints, ranges

NO_SPAN = -1
"""As a label: these words have none."""


@dataclass(frozen=True, eq=False)
class Spans:
    """Token positions in a corpus; `end` is one past the last token."""

    start: Ints
    end: Ints

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return type(self)(self.start[rows], self.end[rows])

    @classmethod
    def concatenate(cls, parts: Iterable["Spans"]) -> Self:
        parts = [cls(ints(), ints()), *parts]
        return cls(np.concatenate([part.start for part in parts]), np.concatenate([part.end for part in parts]))

    @cached_property
    def keys(self) -> Ints:
        """One integer a span, which sorts them by start and then by end."""
        return (self.start.astype(np.int64) << 24) | (self.end - self.start)

    def distinct(self) -> Self:
        """Each span once, in order."""
        keys = distinct(self.keys)
        return type(self)(keys >> 24, (keys >> 24) + (keys & 0xFFFFFF))

    def rows_of(self, others: "Spans") -> Ints:
        """The row of each of `others` among these sorted spans, or -1."""
        return find_sorted(self.keys, others.keys)

    def owners(self, size: int) -> Ints:
        """For each of `size` tokens, the row of the span that holds it, or -1. Of spans that overlap, it is any."""
        owner = np.full(size, -1, np.int32)
        rows, positions = ranges(self.start, self.end)
        owner[positions] = rows
        return owner

    def covers(self, size: int) -> Bools:
        """For each of `size` tokens, whether a span holds it."""
        is_held = np.zeros(size, bool)
        is_held[ranges(self.start, self.end)[1]] = True
        return is_held

    def overlapping(self, others: "Spans") -> tuple[Ints, Ints]:
        """For each span, the range of rows of `others` that it overlaps. Those must be in order, without overlaps."""
        return np.searchsorted(others.end, self.start, "right"), np.searchsorted(others.start, self.end, "left")

    def avoid(self, others: "Spans") -> Bools:
        """Which spans overlap none of `others`."""
        first, beyond = self.overlapping(others)
        return first >= beyond

    def touch(self, others: "Spans") -> Bools:
        """Which spans overlap one of `others`. Those may overlap."""
        starts, reach = others._reaches()
        return np.asarray(reach[np.searchsorted(starts, self.end)] > self.start)

    def _reaches(self) -> tuple[Ints, Ints]:
        """Their starts in order, and how far the first none, one, two and so on of them reach."""
        order = np.argsort(self.start)
        return self.start[order], np.append(0, np.maximum.accumulate(self.end[order]))

    def lie_inside(self, others: "Spans") -> Bools:
        """Which spans lie inside a longer one of `others`. Those may overlap."""
        starts, reach = others._reaches()
        earlier = reach[np.searchsorted(starts, self.start, "left")]
        no_later = reach[np.searchsorted(starts, self.start, "right")]
        return np.asarray((earlier >= self.end) | (no_later > self.end))

    def spare(self, others: "Spans") -> Bools:
        """Which spans avoid `others`, or are longer than each that they touch and take it in whole."""
        first, beyond = self.overlapping(others)
        touching = np.flatnonzero(first < beyond)
        mine, first, last = self[touching], first[touching], beyond[touching] - 1
        is_around = (mine.start <= others.start[first]) & (others.end[last] <= mine.end)
        is_same = (mine.start == others.start[first]) & (mine.end == others.end[first])
        spared = np.ones(len(self), bool)
        spared[touching] = is_around & ~is_same
        return spared

    def count(self, flags: Bools) -> Ints:
        """How many flagged tokens each span holds."""
        rows, positions = ranges(self.start, self.end)
        return np.bincount(rows[flags[positions]], minlength=len(self))


def runs(flags: Bools, breaks: Bools) -> Spans:
    """The longest stretches of flagged tokens that cross no break. `breaks` has one entry more than `flags`."""
    padded = np.concatenate([[False], flags, [False]])
    before, after = padded[:-1], padded[1:]
    return Spans(np.flatnonzero(after & (breaks | ~before)), np.flatnonzero(before & (breaks | ~after)))


def without_overlaps(spans: Spans, best_first: Ints) -> Ints:
    """The rows that remain, in text order, when each span gives way to any better one that remains."""
    kept = [ints()]
    waiting = best_first
    size = int(spans.end.max(initial=0))
    taken = np.zeros(size, bool)
    best = np.empty(size, np.int64)
    while len(waiting):
        rank, positions = ranges(spans.start[waiting], spans.end[waiting])
        best[positions] = len(waiting)
        np.minimum.at(best, positions, rank)
        wins = np.bincount(rank[best[positions] != rank], minlength=len(waiting)) == 0
        kept.append(waiting[wins])
        taken[positions[wins[rank]]] = True
        waiting = waiting[np.bincount(rank[taken[positions]], minlength=len(waiting)) == 0]
    rows = np.concatenate(kept)
    return rows[np.argsort(spans.start[rows])]
