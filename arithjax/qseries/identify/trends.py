"""Fitting a law of growth to coefficients that oscillate about it.

The parameters are those at which coefficient over law has no polynomial trend, under a smooth
window that keeps the oscillations out. Several windows give an error bar.
"""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy import optimize

from arithjax.qseries.identify.estimate import window

Parameters = dict[str, float]

# A fit has up to three parameters and the factor C, so it needs four terms or more. Asking for two
# spare ones is a choice: more would refuse short series, and fewer would trust them more.
_MIN_TERMS = 6
# A window's sharpness is scaled by (terms/48)^0.4, up to 2.5 times, which 475 terms reach. A
# sharper window lets less oscillation through, but gives fewer terms much weight. The three values
# are choices. Without the scaling, growth.py has 72 right weights on the corpus instead of 76.
_USUAL_TERMS = 48
_SHARPENING_POWER = 0.4
_MAX_SHARPENING = 2.5
# Terms whose logarithms span more than this are divided by the whole law. The value is a choice
# between two worse extremes: on the corpus, always doing so leaves growth.py 67 right weights
# instead of 76, and never doing so gives the Catalan numbers a weight.
_MAX_LEVELLED_LOG = 20
# The range of α. The laws take log(n + α), so n + α must stay positive. Both ends are otherwise
# choices, and a fit that stops at either is refused.
_LEAST_X = 0.1
_MAX_ALPHA = 1e3
# Near rounding, so that a flat direction does not stop the solver early.
_GRADIENT_TOLERANCE = 1e-15
_MAX_EVALUATIONS = 60  # On the corpus, 99% of the fits that converge take at most 17.
# There are as many trends as parameters, so a solution leaves none but for the solver's error. Of
# 4,403 fits on the corpus, 2,548 end below 10⁻⁸, and all the others above 10⁻⁶.
_MAX_TREND = 1e-6


class Law(NamedTuple):
    """c(n) ≈ C(n)·exp(log_size(n, **parameters)), for an unknown C that has the given period.

    Each of the ``stages`` frees more parameters, from their ``start``, within their ``ranges``.
    """

    log_size: Callable[..., np.ndarray]
    period: int
    start: Parameters
    ranges: Mapping[str, tuple[float, float]]
    stages: tuple[tuple[str, ...], ...]


class _Window(NamedTuple):
    first: int  # The first term used.
    share: float  # It ends after this share of the terms.
    sharpness: float  # At _USUAL_TERMS terms.
    levelling: float  # The terms are divided by this power of the law.


# The first gives the estimate. The others vary each of its settings, so that their spread is an
# error bar. The values are choices: windows that differ more widen the bar and refuse more series.
_WINDOWS = (
    _Window(2, 1, 3, 0.5),
    _Window(3, 1, 2.6, 0.3),
    _Window(2, 1, 3.3, 0.7),
    _Window(2, 0.9, 2.7, 0.5),
)


def fit_law(logs: np.ndarray, signs: np.ndarray, law: Law, skipped: int = 0) -> list[Parameters]:
    """A fit under each window, or none. The first ``skipped`` terms are left out."""
    fits = [law.start]
    steps = [(_WINDOWS[0], names) for names in law.stages[:-1]]
    for shape, names in steps + [(shape, law.stages[-1]) for shape in _WINDOWS]:
        n = np.arange(max(shape.first, skipped), round(shape.share * len(logs)))
        n = n[n + fits[-1]["alpha"] > 0]
        if len(n) < _MIN_TERMS or not signs[n].any():
            return []
        found, is_solved = _solve(logs[n], signs[n], n, shape, law, fits[-1], names)
        if not is_solved and len(fits) > len(steps):
            return []
        fits.append(found)
    return fits[-len(_WINDOWS) :]


def waves(n: np.ndarray, period: int) -> np.ndarray:
    """A column for each primitive root of unity of that order, up to conjugation."""
    turns = [a / period for a in range(period // 2 + 1) if math.gcd(a, period) == 1]
    return np.exp(2j * np.pi * np.outer(n, turns))


def _solve(
    logs: np.ndarray,
    signs: np.ndarray,
    n: np.ndarray,
    shape: _Window,
    law: Law,
    start: Parameters,
    names: tuple[str, ...],
) -> tuple[Parameters, bool]:
    sharpening = min((len(n) / _USUAL_TERMS) ** _SHARPENING_POWER, _MAX_SHARPENING)
    sharpness = shape.sharpness * sharpening
    roots_of_unity, weights = waves(n, law.period), window(len(n), sharpness)
    if law.period > 2:
        cycle = np.hstack([roots_of_unity.real, roots_of_unity.imag])
    else:  # The roots are ±1.
        cycle = roots_of_unity.real
    trends = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(n)), len(names))[:, 1:]
    # Over a wide range of sizes, only full levelling leaves the window its width.
    levelling = 1 if np.ptp(logs[signs != 0]) > _MAX_LEVELLED_LOG else shape.levelling

    def parameters(values: np.ndarray) -> Parameters:
        return start | dict(zip(names, values.tolist(), strict=True))

    def trend(values: np.ndarray) -> np.ndarray:
        sizes = law.log_size(n, **parameters(values))
        roots = np.sqrt(weights * np.exp((1 - levelling) * (sizes - sizes.max())))
        ratios = signs * np.exp(logs - sizes - (logs - sizes).max()) * roots
        periodic = cycle * roots[:, None]
        steady = periodic @ np.linalg.lstsq(periodic, ratios)[0]
        design = np.hstack([steady[:, None] * trends, periodic])
        return np.linalg.lstsq(design, ratios)[0][: len(names)]

    ranges = {**law.ranges, "alpha": (_LEAST_X - n[0], _MAX_ALPHA)}
    bounds = np.array([ranges[name] for name in names]).T
    guess = np.clip([start[name] for name in names], *bounds)
    found = optimize.least_squares(
        trend,
        guess,
        bounds=bounds,
        method="dogbox",
        x_scale="jac",
        gtol=_GRADIENT_TOLERANCE,
        max_nfev=_MAX_EVALUATIONS,
    )
    is_solved = abs(found.fun).max() < _MAX_TREND and not found.active_mask.any()
    return parameters(found.x), is_solved and found.jac.any(0).all()
