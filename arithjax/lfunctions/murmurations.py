"""The mean of a_p over a family, in bins of p or of p/N, from batches of its traces."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np


class Means(NamedTuple):
    """For each bin that is not empty. ``x`` is its mean place, and ``size`` that of the family."""

    x: np.ndarray
    mean: np.ndarray
    standard_error: np.ndarray
    curves: np.ndarray
    size: int


def binned_means(batches: Iterable[tuple[np.ndarray, np.ndarray]], edges: np.ndarray) -> Means:
    """Each batch is traces (curves, primes) and their places x, which broadcast against them.

    A bin holds the x above its lower edge, up to its upper one. The standard error takes the curves
    as independent, but not one curve's traces. It is NaN in a bin with a single curve.
    """
    bins, size = len(edges) - 1, 0
    totals = np.zeros((7, bins))
    for traces, places in batches:
        # The first and the last cell of a curve take what lies outside the edges.
        cells = np.searchsorted(edges, places) + (bins + 2) * np.arange(len(traces))[:, None]
        n, s, x = (
            np.bincount(
                cells.ravel(), np.broadcast_to(values, cells.shape).ravel(), len(cells) * (bins + 2)
            ).reshape(len(cells), -1)[:, 1:-1]
            for values in (1, traces, places)
        )
        totals += [terms.sum(0) for terms in (n, s, x, n * n, n * s, s * s, n > 0)]
        size += len(traces)
    n, s, x, nn, ns, ss, curves = totals[:, totals[0] > 0]
    mean = s / n
    # This is the sum over the curves of (their sum − mean × their count)².
    squares = np.maximum(ss - 2 * mean * ns + mean**2 * nn, 0)
    variance = squares * curves / np.where(curves > 1, curves - 1, np.nan)
    return Means(x / n, mean, np.sqrt(variance) / n, curves.astype(int), size)
