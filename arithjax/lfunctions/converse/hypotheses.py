"""Which primes can be bad. p ‖ N needs a_p = ±1, and p² | N needs a_p = 0."""

from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.dirichlet_series import num_terms
from arithjax.primes import factorise, first_primes

_LARGEST_EXPONENTS = {2: 8, 3: 5}  # In the conductor of an elliptic curve. Elsewhere it is 2.


class Hypotheses(NamedTuple):
    """Each is a row with a choice of bad primes among those small enough to change an a_n."""

    rows: np.ndarray
    is_bad: np.ndarray  # (hypotheses, small primes)
    divisors: np.ndarray  # The conductor is a multiple of this.

    def where(self, selection: np.ndarray | slice) -> Hypotheses:
        return Hypotheses(*(column[selection] for column in self))


def list_hypotheses(traces: np.ndarray, bound: int, limit: int) -> tuple[Hypotheses, np.ndarray]:
    """All up to each row's own bound, which is lowered to keep them to ``limit`` a row."""
    primes = first_primes(traces.shape[1])
    small = primes[primes**2 <= num_terms(len(primes))]
    count, bounds = len(traces), np.full(len(traces), bound)
    found = Hypotheses(np.arange(count), np.zeros((count, len(small)), bool), np.ones(count, int))
    for column, p in enumerate(small.tolist()):
        a_p = traces[found.rows, column]
        divisors = found.divisors * np.where(a_p == 0, p * p, p)
        more = found._replace(divisors=divisors).where((abs(a_p) <= 1) & (divisors <= bound))
        more.is_bad[:, column] = True
        found = Hypotheses(*map(np.concatenate, zip(found, more, strict=True)))
        for row in np.flatnonzero(np.bincount(found.rows) > limit):
            bounds[row] = min(bounds[row], np.sort(found.divisors[found.rows == row])[limit] - 1)
        found = found.where(found.divisors <= bounds[found.rows])
    return found, bounds


def is_admissible(
    conductor: int, traces: np.ndarray, is_bad: np.ndarray, primes: np.ndarray
) -> bool:
    """Whether the conductor's exponents fit the traces, and its small primes the hypothesis."""
    if np.any((conductor % primes[: len(is_bad)] == 0) != is_bad):
        return False
    for p, exponent in factorise(conductor).items():
        column = primes.searchsorted(p)
        is_known = column < len(primes)
        if exponent > _LARGEST_EXPONENTS.get(p, 2):
            return False
        required_size = 1 if exponent == 1 else 0
        if is_known and abs(traces[column]) != required_size:
            return False
    return True
