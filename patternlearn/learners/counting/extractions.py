"""The pattern × term matrix of a round: what each pattern extracts, as P, N and U."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, distinct, run_starts
from patternlearn.models.measures import Counts
from patternlearn.patterns.items import NEGATIVE, POSITIVE, UNLABELLED
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.slots import Slots


@dataclass(frozen=True, eq=False)
class Extractions:
    """A sparse matrix in coordinates: a cell for each pattern and distinct term, sorted by pattern."""

    size: int
    pattern: Ints
    term: Ints
    """A term of the slots or, counted on from those, a term of the lexicon, whose spellings all count as one."""
    status: Ints
    occurrences: Ints
    first_slot: Ints

    @classmethod
    def tally(cls, size: int, pattern: Ints, slot: Ints, slots: Slots, labelling: Labelling, label: str) -> Self:
        """Count pairs of a pattern and a slot that it extracts."""
        spans = slots.spans[slot]
        term = slots.term[slot].astype(np.int64)
        status = np.where(labelling.rejected[label].rows_of(spans) >= 0, NEGATIVE, UNLABELLED)
        holder = labelling.holders(spans)
        held = np.flatnonzero(holder >= 0)
        term[held] = len(slots.frequency) + labelling.term[holder[held]]
        status[held] = np.where(labelling.has_label[holder[held], labelling.labels.index(label)], POSITIVE, NEGATIVE)
        cell = (pattern * 3 + status) << 32 | term
        order = np.argsort(cell)
        bounds = np.flatnonzero(run_starts(cell[order]))
        first = order[bounds]
        occurrences = np.diff(bounds, append=len(order))
        return cls(
            size, pattern[first], term[first], status[first], occurrences, np.minimum.reduceat(slot[order], bounds)
        )

    def sizes(self, status: int) -> Floats:
        return self._sum(self.status == status)

    def _sum(self, cells: Bools | Floats) -> Floats:
        return np.bincount(self.pattern, cells, minlength=self.size).astype(float)

    def unlabelled_terms(self, patterns: Bools) -> Ints:
        return distinct(self.term[(self.status == UNLABELLED) & patterns[self.pattern]])

    def counts(self, term_scores: Floats, patterns: Ints) -> Counts:
        """The counts of some patterns, given score(e) for every term of the slots."""
        unlabelled = self.status == UNLABELLED
        damped = np.sqrt(self.occurrences)
        return Counts(
            p=self.sizes(POSITIVE)[patterns],
            n=self.sizes(NEGATIVE)[patterns],
            u=self.sizes(UNLABELLED)[patterns],
            expected_negatives=self._sum(unlabelled * (1 - term_scores[self.term * unlabelled]))[patterns],
            sqrt_positive=self._sum(damped * (self.status == POSITIVE))[patterns],
            sqrt_all=self._sum(damped)[patterns],
        )

    @cached_property
    def _bounds(self) -> Ints:
        return np.searchsorted(self.pattern * 3 + self.status, np.arange(3 * self.size + 1))

    def cells(self, pattern: int, status: int) -> Ints:
        """A pattern's cells of one status, the most frequent term first."""
        cells = np.arange(*self._bounds[3 * pattern + status : 3 * pattern + status + 2])
        return cells[np.lexsort((self.first_slot[cells], -self.occurrences[cells]))]
