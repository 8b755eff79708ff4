"""Labelling a corpus from a lexicon (Gupta & Manning, step 1)."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patternlearn.arrays import Bools, Ints, ints, join
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.phrases import Fit, PhraseFinder, PhraseMatches, PhraseTrie
from patternlearn.corpus.spans import Spans, without_overlaps
from patternlearn.patterns.rules import NO_LABEL, Rules, Term


@dataclass(frozen=True, eq=False)
class Labelling:
    """Spans that do not overlap, in order. Those of terms with no label have the number `len(labels)`."""

    size: int
    labels: list[str]
    keys: list[str]
    spans: Spans
    label: Ints
    term: Ints
    """Each span's index into `keys`."""
    fit: Ints
    rejected: dict[str, Spans]
    """For each label, where its rejected terms stand."""
    dropped: Spans

    @cached_property
    def owner(self) -> Ints:
        """For each token, the span that holds it, or -1."""
        return self.spans.owners(self.size)

    @cached_property
    def is_covered(self) -> Bools:
        return self.owner >= 0

    @cached_property
    def by_label(self) -> dict[str, Spans]:
        return {name: self.spans[self.label == number] for number, name in enumerate(self.labels)}

    def holders(self, spans: Spans) -> Ints:
        """For each of `spans`, the labelled span that it lies within, or -1."""
        first = self.owner[spans.start]
        return np.where(first == self.owner[spans.end - 1], first, -1)

    def is_refused(self, spans: Spans, label: str) -> Bools:
        return (self.rejected[label].rows_of(spans) >= 0) | (self.dropped.rows_of(spans) >= 0)


class Labeller:
    """Looks each term up once, however often the lexicon changes."""

    def __init__(self, corpus: Corpus, *, fuzzy: bool, known: PhraseTrie | None = None) -> None:
        """`known` spares a large lexicon from being prepared again for each corpus."""
        self.corpus = corpus
        self._finder = PhraseFinder(corpus, fuzzy=fuzzy)
        self._seen: set[str] = set()
        self._keys: list[str] = []
        self._numbers: dict[str, int] = {}
        self._matches = PhraseMatches.concatenate([])
        self._last: tuple[object, Labelling] | None = None
        if known:
            self._look_up(known)

    def spans_if_accepted(self, rules: Rules, key: str, label: str) -> Spans:
        trial = rules.copy()
        trial.accept_term(Term(label, key, key))
        labelling = self.label(trial)
        return labelling.spans[labelling.term == self._numbers.get(key, -1)]

    def label(self, rules: Rules) -> Labelling:
        """Where terms overlap, the longest wins, then the leftmost, then the closest fit, then the first by name."""
        lexicon = rules.labels, rules.terms, rules.rejected_terms, rules.dropped_terms
        if not self._last or self._last[0] != lexicon:
            self._last = tuple(map(copy, lexicon)), self._label(rules)
        return self._last[1]

    def _label(self, rules: Rules) -> Labelling:
        if new := rules.keys() - self._seen:
            self._look_up(PhraseTrie(sorted(new)))
        numbers = {name: number for number, name in enumerate([*rules.labels, NO_LABEL])}
        label_of = ints(numbers[term.label] if (term := rules.terms.get(key)) else -1 for key in self._keys)
        matches = self._matches.take(np.flatnonzero(label_of[self._matches.phrase] >= 0))
        rejected = {
            name: self._matches_of([key for label, key in rules.rejected_terms if label == name], Fit.LEMMAS)
            for name in rules.labels
        }
        dropped = self._matches_of(list(rules.dropped_terms), Fit.WORDS)
        allowed = ~_vetoed(matches, dropped)
        for name, refusals in rejected.items():
            allowed &= ~(_vetoed(matches, refusals) & (label_of[matches.phrase] == numbers[name]))
        matches = matches.take(np.flatnonzero(allowed))
        alphabetical = np.argsort(ints(sorted(range(len(self._keys)), key=self._keys.__getitem__)))
        best_first = np.lexsort((alphabetical[matches.phrase], matches.fit, matches.start, matches.start - matches.end))
        matches = matches.take(without_overlaps(matches.spans, best_first))
        return Labelling(
            len(self.corpus),
            list(rules.labels),
            list(self._keys),
            matches.spans,
            label_of[matches.phrase],
            matches.phrase,
            matches.fit,
            {name: refusals.spans.distinct() for name, refusals in rejected.items()},
            dropped.spans.distinct(),
        )

    def _look_up(self, trie: PhraseTrie) -> None:
        new, found = trie.keys, self._finder.find(trie)
        self._seen.update(new)
        # Only terms that occur get a number, so a large dictionary costs little from here on.
        present, renumbered = np.unique(found.phrase, return_inverse=True)
        self._matches = PhraseMatches.concatenate([self._matches, found._replace(phrase=renumbered + len(self._keys))])
        for key in (new[number] for number in present.tolist()):
            self._numbers[key] = len(self._keys)
            self._keys.append(key)

    def _matches_of(self, keys: list[str], loosest: Fit) -> PhraseMatches:
        wanted = np.zeros(len(self._keys), bool)
        wanted[[self._numbers[key] for key in keys if key in self._numbers]] = True
        return self._matches.take(np.flatnonzero(wanted[self._matches.phrase] & (self._matches.fit <= loosest)))


def _vetoed(matches: PhraseMatches, refusals: PhraseMatches) -> Bools:
    """Which matches stand exactly where a refused term fits at least as closely."""
    vetoed = np.zeros(len(matches.start), bool)
    if len(refusals.start):
        refusals = refusals.take(np.argsort(refusals.spans.keys))
        rows, found = join(matches.spans.keys, refusals.spans.keys)
        vetoed[rows[refusals.fit[found] <= matches.fit[rows]]] = True
    return vetoed
