"""The weight of a series of polynomial growth, from how it blows up as q → 1.

The transformation at the cusp 0 gives Σ c(n)·exp(−x·t) ≈ A·t⁻ᵏ at x = n + α, and a quasimodular or
mock form adds B/t. So on average c(n) is a multiple of xᵏ⁻¹, plus a constant. A smooth sequence
may be too, but only a modular one also blows up at the other roots of unity, with A/cᵏ for almost
every order c.
"""

from fractions import Fraction

import numpy as np

from arithjax.qseries.identify.estimate import Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.identify.trends import Law, fit_law, waves

_METHOD = "growth at the cusp 0"
_MIN_TERMS = 30
_MAX_TERMS = 2000
_MAX_LOG = 200
_MAX_EXPONENT = 3
_ORDERS = (2, 3, 5, 7)
_LEAST_RATIO, _GREATEST_RATIO = 0.4, 1.6  # To A/cᵏ. At those roots B/t is of like size.
_RANGES = {"k": (0.1, 60), "constant": (-0.9, 5)}


def estimate_from_cusp_limit(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    if len(logs) < _MIN_TERMS or logs.max() > _MAX_LOG:
        return None

    def weights(alpha: float, *free: str) -> list[float]:
        start = {"k": 2.0, "alpha": alpha, "constant": 0.0}
        law = Law(
            _log_size, 1, start, _RANGES, (("k",), ("k", "constant"), ("k", "constant", *free))
        )
        fits = fit_law(logs, signs, law, skipped=4)
        return [fit["k"] for fit in fits if abs(fits[0]["alpha"] - alpha) <= _MAX_EXPONENT]

    if exponent is not None:
        estimate = from_spread(_METHOD, weights(float(exponent)))
    elif not (estimate := from_spread(_METHOD, weights(0, "alpha"))):
        # Where the terms cannot fix α, the error bar covers every α from 0 to 1.
        cases = [weights(alpha) for alpha in (0.5, 0, 1)]
        estimate = from_spread(_METHOD, [k for case in cases for k in case] if all(cases) else [])
    terms = signs * np.exp(logs)
    return estimate if estimate and _blows_up_elsewhere(terms, float(estimate.weight)) else None


def _log_size(n: np.ndarray, k: float, alpha: float, constant: float) -> np.ndarray:
    return np.log(np.maximum(((n + alpha) / n[0]) ** (k - 1) + constant, 1e-3))


def _blows_up_elsewhere(terms: np.ndarray, weight: float) -> bool:
    smooth, n = terms * window(len(terms), 2.5), np.arange(len(terms))
    ratios = (abs(smooth @ waves(n, order) / smooth.sum()) * order**weight for order in _ORDERS)
    return sum(_LEAST_RATIO < ratio.mean() < _GREATEST_RATIO for ratio in ratios) >= 2
