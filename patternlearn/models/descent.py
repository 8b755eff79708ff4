"""L-BFGS in single precision (Nocedal & Wright, algorithm 7.4).

SciPy's spends longer on its own steps than on our losses.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from patternlearn.arrays import Floats

_ENOUGH_DECREASE, _LEAST_GAIN = 1e-3, 1e-7
_TRIES = 12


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
