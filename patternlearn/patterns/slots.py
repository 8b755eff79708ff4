"""The spans that could become terms, and the distinct terms among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from patternlearn.arrays import Floats, Ints, Postings, find_sorted, hash_ranges, number_keys, ranges, run_starts
from patternlearn.cache import fingerprint
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.layers import Layers
from patternlearn.corpus.spans import Spans
from patternlearn.patterns.language import Element, element


@dataclass(frozen=True, eq=False)
class Slots:
    """Sorted spans, from sentences that are not repeats. Terms are numbered by first occurrence."""

    corpus: Corpus
    spans: Spans
    targets: Sequence[Element]
    target: Ints
    """Each slot's index into `targets`: how a pattern made from it describes its target."""
    term: Ints
    first_slot: Ints
    is_sample: bool = False

    @classmethod
    def of_words(cls, corpus: Corpus) -> Self:
        positions = np.flatnonzero(~corpus.is_stop & corpus.is_evidence & corpus.keeps_units_whole(corpus.tokens))
        targets = [element("pos", pos) for pos in corpus.attribute("pos").values]
        return cls._numbered(corpus, Spans(positions, positions + 1), targets, corpus.lookup("pos")[positions])

    @classmethod
    def of_layer(cls, layers: Layers, name: str, limit: int | None = None) -> Self:
        """With a limit, the spans of every second, third or later sentence, so that they number about that or fewer."""
        corpus, spans = layers.corpus, layers[name]
        spans = spans[corpus.is_evidence[spans.start] & corpus.keeps_units_whole(spans)]
        stride = len(spans) // limit + 1 if limit else 1
        spans = spans[corpus.sentence[spans.start] % stride == 0]
        slots = cls._numbered(corpus, spans, [element("layer", name)], np.zeros(len(spans), np.int8))
        return replace(slots, is_sample=stride > 1)

    @classmethod
    def of_spans(cls, corpus: Corpus, spans: Spans) -> Self:
        """Slots that no pattern is made from."""
        return cls._numbered(corpus, spans, [], np.zeros(len(spans), np.int8))

    @classmethod
    def _numbered(cls, corpus: Corpus, spans: Spans, targets: Sequence[Element], target: Ints) -> Self:
        first, term = number_keys(corpus.word_hashes(spans))
        return cls(corpus, spans, targets, target, term, first)

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.corpus, self.spans.keys, self.target)

    @cached_property
    def keys(self) -> list[str]:
        return self.corpus.term_keys(self.spans[self.first_slot])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.keys)}

    @cached_property
    def _hashes(self) -> tuple[Ints, Ints]:
        """Of the terms' words, sorted, and the term of each."""
        spans = self.spans[self.first_slot]
        hashes = self.corpus.word_hashes(spans)
        order = np.argsort(hashes)
        return hashes[order], np.append(order, -1)

    def terms_like(self, spans: Spans) -> Ints:
        """For any spans, the term that has the same words, or -1."""
        hashes, terms = self._hashes
        return terms[find_sorted(hashes, self.corpus.word_hashes(spans))]

    @cached_property
    def frequency(self) -> Ints:
        return np.bincount(self.term, minlength=len(self.first_slot))

    @cached_property
    def _by_term(self) -> Postings:
        return Postings(self.term, len(self.first_slot))

    def slots_of(self, term: int) -> Ints:
        return self._by_term.rows(np.array([term]))

    def spread(self, most: int) -> Ints:
        """Up to so many evenly spaced slots of each term, term by term."""
        order, bounds = self._by_term.order, self._by_term.bounds
        sizes = self.frequency.clip(max=most)
        term, step = ranges(np.zeros_like(sizes), sizes)
        slots: Ints = order[bounds[term] + step * self.frequency[term] // sizes[term]]
        return slots

    @cached_property
    def _usual_slot(self) -> Ints:
        """-1 until it is asked for."""
        return np.full(len(self.frequency), -1)

    def spellings(self, terms: Ints) -> list[str]:
        """How the corpus usually spells each term."""
        if len(new := np.unique(terms[self._usual_slot[terms] < 0])):
            slots = self._by_term.rows(new)
            first, spelling = number_keys(
                hash_ranges(self.corpus.lookup("spelling"), self.spans.start[slots], self.spans.end[slots])
            )
            first = slots[first][np.lexsort((first, -np.bincount(spelling), self.term[slots[first]]))]
            self._usual_slot[new] = first[run_starts(self.term[first])]
        return self.corpus.spellings(self.spans[self._usual_slot[terms]])

    def within(self, spans: Spans) -> Ints:
        """The slots that lie inside any of these spans."""
        rows, slots = ranges(*np.searchsorted(self.spans.start, [spans.start, spans.end]))
        return slots[self.spans.end[slots] <= spans.end[rows]]

    @cached_property
    def words(self) -> csr_array:
        """Terms × the corpus's words: how often each term holds each."""
        spans = self.spans[self.first_slot]
        term, positions = ranges(spans.start, spans.end)
        words = self.corpus.attribute("word")
        cells = term, words.of_form[self.corpus.form[positions]]
        return csr_array((np.ones(len(term)), cells), shape=(len(spans), len(words.values)))

    @cached_property
    def last_word(self) -> Ints:
        return self.corpus.attribute("word").of_form[self.corpus.form[self.spans.end[self.first_slot] - 1]]

    def share_in(self, word_shares: Floats) -> Floats:
        """Each term's share of some other text, from its words' shares there, combined as wordfreq does."""
        shares: Floats = 1 / (self.words @ (1 / word_shares))
        return shares
