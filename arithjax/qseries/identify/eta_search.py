"""Which eta quotients g might put f/g in a given space. Both searches work modulo a prime.

A check is a linear form in a series' first terms that vanishes on the space.
"""

import functools
import itertools
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpz, nmod_mat, nmod_poly

from arithjax.qseries.eta import eta_power
from arithjax.qseries.identify.sample import LARGE_PRIME_BOUND, Sample
from arithjax.qseries.identify.spaces import Space, echelon

Quotient = tuple[tuple[int, int], ...]  # The pairs (d, r) of ∏ η(dτ)ʳ.
Powers = dict[int, Fraction]

MAX_GRID_POWER = 24  # A choice that reaches Δ = η²⁴. The work grows as its square.
_GRID = range(-MAX_GRID_POWER, MAX_GRID_POWER + 1)
MAX_SEARCH_TERMS = 64  # The longest check. A choice, which the next bound depends on.
_GRID_PRIME_BOUND = 2**23  # A sum of 64 products is then below 2⁵², and exact in float64.
_WEIGHT_BOUND = 2**20  # A series outside the space passes a random check about once in this many.
_MAX_DENOMINATOR = 2**30  # A residue modulo p fixes a fraction with both parts below about √(p/2).


@functools.lru_cache(maxsize=8192)
def checks(space: Space, length: int) -> np.ndarray:
    """Two random checks on the first ``length`` terms, in exact integers."""
    rows, denominator, pivots = echelon(space)
    weights = np.random.RandomState(0).randint(1, _WEIGHT_BOUND, (2, length)).astype(object)
    weights[:, pivots] = 0
    result = denominator * weights
    result[:, pivots] = -weights @ rows[:, :length].T
    return result


class EtaSearch:
    """The searches for one sample. ``check`` is a space's checks, from the first term on."""

    def __init__(self, sample: Sample) -> None:
        self._terms = (sample.terms + [0] * MAX_SEARCH_TERMS)[:MAX_SEARCH_TERMS]
        self._large, self._small = map(sample.prime_below, (LARGE_PRIME_BOUND, _GRID_PRIME_BOUND))
        self._polynomials = functools.cache(self._polynomials_in_the_power)
        self._multiples = functools.cache(self._grid_multiples)

    def along_a_line(self, check: np.ndarray, base: Quotient) -> Iterator[Powers]:
        """g = baseʳ for any rational r. Each check is a polynomial in r, and r is a common root."""
        prime, length = self._large, check.shape[1]
        values = nmod_mat((check % prime).tolist(), prime) * self._polynomials(base, length)
        first, second = (nmod_poly(row, prime) for row in values.tolist())
        if (common := first.gcd(second)).degree() > 0:
            for root, _ in common.roots():
                near = Fraction(int(root), prime).limit_denominator(_MAX_DENOMINATOR)
                power = int(root) - Fraction(near.numerator * prime, near.denominator)
                yield {d: r * power for d, r in base}

    def on_a_grid(self, check: np.ndarray, bases: list[Quotient]) -> Iterator[Powers]:
        """g = AᵃBᵇ for any two of the bases and small whole powers, the smallest first."""
        prime, length = self._small, check.shape[1]
        padded = np.hstack([(check % prime).astype(float), np.zeros(check.shape)])
        first, second = padded[:, np.add.outer(range(length), range(length))]
        for index, left in enumerate(bases[:-1]):
            multiples = self._multiples(left)[:, :length]
            halfway = _reduce(multiples @ first, prime)
            for right in bases[index + 1 :]:
                inverses = _inverse_powers(right, prime)[:, :length]
                hits = np.argwhere(_reduce(halfway @ inverses.T, prime) == 0)
                for a, b in sorted(hits.tolist(), key=lambda hit: sum(abs(_GRID[i]) for i in hit)):
                    if not _reduce(multiples[a] @ second, prime) @ inverses[b] % prime:
                        yield _combine({left: _GRID[a], right: _GRID[b]})

    def _polynomials_in_the_power(self, base: Quotient, length: int) -> nmod_mat:
        """The entry (n, j) is the coefficient of xⁿrʲ in f·exp(−r·log base)."""
        prime = self._large
        slope = [
            sum(r * d * fmpz(n // d).divisor_sigma(1) for d, r in base if n % d == 0)
            for n in range(1, length)
        ]
        minus_log, term = nmod_poly(slope, prime).integral(), nmod_poly(self._terms, prime)
        columns = []
        for j in range(1, length + 1):
            columns.append([term[n] for n in range(length)])
            term = term.mul_low(minus_log, length) * pow(j, -1, prime)
        return nmod_mat(columns, prime).transpose()

    def _grid_multiples(self, base: Quotient) -> np.ndarray:
        terms = np.array(
            [0] * MAX_SEARCH_TERMS + [term % self._small for term in self._terms], float
        )
        shifts = terms[
            MAX_SEARCH_TERMS - np.subtract.outer(range(MAX_SEARCH_TERMS), range(MAX_SEARCH_TERMS))
        ]
        return _reduce(_inverse_powers(base, self._small) @ shifts, self._small)


@functools.lru_cache(maxsize=256)
def _inverse_powers(base: Quotient, prime: int) -> np.ndarray:
    """The first terms of base⁻ᵃ, with a row for each a of the grid."""
    rows = []
    for a in _GRID:
        row = nmod_poly([1], prime)
        for d, r in base:
            row = row.mul_low(
                _eta_modulo(-a * r, prime).compose(nmod_poly([0] * d + [1], prime)),
                MAX_SEARCH_TERMS,
            )
        rows.append([int(row[n]) for n in range(MAX_SEARCH_TERMS)])
    return np.array(rows, float)


@functools.lru_cache(maxsize=256)
def _eta_modulo(power: int, prime: int) -> nmod_poly:
    return nmod_poly(eta_power(power, MAX_SEARCH_TERMS).polynomial.numer(), prime)


def _reduce(values: np.ndarray, prime: int) -> np.ndarray:
    return values - prime * np.rint(values / prime)  # Several times as fast as %.


def _combine(exponents: dict[Quotient, int]) -> Powers:
    pairs = sorted((d, r * a) for base, a in exponents.items() for d, r in base)
    groups = itertools.groupby(pairs, lambda pair: pair[0])
    return {d: Fraction(sum(r for _, r in group)) for d, group in groups}
