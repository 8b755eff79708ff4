"""What the terms, the patterns and the priors claim in one corpus."""

from functools import cached_property

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Bools, ints
from patternlearn.corpus.phrases import Fit
from patternlearn.corpus.spans import NO_SPAN, Spans
from patternlearn.extraction.claims import Claims, Standing
from patternlearn.models.cues import Cues
from patternlearn.models.learned import Learned
from patternlearn.models.possible import PossibleSpans
from patternlearn.patterns.labelling import Labelling
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import AcceptedPattern

_CONFIDENCE_OF_FIT = {
    Fit.WORDS: 1.0,
    Fit.LEMMAS: tuning.LEMMA_CONFIDENCE,
    Fit.SINGULAR: tuning.LEMMA_CONFIDENCE,
    Fit.FUZZY: tuning.FUZZY_CONFIDENCE,
}


def term_rule(text: str) -> str:
    return f"term: {text}"


def pattern_rule(pattern: Pattern) -> str:
    return f"pattern: {pattern}"


def term_claims(labelling: Labelling) -> Claims:
    scores = np.array([term.score if term else 0 for term in labelling.terms])[labelling.term]
    trust = np.where(labelling.is_guess, scores.clip(max=tuning.SUREST_GUESS), 1)
    if labelling.further_labels:
        trust /= labelling.has_label.sum(axis=1).clip(1)
    rules = np.array([term_rule(term.text) if term else "" for term in labelling.terms], object)
    return Claims.of(
        labelling.spans,
        np.where(labelling.label < len(labelling.labels), labelling.label, NO_SPAN),
        trust * np.array([_CONFIDENCE_OF_FIT[fit] for fit in Fit])[labelling.matches.fit],
        rules[labelling.term],
        np.where(labelling.is_guess, Standing.GUESS, Standing.TERM),
    )


class Matching:
    """A corpus with its terms found."""

    def __init__(self, matcher: Matcher, labelling: Labelling, common_words_size: int) -> None:
        self.corpus, self.layers, self.labelling = matcher.corpus, matcher.layers, labelling
        self.labels = labelling.labels
        self.matcher = matcher.with_labels(labelling.by_label)
        self._common_words_size = common_words_size

    @cached_property
    def possible(self) -> Spans:
        return PossibleSpans(self.corpus).all()

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self.layers, [])

    @cached_property
    def _others_terms(self) -> dict[str, Spans]:
        """For each label, where a person's terms have another."""
        persons = self.labelling.without_guesses
        return {name: persons.spans[~persons.has_label[:, number]] for number, name in enumerate(self.labels)}

    @cached_property
    def ambiguous(self) -> Spans:
        return self.labelling.spans[self.labelling.is_ambiguous]

    def are_common(self, spans: Spans) -> Bools:
        """Which spans are one common word, or one figure."""
        corpus = self.corpus
        is_plain = corpus.common_forms(self._common_words_size) | corpus.forms_without_letters
        return np.asarray((spans.end - spans.start == 1) & is_plain[corpus.form[spans.start]])

    def _labelled(self, accepted: AcceptedPattern, spans: Spans) -> Spans:
        """A pattern's matches, less refused terms, and what would cut or relabel a term.

        `Bill Clinton` may take in the term `Clinton`. A guessed term stands in the way of a guessed pattern only.
        """
        label = accepted.label
        if not len(spans):
            return spans
        terms = self.labelling if accepted.is_guess else self.labelling.without_guesses
        is_free = ~terms.is_refused(spans, label) & spans.spare(terms.spans) & spans.avoid(self._others_terms[label])
        if accepted.spares_common_words:
            is_free &= ~self.are_common(spans)
        return spans[is_free | (self.labelling.by_label[label].rows_of(spans) >= 0)]

    def pattern_claims(self, accepted: AcceptedPattern, matches: Spans) -> Claims:
        spans = self._labelled(accepted, matches)
        label, rule = self.labels.index(accepted.label), pattern_rule(accepted.pattern)
        if accepted.is_guess:
            return Claims.of(spans, label, min(accepted.precision, tuning.SUREST_GUESS), rule)
        return Claims.of(spans, label, accepted.precision, rule, Standing.PATTERN)

    def chosen_by_context(self, terms: Claims, matched: Claims) -> Claims:
        """The terms, where an ambiguous one has the label of the surest of a person's patterns that matches it."""
        is_on_one = self.ambiguous.rows_of(matched.spans) >= 0
        choosing = matched[(matched.standing == Standing.PATTERN) & is_on_one].longest()
        # A pattern's word for a label makes it at least as likely as the others together.
        chosen = Claims.of(choosing.spans, choosing.label, choosing.confidence.clip(0.5), choosing.rule, Standing.TERM)
        return Claims.join(terms[chosen.spans.rows_of(terms.spans) < 0], chosen) if len(chosen) else terms

    def prior_claims(self, learned: Learned) -> Claims:
        """The terms that had one label in most of their sightings, where the lexicon is silent."""
        if not learned.priors:
            return Claims.join()
        counts = learned.priors.terms.of(self._cues, self.possible)
        rows = np.flatnonzero(2 * counts[:, 1:].max(axis=1) > counts.sum(axis=1))
        column, most, total = counts[rows, 1:].argmax(axis=1), counts[rows, 1:].max(axis=1), counts[rows].sum(axis=1)
        rule = [f"prior: this label {a} of {b} times" for a, b in zip(most.tolist(), total.tolist(), strict=True)]
        label = ints(map(self.labels.index, learned.labels))[column]
        claims = Claims.of(self.possible[rows], label, most / (total + tuning.PRIOR_SMOOTHING), rule)
        return claims[self.is_allowed(claims) & claims.spans.avoid(self.labelling.spans)]

    def is_unlikely(self, claims: Claims, learned: Learned) -> Bools:
        """Which guesses are of a term that almost never had their label in the annotated text."""
        if not learned.priors:
            return np.zeros(len(claims), bool)
        counts = learned.priors.terms.of(self._cues, claims.spans)
        # A merged label has several columns.
        is_own = ints(map(self.labels.index, learned.labels)) == claims.label[:, None]
        total, same = counts.sum(axis=1), (counts[:, 1:] * is_own).sum(axis=1)
        is_low = (total >= tuning.LOW_PRIOR_SIGHTINGS) & (same <= tuning.LOW_PRIOR * total)
        return np.asarray(claims.is_guess & is_own.any(axis=1) & is_low)

    def is_allowed(self, claims: Claims) -> Bools:
        """False where a person has refused the term under that label."""
        allowed = np.ones(len(claims), bool)
        for number, label in enumerate(self.labels):
            allowed &= (claims.label != number) | ~self.labelling.is_refused(claims.spans, label)
        return allowed
