"""The order of vanishing of L(E, s) at s = 1, from the functional equation.

With F from analytic_theta, ∫ F(u)·exp(uz) du = Xᶻ·Γ(1 + z)·L(E, 1 + z). The coefficient of zʳ is 0
unless (−1)ʳ = ε, and then it is c_r = 2∫₀^∞ F(u)·uʳ/r! du. The first c_r that is not 0 is
L⁽ʳ⁾(E, 1)/r!. The integrand is even and analytic, so the midpoint rule is almost exact.
"""

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from arithjax.curves.invariants import MODEL_SECONDS, bsd_lower_bounds, conductors_and_root_numbers
from arithjax.curves.weierstrass import as_models
from arithjax.errors import InputError
from arithjax.ranks.analytic_theta import MIDPOINTS, STEP, scales_of, theta_seconds, theta_values

UNDECIDED = -1
MAX_CONDUCTOR = 10**12  # One curve then takes four million terms, and seconds of PARI's time.

# The bounds on the omitted terms that we aim for: first for all curves, then for the undecided.
_TOLERANCES = (1e-5, 1e-10)
# The regulator times |Ш| is taken to exceed this. The least in the tables is 0.0089, at rank 1.
_LEAST_REGULATOR = 1e-3
_ORDERS = np.arange(10).reshape(-1, 2).T  # The even ones, and the odd ones.
_WEIGHTS = np.array([2 * STEP * MIDPOINTS**r / math.factorial(r) for r in range(_ORDERS.size)])
# The midpoint rule errs by at most 2I/(exp(2πθ/STEP) − 1), where I bounds the integral of the size
# along Im u = ±θ. There |F| ≤ 2X·exp(−|Re u|)/cos²θ, so I ≤ 4X·exp(θ)/cos²θ. We take θ = 3/2.
_MIDPOINT_ERROR_PER_SCALE = 8 * math.exp(1.5) / math.cos(1.5) ** 2 / math.expm1(3 * math.pi / STEP)
_CURVE_SECONDS = 1e-4  # Measured, for the work on each curve that does not grow with its terms.


class AnalyticRanks(NamedTuple):
    """Arrays with an entry for each curve.

    Attributes:
        ranks: the order of vanishing r, or ``UNDECIDED``.
        leading_coefficients: L⁽ʳ⁾(E, 1)/r!, or NaN where the rank is undecided.
        error_bounds: proved bounds on the errors of those coefficients, or NaN.
    """

    ranks: np.ndarray
    leading_coefficients: np.ndarray
    error_bounds: np.ndarray


def analytic_ranks(models: Any, conductors: Any, root_numbers: Any) -> AnalyticRanks:
    """The analytic rank of each model [a1, a2, a3, a4, a6], which need not be minimal.

    The leading coefficient is proved not to be 0. Each earlier one is proved to be smaller than
    the formula of Birch and Swinnerton-Dyer allows, and so counts as 0.

    A curve is undecided if its conductor is 0, for unknown, or above ``MAX_CONDUCTOR``, or if the
    error bounds stay too wide. Any other conductor and root number must be the curve's own.

    >>> found = analytic_ranks([[0, -1, 1, 0, 0], [0, 0, 1, -7, 6]], [11, 5077], [1, -1])
    >>> found.ranks.tolist(), found.leading_coefficients.round(5).tolist()
    ([0, 3], [0.25384, 1.73185])
    """
    models, conductors, signs = as_models(models), _within_reach(conductors), np.array(root_numbers)
    is_known = _confirmed(models, conductors, signs)
    found = AnalyticRanks(np.full(len(models), UNDECIDED), *np.full((2, len(models)), np.nan))
    for tolerance in _TOLERANCES:
        left = np.flatnonzero(is_known & (found.ranks == UNDECIDED))
        orders = _ORDERS[(signs[left] < 0).astype(int)]
        values, errors = _coefficients(models[left], conductors[left], orders, tolerance)
        places = _first_that_is_not_zero(models[left], orders, values, errors)
        decided = np.flatnonzero(places != UNDECIDED)
        for column, by_order in zip(found, (orders, values, errors), strict=True):
            column[left[decided]] = by_order[decided, places[decided]]
    return found


