"""The spans that could be terms."""

from collections.abc import Iterator

import numpy as np

from patternlearn.arrays import Bools, Ints, batches, distinct, ranges
from patternlearn.corpus.columns import Corpus
from patternlearn.corpus.spans import Spans
from patternlearn.language.tokenizer import Gap
from patternlearn.language.units import Tie

MAX_TOKENS = 7
_MAX_STOP_WORDS = 2


class PossibleSpans:
    """Stretches that begin and end with a content word, and hold few stop words and no loose punctuation."""

    def __init__(self, corpus: Corpus) -> None:
        glued, is_stop = corpus.gap == Gap.NONE, corpus.is_stop_outside_names
        mark = corpus.where(lambda form: not form.word[-1].isalnum() and not form.word[0].isalnum())
        blocks = mark & ~glued & ~np.roll(glued, -1) & corpus.where(lambda form: form.word != "&")
        blocks |= corpus.where(lambda form: form.word in ',;:"!?') & ~np.roll(glued, -1)
        closes = ~is_stop | glued & corpus.where(lambda form: form.word in (".", ")", "+"))
        closes |= corpus.where(lambda form: form.word == "'s")
        is_markup, follows_weld, precedes_weld = corpus.has(Tie.MARKUP), corpus.is_welded[:-1], corpus.is_welded[1:]
        self._breaks, self._blocks, self._is_stop_word = corpus.breaks, blocks | is_markup, is_stop & ~mark
        self._is_never_alone = corpus.is_stop & ~is_stop
        # A unit such as `.NET` or `C#` may begin or end with anything.
        self._closes = (closes | follows_weld) & ~precedes_weld & ~is_markup
        self._opens = (~is_stop | precedes_weld) & ~follows_weld & ~is_markup

    def in_batches(self, among: Bools | bool = True) -> Iterator[Spans]:
        """In order, those that begin at these tokens."""
        openings = np.flatnonzero(self._opens & among)
        return (self._beginning_at(openings[rows]) for rows in batches(len(openings)))

    def all(self, among: Bools | bool = True) -> Spans:
        return Spans.concatenate(self.in_batches(among))

    def overlapping(self, spans: Spans) -> Spans:
        tokens = distinct(ranges((spans.start - MAX_TOKENS + 1).clip(0), spans.end)[1])
        near = self._beginning_at(tokens[self._opens[tokens]])
        return near[near.touch(spans)]

    def _beginning_at(self, start: Ints) -> Spans:
        found, stops = [], np.zeros(len(start), int)
        for size in range(1, MAX_TOKENS + 1):
            found.append(Spans(start, start + size)[self._closes[start + size - 1]])
            going = ~self._breaks[start + size]
            start, stops = start[going], stops[going]
            stops = stops + self._is_stop_word[start + size]
            going = ~self._blocks[start + size] & (stops <= _MAX_STOP_WORDS)
            start, stops = start[going], stops[going]
        found[0] = found[0][~self._is_never_alone[found[0].start]]
        return Spans.concatenate(found).distinct()
