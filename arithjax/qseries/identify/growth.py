"""The weight k from Rademacher's leading term, c(n) ≈ C·x^((k−1)/2)·I_|1−k|(b·√x) at x = n + α.

C may be periodic in n. Where the growth is steep the later terms are tiny, so the fit must hardly
move with its range. That turns away mixed mock forms, whose second term does not oscillate.
"""

from fractions import Fraction

import numpy as np
from flint import fmpz_poly
from scipy import special

from arithjax.qseries.eta import eta_power
from arithjax.qseries.identify.cusp_limit import has_hidden_depth, has_wrong_parity
from arithjax.qseries.identify.estimate import LEAST_ERROR, Estimate, from_spread, window
from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.identify.trends import Law, fit_law, waves

_METHOD = "Rademacher growth"
_MAX_TERMS = 2000  # A choice that limits the time. Later terms are not read.
# The longest period tried for C, and how many times it must fit into the terms. Both are choices: a
# longer period covers more forms, but has more amplitudes to fit. On the corpus, a limit of 1 gives
# 68 right weights, 4 gives 74, and 12 gives 76.
_MAX_PERIOD = 12
_LEAST_REPEATS = 3
_PERIOD_SHARPNESS = 1.5  # A choice. From 0 to 3, it gives the same counts on the corpus.
# The least b·√n at the last term. Growth like nᵖ shows as about 2.6·p, so this turns away series
# that grow no faster than about n, and saves their fit. The value is a choice: on the corpus, 0
# gives the same counts, and 10 loses 12 right weights.
_GENTLE = 3
# Above this b·√n, growth is steep. A second Rademacher term with half the exponent is then e⁻¹⁵ of
# the first, or less. On the corpus, 15 loses 7 right weights, and never treating growth as steep
# gives the quasimodular E₂/Δ a wrong one.
_STEEP = 30
# At the starting weight k = 1/2 the law is about exp(b·√n)/√n. The divisor lowers the slope against
# √n, taken from n/3 to n, by ½·log 3/(1 − 1/√3) = 1.3 over √n. The first guess of b adds that back.
_RATE_CORRECTION = 1.3
# How far a fitted |α| may exceed the order of the pole that b implies. A larger α only mimics other
# growth. On the corpus, 0.5 loses 34 right weights, and no limit gives partitions into squares a
# weight.
_MAX_EXPONENT = 1.5
# Choices that keep the solver finite. A fit that stops at an end is refused, so a weight beyond
# ±500 is never estimated.
_RANGES = {"k": (-500, 500), "b": (1e-2, 1e5)}
# A second polar term, or a factor that starts late, drifts without oscillating, so the windows
# agree on a wrong weight. The narrowest such bar on the tuning series was 0.08.
_MAX_ERROR = 0.05
# From two thirds of the terms to all of them, a true form's miss shrinks exponentially, typically
# by 7. A correction in 1/n or 1/n², which no such form has, shrinks by at most (3/2)² = 2.25.
_LEAST_GAIN = 3
_MAX_NUMERATOR_WEIGHT = 18  # Above it, a blow-up of 7⁻ᵏ is lost in the rounding of a float.
_TINY = 1e-300  # Keeps the logarithm finite where the Bessel function underflows.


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
        {"k": 0.5, "b": rate + _RATE_CORRECTION / roots[-1], "alpha": float(exponent or 0)},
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
    head, skipped = slice(len(logs) - third + 1), third // 2 if is_steep else 0
    earlier = fit_law(logs[head], signs[head], law._replace(start=fits[0]), skipped)[:1]
    estimate = from_spread(_METHOD, [fit["k"] for fit in fits + (earlier if is_steep else [])])
    if not estimate or estimate.error > _MAX_ERROR or (is_steep and not earlier):
        return None
    miss = estimate.value - estimate.weight
    gains = ((fit["k"] - estimate.weight) / miss for fit in earlier if abs(miss) > LEAST_ERROR)
    is_drifting = any(1 < gain < _LEAST_GAIN for gain in gains)
    is_false = is_drifting or _has_false_numerator(sample, estimate.weight, fits[0]["b"])
    return None if is_false else estimate


def _has_false_numerator(sample: Sample, weight: Fraction, b: float) -> bool:
    """Whether f = g/ηʳ, for the r that grows at the rate b, and a g that has not this weight.

    A g of weight 0 cannot stay bounded, as a false theta function does. Nor can g be like σ₂(n),
    or be a derivative.
    """
    length, power = min(len(sample), _MAX_TERMS), round(1.5 * (b / np.pi) ** 2)
    weight += Fraction(power, 2)
    if not 0 <= weight <= _MAX_NUMERATOR_WEIGHT:
        return False
    eta = eta_power(power, length).polynomial.numer()
    numerator = fmpz_poly(sample.terms[:length]).mul_low(eta, length)
    terms = [int(numerator[n]) for n in range(length)]
    largest = max(map(abs, terms))
    if weight == 0:
        return largest == max(map(abs, terms[: length // 2]))
    scaled = np.array([term / largest for term in terms])
    return has_wrong_parity(scaled, weight) or has_hidden_depth(scaled, weight)


def _log_size(n: np.ndarray, k: float, b: float, alpha: float) -> np.ndarray:
    x = n + alpha
    z = b * np.sqrt(x)
    return (k - 1) / 2 * np.log(x) + z + np.log(special.ive(abs(1 - k), z) + _TINY)


def _dominant_period(levelled: np.ndarray, signs: np.ndarray) -> int:
    """The order of the root of unity at which the series is largest."""
    n = np.arange(len(signs) // 4, len(signs))
    values = signs[n] * np.exp(levelled[n] - levelled[n].max()) * window(len(n), _PERIOD_SHARPNESS)
    periods = range(1, min(_MAX_PERIOD, len(n) // _LEAST_REPEATS) + 1)
    return max(periods, key=lambda period: abs(values @ waves(n, period)).max())
