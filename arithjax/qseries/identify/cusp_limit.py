"""The weight of a series of polynomial growth, from how it blows up as q → 1.

The transformation at the cusp 0 gives Σ c(n)·exp(−(n + α)·t) ≈ A·t⁻ᵏ. A quasimodular or mock form
adds B/t and a power series. A smooth sequence does the same, but only a modular one also blows up at
the other roots of unity, with A/cᵏ for almost every order c.
"""

from fractions import Fraction

import numpy as np
from scipy import optimize

from arithjax.qseries.identify.estimate import Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample

_MIN_TERMS = 30
_MAX_TERMS = 1500
_MAX_LOG = 200
_DECAY = 20  # At the smallest t the last term has weight e⁻²⁰.
_MAX_MISFIT = 1e-6
_ORDERS = (2, 3, 5, 7)
_ORDER_TOLERANCE = 0.08
# Each fit's range of t, in units of the smallest, and the length of its power series.
_FITS = ((1.0, 2.5, 3), (1.0, 2.0, 2), (1.2, 3.0, 3))


def estimate_from_cusp_limit(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    if len(logs) < _MIN_TERMS or logs.max() > _MAX_LOG:
        return None
    terms, n = signs * np.exp(logs), np.arange(len(logs))
    halves = abs(np.array([terms[:m] @ window(m, 4) for m in (len(n) // 2, len(n))]))
    if not halves.all():
        return None
    rough = float(np.log2(halves[1] / halves[0]))
    if not 0 < rough < 50:
        return None
    values = []
    for low, high, degree in _FITS:
        t = np.geomspace(low, high, 24) * (_DECAY + 2 * rough) / len(n)
        k = _fit(t, np.exp(-np.outer(t, n)) @ terms, degree, rough, exponent)
        if k is None or not _blows_up_elsewhere(terms, k):
            return None
        values.append(k)
    return from_spread("growth at the cusp 0", values)


def _fit(
    t: np.ndarray, sums: np.ndarray, degree: int, rough: float, exponent: Fraction | None
) -> float | None:
    def misfits(parameters: np.ndarray) -> np.ndarray:
        k, alpha = (*parameters, float(exponent or 0))[:2]
        design = (t / t[0])[:, None] ** -np.array([k, *range(1, -degree - 1, -1)])
        design /= (sums / sums[0] * np.exp(-alpha * t))[:, None]
        return design @ np.linalg.lstsq(design, np.ones_like(t))[0] - 1

    if not np.all(sums * sums[0] > 0) or abs(exponent or 0) > 50:
        return None
    starts = [[rough, alpha] for alpha in (0.0, 0.5, 1.0, 3.0)] if exponent is None else [[rough]]
    bounds = np.array([[0, -1], [60, 50]])[:, : len(starts[0])]
    fits = (
        optimize.least_squares(misfits, start, bounds=bounds, gtol=None, max_nfev=40)
        for start in starts
    )
    best = min(fits, key=lambda fit: fit.cost)
    return float(best.x[0]) if abs(best.fun).max() < _MAX_MISFIT else None


def _blows_up_elsewhere(terms: np.ndarray, weight: float) -> bool:
    smooth, n = terms * window(len(terms), 3), np.arange(len(terms))
    for order in _ORDERS:
        waves = np.exp(2j * np.pi * np.outer(n, np.arange(1, order)) / order)
        ratios = abs(smooth @ waves / smooth.sum()) * order**weight
        if abs(ratios - 1).max() < _ORDER_TOLERANCE * (1 + 2 / weight):
            return True
    return False
