"""A weight found numerically, and the window that the numerical methods share."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

# The error bar is this many times the spread of the fits. It is empirical, and no confidence
# interval: the fits of mock theta functions miss 1/2 by up to 1.4 times their spread.
_SPREAD_MARGIN = 1.5
# With a bar that covers its own half-integer, this keeps the neighbours three bars away.
_MAX_ERROR = 0.125
# The fits can agree more closely than they are right, so the bar has a floor. A series that is not
# modular, such as 1/η times 1 − q, settles about 0.005 from a half-integer, and must miss it.
LEAST_ERROR = 0.001


class Estimate(NamedTuple):
    """Some methods also find ``level`` and ``leading_exponent``, in the sample's variable.

    One that hardly feels the last terms gives ``num_tested``, the number that it does feel.
    """

    method: str
    value: float
    error: float
    level: int | None = None
    leading_exponent: Fraction | None = None
    num_tested: int | None = None

    @property
    def weight(self) -> Fraction:
        return Fraction(round(2 * self.value), 2)


def from_spread(method: str, values: list[float]) -> Estimate | None:
    """The first of several fits, if they all single out one half-integer."""
    if not values:
        return None
    error = max(_SPREAD_MARGIN * max(abs(value - values[0]) for value in values), LEAST_ERROR)
    estimate = Estimate(method, values[0], error)
    return estimate if abs(estimate.value - estimate.weight) <= error <= _MAX_ERROR else None


def window(count: int, sharpness: float) -> np.ndarray:
    """Weights that fade out smoothly, so that a weighted sum ignores whatever oscillates."""
    return np.kaiser(count, np.pi * sharpness)
