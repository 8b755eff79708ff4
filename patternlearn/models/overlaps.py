"""Sharing out merit among spans that overlap."""

import numpy as np
from scipy.sparse import csc_array

from patternlearn.arrays import Floats, batches, ranges
from patternlearn.corpus.spans import Spans


class Overlaps:
    """Which spans overlap which."""

    def __init__(self, spans: Spans) -> None:
        sizes = spans.end - spans.start
        tokens = np.concatenate(
            [ranges(spans.start[rows], spans.end[rows])[1].astype(np.int32) for rows in batches(len(spans))]
        )
        bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
        self._covers = csc_array(
            (np.ones(len(tokens), np.float32), tokens, bounds), shape=(spans.end.max(initial=1), len(spans))
        )
        self._first = spans.start.astype(np.int32)
        longer = (np.flatnonzero(sizes > step).astype(np.int32) for step in range(1, sizes.max(initial=0)))
        self._further = [(rows, self._first[rows] + step) for step, rows in enumerate(longer, 1)]

    def shares(self, merit: Floats) -> Floats:
        """Each span's share of the merit on its most contested token."""
        on_token = np.asarray(self._covers @ merit)
        rivals = on_token.take(self._first)
        for rows, tokens in self._further:
            rivals[rows] = np.maximum(rivals.take(rows), on_token.take(tokens))
        return np.asarray(merit / (rivals + 1e-9))
