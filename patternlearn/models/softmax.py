"""The one fitter of logistic regressions."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from patternlearn.arrays import Floats, one_thread
from patternlearn.models.descent import minimise

_FEW_CLASSES = 5
_TINY = 1e-30


class Design(Protocol):
    """Examples × features, as a matrix or as anything that multiplies like one."""

    def logits(self, weights: Floats) -> Floats:
        """From features × classes to examples × classes."""

    def gradient(self, errors: Floats) -> Floats:
        """The transpose: from examples × classes to features × classes."""


class WithIntercept:
    """A dense or sparse matrix. The first row of weights is the intercept."""

    def __init__(self, matrix: Any) -> None:
        self._matrix, self._transposed = matrix, matrix.T
        self._ones = np.ones(matrix.shape[0], np.float32)

    def logits(self, weights: Floats) -> Floats:
        return np.asarray(_times(self._matrix, weights[1:]) + weights[0])

    def gradient(self, errors: Floats) -> Floats:
        return np.concatenate([(self._ones @ errors)[None], _times(self._transposed, errors)])


class Effort(NamedTuple):
    steps: int
    memory: int = 10
    """How many earlier steps shape the next."""


def fit_softmax(
    design: Design,
    targets: Floats,
    penalties: Floats,
    effort: Effort,
    *,
    offset: Floats | None = None,
    curvatures: Floats | None = None,
) -> Floats:
    """Features × classes: the weights that minimise cross-entropy plus half of each penalty times its weights squared.

    A row of `targets` shares an example's weight among the classes. `offset` is added to every example's logits.
    `curvatures`, one for each feature, let rare and frequent features converge together.
    """
    targets = targets.astype(np.float32)
    mass = targets.sum(axis=1, keepdims=True)
    classes = targets.shape[1]
    penalties = np.repeat(penalties, classes).astype(np.float32)
    scale = np.float32(1) if curvatures is None else np.repeat(curvatures**-0.5, classes).astype(np.float32)
    shift = np.float32(0) if offset is None else offset.astype(np.float32)

    def loss(point: Floats) -> tuple[float, Floats]:
        weights = point * scale
        shares = softmax(design.logits(weights.reshape(-1, classes)) + shift)
        cross_entropy = -float((targets * np.log(shares + _TINY)).sum(dtype=float))
        pull = penalties * weights
        gradient = design.gradient(shares * mass - targets).ravel() + pull
        return cross_entropy + float((pull * weights).sum(dtype=float)) / 2, gradient * scale

    with one_thread():
        fitted: Floats = minimise(loss, len(penalties), *effort) * scale
    return fitted.reshape(-1, classes)


def _times(matrix: Any, by_class: Floats) -> Floats:
    """A product with a column for each class. Weights and errors sum to 0 over the classes, so the last comes free.

    With so few columns, one at a time is also faster than all together.
    """
    if by_class.shape[1] > _FEW_CLASSES:
        return np.asarray(matrix @ by_class)
    columns = [matrix @ np.ascontiguousarray(column) for column in by_class.T[:-1]]
    return np.stack([*columns, -sum(columns)], axis=1)


def softmax(logits: Floats) -> Floats:
    """Of each row. NumPy is slow along a short axis, so this goes by columns."""
    powers = np.exp(logits - row_max(logits)[:, None])
    powers /= (powers @ np.ones(powers.shape[1], powers.dtype))[:, None]
    return powers


def row_max(values: Floats) -> Floats:
    largest = values[:, 0].copy()
    for column in values.T[1:]:
        np.maximum(largest, column, out=largest)
    return largest
