"""A truncated q-series with exact rational coefficients. FLINT does the arithmetic."""

import contextlib
import dataclasses
import functools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from flint import ctx, fmpq, fmpq_poly, fmpq_series

from arithjax.errors import InputError
from arithjax.rationals import as_count, as_rational

MAX_TERMS = 1_000_000
_MAX_POWER = 10**9  # FLINT takes a power as a machine word.

Real = int | float | Fraction


@dataclasses.dataclass(frozen=True)
class QSeries:
    """q^leading_exponent · (polynomial + O(q^num_terms)). The first coefficients may be 0.

    Series multiply, divide and take real powers, and those of equal weight add and subtract.
    So does a number, though a sum such as E₄ − 1 is left without a weight.
    """

    polynomial: fmpq_poly
    num_terms: int
    leading_exponent: Fraction
    _weight: Fraction | None

    def __post_init__(self) -> None:
        object.__setattr__(self, "polynomial", self.polynomial.truncate(self.num_terms))

    @property
    def weight(self) -> Fraction:
        if self._weight is None:
            raise InputError("A number plus a series of non-zero weight has no weight.")
        return self._weight

    @property
    def coefficients(self) -> list[int | Fraction]:
        """All ``num_terms`` of them, each an ``int`` if it is whole."""
        known = (self.polynomial[n] for n in range(self.num_terms))
        return [int(c.p) if c.q == 1 else as_fraction(c) for c in known]

    def log_magnitudes(self) -> np.ndarray:
        """log |c| in float64, however large c is, and −∞ exactly where c = 0."""
        scale = math.log(int(self.polynomial.denom()))
        return np.array([math.log(abs(c)) - scale if c else -math.inf for c in self._numerators])

    def signs(self) -> np.ndarray:
        """−1, 0 or 1 for each coefficient, decided exactly."""
        return np.array([(c > 0) - (c < 0) for c in self._numerators], np.int8)

    @functools.cached_property
    def _numerators(self) -> list[int]:
        known = list(map(int, self.polynomial.numer().coeffs()))
        return known + [0] * (self.num_terms - len(known))

    def unit_vector(self) -> np.ndarray:
        """The coefficients in float64, scaled to length 1 without overflow."""
        coefficients = self.coefficients
        if not (largest := max(max(coefficients), -min(coefficients))):
            raise InputError("A series that is 0 to all known orders has no unit vector.")
        scaled = np.array([float(c / largest) for c in coefficients])
        return scaled / np.linalg.norm(scaled)

    def derivative(self) -> QSeries:
        """q·d/dq, which raises the weight by 2 and is quasimodular in general."""
        polynomial = self.polynomial.derivative().left_shift(1)
        polynomial += self.polynomial * as_fmpq(self.leading_exponent)
        return dataclasses.replace(self, polynomial=polynomial, _weight=self._new_weight(plus=2))

    def at_power(self, n: int) -> QSeries:
        """The series at qⁿ, that is f(nτ), to the same number of terms."""
        n = as_count("n", n, 1, MAX_TERMS)
        known = self.polynomial.truncate(math.ceil(self.num_terms / n))
        polynomial = fmpq_poly(known.numer().inflate(n), known.denom())
        return QSeries(polynomial, self.num_terms, n * self.leading_exponent, self._weight)

    def __mul__(self, other: QSeries | Real) -> QSeries:
        if not isinstance(other, QSeries):
            return dataclasses.replace(
                self, polynomial=self.polynomial * as_fmpq(as_rational(other))
            )
        num_terms = min(self.num_terms, other.num_terms)
        return QSeries(
            self.polynomial.mul_low(other.polynomial, num_terms),
            num_terms,
            self.leading_exponent + other.leading_exponent,
            None if other._weight is None else self._new_weight(plus=other._weight),
        )

    def __truediv__(self, other: QSeries | Real) -> QSeries:
        if isinstance(other, QSeries):
            return self * other**-1
        if not (divisor := as_rational(other)):
            raise InputError("A series cannot be divided by 0.")
        return self * (1 / divisor)

    def __rtruediv__(self, other: Real) -> QSeries:
        return self**-1 * other

    def __pow__(self, power: Real) -> QSeries:
        power = as_rational(power)
        if abs(power) > _MAX_POWER:
            raise InputError(f"A power must lie within ±{_MAX_POWER:,}.")
        if power.denominator == 1 and power >= 0:
            base, polynomial = self, self.polynomial.pow_trunc(int(power), self.num_terms)
        else:
            base = self._without_leading_zeros()
            polynomial = _power_of_unit(base.polynomial, power, base.num_terms)
        return QSeries(
            polynomial, base.num_terms, power * base.leading_exponent, self._new_weight(times=power)
        )

    def __add__(self, other: QSeries | Real) -> QSeries:
        if not isinstance(other, QSeries):
            return self._plus_constant(as_rational(other))
        low, high = sorted((self, other), key=lambda series: series.leading_exponent)
        gap, weights = high.leading_exponent - low.leading_exponent, {self._weight, other._weight}
        if gap.denominator != 1 or len(weights - {None}) > 1:
            raise InputError(
                "Series add only with equal weights, and exponents a whole number apart."
            )
        polynomial = low.polynomial + high.polynomial.left_shift(min(int(gap), low.num_terms))
        num_terms = min(low.num_terms, high.num_terms + int(gap))
        weight = None if None in weights else self._weight
        return QSeries(polynomial, num_terms, low.leading_exponent, weight)

    __rmul__, __radd__ = __mul__, __add__
    __array_ufunc__ = None  # A NumPy number on the left leaves the operation to the series.

    def __neg__(self) -> QSeries:
        return -1 * self

    def __pos__(self) -> QSeries:
        return self

    def __sub__(self, other: QSeries | Real) -> QSeries:
        return -(-self + other)

    def __rsub__(self, other: Real) -> QSeries:
        return -self + other

    def __reduce__(self) -> tuple[Any, ...]:
        """FLINT's polynomials do not pickle."""
        fields = self.num_terms, self.leading_exponent, self._weight
        return _unpickled, (self._numerators, int(self.polynomial.denom()), *fields)

    def _new_weight(self, times: Fraction | int = 1, plus: Fraction | int = 0) -> Fraction | None:
        return None if self._weight is None else times * self._weight + plus

    def _plus_constant(self, constant: Fraction) -> QSeries:
        if not constant:
            return self
        if self.leading_exponent.denominator != 1:
            raise InputError(
                f"A number adds only to whole powers of q, not to q^({self.leading_exponent})."
            )
        num_terms = as_num_terms(max(int(self.leading_exponent) + self.num_terms, 1))
        weight = self._weight if self._weight == 0 else None
        return self + QSeries(fmpq_poly([as_fmpq(constant)]), num_terms, Fraction(0), weight)

    def _without_leading_zeros(self) -> QSeries:
        zeros = next((n for n in range(self.num_terms) if self.polynomial[n] != 0), None)
        if zeros is None:
            raise InputError("A series that is 0 to all known orders has no inverse or root.")
        polynomial = self.polynomial.right_shift(zeros)
        return QSeries(
            polynomial, self.num_terms - zeros, self.leading_exponent + zeros, self._weight
        )


