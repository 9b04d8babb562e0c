"""The weight from the modular transformation itself, for a form that τ → −1/(Nτ) carries to itself.

With F(t) = Σ c(n)·exp(−(n + α)·t) and T = 2π/√N, such a form has |F(T·e⁻ˢ)| = e^(ks)·|F(T·eˢ)|. The
logarithm of that is linear in k and α, so each level costs one small fit.
"""

from fractions import Fraction

import numpy as np
from scipy import interpolate, special

from arithjax.qseries.identify.estimate import Estimate
from arithjax.qseries.identify.sample import Sample

_MAX_TERMS = 1500  # A choice that limits time and memory. Later terms are not read.
# That many terms of a newform reach about this level. Shrinking ones would reach further, slowly.
_MAX_LEVEL = 100_000
# F is interpolated between this many values of log t. On the corpus, the spline's largest error has
# a median of 10⁻¹⁰, and is below _ROUNDING in 83% of cases. In the others a true level may be
# missed.
_GRID_POINTS = 1500
# The grid starts at t = 10/terms. There the first missing term has weight e⁻¹⁰, far above _TAIL, so
# no usable t is left out unless the coefficients shrink.
_LEAST_DECAY = 10
_LARGEST_T_PER_TERM = 4  # The mirror image T²/t of that start is at most 4π²·terms/10 < 4·terms.
# The tail is estimated as a geometric series whose coefficients are 10 times the largest of the
# last 5 non-zero ones. That is no bound, and both values are empirical. On the corpus, margins of
# 1, 10 and 100 give 49, 73 and 71 right weights, and 1, 5 and 10 recent terms give 71, 73 and 73.
_RECENT_TERMS = 5
_TAIL_MARGIN = 10
# A t is used only if the tail is below this share of the sum of absolute values. The value is a
# choice: a larger one reaches higher levels with a looser test. On the corpus, 10⁻¹⁰ gives 67 right
# weights and 10⁻⁶ gives 76, with no wrong one.
_TAIL = 1e-8
# The allowance for rounding and the spline, as a share of the same sum. On the corpus, 10⁻¹¹ gives
# only 42 right weights, and 10⁻⁷ gives 71.
_ROUNDING = 1e-9
# The largest error of log |F| at the near points. It is large where the terms cancel, and any
# weight may fit. Right answers on the corpus have at most about 10⁻⁷. The margin of 100 is a
# choice, and the corpus has no wrong answer that only this test stops.
_MAX_TOLERANCE = 1e-5
# The least change of log |F| from one side to the other, since a constant fits k = α = 0 at every
# level. Right answers on the corpus have at least 0.03. The margin of 30 is a choice, and the
# corpus has no wrong answer that only this test stops.
_LEAST_CHANGE = 1e-3
# In tolerances, how far F must depart from A·t⁻ᵏ·exp(β/t + γ·t). Right answers on the corpus have
# at least 7·10⁴. Without this test θ₃′ gets a wrong weight, which a value of 100 already prevents.
_LEAST_BEND = 1e4
# Some point must reach this t, where each term weighs e⁻³ = 5% of the one before. On the corpus, no
# limit gives 5 more right weights but 2 wrong ones, and 6 loses 11 right ones.
_FAR_T = 3
# A level is tried if s can reach the first of these, and the near points end at the second. Both
# are choices: the error of k grows as 1/s, but a longer span needs more terms. On the corpus,
# doubling the first loses 5 right weights, halving the second loses 2, and a wider range gains
# none.
_LEAST_SPAN = 0.2
_MAX_NEAR_SPAN = 0.7
# The near and far points, as shares of their spans. They are choices. Two points fix k and α, and
# each further one is a test.
_SHARES = np.array([0.3, 0.5, 0.7, 0.85, 1.0])
_FAR_SHARES = np.array([0.4, 0.6, 0.8, 1.0])
_TINY = 1e-300  # Keeps the logarithm finite where F is 0.


def estimate_from_fricke(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    least_t, largest_t = _LEAST_DECAY / len(logs), _LARGEST_T_PER_TERM * len(logs)
    u = np.linspace(np.log(least_t), np.log(largest_t), _GRID_POINTS)
    t, sizes = np.exp(u), logs - np.outer(np.exp(u), np.arange(len(logs)))
    scales = special.logsumexp(sizes, axis=1)
    shares = np.exp(sizes - scales[:, None]) @ signs
    recent = logs[np.flatnonzero(signs)[-_RECENT_TERMS:]].max()
    log_tails = recent - len(logs) * t + np.log(_TAIL_MARGIN / -np.expm1(-t)) - scales
    if not (is_known := log_tails < np.log(_TAIL)).any():
        return None
    least = is_known.argmax()
    first = u[least]
    levels = np.arange(1, min(int((2 * np.pi / np.exp(first + _LEAST_SPAN)) ** 2), _MAX_LEVEL) + 1)
    if not len(levels):
        return None
    centres = np.log(2 * np.pi / np.sqrt(levels))[:, None]
    # The near points fit k and α, and the far ones bring the later terms into the test.
    s = np.hstack(
        [np.minimum(centres - first, _MAX_NEAR_SPAN) * _SHARES, (centres - first) * _FAR_SHARES]
    )
    near, last = slice(len(_SHARES)), len(_SHARES) - 1
    points = np.array([centres - s, centres + s])
    share, scale = interpolate.CubicSpline(u, [shares, scales], axis=1)(points)
    share = abs(share) + _TINY
    tolerances = ((np.exp(np.interp(points, u, log_tails)) + _ROUNDING) / share).sum(0)
    values = np.log(share) + scale
    changes = np.subtract(*values)
    gaps = np.subtract(*np.exp(points))  # Then changes = k·s + α·gaps.

    if exponent is None:
        design = np.stack([s, gaps], axis=-1)[:, near]
        alphas = np.round(24 * (np.linalg.pinv(design) @ changes[:, near, None])[:, 1]) / 24
    else:
        alphas = np.full_like(centres, float(exponent))
    weights = (changes - alphas * gaps) / s
    errors = (tolerances + _ROUNDING * abs(changes)) / s
    holds = (abs(weights - np.round(2 * weights[:, last, None]) / 2) <= errors).all(1)
    holds &= tolerances[:, near].max(1) < _MAX_TOLERANCE
    holds &= abs(changes[:, last]) > _LEAST_CHANGE
    # Where A·t⁻ᵏ·exp(β/t + γ·t) holds on both sides, any centre seems to fit, at twice the weight.
    plain, totals = np.stack([np.ones_like(s), np.cosh(s)], axis=-1), np.add(*values)[..., None]
    bends = abs(totals - plain @ (np.linalg.pinv(plain) @ totals))[:, :, 0]
    holds &= (bends > _LEAST_BEND * tolerances).any(1)
    # One factor may hide in that way if no point gets far out. There only q + … is believed.
    holds &= (points.max((0, 2)) >= np.log(_FAR_T)) | (alphas[:, 0] == 1)
    if not holds.any():
        return None
    best = holds.argmax()
    return Estimate(
        "modular transformation",
        float(weights[best, last]),
        float(errors[best, near].max()),
        int(levels[best]),
        Fraction(round(24 * alphas[best, 0]), 24) if exponent is None else exponent,
        int(np.flatnonzero(sizes[least] - scales[least] > np.log(_TAIL))[-1]) + 1,
    )
