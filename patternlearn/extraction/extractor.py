"""Rules to spans: terms, then patterns and priors, then the estimate, then echoes through the document."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property

import numpy as np

from patternlearn.arrays import Bools, Floats, Ints, find_sorted, ints, run_starts
from patternlearn.corpus.language import common_words
from patternlearn.corpus.phrases import Fit
from patternlearn.corpus.spans import Spans
from patternlearn.estimation.cues import Cues, possible_spans
from patternlearn.estimation.descent import row_max, softmax
from patternlearn.estimation.estimator import Estimator, Scene
from patternlearn.estimation.learned import Learned
from patternlearn.estimation.spreading import echoes
from patternlearn.extraction.claims import Claims
from patternlearn.extraction.found import Found
from patternlearn.extraction.settings import ExtractionSettings
from patternlearn.patterns.labelling import Labeller
from patternlearn.patterns.language import Pattern
from patternlearn.patterns.matcher import Matcher
from patternlearn.patterns.rules import Rule, Rules

_CONFIDENCE_OF_FIT = {Fit.WORDS: 1.0, Fit.LEMMAS: 0.95, Fit.FUZZY: 0.8}
_SURE = 0.8
"""From this confidence up, a span counts as a `<Label>` for other patterns."""
_SPREADS_FROM = 0.6
_MAX_PASSES = 20
_LOW_PRIOR, _LOW_PRIOR_SIGHTINGS = 0.05, 3
_TRUST_IN_GUESSES = 0.85
"""Weights that were learned without annotated text give the chance of agreeing with guesses, not of being right."""
_RULE_BONUS = 1.0
"""What a rule's claim adds to the estimate's logit."""


def term_rule(text: str) -> str:
    return f"term: {text}"


def pattern_rule(pattern: Pattern) -> str:
    return f"pattern: {pattern}"


class Extractor:
    """Applies rules to one corpus."""

    def __init__(self, rules: Rules, labeller: Labeller, matcher: Matcher, common_words_size: int) -> None:
        self.rules = rules
        self.corpus = matcher.corpus
        self.matcher = matcher
        self.labelling = labeller.label(rules)
        matcher.set_labels(self.labelling.by_label)
        common = common_words(self.corpus.language, common_words_size)
        self._is_common = self.corpus.forms_where(
            lambda form: form.word.lower() in common or not any(map(str.isalpha, form.word))
        )

    def pattern_spans(self, pattern: Pattern, label: str) -> Spans:
        """A pattern's matches, less refused terms, what a term labels differently, and common words."""
        labelling = self.labelling
        if not len(spans := self.matcher.match(pattern)):
            return spans
        free = ~labelling.is_refused(spans, label) & self._swallows_or_avoids_terms(spans, label)
        if not pattern.strict:
            free &= (spans.end - spans.start > 1) | ~self._is_common[self.corpus.form[spans.start]]
        return spans[free | (labelling.by_label[label].rows_of(spans) >= 0)]

    def _swallows_or_avoids_terms(self, spans: Spans, label: str) -> Bools:
        """`Bill Clinton` may take in the term `Clinton`, if that has the same label or is only a guess."""
        labelling = self.labelling
        first, last = labelling.owner[spans.start], labelling.owner[spans.end - 1]
        starts, ends = np.append(labelling.spans.start, len(self.corpus)), np.append(labelling.spans.end, 0)
        is_around: Bools = (starts[first] >= spans.start) & (ends[last] <= spans.end) & ((first < 0) | (first != last))
        is_around &= spans.count(self._is_held_against(label)) == 0
        return is_around

    @cached_property
    def _is_held_against(self) -> Callable[[str], Bools]:
        """For a label, the tokens that a person's terms give another."""
        labelling = self.labelling
        is_guess = np.array(
            [bool((term := self.rules.terms.get(key)) and term.source == "auto") for key in labelling.keys], bool
        )

        def held(label: str) -> Bools:
            other = (labelling.label != labelling.labels.index(label)) & ~is_guess[labelling.term]
            return np.append(other, False)[labelling.owner]

        return cache(held)

    def find(
        self, settings: ExtractionSettings, learned: Learned, vectors: Callable[[str], Floats] | None = None
    ) -> Found:
        """`vectors` gives the corpus's word vectors under an encoder. Without it, no learned weights are used."""
        terms, least = self._terms(), settings.min_confidence
        terms = terms[terms.is_binding | (terms.confidence >= least)]
        priors = self._priors(learned) if settings.priors_add else Claims.concatenate([])
        # In an order that does not depend on when each was learned, so that ties fall alike everywhere.
        patterns = sorted(self.rules.patterns.values(), key=lambda rule: (rule.label, str(rule.pattern)))
        by_pattern: dict[Rule, Claims] = {}
        found = terms
        for _ in range(_MAX_PASSES):
            for rule in patterns:
                if rule not in by_pattern or rule.pattern.labels:
                    by_pattern[rule] = self._pattern(rule)
            claims = Claims.concatenate(list(by_pattern.values()))
            if settings.priors_remove:
                claims = claims[claims.is_binding | ~self._is_unlikely(claims, learned)]
            claims = Claims.concatenate([claims, priors])
            claims = claims[claims.is_binding | (claims.confidence >= least)]
            both = Claims.concatenate([terms, claims])
            before, found = (
                found,
                both.settled(both.start - both.end, np.arange(len(both)) >= len(terms), -both.confidence),
            )
            if np.array_equal(before.spans.keys, found.spans.keys) and np.array_equal(before.label, found.label):
                break
            sure = found[found.confidence >= _SURE].filled_with(terms)
            self.matcher.set_labels({name: sure.spans[sure.label == n] for n, name in enumerate(self.rules.labels)})
        if settings.estimate and learned.estimator and vectors and least < 1:
            weighed = self._weigh(Claims.concatenate([terms, claims]), learned, learned.estimator, vectors, least)
            found = weighed.filled_with(found[found.is_binding])
        if settings.spread and learned.spreads:
            found = self._spread(found, learned, least)
        return Found(self.corpus, list(self.rules.labels), found)

    def _terms(self) -> Claims:
        labelling = self.labelling
        terms = [self.rules.terms.get(key) for key in labelling.keys]
        is_binding = np.array([bool(term and term.source != "auto") for term in terms], bool)
        trust = np.where(is_binding, 1.0, [min(term.score, 0.99) if term else 0 for term in terms])
        rule = np.array([term_rule(term.text) if term else "" for term in terms], object)
        confidence = trust[labelling.term] * np.array([_CONFIDENCE_OF_FIT[fit] for fit in Fit])[labelling.fit]
        claims = Claims.of(
            labelling.spans, labelling.label, confidence, rule[labelling.term], is_binding[labelling.term]
        )
        return claims[labelling.label < len(labelling.labels)]

    def _pattern(self, rule: Rule) -> Claims:
        spans = self.pattern_spans(rule.pattern, rule.label)
        label = self.rules.labels.index(rule.label)
        return Claims.of(spans, label, rule.precision, pattern_rule(rule.pattern), rule.source == "person")

    @cached_property
    def _possible(self) -> Spans:
        return possible_spans(self.corpus)

    @cached_property
    def _cues(self) -> Cues:
        return Cues(self.matcher.layers, [])

    def _is_allowed(self, claims: Claims) -> Bools:
        """False where a person has refused the term, or it touches a term that belongs to no label."""
        labelling = self.labelling
        shield = labelling.spans[labelling.label == len(labelling.labels)]
        owner = shield.owners(len(self.corpus))
        allowed: Bools = (owner[claims.start] < 0) | (owner[claims.start] != owner[claims.end - 1])
        for number, label in enumerate(self.rules.labels):
            allowed &= (claims.label != number) | ~labelling.is_refused(claims.spans, label)
        return allowed

    def _priors(self, learned: Learned) -> Claims:
        if not learned.priors:
            return Claims.concatenate([])
        counts = learned.priors.terms.of(self._cues, self._possible)
        rows = np.flatnonzero(2 * counts[:, 1:].max(axis=1) > counts.sum(axis=1))
        label, most, total = counts[rows, 1:].argmax(axis=1), counts[rows, 1:].max(axis=1), counts[rows].sum(axis=1)
        rule = [f"prior: this label {a} of {b} times" for a, b in zip(most.tolist(), total.tolist(), strict=True)]
        numbers = ints(map(self.rules.labels.index, learned.labels))
        claims = Claims.of(self._possible[rows], numbers[label], most / (total + 0.5), rule)
        return claims[self._is_allowed(claims) & (claims.spans.count(self.labelling.is_covered) == 0)]

    def _is_unlikely(self, claims: Claims, learned: Learned) -> Bools:
        if not learned.priors:
            return np.zeros(len(claims), bool)
        counts = learned.priors.terms.of(self._cues, claims.spans)
        column = self._classes(learned.labels)[claims.label]
        total, same = counts.sum(axis=1), counts[np.arange(len(claims)), column]
        unlikely: Bools = (column > 0) & (total >= _LOW_PRIOR_SIGHTINGS) & (same <= _LOW_PRIOR * total)
        return unlikely

    def _classes(self, labels: Sequence[str]) -> Ints:
        """For each of the project's labels, its class among these, or 0."""
        return ints(labels.index(label) + 1 if label in labels else 0 for label in self.rules.labels)

    def _weigh(
        self, claims: Claims, learned: Learned, estimator: Estimator, vectors: Callable[[str], Floats], least: float
    ) -> Claims:
        """Give each possible span its likeliest label, with the rules' claims as further evidence."""
        spans = Spans.concatenate([self._possible, claims.spans]).distinct()
        cues = Cues(self.matcher.layers, estimator.layers)
        more = learned.priors.cues(cues, spans) if learned.priors else {}
        scene = Scene(cues, vectors(estimator.encoder) - estimator.centre, spans, more)
        logits = scene.logits(estimator.model)
        claimed_class = self._classes(estimator.labels)[claims.label]
        unknown, claims, claimed_class = (
            claims[claimed_class == 0],
            claims[claimed_class > 0],
            claimed_class[claimed_class > 0],
        )
        # Each span and class keeps its best claim: a person's rule before any other.
        cell = spans.rows_of(claims.spans) * logits.shape[1] + claimed_class
        best = np.lexsort((-claims.confidence, ~claims.is_binding, cell))
        best = best[run_starts(cell[best])]
        logits.reshape(-1)[cell[best]] += _RULE_BONUS
        shares = softmax(logits)
        rows = np.flatnonzero(row_max(shares[:, 1:]) >= least)
        chosen = shares[rows, 1:].argmax(axis=1) + 1
        numbers = ints(map(self.rules.labels.index, estimator.labels))
        weighed = Claims.of(spans[rows], numbers[chosen - 1], shares[rows, chosen], "")
        weighed = weighed[self._is_allowed(weighed)]
        weighed = weighed.settled(-weighed.confidence)
        rows, chosen = spans.rows_of(weighed.spans), self._classes(estimator.labels)[weighed.label]
        claim = find_sorted(cell[best], rows * logits.shape[1] + chosen)
        has_rule = claim >= 0
        weighed.rule[has_rule] = claims.rule[best[claim[has_rule]]]
        weighed.is_binding[has_rule] = claims.is_binding[best[claim[has_rule]]]
        reasons = scene.reasons(estimator.model, rows[~has_rule], chosen[~has_rule])
        weighed.rule[~has_rule] = [f"estimate: {reason}" for reason in reasons]
        if not learned.priors:
            weighed.confidence[~weighed.is_binding | self._may_be_a_part(weighed.spans)] *= _TRUST_IN_GUESSES
        return weighed.filled_with(unknown)

    def _may_be_a_part(self, spans: Spans) -> Bools:
        """Lower-case words that end or begin many longer terms, as `pain` does, often stand in ones not yet known."""
        ends = Counter(word for key in self.rules.terms if " " in key for word in (key.split()[0], key.split()[-1]))
        is_end = self.corpus.where(lambda form: ends[form.word] > 2 and form.spelling.islower())
        return is_end[spans.start] | is_end[spans.end - 1]

    def _spread(self, found: Claims, learned: Learned, least: float) -> Claims:
        """An echo fills free room, or replaces a less confident span of the same extent."""
        sources = found[found.confidence >= _SPREADS_FROM]
        sources = sources[np.argsort(-sources.confidence, kind="stable")]
        parts = []
        for part, rows, spans in echoes(self.corpus, sources.spans, sources.label):
            rates = {spread.label: spread.precision for spread in learned.spreads if spread.part == part}
            confidence = (
                sources.confidence[rows]
                * np.array([rates.get(name, 0) for name in self.rules.labels])[sources.label[rows]]
            )
            rule = f"document: {part} of a span labelled elsewhere in it"
            parts.append(Claims.of(spans, sources.label[rows], confidence.clip(max=0.99), rule)[confidence >= least])
        claims = Claims.concatenate(parts)
        claims = claims[self._is_allowed(claims)]
        same = found.spans.rows_of(claims.spans)
        rivals, held = claims[same >= 0], found[same[same >= 0]]
        better = rivals[~held.is_binding & (rivals.label != held.label) & (rivals.confidence > held.confidence)]
        return better.longest().filled_with(found).filled_with(claims[same < 0])
