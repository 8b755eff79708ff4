"""Scoring candidate patterns under the snapshot's measure, by the terms that they extract."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, ints
from patternlearn.corpus.spans import Spans
from patternlearn.learners.counting.extractions import Extractions
from patternlearn.learners.counting.scoring import ScoredPatterns, TermScores
from patternlearn.learners.counting.tallies import pattern_slots
from patternlearn.learners.default.estimate import term_estimate
from patternlearn.learners.default.forecast import forecast
from patternlearn.learners.default.number_forms import number_forms
from patternlearn.learners.paper.terms import score_terms
from patternlearn.models.reasons import FEATURE_NAMES
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.slots import Slots
from patternlearn.snapshot import Snapshot


class Candidates(Protocol):
    @property
    def length(self) -> Ints | Floats: ...
    @property
    def place(self) -> Ints: ...
    def pattern(self, row: int) -> Pattern: ...


def ranked_rows(candidates: Candidates, scored: ScoredPatterns, scores: Floats) -> Ints:
    """Ties go to more positives, then less context, then the first in the text."""
    return np.lexsort((candidates.place[scored.rows], candidates.length[scored.rows], -scored.counts.p, -scores))


def uses_estimate(snapshot: Snapshot) -> bool:
    return snapshot.measures[snapshot.settings.measure].uses_estimate


def tally_matches(
    snapshot: Snapshot, match: Callable[[Pattern], Spans], label: str, patterns: Sequence[Pattern]
) -> tuple[Slots, Extractions]:
    """What any patterns extract, whatever their targets."""
    corpus = snapshot.learning.corpus
    matches = [spans[corpus.is_evidence[spans.start]] for spans in map(match, patterns)]
    every = Spans.concatenate(matches)
    slots = Slots.of_spans(corpus, every.distinct())
    pairs = np.repeat(np.arange(len(patterns)), ints(map(len, matches))), slots.spans.rows_of(every)
    return slots, Extractions.tally(len(patterns), *pairs, slots, snapshot.learning.labelling, label)


def score_extractions(
    snapshot: Snapshot, label: str, slots: Slots, extractions: Extractions, eligible: Bools
) -> ScoredPatterns:
    """Estimate the patterns' unlabelled terms. One that the features know nothing of scores 0."""
    terms = extractions.unlabelled_terms(eligible)
    estimates = (_by_estimate if uses_estimate(snapshot) else _by_features)(snapshot, label, slots, terms)
    labelling = snapshot.learning.labelling
    texts = [term.text if term else key for key, term in zip(labelling.keys, labelling.terms, strict=True)]
    return ScoredPatterns(slots, extractions, np.flatnonzero(eligible), estimates, texts)


def _by_estimate(snapshot: Snapshot, label: str, slots: Slots, terms: Ints) -> TermScores:
    label_number, spans = snapshot.rules.labels.index(label), slots.spans[slots.first_slot[terms]]
    if found := forecast(snapshot):
        names, (features, score) = FEATURE_NAMES, found.feature_scores(spans, label_number)
    else:
        names, (features, score) = list(term_estimate(snapshot).logits), _by_term_model(snapshot, spans, label_number)
    is_common = _are_common(snapshot, slots, terms)
    for form in number_forms(snapshot):
        if form.label == label:
            has_form = snapshot.learning.matcher.match(form.pattern).rows_of(spans) >= 0
            score[has_form], is_common[has_form] = form.chance, False
    return TermScores(terms, names, features, score * ~is_common, is_common)


def _by_term_model(snapshot: Snapshot, spans: Spans, label: int) -> tuple[Floats, Floats]:
    estimate = term_estimate(snapshot)
    candidates = estimate.views.slots
    numbers = candidates.terms_like(spans)
    known, views = numbers[numbers >= 0], len(estimate.logits)
    features, score = np.zeros((len(spans), views)), np.zeros(len(spans))
    features[numbers >= 0] = estimate.view_scores(known, label)[:, :views]
    score[numbers >= 0] = estimate.slot_chances(candidates.first_slot[known])[:, label]
    return features, score


def _by_features(snapshot: Snapshot, label: str, slots: Slots, terms: Ints) -> TermScores:
    scorable = pattern_slots(snapshot)
    numbers = terms if slots is scorable else scorable.terms_like(slots.spans[slots.first_slot[terms]])
    scores = score_terms(snapshot, label, numbers[numbers >= 0], snapshot.settings.pattern_features)
    features, score = np.zeros((len(terms), len(scores.feature_names))), np.zeros(len(terms))
    features[numbers >= 0], score[numbers >= 0] = scores.features, scores.score
    return TermScores(terms, scores.feature_names, features, score, _are_common(snapshot, slots, terms))


def _are_common(snapshot: Snapshot, slots: Slots, terms: Ints) -> Bools:
    spans, corpus = slots.spans[slots.first_slot[terms]], slots.corpus
    is_common = corpus.common_forms(snapshot.settings.common_words)
    return np.asarray((spans.end - spans.start == 1) & is_common[corpus.form[spans.start]])