def series_of(
    terms: dict[int, Any], num_terms: int, leading_exponent: Real, weight: Real
) -> QSeries:
    """The series with the given coefficient at each position, and 0 at the others."""
    polynomial = fmpq_poly([terms.get(n, 0) for n in range(num_terms)])
    return QSeries(polynomial, num_terms, as_rational(leading_exponent), as_rational(weight))


def as_num_terms(num_terms: Any) -> int:
    return as_count("num_terms", num_terms, 1, MAX_TERMS)


def as_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def first_difference(first: fmpq_poly, second: fmpq_poly, num_terms: int) -> int:
    """The position of the first unequal coefficient, or ``num_terms`` if there is none below it."""
    difference = first - second
    return next((n for n in range(num_terms) if difference[n] != 0), num_terms)


def _unpickled(numerators: list[int], denominator: int, *fields: Any) -> QSeries:
    return QSeries(fmpq_poly(numerators, denominator), *fields)


def _power_of_unit(polynomial: fmpq_poly, power: Fraction, num_terms: int) -> fmpq_poly:
    if power.denominator != 1 and polynomial[0] != 1:
        raise InputError(
            f"The power {power} needs a first coefficient of 1, not {polynomial[0]}. Divide by it."
        )
    with _series_precision(num_terms):
        series: Any = fmpq_series(polynomial, prec=num_terms)
        if power.denominator == 1:
            result = (series ** -int(power)).inv()  # In this order the power's terms stay small.
        else:
            result = (series.log() * as_fmpq(power)).exp()
    return fmpq_poly(result.coeffs())


@contextlib.contextmanager
def _series_precision(num_terms: int) -> Iterator[None]:
    """FLINT cuts every power series at a global length, which is the user's to keep."""
    previous, ctx.cap = ctx.cap, num_terms
    try:
        yield
    finally:
        ctx.cap = previous
