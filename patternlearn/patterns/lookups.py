"""Where the terms of a lexicon occur in a corpus."""

import threading
from collections.abc import Mapping, Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, ints
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.numbers import may_be_a_number, numbers
from patternlearn.corpus.phrases import PhraseFinder, PhraseMatches, PhraseTrie
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.as_written import as_written
from patternlearn.patterns.rules import Term


class Occurrences(NamedTuple):
    keys: list[str]
    """The terms that occur, in alphabetical order."""
    matches: PhraseMatches
    """Every match of each, overlapping ones too."""


class TermIndex:
    """Looks each term up once, however often the lexicon changes. An answer never depends on earlier questions."""

    def __init__(self, corpus: Corpus, fuzzy: bool, prepared: PhraseTrie | None = None) -> None:
        """`prepared` spares a large lexicon from being made into a trie again for each corpus."""
        self.corpus = corpus
        self._finder = PhraseFinder(corpus, fuzzy=fuzzy, singulars=True)
        self._asked: set[str] = set()
        self._present: list[str] = []
        self._matches = PhraseMatches.concatenate([])
        self._lock = threading.Lock()
        if prepared:
            self._look_up(prepared)

    def find(self, keys: Set[str], terms: Mapping[str, Term]) -> Occurrences:
        """Of these keys. Those among `terms` must also fit the way in which they are written."""
        with self._lock:
            if new := keys - self._asked:
                self._look_up(PhraseTrie(sorted(new)))
            present, matches = self._present, self._matches
        wanted = sorted(key for key in present if key in keys)
        numbers = {key: number for number, key in enumerate(wanted)}
        phrase = ints(numbers.get(key, -1) for key in present)[matches.phrase]
        matches = matches._replace(phrase=phrase).take(np.flatnonzero(phrase >= 0))
        return Occurrences(
            wanted, as_written(self.corpus, matches, [terms[key].text if key in terms else "" for key in wanted])
        )

    @cached_property
    def _is_numeric(self) -> Bools:
        return self.corpus.forms_where(lambda form: may_be_a_number(form, self.corpus.language))

    @cached_property
    def _numbers(self) -> Spans:
        return numbers(self.corpus)

    def _look_up(self, trie: PhraseTrie) -> None:
        found = self._finder.find(trie)
        # Only terms that occur get a number, so a large dictionary costs little from here on.
        present, renumbered = np.unique(found.phrase, return_inverse=True)
        found = found._replace(phrase=renumbered + len(self._present))
        if self._is_numeric[self.corpus.form[found.start]].any():
            # The term `1` is not in `1/4`. It keeps its number, or a learner would take it for unknown.
            found = found.take(np.flatnonzero(~found.spans.lie_inside(self._numbers)))
        self._matches = PhraseMatches.concatenate([self._matches, found])
        self._present = self._present + [trie.keys[number] for number in present.tolist()]
        self._asked.update(trie.keys)
