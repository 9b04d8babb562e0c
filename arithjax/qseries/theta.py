"""Products of Jacobi's theta functions, expanded in the elliptic variable u = πz.

Here q is the nome exp(iπτ), as in Mathematica and the DLMF: θ₃(u) = 1 + 2·Σ q^(n²)·cos 2nu.
"""

import functools
import math
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_poly

from arithjax.errors import InputError
from arithjax.qseries.eta import eta_quotient
from arithjax.qseries.series import QSeries, Real, as_num_terms, series_of
from arithjax.rationals import as_count, as_rationals

_MAX_POWER = 1000


def theta_expansion(
    powers: Sequence[int], max_u_power: int, num_terms: int, eta_power: Real = 0
) -> dict[int, QSeries]:
    """The coefficient of uᵉ in θ₁ᵏ·θ₂ˡ·θ₃ᵐ·θ₄ⁿ·η^eta_power, for e = k, k + 2, … ≤ max_u_power.

    ``powers`` is (k, l, m, n), of either sign. The uᵉ coefficient is quasimodular of weight
    e + (k + l + m + n + eta_power)/2. For a factor Δʲ take eta_power = 24j.

    >>> slope = theta_expansion((1, 0, 0, 0), 1, 7)[1]  # θ₁′(0)
    >>> slope.leading_exponent, slope.coefficients
    (Fraction(1, 4), [2, 0, -6, 0, 0, 0, 10])
    """
    if len(given := as_rationals(powers)) != 4:
        raise InputError(f"Give four powers (k, l, m, n), not {len(given)}.")
    powers = [as_count("A theta function's power", k, -_MAX_POWER, _MAX_POWER) for k in given]
    max_u_power = as_count("max_u_power", max_u_power, -_MAX_POWER, _MAX_POWER)
    num_terms = as_num_terms(num_terms)
    first = eta_quotient({2: eta_power}, num_terms)  # η(τ) in the nome
    for constant, power in zip(_theta_constants(num_terms), powers, strict=True):
        first *= constant**power

    # With F = Σ P_j·u^(k + 2j) and u·F′/F = k + Σ D_j·u^(2j), we have 2j·P_j = Σ D_i·P_(j − i).
    exponents = range(powers[0], max_u_power + 1, 2)
    parts, logarithmic = [first.polynomial], []
    for j in range(1, len(exponents)):
        own = _logarithmic_derivatives(j, num_terms)
        logarithmic.append(sum((p * d for p, d in zip(powers, own, strict=True)), fmpq_poly()))
        pairs = zip(logarithmic, reversed(parts), strict=True)
        parts.append(sum((d.mul_low(part, num_terms) for d, part in pairs), fmpq_poly()) / (2 * j))
    return {
        e: QSeries(part, num_terms, first.leading_exponent, first.weight + e - powers[0])
        for e, part in zip(exponents, parts, strict=False)
    }


def _theta_constants(num_terms: int) -> tuple[QSeries, ...]:
    """θ₁′, θ₂, θ₃ and θ₄ at u = 0."""
    ns, quarter, half = range(math.isqrt(num_terms) + 1), Fraction(1, 4), Fraction(1, 2)
    return (
        series_of({n * n + n: (-1) ** n * (4 * n + 2) for n in ns}, num_terms, quarter, 3 * half),
        series_of({n * n + n: 2 for n in ns}, num_terms, quarter, half),
        series_of({n * n: 2 for n in ns} | {0: 1}, num_terms, 0, half),
        series_of({n * n: (-1) ** n * 2 for n in ns} | {0: 1}, num_terms, 0, half),
    )


@functools.lru_cache(maxsize=256)
def _logarithmic_derivatives(j: int, num_terms: int) -> tuple[fmpq_poly, ...]:
    """The u^(2j) coefficient of u·θ′/θ, for each of the four.

    θ₁′/θ₁ = cot u + 4·Σ q²ⁿ/(1 − q²ⁿ)·sin 2nu, and θ₄′/θ₄ = 4·Σ qⁿ/(1 − q²ⁿ)·sin 2nu. Shifting u
    by π/2 gives θ₂ and θ₃.
    """

    def lambert(first_multiple: int, sign: int) -> fmpq_poly:
        sums = [0] * num_terms
        for n in range(1, num_terms):
            for position in range(first_multiple * n, num_terms, 2 * n):
                sums[position] += sign**n * (2 * n) ** (2 * j - 1)
        return fmpq_poly(sums) * fmpq(4 * (-1) ** (j - 1), math.factorial(2 * j - 1))

    cotangent = (-4) ** j * fmpq.bernoulli(2 * j) / math.factorial(2 * j)
    return (
        lambert(2, 1) + cotangent,
        lambert(2, -1) + cotangent * (4**j - 1),
        lambert(1, -1),
        lambert(1, 1),
    )
