"""Where curation stands, from the random sentences. Each was labelled before anything was learned from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patternlearn import tuning
from patternlearn.arrays import Ints
from patternlearn.corpus.marks import Marks

RECENT_CHECKS = 40
"""Older ones measured weights that have since improved."""
FEWEST_SPANS = 5
_Z_OF_95_PER_CENT = 1.96
_RIGHT, _SHOWN, _TRUE = range(3)


class Share(NamedTuple):
    """In per cent, with a 95% interval."""

    value: float
    low: float
    high: float
    spans: int


class Standing(NamedTuple):
    sentences: int
    precision: Share | None
    recall: Share | None
    """Either is None until it rests on enough spans."""
    has_stopped_paying: bool


def standing(marks: Marks, labels: Sequence[str], promises: Sequence[float]) -> Standing:
    """`promises` are those of the steps of terms so far."""
    rows = []
    for place, sentence in marks.sentences.items():
        if sentence.is_check and sentence.answers_for(labels):
            shown, true = {span[:3] for span in sentence.shown}, set(marks.sentence_spans[place])
            rows.append((len(shown & true), len(shown), len(true)))
    counts = np.array(rows[-RECENT_CHECKS:], int).reshape(-1, 3)
    precision, recall = (_share(counts[:, _RIGHT], counts[:, column]) for column in (_SHOWN, _TRUE))
    latest = promises[-tuning.ROUNDS_WITHOUT_PROMISE :]
    promises_little = bool(latest) and max(latest) < tuning.LEAST_PROMISE
    return Standing(len(counts), precision, recall, bool(recall) and promises_little and _are_level(counts))


def _share(right: Ints, total: Ints) -> Share | None:
    """Wilson's interval. A sentence's spans tend to be right together, so they count as fewer (the design effect)."""
    if (spans := int(total.sum())) < FEWEST_SPANS:
        return None
    share = right.sum() / spans
    variance, if_independent = ((right - share * total) ** 2).sum() / spans**2, share * (1 - share) / spans
    size = spans * if_independent / variance if variance > if_independent else spans
    pull = _Z_OF_95_PER_CENT**2 / size
    centre = (share + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    value, low, high = (round(100 * float(part), 1) for part in (share, abs(centre - margin), centre + margin))
    return Share(value, low, high, spans)


def _are_level(counts: Ints) -> bool:
    """Whether the F1 of the later half lies within the interval of the earlier half, or below it."""
    earlier, later = (
        _share(2 * half[:, _RIGHT], half[:, _SHOWN] + half[:, _TRUE]) for half in np.array_split(counts, 2)
    )
    return bool(earlier and later and later.value <= earlier.high)
