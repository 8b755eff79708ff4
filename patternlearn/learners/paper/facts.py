"""Gathering the facts that features are computed from."""

import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher
from scipy.sparse import csr_array, vstack

from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Floats, Ints, ints
from patternlearn.cache import Cache
from patternlearn.corpus.columns import Corpus
from patternlearn.language.words import general_frequencies
from patternlearn.learners.paper.clusters import cluster_weights, word_clusters
from patternlearn.models.features import TermFacts
from patternlearn.patterns.rules import Rules
from patternlearn.patterns.slots import Slots

_RAREST_GENERAL_SHARE = 1e-8
_LETTERS_AN_EDIT = 5


class Relations(NamedTuple):
    """How some dictionary terms relate to the corpus's terms. Each has a row."""

    keys: list[str]
    near: csr_array
    """Dictionary terms × corpus terms: an edit distance below a fifth of the dictionary term's length."""
    words: csr_array


class Dictionary:
    """Looks each dictionary term up once. Only those that bear on the corpus get a row."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self._spellings = StringMatcher(slots.keys, scorer=OSA.distance)
        self._asked: set[str] = set()
        self._known = Relations([], csr_array((0, len(slots.keys))), csr_array((0, slots.words.shape[1])))
        self._lock = threading.Lock()

    def relations(self, keys: set[str]) -> Relations:
        """Of these terms, and of any that were asked about before."""
        with self._lock:
            by_edits = defaultdict(list)
            for key in sorted(keys - self._asked):
                by_edits[(len(key) - 1) // _LETTERS_AN_EDIT].append(key)
            for edits, new in by_edits.items():
                self._known = self._extended(self._known, new, edits)
                self._asked.update(new)
            return self._known

    def _extended(self, known: Relations, keys: list[str], edits: int) -> Relations:
        bounds, found, _ = self._spellings.within(keys, score_cutoff=edits, workers=-1)
        near = csr_array((np.ones(len(found)), found, bounds), shape=(len(keys), len(self.slots.keys)))
        words = self._words_of(keys)
        rows = np.flatnonzero(np.diff(near.indptr) + np.diff(words.indptr))
        return Relations(
            known.keys + [keys[row] for row in rows.tolist()],
            vstack([known.near, near[rows]], format="csr"),
            vstack([known.words, words[rows]], format="csr"),
        )

    def _words_of(self, keys: Sequence[str]) -> csr_array:
        numbers = self.slots.corpus.attribute("word").numbers
        cells = [(row, numbers[word]) for row, key in enumerate(keys) for word in set(key.split()) if word in numbers]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        return csr_array((np.ones(len(cells)), (rows, columns)), shape=(len(keys), self.slots.words.shape[1]))


class FactFinder:
    def __init__(self, slots: Slots, background: Mapping[str, int], cache: Cache) -> None:
        """`background` counts the words of other text from the same field; it may be empty."""
        self.slots = slots
        self._dictionary = Dictionary(slots)
        self._cache = Cache()
        corpus = slots.corpus
        cluster = cache.stored(_clusters, corpus)["cluster"]
        self._cluster: Ints = cluster[slots.last_word]
        self._slot_cluster = self._cluster[slots.term] + 1
        self._cluster_sizes = np.bincount(self._slot_cluster, minlength=1)
        words = corpus.attribute("word").values
        general = general_frequencies(corpus.language)
        shares = np.array([general.get(word.lower(), np.nan if word[0].isalnum() else np.inf) for word in words])
        self._general_share = slots.share_in(shares.clip(max=1))
        if background:
            shares = (ints(background.get(word, 0) for word in words) + 1) / (sum(background.values()) + 1)
        self._background_share = slots.share_in(np.nan_to_num(shares, nan=_RAREST_GENERAL_SHARE).clip(max=1))
        self._size = max(int((corpus.is_evidence & corpus.where(lambda form: form.word[0].isalnum())).sum()), 1)

    def facts(self, rules: Rules, label: str, positive_slots: Ints, terms: Ints, pattern_scores: Floats) -> TermFacts:
        """Of some terms, for this label."""
        rejected = {key for name, key in rules.rejected_terms if name == label}
        dictionary = self._dictionary.relations(rules.terms.keys() | rejected)
        labels = [term.label if (term := rules.terms.get(key)) else None for key in dictionary.keys]
        positive = np.array([name == label for name in labels], bool)
        decided = np.array([key in rules.terms or key in rejected for key in dictionary.keys], bool)
        sides = np.stack([positive, decided & ~positive], axis=1).astype(float)
        near, inside = dictionary.near.T @ sides > 0, self.slots.words[terms] @ (dictionary.words.T @ sides)
        counts = np.bincount(self._slot_cluster[positive_slots], minlength=len(self._cluster_sizes))
        # Both steps of a round have the same counts.
        weights = self._cache.get(
            _cluster_weights, counts.tolist(), self._cluster_sizes.tolist(), kept=len(rules.labels)
        )
        return TermFacts(
            near_positive=near[terms, 0],
            near_negative=near[terms, 1],
            in_positive_terms=inside[:, 0],
            in_negative_terms=inside[:, 1],
            frequency=self.slots.frequency[terms],
            corpus_share=self.slots.frequency[terms] / self._size,
            general_share=self._general_share[terms],
            background_share=self._background_share[terms],
            cluster_weight=weights[self._cluster[terms]],
            pattern_scores=pattern_scores,
        )


def _cluster_weights(positives: list[int], sizes: list[int]) -> Floats:
    """The first count and the last weight are for the terms that have no cluster."""
    counts = np.array(positives, float)
    return np.append(cluster_weights(counts[1:], (sizes - counts)[1:]), np.nan)


def _clusters(corpus: Corpus) -> Arrays:
    return {"cluster": word_clusters(corpus)}
