"""Precision, pooled recall and the area under their curve (Gupta & Manning, section 4.3)."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

LEAST_PRECISION = 0.75

Judged = tuple[int, str, bool | None]
"""A term's round, its key, and whether it is right, if that is known."""


class Point(NamedTuple):
    """One system and label, after a round. Unjudged terms count as neither right nor wrong."""

    round: int
    terms: int
    right: int
    unjudged: int
    precision: float
    recall: float = np.nan
    """Unknown from the round on in which precision falls below 75%: the paper stops there."""


def _points(terms: Sequence[Judged]) -> Iterator[Point]:
    size = right = unjudged = 0
    for number, group in groupby(terms, lambda term: term[0]):
        answers = [answer for *_, answer in group]
        size, right, unjudged = size + len(answers), right + answers.count(True), unjudged + answers.count(None)
        yield Point(number, size, right, unjudged, right / (size - unjudged) if size > unjudged else np.nan)


def pooled_curves(systems: Mapping[str, Sequence[Judged]]) -> dict[str, list[Point]]:
    """Recall is a share of the right terms that any system found before it was stopped."""
    curves = {name: list(_points(terms)) for name, terms in systems.items()}
    kept = {name: list(takewhile(lambda p: not p.precision < LEAST_PRECISION, curve)) for name, curve in curves.items()}
    pool = {key for name, part in kept.items() if part for _, key, right in systems[name][: part[-1].terms] if right}
    return {
        name: [point._replace(recall=point.right / max(len(pool), 1)) for point in part] + curves[name][len(part) :]
        for name, part in kept.items()
    }


def area(curve: Sequence[Point]) -> float:
    """By trapezoids, with the first round's precision held back to recall 0."""
    points = [(point.recall, point.precision) for point in curve if point.recall > 0]
    if not points:
        return 0.0
    recall, precision = zip((0, points[0][1]), *points, strict=True)
    return float(np.trapezoid(precision, recall))
