"""Dedekind's η(τ) = q^(1/24)·∏(1 − qⁿ), with q = exp(2πiτ), and its products."""

import functools
import math
import operator
from collections.abc import Mapping
from fractions import Fraction

from arithjax.errors import InputError
from arithjax.qseries.series import QSeries, Real, as_num_terms, series_of
from arithjax.rationals import as_rational

CHL_ORDERS = (1, 2, 3, 5, 7)


def eta_power(power: Real, num_terms: int) -> QSeries:
    """η^power, of weight power/2, for any real power.

    >>> eta_power(-1, 8).coefficients  # The partition numbers.
    [1, 1, 2, 3, 5, 7, 11, 15]
    """
    num_terms = as_num_terms(num_terms)
    reach = math.isqrt(num_terms) + 1
    pentagonal = {k * (3 * k - 1) // 2: (-1) ** abs(k) for k in range(-reach, reach + 1)}
    return series_of(pentagonal, num_terms, Fraction(1, 24), Fraction(1, 2)) ** power


def eta_quotient(powers: Mapping[int, Real], num_terms: int) -> QSeries:
    """∏ η(dτ)^r over the pairs d: r.

    >>> eta_quotient({1: 2, 11: 2}, 6).coefficients  # The newform of the curve 11a.
    [1, -2, -1, 2, 1, 2]
    """
    if not isinstance(powers, Mapping):
        raise InputError(f"Give a dictionary such as {{1: 2, 11: 2}}, not {powers!r:.40}.")
    factors = (eta_power(power, num_terms).at_power(d) for d, power in powers.items())
    return functools.reduce(operator.mul, factors, eta_power(0, num_terms))


def delta(num_terms: int) -> QSeries:
    """Δ = η²⁴."""
    return eta_power(24, num_terms)


def chl_counting_function(order: int, num_terms: int, power: Real = 1) -> QSeries:
    """A power of 1/(η(τ)·η(Nτ))^(24/(N + 1)), which counts half-BPS states of the CHL orbifold."""
    if as_rational(order) not in CHL_ORDERS:
        raise InputError(f"The order of a CHL orbifold is one of {CHL_ORDERS}, not {order!r}.")
    order = int(as_rational(order))
    factor = eta_power(as_rational(power) * Fraction(-24, order + 1), num_terms)
    return factor * factor.at_power(order)
