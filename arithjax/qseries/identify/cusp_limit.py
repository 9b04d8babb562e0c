"""The weight of a series of polynomial growth, from how it blows up as q → 1.

The transformation at the cusp 0 gives Σ c(n)·exp(−x·t) ≈ A·t⁻ᵏ at x = n + α, and a quasimodular or
mock form adds B/t. So on average c(n) is a multiple of xᵏ⁻¹, plus a constant. A smooth sequence
may be too, but only a modular one also blows up at the other roots of unity, with A/cᵏ for almost
every order c.
"""

import math
from fractions import Fraction

import numpy as np

from arithjax.qseries.identify.estimate import Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.identify.trends import Law, fit_law, waves

_METHOD = "growth at the cusp 0"
_MIN_TERMS = 30  # On the corpus, 16 gives 3 more right weights but 2 more wrong ones.
_MAX_TERMS = 2000  # A choice that limits the time. Later terms are not read.
_SKIPPED_TERMS = 4  # The law is asymptotic. A choice: skipping more leaves fewer terms to fit.
_MAX_LOG = 200  # The terms become floats, which overflow near e⁷⁰⁹. The margin is a choice.
# How far the fit may move α, since a large α can mimic other growth. The value is a choice, and no
# limit gives the same counts on the corpus.
_MAX_EXPONENT = 3
# The orders c of the roots of unity tried, and how many must blow up. An order that shares a factor
# with the level may fail. On the corpus, asking for 0, 1, 2 and 3 of them gives 35, 32, 30 and 19
# right weights, with 11, 4, 4 and 4 wrong ones.
_ORDERS = (2, 3, 5, 7)
_LEAST_ORDERS = 2
# Of the window in that test. A choice: see _USUAL_TERMS in trends.py for the trade.
_SHARPNESS = 2.5
# The blow-up over A/cᵏ. It would be 1, but at those roots B/t is of like size. The width is a
# choice: on the corpus, an upper end of 9 adds 2 right weights and 4 wrong ones, and a lower end of
# 0.1 adds none.
_LEAST_RATIO, _GREATEST_RATIO = 0.4, 1.6
# The law starts at 1 + constant, which must be positive, and a blow-up needs k > 0. The ends are
# otherwise choices, and a fit that stops at one is refused.
_RANGES = {"k": (0.1, 60), "constant": (-0.9, 5)}
_LEAST_SIZE = 1e-3  # Keeps the logarithm finite where a trial law falls to 0 or below.


def estimate_from_cusp_limit(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    if len(logs) < _MIN_TERMS or logs.max() > _MAX_LOG:
        return None

    def weights(alpha: float, *free: str) -> list[float]:
        start = {"k": 2.0, "alpha": alpha, "constant": 0.0}
        law = Law(
            _log_size, 1, start, _RANGES, (("k",), ("k", "constant"), ("k", "constant", *free))
        )
        fits = fit_law(logs, signs, law, skipped=_SKIPPED_TERMS)
        return [fit["k"] for fit in fits if abs(fits[0]["alpha"] - alpha) <= _MAX_EXPONENT]

    if exponent is not None:
        estimate = from_spread(_METHOD, weights(float(exponent)))
    elif not (estimate := from_spread(_METHOD, weights(0, "alpha"))):
        # Where the terms cannot fix α, the error bar covers every α from 0 to 1.
        cases = [weights(alpha) for alpha in (0.5, 0, 1)]
        estimate = from_spread(_METHOD, [k for case in cases for k in case] if all(cases) else [])
    terms = signs * np.exp(logs)
    if not estimate or len(_blow_ups(terms, estimate.weight)) < _LEAST_ORDERS:
        return None
    return None if has_wrong_parity(terms, estimate.weight) else estimate


def _log_size(n: np.ndarray, k: float, alpha: float, constant: float) -> np.ndarray:
    return np.log(np.maximum(((n + alpha) / n[0]) ** (k - 1) + constant, _LEAST_SIZE))


def has_wrong_parity(terms: np.ndarray, weight: Fraction) -> bool:
    """At a whole weight, the sign at the order c is χ(c) for a character χ of that parity.

    No odd χ of conductor below 311 is 1 at every order, as for σ₂(n), and no even one below 173 is
    −1 at every order, as for Euler's φ.
    """
    for first in (0, 1) if weight.denominator == 1 else ():  # The first exponent turns the phases.
        ratios = [(-1) ** int(weight) * ratio for ratio in _blow_ups(terms, weight, first)]
        if len(ratios) >= _LEAST_ORDERS and all(ratio.real < -abs(ratio.imag) for ratio in ratios):
            return True
    return False


def has_hidden_depth(terms: np.ndarray, weight: Fraction) -> bool:
    """The d-th derivative of a form blows up like t⁻ᵏ for a k below its weight, with A/cᵏ⁻ᵈ."""
    counts = [len(_blow_ups(terms, weight - depth)) for depth in range(math.ceil(weight))]
    return counts[0] < _LEAST_ORDERS <= max(counts)


def _blow_ups(terms: np.ndarray, weight: Fraction, first: int = 0) -> list[complex]:
    """Each over A/cᵏ, at the orders c where it has about that size."""
    smooth, n = terms * window(len(terms), _SHARPNESS), first + np.arange(len(terms))
    ratios = (smooth @ waves(n, c) / smooth.sum() * c ** float(weight) for c in _ORDERS)
    return [ratio.mean() for ratio in ratios if _LEAST_RATIO < abs(ratio).mean() < _GREATEST_RATIO]
