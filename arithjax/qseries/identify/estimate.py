"""A weight found numerically, and the window that the numerical methods share."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

# The error bar is this many times the spread of the fits. It is empirical, and no confidence
# interval. A narrow bar misses the half-integer, and a wide one covers two: on the corpus, 1, 1.5
# and 3 give growth.py 72, 76 and 71 right weights.
_SPREAD_MARGIN = 1.5
# Weights are 0.5 apart, so a wider bar says little. The value is a choice: on the corpus, 0.2 costs
# growth.py 5 right weights, and 0.5 gives the same counts.
_MAX_ERROR = 0.35
# The fits can agree more closely than they are right, so the bar has a floor. On the corpus, 0,
# 0.01 and 0.05 give growth.py 72, 76 and 77 right weights, with 5, 7 and 9 wrong ones.
_LEAST_ERROR = 0.01


class Estimate(NamedTuple):
    """Some methods also find ``level`` and ``leading_exponent``, in the sample's variable."""

    method: str
    value: float
    error: float
    level: int | None = None
    leading_exponent: Fraction | None = None

    @property
    def weight(self) -> Fraction:
        return Fraction(round(2 * self.value), 2)


def from_spread(method: str, values: list[float]) -> Estimate | None:
    """The first of several fits, if they all single out one half-integer."""
    if not values:
        return None
    error = max(_SPREAD_MARGIN * max(abs(value - values[0]) for value in values), _LEAST_ERROR)
    estimate = Estimate(method, values[0], error)
    distance = abs(estimate.value - estimate.weight)
    is_sharp = distance <= error <= min(_MAX_ERROR, 0.5 - distance)
    return estimate if is_sharp else None


def window(count: int, sharpness: float) -> np.ndarray:
    """Weights that fade out smoothly, so that a weighted sum ignores whatever oscillates."""
    return np.kaiser(count, np.pi * sharpness)
