"""The text before, between and after a link's ends, as a row of symbols in which a span is one."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from patternlearn.arrays import Bools, Ints, hash_ranges, ranges
from patternlearn.corpus.columns import Lookup
from patternlearn.models.cues import stable_hashes
from patternlearn.patterns.language import Element, element
from patternlearn.patterns.linkable import Linkable, Links

NEAR, FAR = 5, 20
"""How many symbols beside the ends count as near them, and how many are read at all."""
_LONGEST_WHOLE, _MOST_BETWEEN = 5, 40
_EDGE = -1


class Stretches(NamedTuple):
    """Of symbols. `link` is the row of the link that each belongs to."""

    link: Ints
    start: Ints
    end: Ints


class Zone(NamedTuple):
    """One stretch of symbols for each link."""

    start: Ints
    end: Ints

    @property
    def size(self) -> Ints:
        return self.end - self.start

    def first(self, most: int) -> "Zone":
        return Zone(self.start, np.minimum(self.end, self.start + most))

    def last(self, most: int) -> "Zone":
        return Zone(np.maximum(self.start, self.end - most), self.end)

    def of_size(self, least: int, most: int) -> Stretches:
        rows = np.flatnonzero((least <= self.size) & (self.size <= most))
        return Stretches(rows, self.start[rows], self.end[rows])

    def runs(self, size: int) -> Stretches:
        """Every so many symbols in a row."""
        rows, start = ranges(self.start, np.maximum(self.end - size + 1, self.start))
        return Stretches(rows, start, start + size)


class Spot(IntEnum):
    """Where some words stand, as a pattern can say it."""

    FAR_BEFORE, NEAR_BEFORE, JUST_BEFORE = 0, 1, 2
    OPENING, INSIDE, CLOSING, ALL_BETWEEN = 3, 4, 5, 6
    JUST_AFTER, NEAR_AFTER, FAR_AFTER = 7, 8, 9


class Zones(NamedTuple):
    """They leave out the lists that the ends stand in. The outer ones hold the sentence's edge."""

    before: Zone
    between: Zone
    after: Zone

    def at(self, spot: Spot, size: int) -> Stretches:
        """The stretches of so many symbols at a spot. All that stands between may be of any small size."""
        before, between, after = self
        match spot:
            case Spot.ALL_BETWEEN:
                return between.of_size(1, _LONGEST_WHOLE)
            case Spot.INSIDE:
                return between.first(_MOST_BETWEEN).runs(size)
            case Spot.OPENING:
                return between.first(size).runs(size)
            case Spot.CLOSING:
                return between.last(size).runs(size)
            case Spot.JUST_BEFORE | Spot.NEAR_BEFORE | Spot.FAR_BEFORE:
                return before.last(reach_of(spot) or size).runs(size)
        return after.first(reach_of(spot) or size).runs(size)


def reach_of(spot: Spot) -> int:
    return {Spot.NEAR_BEFORE: NEAR, Spot.NEAR_AFTER: NEAR, Spot.FAR_BEFORE: FAR, Spot.FAR_AFTER: FAR}.get(spot, 0)


class Symbols:
    """A symbol is a word, a span or the edge of a sentence. Articles and quotation marks are none."""

    def __init__(self, linkable: Linkable) -> None:
        self.linkable = linkable
        corpus, spans = linkable.corpus, linkable.spans
        is_symbol = ~corpus.is_skipped & ~spans.covers(len(corpus))
        is_symbol[spans.start] = True
        tokens = np.flatnonzero(is_symbol)
        places = np.arange(len(tokens)) + corpus.sentence[tokens] + 1
        self.token = np.full(len(tokens) + len(corpus.sentences) + 1, _EDGE)
        """For each symbol, its first token."""
        self.token[places] = tokens
        self._edges = np.flatnonzero(self.token == _EDGE)
        self.of_span = places[np.searchsorted(tokens, spans.start)]
        self.label = np.full(len(self.token), -1, np.int16)
        """For each symbol, its span's label, or -1."""
        self.label[self.of_span] = linkable.label
        self._columns: dict[str, Ints] = {}

    def column(self, name: str) -> Ints:
        """For each symbol, a hash of its `lemma`, its `word` or its `tag` that is the same in every corpus."""
        if name not in self._columns:
            corpus = self.linkable.corpus
            attribute = corpus.attribute(name)
            column = stable_hashes(attribute.values)[attribute.of_form][corpus.form[self.token]]
            column[self.of_span] = stable_hashes(f"<{label}>" for label in self.linkable.labels)[self.linkable.label]
            column[self._edges] = _EDGE
            self._columns[name] = column
        return self._columns[name]

    @cached_property
    def word_hashes(self) -> Lookup:
        """The same for each token's word."""
        words = self.linkable.corpus.attribute("word")
        return Lookup(stable_hashes(words.values)[words.of_form], self.linkable.corpus.form)

    def hashes(self, stretches: Stretches, name: str = "lemma") -> Ints:
        return hash_ranges(self.column(name), stretches.start, stretches.end)

    def zones(self, links: Links) -> Zones:
        linkable, earlier, later = self.linkable, links.earlier, links.later
        has_lists = (linkable.list_first[earlier] != linkable.list_first[later]) | (earlier == later)

        def edge(of_list: Ints, ends: Ints) -> Ints:
            return self.of_span[np.where(has_lists, of_list[ends], ends)]

        sentence, opening = linkable.sentence[earlier], edge(linkable.list_last, earlier) + 1
        return Zones(
            Zone(self._edges[sentence], edge(linkable.list_first, earlier)),
            Zone(opening, np.maximum(edge(linkable.list_first, later), opening)),
            Zone(edge(linkable.list_last, later) + 1, self._edges[sentence + 1] + 1),
        )

    @cached_property
    def _spans_before(self) -> Ints:
        return np.append(0, np.cumsum(self.label >= 0))

    def spans_in(self, zone: Zone, label: Ints | None = None) -> Ints:
        """How many spans each stretch holds: of any label, or of the one that is given for it."""
        first, beyond = self._spans_before[zone.start], self._spans_before[zone.end]
        if label is None:
            return beyond - first
        rows, spans = ranges(first, beyond)
        return np.bincount(rows[self.linkable.label[spans] == label[rows]], minlength=len(label))

    def is_word(self, symbols: Ints) -> Bools:
        token = self.token[symbols]
        return np.asarray((token != _EDGE) & (self.label[symbols] < 0) & self.linkable.corpus.is_word[token])

    def is_content(self, symbols: Ints) -> Bools:
        return np.asarray(self.is_word(symbols) & ~self.linkable.corpus.is_stop[self.token[symbols]])

    def element(self, symbol: int, at_an_edge: Element) -> Element:
        corpus = self.linkable.corpus
        if self.label[symbol] >= 0:
            return element("label", self.linkable.labels[self.label[symbol]])
        token = self.token[symbol]
        return at_an_edge if token == _EDGE else element("lemma", corpus.forms[corpus.form[token]].lemma)
