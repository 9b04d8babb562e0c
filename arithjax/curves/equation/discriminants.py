"""The minimal discriminant up to a twelfth power, from the traces and the conductor.

Δ = ±∏ qᵉ over the primes of the conductor. Its fourth root lies in the field of the points of order
4, and its cube root in that of the points of order 3. So most traces rule out some classes of Δ
modulo p, and a hundred traces leave very few choices of the sign and of each e modulo 12.
"""

import math
from collections.abc import Iterator

import numpy as np

from arithjax.curves.equation.reductions import CLASSES, allowed_classes, discrete_logs

# The exponents modulo 4 of this many primes are two million choices. Every conductor below 2·10¹¹
# has no more primes.
MAX_BAD_PRIMES = 10
# More choices than this remain only where the traces are far too few for the conductor.
_MAX_CHOICES = 10**5
_PRIMES_PER_PASS = 8


def least_discriminants(traces: dict[int, int], factors: dict[int, int]) -> list[int]:
    """The least Δ in each class modulo twelfth powers that the traces allow, smallest first.

    ``traces`` holds a_p at good primes above 3, and ``factors`` the conductor's exponents.
    """
    if len(factors) > MAX_BAD_PRIMES:
        return []
    logs = np.array([discrete_logs(p)[[q % p for q in (-1, *factors)]] for p in traces]).T
    allowed = np.array([allowed_classes(p, trace) for p, trace in traces.items()])
    # A choice is a row of exponents, the first being that of −1, which is a cube.
    by_4 = _allowed_choices(_all_choices(2, *[4] * len(factors)), logs, allowed, 4)
    by_3 = _allowed_choices(_all_choices(1, *[3] * len(factors)), logs, allowed, 3)
    if len(by_4) * len(by_3) > _MAX_CHOICES:
        return []
    joined = (9 * by_4[:, None] + 4 * by_3[None]).reshape(-1, len(logs)) % CLASSES
    choices = _allowed_choices(joined, logs, allowed, CLASSES)
    # By Ogg's formula, a prime's exponent in Δ is at least that in the conductor.
    least = np.array([0, *factors.values()])
    exponents = (least + (choices - least) % CLASSES).tolist()
    found = (math.prod(map(pow, (-1, *factors), row, strict=True)) for row in exponents)
    return sorted(found, key=abs)


def scalings(primes: list[int], bound: int) -> Iterator[int]:
    """Every u with u¹² at most the bound that is a product of powers of the primes."""
    if bound >= 1:
        yield 1
        for index, q in enumerate(primes):
            yield from (q * u for u in scalings(primes[index:], bound // q**CLASSES))


def _all_choices(*sizes: int) -> np.ndarray:
    return np.indices(sizes, np.int8).reshape(len(sizes), -1).T


def _allowed_choices(
    choices: np.ndarray, logs: np.ndarray, allowed: np.ndarray, modulus: int
) -> np.ndarray:
    """The rows of exponents whose Δ has, at every prime, an allowed logarithm to this modulus."""
    allowed = allowed.reshape(len(allowed), -1, modulus).any(1)
    # The strictest primes go first, so that few rows meet the others.
    strict = np.argsort(allowed.sum(1), kind="stable")[: np.count_nonzero(~allowed.all(1))]
    for start in range(0, len(strict), _PRIMES_PER_PASS):
        primes = strict[start : start + _PRIMES_PER_PASS]
        classes = choices @ (logs[:, primes] % modulus).astype(np.int16) % modulus
        choices = choices[allowed[primes, classes].all(1)]
    return choices
