"""The weight k from Rademacher's leading term, c(n) ≈ C·x^((k−1)/2)·I_|1−k|(b·√x) at x = n + α.

C may be periodic in n. The later terms oscillate, and a smooth window keeps them out of the fit.
"""

import math
from fractions import Fraction

import numpy as np
from scipy import optimize, special

from arithjax.qseries.identify.estimate import Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample

_MIN_TERMS = 12
_MAX_PERIOD = 12
_MAX_MISFIT = 0.25
# Each fit's share of the terms, and its window's sharpness. Their spread is the error bar.
_FITS = ((0.15, 1.0, 6), (0.3, 1.0, 5), (0.1, 0.8, 5), (0.2, 1.0, 8))


def estimate_from_growth(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    """``exponent`` is α, which is fitted too unless it is given."""
    if len(sample) < _MIN_TERMS:
        return None
    rate, start = _rough_growth(sample)
    if rate * math.sqrt(len(sample)) < 3:
        return None
    period, values = _dominant_period(sample, rate), []
    for low, high, sharpness in _FITS:
        n = np.arange(max(round(low * len(sample)), 1), round(high * len(sample)))
        n = n[n + float(exponent or 0) > 0]
        if len(n) < _MIN_TERMS / 2 or not (
            fit := _fit(sample, n, sharpness, period, start, exponent)
        ):
            return None
        start = fit
        values.append(fit[0])
    return from_spread("Rademacher growth", values)


def _rough_growth(sample: Sample) -> tuple[float, list[float]]:
    """The slope of log |c| in √n, and a first guess at (k, b, α)."""
    peaks = np.maximum.accumulate(sample.logs)
    middle, last = len(sample) // 3, len(sample) - 1
    rate = (peaks[last] - peaks[middle]) / (math.sqrt(last) - math.sqrt(middle))
    return rate, [0.5, rate + 1.3 / math.sqrt(last), 0.0]


def _dominant_period(sample: Sample, rate: float) -> int:
    """The order of the root of unity at which the series is largest."""
    n = np.arange(len(sample) // 4, len(sample))
    levelled = sample.logs[n] - rate * np.sqrt(n)
    values = sample.signs[n] * np.exp(levelled - levelled.max()) * window(len(n), 2)
    periods = range(1, min(_MAX_PERIOD, len(n) // 3) + 1)
    return max(periods, key=lambda period: abs(values @ _waves(n, period)).max())


def _waves(n: np.ndarray, period: int) -> np.ndarray:
    turns = [a / period for a in range(period // 2 + 1) if math.gcd(a, period) == 1]
    return np.exp(2j * np.pi * np.outer(n, turns))


def _fit(
    sample: Sample,
    n: np.ndarray,
    sharpness: int,
    period: int,
    start: list[float],
    exponent: Fraction | None,
) -> list[float] | None:
    """(k, b, α) at which the terms over the model have no trend of degree 1, 2 or 3."""
    waves, weights = _waves(n, period), np.sqrt(window(len(n), sharpness))
    cycle = np.hstack([waves.real, waves.imag][: 1 + (period > 2)]) * weights[:, None]
    unknowns = 3 if exponent is None else 2
    trends = np.vander(np.log(n / n.mean()), unknowns + 1, increasing=True)[:, 1:]

    def decompose(parameters: np.ndarray) -> tuple[np.ndarray, float]:
        k, b, alpha = (*parameters, float(exponent or 0))[:3]
        z = b * np.sqrt(n + alpha)
        model = (k - 1) / 2 * np.log(n + alpha) + z + np.log(special.ive(abs(1 - k), z) + 1e-300)
        ratios = sample.logs[n] - model
        y = sample.signs[n] * np.exp(ratios - ratios.max()) * weights
        steady = cycle @ np.linalg.lstsq(cycle, y)[0]
        design = np.hstack([steady[:, None] * trends, cycle])
        misfit = np.linalg.norm(y - steady) / np.linalg.norm(y)
        return np.linalg.lstsq(design, y)[0][:unknowns], float(misfit)

    if not np.any(sample.signs[n]):
        return None
    bounds = np.array([[-500, 1e-2, 1e-3 - n[0]], [500, 1e5, 1e3]])[:, :unknowns]
    guess = np.clip(start[:unknowns], *bounds)
    found = optimize.least_squares(
        lambda p: decompose(p)[0], guess, bounds=bounds, x_scale="jac", gtol=1e-15, max_nfev=60
    )
    is_solved = abs(found.fun).max() < 1e-7 and decompose(found.x)[1] < _MAX_MISFIT
    return found.x.tolist() if is_solved else None
