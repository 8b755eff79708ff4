"""Gathering the facts that features are computed from."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import Matcher as StringMatcher
from scipy.sparse import csr_array, vstack

from patternlearn.arrays import Floats, Ints, ints
from patternlearn.bootstrap.clusters import cluster_weights, word_clusters
from patternlearn.bootstrap.features import TermFacts
from patternlearn.bootstrap.slots import Slots
from patternlearn.cache import Cache
from patternlearn.corpus.language import general_frequencies
from patternlearn.patterns.rules import Rules

_RAREST_GENERAL_SHARE = 1e-8


class Dictionary:
    """How every term that was ever in the lexicon relates to the corpus's terms. It only grows."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self.keys: list[str] = []
        """Those that bear on the corpus: a row each in the matrices."""
        self._known: set[str] = set()
        self.near = csr_array((0, len(slots.keys)))
        """Dictionary terms × corpus terms: an edit distance below a fifth of the dictionary term's length."""
        self.words = csr_array((0, slots.words.shape[1]))

    @cached_property
    def _spellings(self) -> StringMatcher:
        return StringMatcher(self.slots.keys, scorer=OSA.distance)

    def add(self, keys: set[str]) -> None:
        by_edits = defaultdict(list)
        for key in sorted(keys - self._known):
            by_edits[(len(key) - 1) // 5].append(key)
        for edits, new in by_edits.items():
            bounds, near, _ = self._spellings.within(new, score_cutoff=edits, workers=-1)
            block = csr_array((np.ones(len(near)), near, bounds), shape=(len(new), self.near.shape[1]))
            words = self._words_of(new)
            rows = np.flatnonzero(np.diff(block.indptr) + np.diff(words.indptr))
            self.near = vstack([self.near, block[rows]], format="csr")
            self.words = vstack([self.words, words[rows]], format="csr")
            self.keys += [new[row] for row in rows.tolist()]
            self._known.update(new)

    def _words_of(self, keys: Sequence[str]) -> csr_array:
        numbers = self.slots.corpus.attribute("word").numbers
        cells = [(row, numbers[word]) for row, key in enumerate(keys) for word in set(key.split()) if word in numbers]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        return csr_array((np.ones(len(cells)), (rows, columns)), shape=(len(keys), self.words.shape[1]))


class FactFinder:
    def __init__(self, slots: Slots, cache: Cache, name: str, background: Mapping[str, int]) -> None:
        """`background` counts the words of other text from the same field; it may be empty."""
        self.slots = slots
        self._dictionary = Dictionary(slots)
        self._weights: dict[str, tuple[Ints, Floats]] = {}
        corpus = slots.corpus
        cluster = cache.get(f"clusters-{name}", lambda: {"cluster": word_clusters(corpus)})["cluster"]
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

    def facts(self, rules: Rules, label: str, positive_slots: Ints) -> Callable[[Ints, Floats], TermFacts]:
        """A function from some terms, and the summed scores of their patterns, to their facts for this label."""
        dictionary = self._dictionary
        rejected = {key for name, key in rules.rejected_terms if name == label}
        dictionary.add(rules.terms.keys() | rejected)
        labels = [term.label if (term := rules.terms.get(key)) else None for key in dictionary.keys]
        positive = np.array([name == label for name in labels], bool)
        decided = np.array([key in rules.terms or key in rejected for key in dictionary.keys], bool)
        sides = np.stack([positive, decided & ~positive], axis=1).astype(float)
        near, word_counts = dictionary.near.T @ sides > 0, dictionary.words.T @ sides
        counts = np.bincount(self._slot_cluster[positive_slots], minlength=len(self._cluster_sizes))
        # Both steps of a round have the same counts. The last weight is for the terms that have no cluster.
        if label not in self._weights or not np.array_equal(self._weights[label][0], counts):
            fitted = cluster_weights(counts[1:] * 1.0, (self._cluster_sizes - counts)[1:] * 1.0)
            self._weights[label] = counts, np.append(fitted, np.nan)
        weights = self._weights[label][1]

        def facts_of(terms: Ints, pattern_scores: Floats) -> TermFacts:
            inside = self.slots.words[terms] @ word_counts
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

        return facts_of
