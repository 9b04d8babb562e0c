"""A weight found numerically, and the window that the numerical methods share."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

_MAX_ERROR = 0.2
_LEAST_ERROR = 0.01


class Estimate(NamedTuple):
    """``level`` and ``leading_exponent``, in the sample's variable, are set if the method finds them."""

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
    error = max(float(np.ptp(values)), _LEAST_ERROR)
    estimate = Estimate(method, values[0], error)
    is_sharp = error <= _MAX_ERROR and abs(estimate.value - estimate.weight) <= error
    return estimate if is_sharp else None


def window(count: int, sharpness: int) -> np.ndarray:
    """Weights that fade out smoothly, so that a weighted sum ignores whatever oscillates."""
    return np.sin(np.pi * (np.arange(count) + 1) / (count + 1)) ** sharpness
