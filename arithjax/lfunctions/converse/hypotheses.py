"""Which primes can be bad, and how often each may divide the conductor.

Let v be the exponent of p in the character's conductor. By Atkin, Lehner and Li, a bad prime has
|a_p| = p^((k − 1)/2) if it divides N just v > 0 times, and a_p² = χ(p)·pᵏ⁻² if v = 0 and it divides
N once. Otherwise a_p = 0. With real a_n the second case needs an even weight.
"""

import math
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.dirichlet_series import num_terms
from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.primes import factorise, first_primes

_LARGEST_EXPONENTS = {2: 8, 3: 5}  # In the conductor of an elliptic curve. Elsewhere it is 2.
_ROUNDING = 1e-13  # Of a whole number that is too large for a float.


class Rows(NamedTuple):
    """Complete rows of one kind.

    Attributes:
        traces: (rows, primes). Only the exact traces of weight 2 have an integer type.
        precision: a bound on the error of a_p/p^((k − 1)/2), or 0 for whole numbers.
        are_bad: marks any primes that are taken to be bad in every hypothesis.
    """

    traces: np.ndarray
    kind: Kind = ELLIPTIC
    precision: float = 0.0
    are_bad: np.ndarray | None = None

    def where(self, selection: np.ndarray | slice) -> Rows:
        are_bad = None if self.are_bad is None else self.are_bad[selection]
        return self._replace(traces=self.traces[selection], are_bad=are_bad)


class Hypotheses(NamedTuple):
    """Each is a row with a choice of bad primes among those small enough to change an a_n."""

    rows: np.ndarray
    is_bad: np.ndarray  # (hypotheses, small primes)
    divisors: np.ndarray  # The conductor is a multiple of this.

    def where(self, selection: np.ndarray | slice) -> Hypotheses:
        return Hypotheses(*(column[selection] for column in self))


def bad_sizes(kind: Kind, primes: np.ndarray) -> np.ndarray:
    """|a_p| at a bad prime where it is not 0, or NaN where it must be 0."""
    if kind.weight % 2 == 0:
        return primes ** (kind.weight / 2 - 1)
    return np.where(kind.character % primes == 0, primes ** (kind.weight / 2 - 0.5), np.nan)


def least_exponents(rows: Rows, primes: np.ndarray) -> np.ndarray:
    """At the first ``primes``: the least exponent of each in N if it is bad, or 0 if it is not."""
    sizes, kind = abs(rows.traces[:, : len(primes)]), rows.kind
    errors = (rows.precision or _ROUNDING) * primes ** (kind.weight / 2 - 0.5)
    in_character = np.zeros(len(primes), int)
    for p, exponent in factorise(abs(kind.character)).items():
        in_character[primes == p] = exponent
    cases = [sizes <= errors, abs(sizes - bad_sizes(kind, primes)) <= errors]
    return np.select(cases, [np.maximum(in_character + 1, 2), np.maximum(in_character, 1)])


def list_hypotheses(rows: Rows, bound: int, limit: int) -> tuple[Hypotheses, np.ndarray]:
    """All up to each row's own bound, which is lowered to keep them to ``limit`` a row."""
    primes = first_primes(rows.traces.shape[1])
    small = primes[primes**2 <= num_terms(len(primes))]
    exponents, bounds = least_exponents(rows, small), np.full(len(rows.traces), bound)
    found = _with_certain_primes(rows, primes, len(small), bound)
    for column, p in enumerate(small.tolist()):
        exponent = exponents[found.rows, column]
        divisors = found.divisors * p**exponent
        is_open = (exponent > 0) & ~found.is_bad[:, column]
        more = found._replace(divisors=divisors).where(is_open & (divisors <= bound))
        more.is_bad[:, column] = True
        found = Hypotheses(*map(np.concatenate, zip(found, more, strict=True)))
        for row in np.flatnonzero(np.bincount(found.rows) > limit):
            bounds[row] = min(bounds[row], np.sort(found.divisors[found.rows == row])[limit] - 1)
        found = found.where(found.divisors <= bounds[found.rows])
    return found, bounds


def _with_certain_primes(rows: Rows, primes: np.ndarray, num_small: int, bound: int) -> Hypotheses:
    """One for each row that allows it, with the character's primes and the marked ones bad."""
    character = abs(rows.kind.character)
    in_character = character % primes == 0
    is_bad = in_character | (False if rows.are_bad is None else rows.are_bad)
    is_bad = np.broadcast_to(is_bad, rows.traces.shape)
    beyond = math.prod(p for p in factorise(character) if p > primes[-1])
    divisors = np.full(len(is_bad), float(beyond))
    if is_bad.any():
        exponents = least_exponents(rows, primes)
        powers = np.where(exponents > 0, primes.astype(float) ** exponents, np.inf)
        divisors *= powers.prod(1, where=is_bad)
    kept = np.flatnonzero(divisors <= bound)
    return Hypotheses(kept, is_bad[kept, :num_small], divisors[kept].astype(int))


def are_admissible(
    rows: Rows, hypotheses: Hypotheses, conductors: np.ndarray, primes: np.ndarray
) -> np.ndarray:
    """Whether each conductor's exponents fit the traces, and its small primes the hypothesis."""
    own, is_bad = rows.where(hypotheses.rows), hypotheses.is_bad
    is_allowed = ((conductors[:, None] % primes[: is_bad.shape[1]] == 0) == is_bad).all(1)
    in_character = factorise(abs(rows.kind.character))
    is_elliptic = rows.kind == ELLIPTIC and not rows.precision
    exponents = least_exponents(own, primes)
    for i in np.flatnonzero(is_allowed):
        for p, exponent in factorise(int(conductors[i])).items():
            most = _LARGEST_EXPONENTS.get(p, 2) if is_elliptic else exponent
            least = exponents[i, primes.searchsorted(p)] if p <= primes[-1] else exponent
            if least == in_character.get(p, 1):  # Then a_p is not 0, and fixes the exponent.
                most = least
            is_allowed[i] &= 0 < least <= exponent <= most
    return is_allowed
