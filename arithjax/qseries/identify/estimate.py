"""A weight found numerically, and the window that the numerical methods share."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

_MAX_ERROR = 0.35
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
    error = max(1.5 * max(abs(value - values[0]) for value in values), _LEAST_ERROR)
    estimate = Estimate(method, values[0], error)
    distance = abs(estimate.value - estimate.weight)
    is_sharp = distance <= error <= min(_MAX_ERROR, 0.5 - distance)
    return estimate if is_sharp else None


def window(count: int, sharpness: float) -> np.ndarray:
    """Weights that fade out smoothly, so that a weighted sum ignores whatever oscillates."""
    return np.kaiser(count, np.pi * sharpness)
