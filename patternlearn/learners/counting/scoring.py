"""Scoring patterns for one label, and writing down the evidence."""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints
from patternlearn.errors import InputError
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.models.measures import Counts, Measure
from patternlearn.patterns.items import NEGATIVE, POSITIVE, STATUSES, UNLABELLED, Evidence, UnlabelledTerm, examples
from patternlearn.patterns.slots import Slots

TERMS_KEPT = 200
"""How many of a pattern's most frequent terms the evidence names, for each of P, N and U."""

_EXAMPLES_KEPT = {UNLABELLED: 5, POSITIVE: 2, NEGATIVE: 2}


@dataclass(frozen=True, eq=False)
class TermScores:
    """Some terms' feature scores, a column a feature, and score(e)."""

    terms: Ints
    feature_names: list[str]
    features: Floats
    score: Floats
    is_common: Bools


@dataclass(frozen=True, eq=False)
class ScoredPatterns:
    slots: Slots
    extractions: Extractions
    rows: Ints
    """The scored patterns among the rows of `extractions`."""
    estimates: TermScores
    lexicon_texts: list[str]

    @cached_property
    def counts(self) -> Counts:
        term_scores = np.zeros(len(self.slots.frequency) + 1)
        term_scores[self.estimates.terms] = self.estimates.score
        return self.extractions.counts(term_scores, self.rows)

    @cached_property
    def precision(self) -> Floats:
        """The expected share of right terms. One imagined mistake keeps little evidence from looking certain."""
        counts = self.counts
        return (counts.p + counts.u - counts.expected_negatives) / (counts.all + 1)

    def scores(self, measure: Measure) -> Floats:
        # The measures take the logarithm of |P|, and a pattern without positives scores 0.
        has_positives = self.counts.p > 0
        counts = Counts(**{name: column[has_positives] for name, column in self._columns.items()})
        given = np.asarray(measure.score(counts), float)
        if given.shape != counts.p.shape or not np.isfinite(given).all():
            raise InputError("A measure must return one finite number for each pattern. Check its divisions by zero.")
        scores = np.zeros(len(self.rows))
        # Rounded, so that the order of a sum never decides a tie.
        scores[has_positives] = np.round(given, 9)
        return scores

    @cached_property
    def _columns(self) -> dict[str, Floats]:
        return asdict(self.counts)

    def evidence(self, number: int, measure: str) -> Evidence:
        extractions, estimates = self.extractions, self.estimates
        counts = {name: round(float(column[number]), 6) for name, column in self._columns.items()}
        cells = [extractions.cells(int(self.rows[number]), status)[:TERMS_KEPT] for status in range(3)]
        named = [
            list(zip(self._texts(extractions.term[part]), extractions.occurrences[part].tolist(), strict=True))
            for part in cells
        ]
        rows = np.searchsorted(estimates.terms, extractions.term[cells[UNLABELLED]])
        details = estimates.score[rows].round(3), estimates.is_common[rows], estimates.features[rows].round(3)
        shown = np.concatenate([cells[status][:size] for status, size in _EXAMPLES_KEPT.items()])
        return Evidence(
            measure=measure,
            counts=counts,
            precision=round(float(self.precision[number]), 4),
            positive=named[POSITIVE],
            negative=named[NEGATIVE],
            feature_names=estimates.feature_names,
            unlabelled=[
                UnlabelledTerm(*term, *rest)
                for term, *rest in zip(named[UNLABELLED], *(column.tolist() for column in details), strict=True)
            ],
            examples=examples(
                self.slots.corpus,
                self.slots.spans[extractions.first_slot[shown]],
                [STATUSES[status] for status in extractions.status[shown]],
            ),
        )

    def _texts(self, terms: Ints) -> list[str]:
        size = len(self.slots.frequency)
        spellings = iter(self.slots.spellings(terms[terms < size]))
        return [next(spellings) if term < size else self.lexicon_texts[term - size] for term in terms.tolist()]
