"""Exact Frobenius traces a_p = p + 1 − #E(F_p), counted on a model that is minimal at p."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from arithjax.curves import trace_blocks
from arithjax.curves.weierstrass import Invariants, as_models, invariants
from arithjax.errors import check_count
from arithjax.pari import pari
from arithjax.primes import MAX_PRIMES, first_primes

_PARI_CALLS_PER_BATCH = 10_000
_TRACES_PER_BATCH = 2**25
# Tables too wide to keep are built again for each batch, so there the batches are longer.
_TRACES_PER_LONG_BATCH = 2**27
_MAX_BITS = trace_blocks.MAX_BITS - 6  # The tables take 54·c6 and 27·c4, and 54 < 2⁶.

# ellap can get the sign of a_3 wrong on a model that is not minimal at 3 (PARI 2.15.4 and 2.17.2),
# so at each prime of the discriminant it is given the local minimal model.
_PARI_GRID = """(models, primes) -> concat(vector(#models, row,
    my(E = ellinit(models[row]), D = E.disc);
    vectorsmall(#primes, i, my(p = primes[i]);
        ellap(if(D % p, E, ellinit(ellchangecurve(E, elllocalred(E, p)[3])[1..5])), p))))"""


def frobenius_traces(ainvs: Any, num_primes: int) -> np.ndarray:
    """The traces of each curve at the first ``num_primes`` primes, as int32 (curves, primes).

    ``ainvs`` has a row of integers [a1, a2, a3, a4, a6] for each curve, of any size and not
    necessarily minimal. At a bad prime a_p is 1, −1 or 0, for split multiplicative, non-split
    multiplicative or additive reduction.

    >>> frobenius_traces([[0, -1, 1, 0, 0]], 5).tolist()
    [[-2, -1, 1, -2, 1]]
    """
    num_primes = check_count("num_primes", num_primes, 1, MAX_PRIMES)
    models = as_models(ainvs)
    traces = np.empty((len(models), num_primes), np.int32)
    fill_traces(traces, models, np.full(len(models), num_primes))
    return traces


def traces_in_batches(models: np.ndarray, num_primes: int) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield (rows, their traces), in batches of about equal size and of bounded memory."""
    for rows in batch_rows(len(models), num_primes):
        yield rows, frobenius_traces(models[rows], num_primes)


def batch_rows(num_curves: int, num_primes: int) -> list[slice]:
    is_far = first_primes(num_primes)[-1] > trace_blocks.KEPT_WIDTH
    size = _TRACES_PER_LONG_BATCH if is_far else _TRACES_PER_BATCH
    batches = math.ceil(num_curves * num_primes / size)
    edges = np.unique(np.linspace(0, num_curves, batches + 1).round().astype(int)).tolist()
    return list(itertools.starmap(slice, itertools.pairwise(edges)))


def fill_traces(traces: np.ndarray, models: np.ndarray, counts: np.ndarray) -> None:
    """Write into each row of ``traces`` the model's traces at its count of primes, or more."""
    if not len(models):
        return
    primes, known = first_primes(int(counts.max())), invariants(models)
    fits = (abs(known.c4) < 1 << _MAX_BITS) & (abs(known.c6) < 1 << _MAX_BITS)
    rows = np.flatnonzero(fits)
    tabled = trace_blocks.cheapest_split(counts[rows], trace_blocks.built)[0] if len(rows) else 0
    if tabled:
        _fill_from_tables(traces, rows, models, known, primes[:tabled])
        _fill_from_pari(traces, np.flatnonzero(~fits), models, primes[:tabled])
    for count in np.unique(counts[counts > tabled]):
        rows = np.flatnonzero(counts == count)
        _fill_from_pari(traces[:, tabled:], rows, models, primes[tabled:count])


def _fill_from_tables(
    traces: np.ndarray, rows: np.ndarray, models: np.ndarray, known: Invariants, primes: np.ndarray
) -> None:
    from arithjax.curves import trace_tables  # A few curves need no JAX.

    residues = (models[rows] % 6).astype(int)
    for column, p in enumerate((2, 3)):
        traces[rows, column] = _count_traces(p)[*(residues % p).T]
        _redo_if_not_minimal(traces, rows, np.full(len(rows), column), models, known, primes)

    a, b = -27 * known.c4[rows], -54 * known.c6[rows]
    for part, columns, found in trace_tables.look_up_traces(a, b, len(primes)):
        traces[rows[part], columns] = found
        if found.min() == trace_tables.CUSP:
            across, down = np.divmod(np.flatnonzero(found.T == trace_tables.CUSP), len(found))
            cusps = rows[part][down], columns.start + across
            traces[cusps] = 0
            _redo_if_not_minimal(traces, *cusps, models, known, primes)


def _count_traces(p: int) -> np.ndarray:
    """a_p of every model over F_p, indexed by its five coefficients."""
    a1, a2, a3, a4, a6, x, y = np.indices((p,) * 7)
    on_curve = (y * y + a1 * x * y + a3 * y - x**3 - a2 * x * x - a4 * x - a6) % p == 0
    return p - on_curve.sum((-2, -1))


def _redo_if_not_minimal(
    traces: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    models: np.ndarray,
    known: Invariants,
    primes: np.ndarray,
) -> None:
    """Hand PARI the entries where p⁴ | c4, p⁶ | c6 and p¹² | Δ, as in any non-minimal model."""
    for values, weight in zip(known, (4, 6, 12), strict=True):
        divisible = values[rows] % primes[columns].astype(object) ** weight == 0
        rows, columns = rows[divisible], columns[divisible]
    for column in np.unique(columns):
        one = slice(column, column + 1)
        _fill_from_pari(traces[:, one], rows[columns == column], models, primes[one])


def _fill_from_pari(
    traces: np.ndarray, rows: np.ndarray, models: np.ndarray, primes: np.ndarray
) -> None:
    if not (len(rows) and len(primes)):
        return
    grid = pari()(_PARI_GRID)
    width = min(len(primes), _PARI_CALLS_PER_BATCH)
    height = _PARI_CALLS_PER_BATCH // width
    for left, top in itertools.product(range(0, len(primes), width), range(0, len(rows), height)):
        batch, columns = rows[top : top + height], slice(left, min(left + width, len(primes)))
        found = grid(models[batch].tolist(), primes[columns].tolist()).python_list_small()
        traces[batch, columns] = np.reshape(found, (len(batch), -1))
