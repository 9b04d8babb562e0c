"""Telling traces from other numbers where the weight is not known, and so neither is the bound.

A row's later traces show its weight, and the earlier ones must obey the bound of that weight. A
conductor, an index or a coefficient does not grow with p, so it is too large at the first primes.
"""

import math
from decimal import Decimal

import numpy as np

from arithjax.primes import first_primes
from arithjax.readers.sheets import SAMPLED_ROWS

_SAMPLED_PRIMES = 1000
# Nine in ten of the later traces set the weight, so a few wrong ones do not. A weight too low by
# one would need those to lie within 1/√p of the bound, and only half of a CM form's are 0.
_SHARE_INSIDE, _LEAST_LATER = 0.9, 6
_SIGNS_TO_BE_SURE = 16  # So many traces are all positive once in 65,536 times.
_RISES_TO_BE_SURE = 9  # They are in order once in 9! times.
EDGE = 3  # An invariant stands among so many first or last columns.


def excess(traces: np.ndarray) -> np.ndarray:
    """|a_p| over the bound of the weight that its row shows, for the first rows and primes.

    That weight is at least 2, whose bound also holds in weight 1 and for normalised traces.

    >>> (excess(np.array([[11, -4, -2, 24, None, 22, 50]], object)) > 1).tolist()
    [[True, False, False, False, False, False, False]]
    """
    sizes = _log_sizes(traces[:SAMPLED_ROWS, :_SAMPLED_PRIMES]) - math.log(2)
    half_logs = np.log(first_primes(sizes.shape[1])) / 2
    ratios = np.zeros(sizes.shape)
    for row, size in zip(ratios, sizes, strict=True):
        if (known := np.flatnonzero(~np.isnan(size))).size:
            start = min(len(known) // 2, max(len(known) - _LEAST_LATER, 2))
            later = (size / half_logs)[known[start:]]
            power = math.ceil(max(np.quantile(later, _SHARE_INSIDE, method="higher"), 1) - 1e-9)
            row[known] = np.exp(np.minimum(size - power * half_logs, 100)[known] - 1e-9)
    return ratios


def strange_columns(traces: np.ndarray) -> list[int]:
    """Those at either end that most rows put beyond the bound, or that look like invariants."""
    ratios, top, width = excess(traces), traces[:SAMPLED_ROWS], traces.shape[1]
    beyond = np.pad((ratios > 1).sum(0), (0, width - ratios.shape[1]))
    # In weight 2, a_p = ±1 is usual at a bad prime. In a higher one it is rare.
    is_higher = (_log_sizes(top[:, :10]) > math.log(2 * math.sqrt(29))).any(1).mean() > 1 / 2
    return [
        i
        for i in sorted({*range(width)[:EDGE], *range(width)[-EDGE:]})
        if beyond[i] > max(1, len(top) / 2)
        or _is_count(top[:, i], top)
        or (is_higher and len(top) >= _SIGNS_TO_BE_SURE and set(top[:, i]) <= {-1, 1})
    ]


def strange_rows(traces: np.ndarray, slack: float, are_columns: bool) -> np.ndarray:
    """Whether each of the first rows has several traces beyond ``slack`` times the bound.

    Where the rows were a table's columns, one may also be the primes, or counts of points.
    """
    top = traces[:SAMPLED_ROWS, :_SAMPLED_PRIMES]
    are_counts = [are_columns and _is_count(row, top) for row in top]
    return ((excess(traces) > slack).sum(1) > 1) | are_counts


def _is_count(numbers: np.ndarray, table: np.ndarray) -> bool:
    """Whether they rise, or vary and are never negative, in a table whose other numbers may be."""
    given = [a for a in numbers if a is not None]
    is_positive = sum(a > 0 for a in given) >= _SIGNS_TO_BE_SURE and min(given) >= 0
    is_rising = len(given) >= _RISES_TO_BE_SURE and given == sorted(set(given))
    return (is_rising or (is_positive and len(set(given)) > 1)) and any(
        a and a < 0 for a in table.flat
    )


def _log_sizes(traces: np.ndarray) -> np.ndarray:
    return np.frompyfunc(_log_size, 1, 1)(traces).astype(float)


def _log_size(a: int | Decimal | None) -> float:
    """Sizes below 1 all count as 1, which is inside every bound."""
    if a is None:
        return math.nan
    return math.log(max(int(a * 1000), int(a * -1000), 1000)) - math.log(1000)
