"""What the span model makes of every possible span, with the rules' claims as further evidence."""

from collections.abc import Set
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, find_sorted, run_starts
from patternlearn.corpus.spans import Spans
from patternlearn.extraction.claims import Claims, Standing
from patternlearn.extraction.matching import Matching
from patternlearn.models.cues import Cues
from patternlearn.models.learned import Learned
from patternlearn.models.softmax import row_max, softmax
from patternlearn.models.span_model import DescribedSpans, SpanModel


class Weighing:
    def __init__(self, matching: Matching, claims: Claims, learned: Learned, model: SpanModel, vectors: Floats) -> None:
        """`claims` are those of the rules, overlapping ones too. `vectors` has a row for each word of the corpus."""
        self._matching, self._model, self._calibration = matching, model, learned.calibration
        self._label_of_class = model.label_of_class(matching.labels)
        is_known = np.isin(claims.label, self._label_of_class[1:])
        self._claims, self._unweighed = claims[is_known], claims[~is_known]
        self._spans = Spans.concatenate([matching.possible, self._claims.spans]).distinct()
        cues = Cues(matching.layers, model.layers)
        prior_cues = learned.priors.cues(cues, self._spans) if learned.priors else {}
        self._described = DescribedSpans(cues, vectors - model.centre, self._spans, prior_cues)
        logits = model.by_label(self._described.logits(model.model), matching.labels)
        # Each span and label keeps its best claim, a person's before any other.
        cells = self._cells(self._claims)
        best = np.lexsort((-self._claims.confidence, self._claims.standing, cells))
        self._best_claim = best[run_starts(cells[best])]
        self._claimed_cells = cells[self._best_claim]
        logits.reshape(-1)[self._claimed_cells] += tuning.RULE_BONUS
        self._shares = softmax(logits)
        """Spans × (no label, and then each of the project's labels)."""

    def _cells(self, claims: Claims) -> Ints:
        return self._spans.rows_of(claims.spans) * (len(self._matching.labels) + 1) + claims.label + 1

    def claims(self, threshold: float, sometimes_terms: Set[str]) -> Claims:
        """A person's claims, and the guesses that take the place of the rules' guesses."""
        persons = self._with_likeliest_labels(self._claims[~self._claims.is_guess])
        persons = replace(persons, confidence=self._shares.reshape(-1)[self._cells(persons)])
        confidence = self._calibration.confidence(persons.confidence, is_persons=True)
        # However high the threshold, a person's term stays wherever it is likelier than not.
        is_kept = (confidence >= min(threshold, 0.5)) | ~self._are_left_to_context(persons, sometimes_terms)
        terms = self._matching.labelling.without_guesses.spans
        terms = terms[persons[~is_kept].spans.distinct().rows_of(terms) < 0]
        persons, confidence = persons[is_kept], confidence[is_kept]

        rows = np.flatnonzero(self._calibration.confidence(row_max(self._shares[:, 1:])) >= threshold)
        label = self._shares[rows, 1:].argmax(axis=1)
        guesses = Claims.of(self._spans[rows], label, self._shares[rows, label + 1], "")
        guesses = guesses[self._matching.is_allowed(guesses) & guesses.spans.spare(terms)]
        # A longer guess takes in a person's term only if it is the likelier of the two.
        rivals = Claims.join(persons[terms.rows_of(persons.spans) >= 0], guesses)
        rivals = rivals.settled(-rivals.confidence)
        guesses = rivals[rivals.is_guess]
        of_guesses = self._calibration.confidence(guesses.confidence).clip(max=tuning.SUREST_GUESS)
        guesses = replace(guesses, confidence=of_guesses, rule=self._rules(guesses))
        return Claims.join(replace(persons, confidence=confidence), guesses, self._unweighed)

    def _are_left_to_context(self, persons: Claims, sometimes_terms: Set[str]) -> Bools:
        """The uses of a term that sometimes has no label, apart from those that a person's pattern matches."""
        labelling = self._matching.labelling.without_guesses
        is_sometimes = np.array([key in sometimes_terms for key in labelling.keys], bool)[labelling.term]
        is_a_use = np.append(is_sometimes, False)[labelling.spans.rows_of(persons.spans)]
        return np.asarray(is_a_use & _without_a_pattern(persons))

    def _with_likeliest_labels(self, persons: Claims) -> Claims:
        """The weights choose among an ambiguous term's labels, where no pattern has."""
        labelling = self._matching.labelling.without_guesses
        if not labelling.further_labels:
            return persons
        term = labelling.spans.rows_of(persons.spans)
        rows = np.flatnonzero(_without_a_pattern(persons) & np.append(labelling.is_ambiguous, False)[term])
        shares = self._shares[self._spans.rows_of(persons.spans[rows]), 1:] * labelling.has_label[term[rows]]
        label = persons.label.copy()
        label[rows] = np.where(row_max(shares) > 0, shares.argmax(axis=1), label[rows])
        return replace(persons, label=label)

    def _rules(self, guesses: Claims) -> NDArray[np.object_]:
        """The rule that agrees with each guess or, if none does, the cue that speaks most for it."""
        claim = find_sorted(self._claimed_cells, self._cells(guesses))
        rules = np.empty(len(guesses), object)
        rules[claim >= 0] = self._claims.rule[self._best_claim[claim[claim >= 0]]]
        alone = guesses[claim < 0]
        classes = (self._label_of_class == alone.label[:, None]).argmax(axis=1)
        reasons = self._described.reasons(self._model.model, self._spans.rows_of(alone.spans), classes)
        rules[claim < 0] = [f"estimate: {reason}" for reason in reasons]
        return rules


def _without_a_pattern(persons: Claims) -> Bools:
    return persons[persons.standing == Standing.PATTERN].spans.distinct().rows_of(persons.spans) < 0
