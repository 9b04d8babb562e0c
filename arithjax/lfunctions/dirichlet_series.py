"""The coefficients a_n of L(E, s) = Σ a_n n⁻ˢ from the traces, and smoothed sums of them."""

import functools
import itertools
import math
import operator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.primes import first_primes

_SMALLEST_SCALE = 0.5
_TERMS_PER_SCALE = 4  # At the largest scale the last term has weight e⁻⁴.


def num_terms(num_primes: int) -> int:
    """The first primes fix a_n for every n below the next prime."""
    return int(first_primes(num_primes + 1)[-1]) - 1


def dirichlet_coefficients(
    traces: jax.Array, is_bad: np.ndarray | jax.Array, kind: Kind = ELLIPTIC
) -> jax.Array:
    """a_n for n = 1, 2, …, as float32 (terms, curves), from traces (primes, curves).

    ``is_bad``, which broadcasts against the traces, marks the primes that divide the conductor.
    There a_{pʳ} = a_pʳ, and elsewhere a_{pʳ} = a_p·a_{pʳ⁻¹} − χ(p)·pᵏ⁻¹·a_{pʳ⁻²}.
    """
    determinants = kind.determinants(len(traces)).astype(np.float32)
    norms = jnp.broadcast_to(jnp.where(is_bad, 0.0, determinants[:, None]), traces.shape)
    return from_euler_factors(traces.astype(jnp.float32), norms)


def from_euler_factors(a_p: Any, norms: Any) -> Any:
    """a_n as (terms, forms), from the arguments of ``prime_power_table``."""
    table = prime_power_table(a_p, norms)
    return functools.reduce(operator.mul, (table[column] for column in _factors(len(a_p))))


def prime_power_table(a_p: Any, norms: Any) -> Any:
    """a_n at 1, then at the primes, then at their squares, and so on, in JAX or in NumPy.

    The Euler factors are 1/(1 − a_p·p⁻ˢ + norm·p⁻²ˢ). Only primes with a square need a norm.
    """
    xp = a_p.__array_namespace__()
    powers = [xp.ones_like(a_p), a_p]
    for n in map(len, _prime_powers(len(a_p))[1:]):
        powers.append(a_p[:n] * powers[-1][:n] - norms[:n] * powers[-2][:n])
    return xp.concatenate([powers[0][:1], *powers[1:]])


def split_terms(num_primes: int) -> tuple[np.ndarray, np.ndarray]:
    """At each index n: the table's row for the power of n's largest prime, and n's other part."""
    by_exponent, limit = _prime_powers(num_primes), num_terms(num_primes)
    primes, starts = by_exponent[0], np.cumsum([1, *map(len, by_exponent)])
    num_small, rows = np.count_nonzero(primes**2 <= limit), np.zeros(limit + 1, np.int32)
    for index in range(num_small):  # Each overwrites the smaller primes and the lower powers.
        for powers, start in zip(by_exponent, starts, strict=False):
            if index < len(powers):
                rows[powers[index] :: powers[index]] = start + index
    for other in range(1, math.isqrt(limit) + 1):
        large = np.arange(num_small, np.searchsorted(primes, limit // other, side="right"))
        rows[other * primes[large]] = 1 + large
    values = np.concatenate([[1], *by_exponent]).astype(np.int32)
    return rows, np.arange(limit + 1, dtype=np.int32) // values[rows]


def factor_rows(numbers: np.ndarray, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The table's rows whose product is a_n, as (factors, numbers), from ``split_terms``."""
    factors = [rows[numbers]]
    while (numbers := others[numbers]).max() > 1:
        factors.append(rows[numbers])
    return np.array(factors)


def smoothing_scales(num_primes: int, count: int, down_to: float = _SMALLEST_SCALE) -> np.ndarray:
    """Scales X in geometric progression, ``count`` from ½ to the largest that the terms support.

    The progression is continued below ½ until it passes ``down_to``.
    """
    scales = np.geomspace(_SMALLEST_SCALE, num_terms(num_primes) / _TERMS_PER_SCALE, count)
    ratio = scales[1] / scales[0]
    steps = np.ceil(np.log(scales[0] / down_to) / np.log(ratio))
    return np.concatenate([scales[0] * ratio ** np.arange(-steps, 0), scales])


def smoothed_sums(
    traces: jax.Array, num_scales: int, num_doubtful: int, down_to: float = _SMALLEST_SCALE
) -> jax.Array:
    """S(X) = Σ (a_n/n)·exp(−n/X), as (curves, hypotheses, scales), from traces (curves, primes).

    For conductor N and root number ε, S(X) + ε·S(N/(4π²X)) = L(E, 1). The traces do not say which
    primes are bad, though any with |a_p| ≤ 1 may be. So there is a hypothesis for each subset of
    the first ``num_doubtful`` primes, which takes those that can be bad as bad.
    """
    num_primes = traces.shape[1]
    n = np.arange(1, num_terms(num_primes) + 1)
    scales = smoothing_scales(num_primes, num_scales, down_to)
    weights = (np.exp(-n / scales[:, None]) / n).astype(np.float32)
    weights[weights < 1e-12] = 0  # Subnormal numbers are slow.
    may_be_bad = abs(traces.T) <= 1

    def sums(subset: jax.Array) -> jax.Array:
        is_bad = may_be_bad & jnp.pad(subset, (0, num_primes - num_doubtful))[:, None]
        return jnp.matmul(weights, dirichlet_coefficients(traces.T, is_bad), precision="highest")

    subsets = np.array(list(itertools.product((False, True), repeat=num_doubtful)), bool)
    return jax.lax.map(sums, subsets).transpose(2, 0, 1)


@functools.lru_cache(maxsize=4)
def _factors(num_primes: int) -> np.ndarray:
    return factor_rows(np.arange(1, num_terms(num_primes) + 1), *split_terms(num_primes))


@functools.cache
def _prime_powers(num_primes: int) -> list[np.ndarray]:
    """The primes, their squares, their cubes and so on, as far as the terms go."""
    by_exponent, limit = [first_primes(num_primes)], num_terms(num_primes)
    while (powers := by_exponent[-1] * by_exponent[0][: len(by_exponent[-1])])[0] <= limit:
        by_exponent.append(powers[powers <= limit])
    return by_exponent
