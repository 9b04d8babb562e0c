"""Primes, and the multiplicative group modulo an odd prime power."""

import functools
import itertools
import math

import numpy as np

from arithjax.errors import check_count

MAX_PRIMES = 10_000_000  # Up to here every trace fits int16.


def first_primes(num_primes: int) -> np.ndarray:
    """The first ``num_primes`` primes.

    >>> first_primes(5).tolist()
    [2, 3, 5, 7, 11]
    """
    num_primes = check_count("num_primes", num_primes, 1, MAX_PRIMES)
    n = max(num_primes, 6)
    bound = int(n * math.log(n * math.log(n))) + 1  # Rosser's bound on the n-th prime.
    return primes_below(bound)[:num_primes]


def primes_below(bound: int) -> np.ndarray:
    is_prime = np.ones(bound, bool)
    is_prime[:2] = False
    for p in range(2, math.isqrt(bound) + 1):
        if is_prime[p]:
            is_prime[p * p :: p] = False
    return np.flatnonzero(is_prime)


def factorise(n: int) -> dict[int, int]:
    """The exponent of each prime in a small positive integer."""
    exponents: dict[int, int] = {}
    for p in range(2, math.isqrt(n) + 1):
        while n % p == 0:
            exponents[p] = exponents.get(p, 0) + 1
            n //= p
    return exponents | ({n: 1} if n > 1 else {})


def kronecker_symbols(discriminant: int, primes: np.ndarray) -> np.ndarray:
    """(D/p) at each prime, by Euler's criterion where p is odd.

    >>> kronecker_symbols(-3, first_primes(5)).tolist()
    [-1, 0, -1, 1, -1]
    """
    at_two = {1: 1, 7: 1, 3: -1, 5: -1}.get(discriminant % 8, 0)
    return np.array(
        [at_two if p == 2 else (pow(discriminant, p // 2, p) + 1) % p - 1 for p in primes.tolist()]
    )


@functools.cache
def conrey_generator(p: int) -> int:
    """The least integer that generates the units modulo every power of the odd prime ``p``."""
    order = p * (p - 1)
    cofactors = [order // q for q in (p, *factorise(p - 1))]
    return next(
        g for g in itertools.count(2) if g % p and all(pow(g, e, p * p) != 1 for e in cofactors)
    )


def powers_mod(base: int | np.ndarray, count: int, modulus: int | np.ndarray) -> np.ndarray:
    """``base ** k % modulus`` for k below ``count``, along a new last axis."""
    step, modulus = np.expand_dims(base, -1), np.expand_dims(modulus, -1)
    powers = np.ones(step.shape, np.int64)
    while powers.shape[-1] < count:
        powers = np.concatenate([powers, powers * step % modulus], axis=-1)
        step = step * step % modulus
    return powers[..., :count]
