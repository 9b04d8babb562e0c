"""The exact law of a_p over random curves, and how much likelier it makes a row than Sato–Tate.

By Deuring's theorem the curves over F_p with trace a have total mass H(4p − a²)/(2p), where H is
Hurwitz's class number. Sato–Tate is the smooth outline of this law. Its ups and downs hold all
that the Galois images of a generic curve leave in one trace, modulo every m at once.
"""

import functools
import math
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes

# A law takes p, the integers a of the Hasse interval, and the class numbers.
Law = Callable[[int, np.ndarray, np.ndarray], np.ndarray]

_LOG_OF_IMPOSSIBLE = -20.0  # In place of −∞, which no network could read.


def sato_tate(p: int, a: np.ndarray) -> np.ndarray:
    """The law of ``sato_tate_traces``: the semicircle's mass that is nearest to each a."""
    x = np.concatenate([[-1], (a[1:] - 0.5) / (2 * math.sqrt(p)), [1]])
    return np.diff(x * np.sqrt(1 - x**2) + np.arcsin(x)) / np.pi


def generic(p: int, a: np.ndarray, class_numbers: np.ndarray) -> np.ndarray:
    """Over all equations [a1, a2, a3, a4, a6] modulo p."""
    return _with_bad_reduction(p, a, class_numbers[4 * p - a**2])


def square_discriminant(p: int, a: np.ndarray, class_numbers: np.ndarray) -> np.ndarray:
    """Frobenius permutes the points of order 2 cyclically, so that a is odd, or fixes them all.

    Two traces in three are then odd, against one in three for a generic curve.
    """
    sizes = 4 * p - a**2
    return _with_bad_reduction(p, a, class_numbers[np.where(a % 2, sizes, sizes // 4)])


def cube_discriminant(p: int, a: np.ndarray, class_numbers: np.ndarray) -> np.ndarray:
    """Where p is 1 modulo 3, Frobenius has trace 0 on the points of order 3, or acts as ±1.

    Modulo any other prime every number is a cube.
    """
    if p % 3 != 1:
        return generic(p, a, class_numbers)
    sizes = 4 * p - a**2
    scalar = np.where(sizes % 9, 0, class_numbers[sizes // 9])
    return _with_bad_reduction(p, a, np.where(a % 3, scalar, class_numbers[sizes]))


def complex_multiplication(p: int, a: np.ndarray, class_numbers: np.ndarray) -> np.ndarray:
    """Half the traces are 0. That shows so clearly that an outline will do for the others."""
    return ((a == 0) + sato_tate(p, a)) / 2


# Curves with torsion or isogenies need no law of their own. Their traces have even larger class
# numbers than a generic curve's.
LAWS: tuple[Law, ...] = (generic, square_discriminant, cube_discriminant, complex_multiplication)


@jax.jit
def log_likelihood_ratio(traces: jax.Array) -> jax.Array:
    """The largest Σ_p log(law(a_p)/Sato–Tate(a_p)) among ``LAWS``, for traces (rows, primes).

    Under the generic law each prime adds 0.14 on average, and under Sato–Tate it takes as much
    away. The variance is 0.28 a prime under both.

    >>> from arithjax import frobenius_traces
    >>> bool(log_likelihood_ratio(frobenius_traces([[0, -1, 1, -5, -17]], 100))[0] > 0)
    True
    """
    table, centres = _log_ratios(traces.shape[1])
    limits = ELLIPTIC.bounds(traces.shape[1]).astype(np.int32) + 1
    places = centres[None] + jnp.clip(traces.astype(jnp.int32), -limits[None], limits[None])
    return jnp.asarray(table)[places].sum(1).max(1)


def hurwitz_class_numbers(limit: int) -> np.ndarray:
    """H(n) for 0 < n ≤ limit, from the reduced forms ax² + bxy + cy² with 4ac − b² = n.

    >>> (6 * hurwitz_class_numbers(12)[[3, 4, 5, 7, 12]]).round().tolist()
    [2.0, 3.0, 0.0, 6.0, 8.0]
    """
    counts = np.zeros(limit + 1)
    for a in range(1, math.isqrt(limit // 3) + 1):
        for b in range(a + 1):
            first = 4 * a * a - b * b  # At c = a.
            counts[first + 4 * a :: 4 * a] += 2 if 0 < b < a else 1  # Both signs of b, or one.
            if first <= limit:
                counts[first] += {0: 1 / 2, a: 1 / 3}.get(b, 1)
    return counts


def _with_bad_reduction(p: int, a: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """One equation in p is singular. Of those one in p has a cusp, and the rest have a node."""
    bad = np.select([a == 0, abs(a) == 1], [1 / p, (1 - 1 / p) / 2])
    return (1 - 1 / p) * masses / masses.sum() + bad / p


@functools.lru_cache(maxsize=2)
def _log_ratios(num_primes: int) -> tuple[np.ndarray, np.ndarray]:
    """(entries, laws), prime after prime, and the place of each prime's a = 0."""
    primes, bounds = first_primes(num_primes).tolist(), ELLIPTIC.bounds(num_primes).astype(int)
    class_numbers, parts = hurwitz_class_numbers(4 * primes[-1]), []
    for p, bound in zip(primes, bounds.tolist(), strict=True):
        a = np.arange(-bound, bound + 1)
        ratios = np.stack([law(p, a, class_numbers) / sato_tate(p, a) for law in LAWS], axis=1)
        parts.append(np.pad(ratios, [(1, 1), (0, 0)]))  # No curve passes the Hasse bound.
    table = np.log(np.maximum(np.concatenate(parts), math.exp(_LOG_OF_IMPOSSIBLE)))
    return table.astype(np.float32), (np.cumsum(2 * bounds + 3) - bounds - 2).astype(np.int32)
