"""The weight k from Rademacher's leading term, c(n) ≈ C·x^((k−1)/2)·I_|1−k|(b·√x) at x = n + α.

C may be periodic in n. Where the growth is steep the later terms are tiny, so the fit must hardly
move with its range. That turns away mixed mock forms, whose second term does not oscillate.
"""

from fractions import Fraction

import numpy as np
from scipy import special

from arithjax.qseries.identify.estimate import Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.identify.trends import Law, fit_law, waves

_METHOD = "Rademacher growth"
_MAX_TERMS = 2000
_MAX_PERIOD = 12
_GENTLE, _STEEP = 3, 30  # Values of b·√n at the last term.
_MAX_EXPONENT = 1.5  # Beyond the polar order that b implies. A larger α only mimics other growth.
_RANGES = {"k": (-500, 500), "b": (1e-2, 1e5)}
_MAX_STEEP_ERROR = 0.05


def estimate_from_growth(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    """``exponent`` is α, which is fitted too unless it is given."""
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    peaks, roots = np.maximum.accumulate(logs), np.sqrt(np.arange(len(logs)))
    third = len(logs) // 3
    rate = (peaks[-1] - peaks[third]) / (roots[-1] - roots[third])
    if rate * roots[-1] < _GENTLE:
        return None
    is_steep = bool(rate * roots[-1] > _STEEP)
    free = ("b", "k", "alpha") if exponent is None else ("b", "k")
    law = Law(
        _log_size,
        _dominant_period(logs - rate * roots, signs),
        {"k": 0.5, "b": rate + 1.3 / roots[-1], "alpha": float(exponent or 0)},
        _RANGES,
        tuple(free[:count] for count in range(1, len(free) + 1)),
    )
    if not (fits := fit_law(logs, signs, law, skipped=third if is_steep else 0)):
        return None
    if fits[0]["b"] * roots[-1] < _GENTLE:
        return None
    polar_order = (fits[0]["b"] * law.period / (4 * np.pi)) ** 2
    if exponent is None and abs(fits[0]["alpha"]) > _MAX_EXPONENT + polar_order:
        return None
    if not is_steep:
        return from_spread(_METHOD, [fit["k"] for fit in fits])
    earlier = fit_law(
        logs[: -third + 1], signs[: -third + 1], law._replace(start=fits[0]), third // 2
    )
    estimate = from_spread(_METHOD, [fit["k"] for fit in fits + earlier[:1]])
    return estimate if earlier and estimate and estimate.error <= _MAX_STEEP_ERROR else None


def _log_size(n: np.ndarray, k: float, b: float, alpha: float) -> np.ndarray:
    x = n + alpha
    z = b * np.sqrt(x)
    return (k - 1) / 2 * np.log(x) + z + np.log(special.ive(abs(1 - k), z) + 1e-300)


def _dominant_period(levelled: np.ndarray, signs: np.ndarray) -> int:
    """The order of the root of unity at which the series is largest."""
    n = np.arange(len(signs) // 4, len(signs))
    values = signs[n] * np.exp(levelled[n] - levelled[n].max()) * window(len(n), 1.5)
    periods = range(1, min(_MAX_PERIOD, len(n) // 3) + 1)
    return max(periods, key=lambda period: abs(values @ waves(n, period)).max())
