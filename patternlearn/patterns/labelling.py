"""Labelling a corpus from a lexicon (Gupta & Manning, step 1)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from patternlearn.arrays import Bools, Ints, ints, join
from patternlearn.corpus.phrases import Fit, PhraseMatches
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.patterns.lookups import TermIndex
from patternlearn.patterns.rules import NO_LABEL, Rules, Term


@dataclass(frozen=True, eq=False)
class Labelling:
    """Spans that do not overlap, in order. Those of terms with no label have the number `len(labels)`."""

    size: int
    labels: Sequence[str]
    keys: list[str]
    """The lexicon's terms and the refused ones, as far as they occur."""
    terms: list[Term | None]
    """For each key; None for a refused one."""
    matches: PhraseMatches
    """The spans, each with its index into `keys`."""
    persons_matches: PhraseMatches
    """What the spans would be without any guess."""
    rejected: dict[str, Spans]
    """For each label, where its rejected terms stand."""
    dropped: Spans
    further_labels: Mapping[str, Sequence[str]]
    """By key, for the ambiguous terms."""

    @cached_property
    def spans(self) -> Spans:
        return self.matches.spans

    @property
    def term(self) -> Ints:
        return self.matches.phrase

    @cached_property
    def label(self) -> Ints:
        return _label_numbers(self.labels, self.terms)[self.term]

    @cached_property
    def has_label(self) -> Bools:
        """Spans × labels. An ambiguous term has several."""
        of_terms = _label_numbers(self.labels, self.terms)[:, None] == np.arange(len(self.labels))
        for row, key in enumerate(self.keys if self.further_labels else []):
            of_terms[row, [self.labels.index(name) for name in self.further_labels.get(key, [])]] = True
        return np.asarray(of_terms[self.term])

    @cached_property
    def is_ambiguous(self) -> Bools:
        return np.array([key in self.further_labels for key in self.keys], bool)[self.term]

    @cached_property
    def is_guess(self) -> Bools:
        return _are_guesses(self.terms)[self.term]

    @cached_property
    def without_guesses(self) -> "Labelling":
        return replace(self, matches=self.persons_matches)

    def within(self, is_read: Bools) -> "Labelling":
        """Just the spans that begin at these tokens."""
        every, persons = (
            part.take(np.flatnonzero(is_read[part.start])) for part in (self.matches, self.persons_matches)
        )
        return replace(self, matches=every, persons_matches=persons)

    @cached_property
    def owner(self) -> Ints:
        """For each token, the span that holds it, or -1."""
        return self.spans.owners(self.size)

    @cached_property
    def by_label(self) -> dict[str, Spans]:
        return {name: self.spans[self.has_label[:, number]] for number, name in enumerate(self.labels)}

    @cached_property
    def refused(self) -> Spans:
        """Where the terms stand that have a wrong boundary, or were rejected under any label."""
        return Spans.concatenate([self.dropped, *self.rejected.values()]).distinct()

    def holders(self, spans: Spans) -> Ints:
        """For each of `spans`, the labelled span that it lies within, or -1."""
        first = self.owner[spans.start]
        return np.where(first == self.owner[spans.end - 1], first, -1)

    def is_refused(self, spans: Spans, label: str) -> Bools:
        return (self.rejected[label].rows_of(spans) >= 0) | (self.dropped.rows_of(spans) >= 0)

    def spans_of(self, key: str) -> Spans:
        return self.spans[self.term == (self.keys.index(key) if key in self.keys else -1)]


def label_terms(index: TermIndex, rules: Rules) -> Labelling:
    """A guess may take in a person's term whole, and otherwise gives way to it."""
    keys, matches = index.find(rules.keys(), rules.terms)
    terms = [rules.terms.get(key) for key in keys]
    label_of, is_guess = _label_numbers(rules.labels, terms), _are_guesses(terms)

    def matches_of(wanted: list[bool]) -> PhraseMatches:
        return matches.take(np.flatnonzero(np.array(wanted, bool)[matches.phrase] & (matches.fit < Fit.FUZZY)))

    rejected = {name: matches_of([(name, key) in rules.rejected_terms for key in keys]) for name in rules.labels}
    dropped = matches_of([key in rules.dropped_terms for key in keys])

    # A guess's singular is a spelling that the learner adds, and `AIDS` has none.
    has_singular = np.array([bool(term and not term.is_guess and not term.text.isupper()) for term in terms], bool)
    allowed = (label_of[matches.phrase] >= 0) & ((matches.fit != Fit.SINGULAR) | has_singular[matches.phrase])
    # Of a person's term and a refusal, the closer fit holds. A guess yields to any refusal.
    hold = np.where(is_guess[matches.phrase], Fit.FUZZY, matches.fit)
    allowed &= ~_is_vetoed(matches.spans, hold, dropped)
    for number, name in enumerate(rules.labels):
        allowed &= ~(_is_vetoed(matches.spans, hold, rejected[name]) & (label_of[matches.phrase] == number))

    persons = _longest(matches.take(np.flatnonzero(allowed & ~is_guess[matches.phrase])))
    guesses = matches.take(np.flatnonzero(allowed & is_guess[matches.phrase]))
    guesses = guesses.take(np.flatnonzero(guesses.spans.spare(persons.spans)))
    return Labelling(
        len(index.corpus),
        rules.labels,
        keys,
        terms,
        _longest(PhraseMatches.concatenate([persons, guesses])) if len(guesses.start) else persons,
        persons,
        {name: refusals.spans.distinct() for name, refusals in rejected.items()},
        dropped.spans.distinct(),
        rules.further_labels,
    )


def _label_numbers(labels: Sequence[str], terms: list[Term | None]) -> Ints:
    numbers = {name: number for number, name in enumerate([*labels, NO_LABEL])}
    return ints(numbers[term.label] if term else -1 for term in terms)


def _are_guesses(terms: list[Term | None]) -> Bools:
    return np.array([bool(term and term.is_guess) for term in terms], bool)


def _longest(matches: PhraseMatches) -> PhraseMatches:
    """Where terms overlap, the longest wins, then the leftmost, then the closest fit, then the first by name."""
    best_first = np.lexsort((matches.phrase, matches.fit, matches.start, matches.start - matches.end))
    return matches.take(without_overlaps(matches.spans, best_first))


def _is_vetoed(spans: Spans, hold: Ints, refusals: PhraseMatches) -> Bools:
    """Which spans stand exactly where a refused term fits at least as closely as their `hold`."""
    vetoed = np.zeros(len(spans), bool)
    if len(refusals.start):
        refusals = refusals.take(np.argsort(refusals.spans.keys))
        rows, found = join(spans.keys, refusals.spans.keys)
        vetoed[rows[refusals.fit[found] <= hold[rows]]] = True
    return vetoed
