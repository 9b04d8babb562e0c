"""F(u) = Σ a_n·s·exp(−ns) at s = eᵘ/X, where X = √N/2π, with a bound on each value's error.

The functional equation says F(−u) = ε·F(u). The bounds use |a_n| ≤ d(n)·√n ≤ 2n.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from arithjax.curves import trace_blocks
from arithjax.curves.trace_tables import float64_jax
from arithjax.curves.traces import batch_rows, fill_traces
from arithjax.lfunctions.dirichlet_series import (
    factor_rows,
    num_terms,
    prime_power_table,
    split_terms,
)
from arithjax.primes import primes_below

STEP = 0.25
# The midpoints of the steps up to u = 18, where exp(−s) < 10⁻¹⁷⁰ for conductors up to 10¹².
MIDPOINTS = STEP * (np.arange(72) + 0.5)
NODES = np.append(-MIDPOINTS[0], MIDPOINTS)  # The first two can check the functional equation.
# After the near nodes s has grown forty-fold, so a sixteenth of the terms does better than all did.
_NEAR_NODES, _FAR_SHARE = 16, 16

_FEWEST_PRIMES = 256
_TRACES_PER_CALL = 2**17
_TRACES_LIKE_THE_NODES = 2048  # These take as much memory as the arrays at one curve's nodes.
# Processor seconds, rounded from measurements, as in trace_blocks.
_COMPILE_SECONDS = 0.3
_TERM_SECONDS = {"compiled": 3e-9, "numpy": 8e-9}
_SIEVE_SECONDS = 30e-9


def scales_of(conductors: np.ndarray) -> np.ndarray:
    return np.sqrt(conductors) / (2 * np.pi)


def theta_values(
    models: np.ndarray, conductors: np.ndarray, terms: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yield (rows, F at the nodes, error bounds), with each curve's sum cut at its ``terms``."""
    for rows, counts, num_primes in _batches(terms):
        traces = np.zeros((len(rows), counts.max()), np.int16)
        fill_traces(traces, models[rows], counts)
        values = _in_calls(traces, conductors[rows], terms[rows], num_primes)
        yield rows, values, _error_bounds(conductors[rows], terms[rows], num_terms(num_primes))


def theta_seconds(terms: np.ndarray) -> np.ndarray:
    """Each curve's share of the processor time of ``theta_values``, in a new process."""
    seconds, paid = np.zeros(len(terms)), set[trace_blocks.Block]()
    for rows, counts, num_primes in _batches(terms):
        tabled, for_traces = trace_blocks.cheapest_split(counts, paid)
        paid.update(trace_blocks.blocks_before(tabled))
        for_sums = min(_sum_seconds(len(rows), num_terms(num_primes)).values())
        seconds[rows] = for_traces * counts / counts.sum() + for_sums / len(rows)
    return seconds


