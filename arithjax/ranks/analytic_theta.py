"""F(u) = Σ a_n·s·exp(−ns) at s = eᵘ/X, where X = √N/2π, with a bound on each value's error.

The functional equation says F(−u) = ε·F(u). The bounds use |a_n| ≤ d(n)·√n ≤ 2n.
"""

import math
from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from arithjax.curves import trace_blocks
from arithjax.curves.traces import batch_rows, fill_traces
from arithjax.lfunctions.dirichlet_series import multiply_out, num_terms, prime_power_factors
from arithjax.primes import first_primes, primes_below

STEP = 0.25
# The midpoints of the steps up to u = 18, where exp(−s) < 10⁻¹⁷⁰ for conductors up to 10¹².
MIDPOINTS = STEP * (np.arange(72) + 0.5)
# The first four nodes are two pairs ±u, at which the functional equation can be checked.
NODES = np.concatenate([STEP * np.array([-0.5, -0.25, 0.25]), MIDPOINTS])
# After these nodes s is over 25 times its value at the first midpoint, so fewer terms do as well.
_NEAR_NODES, _FAR_SHARE = 16, 16

_FEWEST_PRIMES = 256
_TRACES_PER_CALL = 2**17
# Processor seconds, rounded from measurements, as in trace_blocks.
_COMPILE_SECONDS = 0.7
_TERM_SECONDS = {"compiled": 4e-9, "numpy": 15e-9}
_SIEVE_SECONDS = 60e-9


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
        for part in batch_rows(len(group), int(counts[group[0]])):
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
    tables = first_primes(num_primes), prime_power_factors(num_primes)
    found = []
    with jax.enable_x64():
        sums, tables = (_compiled_sums, jax.device_put(tables)) if compiles else (_sums, tables)
        for start in range(0, len(traces), size):
            # A compiled call has one shape, so the last repeats its rows.
            rows = np.arange(start, min(start + size, len(traces)))
            rows = np.resize(rows, size) if compiles else rows
            a_p = np.zeros((len(rows), num_primes), np.int16)
            a_p[:, : traces.shape[1]] = traces[rows]
            found.append(sums(a_p, conductors[rows], terms[rows], rates[rows], *tables))
    return np.concatenate(found)[: len(traces)]


def _sums(traces: Any, conductors: Any, terms: Any, rates: Any, primes: Any, factors: Any) -> Any:
    """F as (curves, nodes), from s as (curves, nodes), in the arrays' own library."""
    xp, p = traces.__array_namespace__(), primes[:, None]
    norms = xp.where(conductors[None] % p == 0, 0, p).astype(np.float32)
    a_n = multiply_out(traces.T.astype(np.float32), norms, factors)  # Exact, being below 2²⁴.
    a_n = xp.where(xp.arange(len(a_n))[:, None] < terms[None], a_n, 0).T.astype(np.float64)
    near = _exponential_sums(a_n, rates[:, :_NEAR_NODES])
    far = _exponential_sums(a_n[:, : a_n.shape[1] // _FAR_SHARE], rates[:, _NEAR_NODES:])
    return rates * xp.concatenate([near, far], axis=1)


_compiled_sums = jax.jit(_sums)


def _exponential_sums(a_n: Any, rates: Any) -> Any:
    """Σ a_n·exp(−ns) for each curve and s.

    Laid out in a square, n = i·side + j, so M terms take only 2√M exponentials and a product of
    matrices.
    """
    xp, (num_curves, length) = a_n.__array_namespace__(), a_n.shape
    side = math.isqrt(length) + 1
    square = xp.pad(a_n, ((0, 0), (1, side**2 - length - 1))).reshape(num_curves, side, side)
    exponents = -xp.arange(side, dtype=np.float64)[None, :, None] * rates[:, None]
    return ((square @ xp.exp(exponents)) * xp.exp(side * exponents)).sum(1)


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
