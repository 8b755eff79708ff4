"""L-BFGS in single precision (Nocedal & Wright, algorithm 7.4), and the loss that it minimises.

SciPy's spends longer on its own steps than on our losses.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from patternlearn.arrays import Floats

_ENOUGH_DECREASE, _LEAST_GAIN = 1e-3, 1e-7
_TRIES = 12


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


def cross_entropy(targets: Floats) -> Callable[[Floats], tuple[float, Floats]]:
    """From logits to the loss and its gradient. A row of `targets` shares its weight among the classes."""
    mass = targets.sum(axis=1, keepdims=True)

    def loss(logits: Floats) -> tuple[float, Floats]:
        shares = softmax(logits)
        return -float((targets * np.log(shares + 1e-30)).sum(dtype=float)), shares * mass - targets

    return loss


def minimise(loss: Callable[[Floats], tuple[float, Floats]], size: int, steps: int, memory: int = 10) -> Floats:
    """From zero, for a convex loss that gives its gradient too."""
    point: Floats = np.zeros(size, np.float32)
    value, gradient = loss(point)
    past: deque[tuple[Floats, Floats, float]] = deque(maxlen=memory)
    for _ in range(steps):
        direction = _direction(gradient, past)
        slope, length = float(gradient @ direction), 1.0
        for _ in range(_TRIES):
            move = length * direction
            new_value, new_gradient = loss(point + move)
            if new_value <= value + _ENOUGH_DECREASE * length * slope:
                break
            # To the bottom of the parabola through what is known.
            length *= min(max(-slope * length / (2 * (new_value - value - slope * length)), 0.1), 0.5)
        else:
            break
        change, gain = new_gradient - gradient, value - new_value
        point, value, gradient = point + move, new_value, new_gradient
        if gain <= _LEAST_GAIN * abs(value) or (curvature := float(move @ change)) <= 0:
            break
        past.append((move, change, curvature))
    return point


def _direction(gradient: Floats, past: deque[tuple[Floats, Floats, float]]) -> Floats:
    if not past:
        return gradient / -(float(np.linalg.norm(gradient)) + 1e-30)
    direction, amounts = -gradient, []
    for move, change, curvature in reversed(past):
        amounts.append(float(move @ direction) / curvature)
        direction -= amounts[-1] * change
    direction *= past[-1][2] / float(past[-1][1] @ past[-1][1])
    for (move, change, curvature), amount in zip(past, reversed(amounts), strict=True):
        direction += (amount - float(change @ direction) / curvature) * move
    return direction
