"""The Rademacher expansion of η^(2w) = Σ Ω(n)·q^(n − λ), for w < 0 and λ = −w/12.

    Ω(n) = 2π·Σ_{m<λ} Ω(m)·Σ_c (K_c/c)·(|y|/x)^((1 − w)/2)·I_{1−w}(4π·√(x·|y|)/c),

where x = n − λ and y = m − λ. With the eta multiplier in K_c the sum converges to Ω(n). The paper's
equation 14 omits it, so the paper's sum does so only where 12 divides w. Results are FLINT balls,
which bound the rounding but not the tail beyond ``max_c``.
"""

import functools
import math
from collections.abc import Callable
from fractions import Fraction

from flint import acb, arb, ctx, fmpq

from arithjax.errors import InputError
from arithjax.qseries.eta import eta_power
from arithjax.qseries.series import Real, as_fmpq
from arithjax.rationals import as_count, as_rational

_MAX_C = 10_000
_MAX_INDEX = 10**8
_MIN_WEIGHT = -10_000
_BITS_STEP = 96


def kloosterman_sum(x: Real, y: Real, c: int) -> acb:
    """Σ exp(2πi·(d·x + a·y)/c) over −c < d ≤ 0 coprime to c, with a·d ≡ 1 and 0 ≤ a < c.

    For whole x and y this is the classical sum. Otherwise it depends on those ranges.
    """
    c = as_count("c", c, 1, _MAX_C)
    x, y = as_rational(x), as_rational(y)
    return _sum_of_roots([(d * x + a * y) / c for d, a in _units_and_inverses(c)])


def rademacher_terms(w: Real, n: Real, max_c: int, *, multiplier: bool = True) -> list[acb]:
    """Each polar term's share of Ω(n).

    ``multiplier=False`` gives the paper's equation 13, in which n need not be whole.
    """
    w = as_rational(w)
    return _polar_terms(w, as_rational(n), max_c, multiplier, lambda a: [a.bessel_i(_ball(1 - w))])[
        0
    ]


def rademacher_coefficient(w: Real, n: int, max_c: int) -> Fraction:
    """The true expansion of Ω(n), cut after ``max_c``.

    >>> round(rademacher_coefficient(-0.5, 100, 10))  # The partitions of 100.
    190569292
    """
    midpoints = (term.real.mid().man_exp() for term in rademacher_terms(w, n, max_c))
    return sum((int(m) * Fraction(2) ** int(e) for m, e in midpoints), Fraction(0))


def bessel_parts(
    w: Real, n: Real, max_c: int, *, multiplier: bool = True
) -> tuple[list[acb], list[acb]]:
    """Equation 24: the I_{−w−1} and the I_{−w} part of the n-th coefficient of 2·E₂·η^(2w).

    That coefficient is (24/w)·x·Ω(n), and I_{1−w}(α) = I_{−w−1}(α) + (2w/α)·I_{−w}(α). Each part
    has an entry for each polar term.
    """
    w, n = as_rational(w), as_rational(n)

    def bessels(alpha: arb) -> list[arb]:
        scale, order = _ball(24 * n / w + 2), _ball(-w)
        return [
            scale * alpha.bessel_i(order - 1),
            -2 * scale * order / alpha * alpha.bessel_i(order),
        ]

    first, second = _polar_terms(w, n, max_c, multiplier, bessels)
    return first, second


def _polar_terms(
    w: Fraction, n: Fraction, max_c: int, multiplier: bool, bessels: Callable[[arb], list[arb]]
) -> list[list[acb]]:
    """The polar terms with each of the ``bessels`` in the place of I_{1−w}."""
    if not _MIN_WEIGHT <= w < 0:
        raise InputError(f"The expansion needs a negative weight above {_MIN_WEIGHT:,}, not {w}.")
    depth = -w / 12
    if not depth < n <= _MAX_INDEX or (multiplier and n.denominator != 1):
        raise InputError(
            f"n must be a whole number past the polar part, from {math.floor(depth) + 1:,} to "
            f"{_MAX_INDEX:,}, not {n}."
        )
    max_c = as_count("max_c", max_c, 1, _MAX_C)
    x, terms = n - depth, []
    # Ω(n) < exp(4π·√(λ·n)), so this many bits reach below its units.
    bits = _BITS_STEP * math.ceil(1 + 4 * math.pi * math.sqrt(depth * n) / math.log(2) / _BITS_STEP)
    with ctx.workprec(bits):
        for m, polar in enumerate(eta_power(2 * w, math.ceil(depth)).coefficients):
            y, summands = m - depth, []
            alpha = 4 * arb.pi() * _ball(-x * y).sqrt()
            for c in range(1, max_c + 1):
                if multiplier:
                    phases = _eta_kloosterman_sum(w, int(n), m, c)
                else:
                    phases = _paper_kloosterman_sum(w, x % c, y, c, bits)
                summands.append([phases * bessel / c for bessel in bessels(alpha / c)])
            factor = 2 * arb.pi() * _ball(polar) * _ball(-y / x) ** _ball((1 - w) / 2)
            terms.append([factor * sum(part) for part in zip(*summands, strict=True)])
    return [list(part) for part in zip(*terms, strict=True)]


@functools.lru_cache(maxsize=4096)
def _paper_kloosterman_sum(w: Fraction, x: Fraction, y: Fraction, c: int, bits: int) -> acb:
    with ctx.workprec(bits):
        return _sum_of_roots([-w / 4]) * kloosterman_sum(x, y, c)


def _eta_kloosterman_sum(w: Fraction, n: int, m: int, c: int) -> acb:
    """Σ exp(2πi·(w·s(d, c) + (d·n + a·m)/c)), where s is the Dedekind sum."""
    sums = ((fmpq.dedekind_sum(d, c), d * n + a * m) for d, a in _units_and_inverses(c))
    return _sum_of_roots([w * Fraction(int(s.p), int(s.q)) + Fraction(k, c) for s, k in sums])


def _units_and_inverses(c: int) -> list[tuple[int, int]]:
    return [(d, pow(d, -1, c)) for d in range(1 - c, 1) if math.gcd(d, c) == 1]


def _sum_of_roots(turns: list[Fraction]) -> acb:
    return sum((acb(_ball(2 * (turn % 1))).exp_pi_i() for turn in turns), acb(0))


def _ball(value: int | Fraction) -> arb:
    return arb(as_fmpq(Fraction(value)))