def estimated_seconds(conductors: Any) -> np.ndarray:
    """The processor time of ``analytic_ranks`` for each curve, when these are done together.

    It depends on the conductors alone, and is infinite where one is 0 or above ``MAX_CONDUCTOR``.

    >>> (estimated_seconds([11, 10**9, 10**30, 0]) < 1).tolist()
    [True, True, False, False]
    """
    conductors = _within_reach(conductors)
    seconds, known = np.full(len(conductors), np.inf), conductors > 0
    seconds[known] = _CURVE_SECONDS + theta_seconds(_terms(conductors[known], _TOLERANCES[0]))
    return seconds


def _within_reach(conductors: Any) -> np.ndarray:
    """The conductors as int64, with 0 for each that is too large."""
    try:
        whole = [operator.index(conductor) for conductor in conductors]
    except TypeError as error:
        raise InputError(f"Give a list of conductors, each an integer: {error}.") from None
    if min(whole, default=0) < 0:
        raise InputError("A conductor must be positive, or 0 if it is unknown.")
    return np.array([n if n <= MAX_CONDUCTOR else 0 for n in whole], np.int64)


def _confirmed(models: np.ndarray, conductors: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Where PARI finds the given conductor and sign. A wrong one can pass any numerical check."""
    if not conductors.shape == signs.shape == (len(models),):
        raise InputError(f"Give a conductor and a root number for each of {len(models)} curves.")
    rows = np.flatnonzero(conductors)
    true_conductors, true_signs = conductors_and_root_numbers(models[rows], MODEL_SECONDS)
    differs = (conductors[rows] != true_conductors) | (signs[rows] != true_signs)
    if (wrong := np.flatnonzero(differs & (true_conductors > 0))).size:
        first, row = wrong[0], rows[wrong[0]]
        raise InputError(
            f"Row {row}: this curve has conductor {true_conductors[first]} and root number "
            f"{true_signs[first]}, not {conductors[row]} and {signs[row]}. Check the rows' order."
        )
    return np.isin(np.arange(len(models)), rows[~differs])


def _terms(conductors: np.ndarray, tolerance: float) -> np.ndarray:
    """M such that M·exp(−Ms), about the bound on the omitted terms, is below the tolerance."""
    scales = scales_of(conductors) * np.exp(-MIDPOINTS[0])  # 1/s at the first midpoint.
    return np.ceil(scales * np.log(40 * (scales + 1) / tolerance)).astype(int)  # Since Ms < 40.


def _coefficients(
    models: np.ndarray, conductors: np.ndarray, orders: np.ndarray, tolerance: float
) -> np.ndarray:
    """Each curve's c_r at its orders, and their error bounds.

    The c_r are NaN where the functional equation fails with the sign of those orders.
    """
    found = np.empty((2, *orders.shape))
    for rows, theta, bounds in theta_values(models, conductors, _terms(conductors, tolerance)):
        for result, at_nodes in zip(found, (theta, bounds), strict=True):
            every_order = at_nodes[:, 1:] @ _WEIGHTS.T
            result[rows] = np.take_along_axis(every_order, orders[rows], axis=1)
        # F(−u) = ε·F(u) is a check on the traces and on PARI's N and ε, all at once.
        gaps = abs(theta[:, 0] - (-1) ** orders[rows, 0] * theta[:, 1])
        found[0, rows[gaps > bounds[:, 0] + bounds[:, 1]]] = np.nan
    found[1] += _MIDPOINT_ERROR_PER_SCALE * scales_of(conductors)[:, None]
    return found


def _first_that_is_not_zero(
    models: np.ndarray, orders: np.ndarray, values: np.ndarray, errors: np.ndarray
) -> np.ndarray:
    """The place of each row's leading coefficient among its orders, or ``UNDECIDED``."""
    is_nonzero = abs(values) > errors
    places = is_nonzero.argmax(1)
    # A leading coefficient is Ω·∏c_p/|torsion|² times the regulator and |Ш|, so it has a floor.
    floors = np.zeros(len(models))
    floors[places > 0] = bsd_lower_bounds(models[places > 0])
    is_zero = abs(values) + errors < floors[:, None] * np.where(orders, _LEAST_REGULATOR, 1)
    is_earlier = np.arange(orders.shape[1]) < places[:, None]
    return np.where(is_nonzero.any(1) & (is_zero | ~is_earlier).all(1), places, UNDECIDED)
