"""Formulas from the Euler product. Every series is a multiple of ∏(1 − xⁿ)^e(n), in one way.

It is the eta quotient ∏ η(dτ)^r(d) where e(n) = Σ_{d|n} r(d). If e has period M, it is modular only
if e(n) = e(−n), and then its weight is e(M)/2.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq_poly

from arithjax.qseries.identify.formula import Formula, eta_factors, power_text, times
from arithjax.qseries.identify.sample import LARGE_PRIME_BOUND, Sample
from arithjax.qseries.series import QSeries, as_fmpq, as_fraction, first_difference

# A false product passes about once in 2²⁰, or a million, in the model of beats_chance. That rate is
# a choice. It can be looser than in forms.py, because a series proposes at most two products.
_BITS_NEEDED = 20
_MAX_PERIOD = 1000  # A choice that limits the time, since exact exponents can be huge.
_MAX_GUESSED_FACTORS = 4  # A choice that affects only a note. More would hint at chance fits.
# Terms that stop short of the level must reach this many times the largest d, instead of twice. The
# value is a choice: a higher one needs longer series, and a lower one risks missing a later factor.
_REACH_WITHOUT_LEVEL = 4
# Exponents that are mostly 0 or 1 carry about a bit each, so a pattern in them is reported only if
# it predicts this many, which leaves it a chance of 2⁻¹⁶, and runs through three periods.
_LEAST_REPEATED = 16
_LEAST_PERIODS = 3


class Pattern(NamedTuple):
    """The Euler exponents e(n) have this period from n = ``start`` to the last term."""

    start: int
    period: int


def product_formulas(sample: Sample) -> Iterator[Formula]:
    residues = _euler_exponents_modulo_a_prime(sample)
    support = _support(residues)
    if support and _shows_every_factor(support, len(sample)):
        yield _eta_quotient(sample, support[-1])
    if (period := _period(residues)) and _is_symmetric(residues, period):
        yield _periodic_product(sample, period)


def unproven_eta_quotient(sample: Sample) -> Formula | None:
    """One with few factors that predicts at least one term."""
    support = _support(_euler_exponents_modulo_a_prime(sample))
    if not 0 < len(support) <= _MAX_GUESSED_FACTORS or support[-1] > _MAX_PERIOD:
        return None
    formula = _eta_quotient(sample, support[-1])
    return formula if formula.is_complete and formula.surplus else None


def opening_product(sample: Sample) -> Formula | None:
    """The convincing product that gives the most of the first terms, if it then fails."""
    residues = _euler_exponents_modulo_a_prime(sample)
    steps = itertools.pairwise(_support(residues))
    gaps: list[tuple[int, int, Callable[[Sample, int], Formula]]] = [
        (end, d, _eta_quotient) for d, end in steps if 2 * d < end and d <= _MAX_PERIOD
    ]
    for m in _periods(len(sample), 2):
        end = next((n for n in range(m + 1, len(sample)) if residues[n] != residues[n - m]), 0)
        if end > 2 * m and _is_symmetric(residues, m):
            gaps.append((end, m, _periodic_product))
    for _, size, product in sorted(gaps, key=lambda gap: -gap[0])[:2]:
        if (formula := product(sample, size)).is_convincing and not formula.is_complete:
            return formula
    return None


def non_modular_pattern(sample: Sample) -> Pattern | None:
    """A period of the Euler exponents that is not symmetric, or that the first few break."""
    residues, length = _euler_exponents_modulo_a_prime(sample), len(sample)
    for m in _periods(length, _LEAST_PERIODS):
        start = 1 + next(
            (n for n in range(length - m - 1, 0, -1) if residues[n] != residues[n + m]), 0
        )
        if length - start >= max(_LEAST_PERIODS * m, m + _LEAST_REPEATED, length / 2):
            return Pattern(start, m) if start > 1 or not _is_symmetric(residues, m) else None
    return None


def _periods(num_terms: int, repeats: int) -> range:
    return range(1, min((num_terms - 1) // repeats, _MAX_PERIOD) + 1)


def _support(exponents: list[Any]) -> list[int]:
    return [d for d, r in enumerate(_invert_divisor_sums(exponents)) if r != 0]


def _shows_every_factor(support: list[int], num_terms: int) -> bool:
    """η(dτ) leaves no mark before x^d, so the terms must reach well past the factors seen."""
    largest, level = support[-1], math.lcm(*support)
    if level >= num_terms:
        return _REACH_WITHOUT_LEVEL * largest <= num_terms and largest <= _MAX_PERIOD
    return 2 * largest < num_terms


def _eta_quotient(sample: Sample, largest: int) -> Formula:
    powers = dict(enumerate(_invert_divisor_sums(_first_exponents(sample, largest))))
    powers = {d: r for d, r in powers.items() if r}
    exponents = [Fraction(0)] * len(sample)
    for d, r in powers.items():
        exponents[::d] = [e + r for e in exponents[::d]]
    return Formula(
        sample,
        "eta quotient",
        times(sample.factor * sample.terms[0], *eta_factors(powers, sample.scale)),
        weight=Fraction(sum(powers.values()), 2),
        level=math.lcm(*powers),
        leading_exponent=Fraction(sum(d * r for d, r in powers.items()), 24),
        num_fitted=largest + 1,
        num_agreeing=_num_agreeing(sample, exponents),
        eta_powers=powers,
        bits_needed=_BITS_NEEDED,
    )


def _periodic_product(sample: Sample, period: int) -> Formula:
    cycle = _first_exponents(sample, period)
    # Each class a contributes M·B₂(a/M)/4, for the Bernoulli polynomial B₂.
    order = sum(
        e * Fraction(6 * a * (a - period) + period**2, 24 * period) for a, e in enumerate(cycle)
    )
    base = power_text("q", period * sample.scale)
    factors = (
        power_text(f"({power_text('q', a * sample.scale)};{base})", e) for a, e in enumerate(cycle)
    )
    return Formula(
        sample,
        "periodic product",
        times(sample.factor * sample.terms[0], power_text("q", order * sample.scale), *factors),
        weight=cycle[period] / 2,
        level=period,
        leading_exponent=Fraction(order),
        num_fitted=period + 1,
        num_agreeing=_num_agreeing(
            sample, [cycle[n % period or period] for n in range(len(sample))]
        ),
        bits_needed=_BITS_NEEDED,
    )


def _period(exponents: list[Any]) -> int | None:
    """The least one that is seen twice in full."""
    periods = _periods(len(exponents), 2)
    return next((m for m in periods if exponents[1:-m] == exponents[1 + m :]), None)


def _is_symmetric(exponents: list[Any], period: int) -> bool:
    return exponents[1:period] == exponents[period - 1 : 0 : -1]


@functools.lru_cache(maxsize=1)
def _euler_exponents_modulo_a_prime(sample: Sample) -> list[Any]:
    """Exact exponents of an arbitrary series would have millions of digits."""
    series, length = sample.modulo(sample.prime_below(LARGE_PRIME_BOUND)), len(sample)
    slope = series.derivative().mul_low(series.inverse_series_trunc(length), length)
    return _exponents_from(slope, length)


def _first_exponents(sample: Sample, last: int) -> list[Fraction]:
    head = fmpq_poly(sample.terms[: last + 1])
    inverse = QSeries(head, last + 1, Fraction(0), Fraction(0)) ** -1
    slope = head.derivative().mul_low(inverse.polynomial, last)
    return [as_fraction(e) for e in _exponents_from(slope, last + 1)]


def _exponents_from(slope: Any, length: int) -> list[Any]:
    """From f′/f, whose coefficient of xⁿ⁻¹ is −Σ_{d|n} d·e(d). The entry at 0 is 0."""
    sums = [0 * slope[0], *(-slope[n] for n in range(length - 1))]
    return [value / max(n, 1) for n, value in enumerate(_invert_divisor_sums(sums))]


def _invert_divisor_sums(sums: list[Any]) -> list[Any]:
    values = list(sums)
    for d in range(1, len(values)):
        for n in range(2 * d, len(values), d):
            values[n] -= values[d]
    return values


def _num_agreeing(sample: Sample, exponents: list[Any]) -> int:
    """Compare f′ with f times the product's logarithmic derivative, whose terms are small."""
    length, series = len(sample), fmpq_poly(sample.terms)
    slope = [Fraction(0)] * length
    for d in range(1, length):
        for n in range(d, length, d):
            slope[n] -= d * exponents[d]
    predicted = series.mul_low(fmpq_poly([as_fmpq(c) for c in slope]), length)
    return first_difference(predicted, series.derivative().left_shift(1), length)