def _batches(terms: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """(rows, the primes that each needs, the power of two that their traces are padded to)."""
    counts = np.searchsorted(primes_below(int(terms.max(initial=2)) + 1), terms, side="right")
    padded = 2 ** np.ceil(np.log2(np.maximum(counts, _FEWEST_PRIMES))).astype(int)
    order = np.argsort(-counts, kind="stable")
    for num_primes in np.unique(padded)[::-1].tolist():
        group = order[padded[order] == num_primes]
        for part in batch_rows(len(group), max(int(counts[group[0]]), _TRACES_LIKE_THE_NODES)):
            yield group[part], counts[group[part]], num_primes


def _sum_seconds(num_curves: int, length: int) -> dict[str, float]:
    seconds = {way: length * (_SIEVE_SECONDS + num_curves * t) for way, t in _TERM_SECONDS.items()}
    return seconds | {"compiled": seconds["compiled"] + _COMPILE_SECONDS}


def _in_calls(
    traces: np.ndarray, conductors: np.ndarray, terms: np.ndarray, num_primes: int
) -> np.ndarray:
    """The sums for a few curves at a time, so that their a_n stay in the processor's cache."""
    seconds = _sum_seconds(len(traces), num_terms(num_primes))
    compiles = seconds["compiled"] < seconds["numpy"]
    size = max(_TRACES_PER_CALL // num_primes, 1)
    rates = np.exp(NODES) / scales_of(conductors)[:, None]
    small_primes = primes_below(math.isqrt(num_terms(num_primes)) + 1)[:, None]
    factors, squares = _layout(num_primes)
    found = []
    with float64_jax() if compiles else contextlib.nullcontext():
        sums, squares = (_compiled_sums, jax.device_put(squares)) if compiles else (_sums, squares)
        for start in range(0, len(traces), size):
            # A compiled call has one shape, so the last repeats its rows.
            rows = np.arange(start, min(start + size, len(traces)))
            rows = np.resize(rows, size) if compiles else rows
            a_p = np.zeros((num_primes, len(rows)), np.float32)  # Exact: every a_n is below 2²⁴.
            a_p[: traces.shape[1]] = traces[rows].T
            norms = np.where(conductors[rows] % small_primes, small_primes, 0).astype(np.float32)
            table = prime_power_table(a_p, norms)
            parts = table.T, table[factors].prod(0).T
            found.append(sums(*parts, squares, terms[rows], rates[rows]))
    return rates * np.concatenate(found)[: len(traces)]


def _layout(num_primes: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each a_n is a row of the table of prime powers times one of a few other a_m.

    Returns the factors of each such m, and the two indices of each n laid out in a square: one
    square for the near nodes, and a smaller one for the far nodes.
    """
    rows, others = split_terms(num_primes)
    is_other = np.bincount(others) > 0
    indices = np.stack([rows, (np.cumsum(is_other, dtype=np.int32) - 1)[others]])
    sides = [math.isqrt(len(rows) // share) + 1 for share in (1, _FAR_SHARE)]
    indices = np.pad(indices, ((0, 0), (0, sides[0] ** 2 - len(rows))))
    squares = [indices[:, : side**2].reshape(2, side, side) for side in sides]
    return factor_rows(np.flatnonzero(is_other), rows, others), squares


def _sums(powers: Any, others: Any, squares: list[Any], terms: Any, rates: Any) -> Any:
    """Σ a_n·exp(−ns) as (curves, nodes), in the arrays' own library, JAX or NumPy.

    With n = i·side + j, M terms take only 2√M exponentials and a product of matrices.
    """
    xp, sums = powers.__array_namespace__(), []
    for (first, second), s in zip(squares, xp.split(rates, [_NEAR_NODES], 1), strict=True):
        n = xp.arange(first.size).reshape(1, *first.shape)
        a_n = xp.take(powers, first, 1, mode="clip") * xp.take(others, second, 1, mode="clip")
        a_n = xp.where((n > 0) & (n <= terms[:, None, None]), a_n, 0).astype(np.float64)
        exponents = -n[:, 0, :, None].astype(np.float64) * s[:, None]
        sums.append(((a_n @ xp.exp(exponents)) * xp.exp(len(first) * exponents)).sum(1))
    return xp.concatenate(sums, axis=1)


_compiled_sums = jax.jit(_sums)


def _error_bounds(conductors: np.ndarray, terms: np.ndarray, length: int) -> np.ndarray:
    rates = np.exp(NODES) / scales_of(conductors)[:, None]
    used = np.where(np.arange(len(NODES)) < _NEAR_NODES, length, length // _FAR_SHARE)

    def tail(after: np.ndarray | int) -> np.ndarray:
        """Σ 2n·s·qⁿ over the later n, where q = exp(−s)."""
        gap = -np.expm1(-rates)
        return 2 * rates * np.exp(-(after + 1) * rates) * (1 + after * gap) / gap**2

    # A term passes through two sums of √M numbers. The exponentials, their arguments and the sum
    # over the nodes round it fewer than 200 times more.
    roundings = 2 * math.sqrt(length) + 200
    return tail(np.minimum(terms[:, None], used)) + roundings * np.finfo(float).eps * tail(0)
