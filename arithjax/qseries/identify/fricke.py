"""The weight from the modular transformation itself, for a form that τ → −1/(Nτ) carries to itself.

With F(t) = Σ c(n)·exp(−(n + α)·t) and T = 2π/√N, such a form has |F(T·e⁻ˢ)| = e^(ks)·|F(T·eˢ)|. The
logarithm of that is linear in k and α, so each level costs one small fit.
"""

from fractions import Fraction

import numpy as np
from scipy import interpolate, special

from arithjax.qseries.identify.estimate import Estimate
from arithjax.qseries.identify.sample import Sample

_MAX_TERMS = 1500
_GRID_POINTS = 1500
_TAIL = 1e-8  # Relative to the sum of absolute values, as is the next.
_ROUNDING = 1e-9
_MAX_TOLERANCE = 1e-5
_LEAST_BEND = 1e4  # In tolerances.
_FAR_T = 3
_SPANS = (0.2, 0.7)  # The least and the greatest s.
_SHARES = np.array([0.3, 0.5, 0.7, 0.85, 1.0])
_FAR_SHARES = np.array([0.4, 0.6, 0.8, 1.0])


def estimate_from_fricke(sample: Sample, exponent: Fraction | None) -> Estimate | None:
    logs, signs = sample.logs[:_MAX_TERMS], sample.signs[:_MAX_TERMS]
    u = np.linspace(np.log(10 / len(logs)), np.log(4 * len(logs)), _GRID_POINTS)
    t, sizes = np.exp(u), logs - np.outer(np.exp(u), np.arange(len(logs)))
    scales = special.logsumexp(sizes, axis=1)
    shares = np.exp(sizes - scales[:, None]) @ signs
    recent = logs[np.flatnonzero(signs)[-5:]].max()
    log_tails = recent - len(logs) * t + np.log(10 / -np.expm1(-t)) - scales
    if not (is_known := log_tails < np.log(_TAIL)).any():
        return None
    first = u[is_known.argmax()]
    levels = np.arange(1, int((2 * np.pi / np.exp(first + _SPANS[0])) ** 2) + 1)
    if not len(levels):
        return None
    centres = np.log(2 * np.pi / np.sqrt(levels))[:, None]
    # The near points fit k and α, and the far ones bring the later terms into the test.
    s = np.hstack(
        [np.minimum(centres - first, _SPANS[1]) * _SHARES, (centres - first) * _FAR_SHARES]
    )
    near, last = slice(len(_SHARES)), len(_SHARES) - 1
    points = np.array([centres - s, centres + s])
    share, scale = interpolate.CubicSpline(u, [shares, scales], axis=1)(points)
    share = abs(share) + 1e-300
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
    holds &= (tolerances[:, near].max(1) < _MAX_TOLERANCE) & (abs(changes[:, last]) > 1e-3)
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
    )
