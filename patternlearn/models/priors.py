"""How often each term and each word had each label in annotated text (Meng et al., section 3.7)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from patternlearn.arrayfile import Arrays, pack_text, unpack_text
from patternlearn.arrays import Bools, Ints, find_sorted, hash_ranges, ints
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.language.stored_keys import current_key
from patternlearn.models.cues import Cues, combined, stable_hashes

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Tally:
    """A row for each term key, and a column for no label and then for each label."""

    keys: list[str]
    counts: Ints

    @classmethod
    def count(cls, cues: Cues, spans: Spans, outcome: Ints, classes: int) -> tuple[Self, Ints]:
        """The tally of spans whose outcome is not -1, and each span's counts from the other fifths of the text.

        A model that saw a span's own label in its prior would trust priors far more than new text deserves.
        """
        _, first, term = np.unique(cues.term_hashes(spans), return_index=True, return_inverse=True)
        fold = spans.start * _FOLDS // len(cues.corpus)
        cell = ((term * _FOLDS + fold) * classes + outcome)[outcome >= 0]
        by_fold = (
            np.bincount(cell, minlength=len(first) * _FOLDS * classes).astype(np.int32).reshape(-1, _FOLDS, classes)
        )
        counts = by_fold.sum(axis=1, dtype=np.int32)
        kept = _is_telling(counts)
        elsewhere = counts[term] - by_fold[term, fold]
        return cls(cues.corpus.term_keys(spans[first[kept]]), counts[kept]), elsewhere * _is_telling(elsewhere)[:, None]

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        keys = list(map(current_key, self.keys))
        sizes = ints(key.count(" ") + 1 for key in keys)
        ends = np.cumsum(sizes)
        hashes = hash_ranges(stable_hashes(" ".join(keys).split()), ends - sizes, ends)
        order = np.argsort(hashes)
        return hashes[order], np.concatenate([self.counts[order], np.zeros((1, self.counts.shape[1]), np.int32)])

    def of(self, cues: Cues, spans: Spans) -> Ints:
        hashes, counts = self._index
        return counts[find_sorted(hashes, cues.term_hashes(spans))]


def _is_telling(counts: Ints) -> Bools:
    """One sighting without a label says too little to be worth keeping."""
    return (counts[:, 0] > 1) | counts[:, 1:].any(axis=1)


@dataclass(frozen=True, eq=False)
class Priors:
    terms: Tally
    words: Tally

    @classmethod
    def count(cls, cues: Cues, gold: Gold, spans: Spans) -> tuple[Self, dict[str, Ints]]:
        """The priors, and cues for learning from these same spans."""
        classes = len(gold.labels) + 1
        outcome_of = np.append(gold.label + 1, 0)
        owner = gold.spans.owners(len(gold.corpus))
        outcome = outcome_of[gold.spans.rows_of(spans)]
        # `York` inside `New York` says nothing about `York` alone.
        is_part = (outcome == 0) & (owner[spans.start] >= 0) & (owner[spans.start] == owner[spans.end - 1])
        terms, term_counts = Tally.count(cues, spans, np.where(is_part, -1, outcome), classes)
        words, word_counts = Tally.count(
            cues, cues.corpus.tokens, np.where(gold.is_evidence, outcome_of[owner], -1), classes
        )
        return cls(terms, words), _cues(cues, spans, term_counts, word_counts)

    def cues(self, cues: Cues, spans: Spans) -> dict[str, Ints]:
        return _cues(cues, spans, self.terms.of(cues, spans), self.words.of(cues, cues.corpus.tokens))

    def to_arrays(self) -> Arrays:
        return {
            name: array
            for kind, tally in (("term", self.terms), ("word", self.words))
            for name, array in ((f"{kind}_keys", pack_text(tally.keys)), (f"{kind}_counts", tally.counts))
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(*(Tally(unpack_text(arrays[f"{kind}_keys"]), arrays[f"{kind}_counts"]) for kind in ("term", "word")))


def _grade(counts: Ints) -> Ints:
    """The commonest label, with its share in thirds and the number of sightings in powers of two."""
    total, most = counts.sum(axis=1), counts[:, 1:].max(axis=1)
    label = (counts[:, 1:].argmax(axis=1) + 1) * (most > 0)
    return combined(label, -(-3 * most // np.maximum(total, 1)), np.minimum(np.log2(total + 1).astype(int), 3))


def _cues(cues: Cues, spans: Spans, term_counts: Ints, word_counts: Ints) -> dict[str, Ints]:
    term, word, shape = _grade(term_counts), _grade(word_counts), cues.column("shape")
    single = spans.end - spans.start == 1
    before, after = cues.neighbour(spans, -1), cues.neighbour(spans, 1)
    return {
        "prior": term,
        "prior and shape": combined(term, shape[spans.start], shape[spans.end - 1]),
        "prior of first word": combined(word[spans.start], single),
        "prior of last word": combined(word[spans.end - 1], single),
        "left prior": np.where(before >= 0, combined(word[before], shape[before]), -1),
        "right prior": np.where(after >= 0, combined(word[after], shape[after]), -1),
    }
