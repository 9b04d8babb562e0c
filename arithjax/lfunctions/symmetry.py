"""Where the smoothed sums come nearest to the symmetry of a functional equation.

For conductor N and root number ε, S(X₀·t) + ε·S(X₀/t) = L(E, 1) at every t, where X₀ = √N/2π.
This is a least-squares fit that runs on the device, as an input for a network. It always finds
some centre X₀, and so decides nothing: the exact test is in ``converse``.
"""

import functools
import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.lfunctions.dirichlet_series import num_terms, smoothing_scales
from arithjax.primes import first_primes

VANISHING_SCALE = 0.1  # There a sum is about its first term, e⁻¹⁰.

_LEAST_CENTRE = math.log(math.sqrt(10) / (2 * math.pi))  # No curve has a conductor below 11.
# log t runs up to where the scales end, and at least to 3. With 1,229 primes that leaves the
# centres up to conductor 600,000.
_LEAST_REACH = 3
# The next six are choices. With them the sign was right on all of 2,067 curves of conductor up to
# 500,000, none from a test split.
_NUM_OFFSETS = 8
_STEP = 0.1  # In log X₀. Within a step the residual is taken to be linear.
_SPLINE_DEGREE = 7
_ROUNDING = 1e-4  # The error of a sum from float32 and from the spline.
# Sums that have settled are symmetric about any centre. So a misfit is scaled up unless moving
# log X₀ by 1 would raise it by this much.
_LEAST_SHARPNESS = 1000
_LEAST_MISFIT = 0.1  # The noise alone gives about 1, so far less is luck.
_INTEGRATION_POINTS = 200


class _Maps(NamedTuple):
    """Linear maps from the sums, each as (…, centres, scales)."""

    centres: np.ndarray
    residuals: np.ndarray  # (signs, value or slope by log X₀, offsets, …), in units of the noise
    taylor: np.ndarray  # (orders, value or slope, …)


def best_symmetries(
    sums: jax.Array, num_primes: int, num_scales: int, num_doubtful: int
) -> jax.Array:
    """The best fit for ε = 1 and for ε = −1, as (curves, 2, 4).

    ``sums`` are the ``smoothed_sums`` with these arguments, down to ``VANISHING_SCALE``. A fit is
    its misfit, log X₀, and the first two Taylor coefficients at s = 1 of X₀ˢ⁻¹·Γ(s)·L(E, s) that
    its sign allows.
    """
    maps, rows, fits = _maps(num_primes, num_scales, num_doubtful), jnp.arange(len(sums)), []
    for parity, of_sign in enumerate(maps.residuals):
        values, slopes = (_at_each_offset(sums, weights) for weights in of_sign)
        sharpness = _mean_product(slopes, slopes) + _LEAST_MISFIT
        shifts = jnp.clip(-_mean_product(values, slopes) / sharpness, -_STEP / 2, _STEP / 2)
        residuals = values + shifts[None] * slopes
        misfits = _mean_product(residuals, residuals) + _LEAST_MISFIT
        misfits *= jnp.maximum(_LEAST_SHARPNESS / sharpness, 1)

        case, step = jnp.divmod(misfits.reshape(len(sums), -1).argmin(1), len(maps.centres))
        shift, weights = shifts[rows, case, step], jnp.asarray(maps.taylor[parity::2])[:, :, step]
        coefficients = [value + shift * slope for value, slope in _dot(weights, sums[rows, case])]
        centre = jnp.asarray(maps.centres)[step] + shift
        fits.append(jnp.stack([misfits[rows, case, step], centre, *coefficients], axis=1))
    return jnp.stack(fits, axis=1)


def _at_each_offset(sums: jax.Array, weights: np.ndarray) -> jax.Array:
    """As (offsets, curves, cases, centres). One einsum is three times slower on the CPU."""
    flat = sums.reshape(-1, sums.shape[-1])
    products = jnp.stack([jnp.matmul(flat, x.T, precision="highest") for x in weights])
    return products.reshape(len(weights), *sums.shape[:2], -1)


def _mean_product(a: jax.Array, b: jax.Array) -> jax.Array:
    """Over the first axis. As a reduction it is three times slower on the CPU."""
    return functools.reduce(jnp.add, map(jnp.multiply, a, b, strict=True)) / len(a)


def _dot(weights: jax.Array, sums: jax.Array) -> jax.Array:
    return jnp.einsum("...rs,rs->...r", weights, sums, precision="highest")


@functools.lru_cache(maxsize=2)
def _maps(num_primes: int, num_scales: int, num_doubtful: int) -> _Maps:
    from scipy.interpolate import make_interp_spline  # Slow to import.

    scales = smoothing_scales(num_primes, num_scales, VANISHING_SCALE)
    knots, noise = np.log(scales), _noise(scales, num_primes, num_doubtful)
    spline = make_interp_spline(knots, np.eye(len(knots)), min(_SPLINE_DEGREE, len(knots) - 1))
    last = max(knots[-1] - _LEAST_REACH, _LEAST_CENTRE)
    centres = np.arange(_LEAST_CENTRE, last + _STEP / 2, _STEP)

    def sums_at(offsets: np.ndarray) -> np.ndarray:
        """As (value or slope, centres, offsets, scales)."""
        points = np.clip(centres[:, None] + offsets, knots[0], knots[-1])
        return np.stack([spline(points), spline(points, 1)])

    offsets, residuals = np.linspace(0, knots[-1] - centres, _NUM_OFFSETS + 1, axis=1), []
    for sign in (1, -1):
        central_values = sums_at(offsets) + sign * sums_at(-offsets)
        changes = central_values[:, :, 1:] - central_values[:, :, :1]
        covariance = changes[0] @ noise @ changes[0].mT + _ROUNDING**2 * np.eye(_NUM_OFFSETS)
        residuals.append(np.linalg.solve(np.linalg.cholesky(covariance), changes).swapaxes(1, 2))

    # The coefficient of order r + 1 is 2·∫ S(X₀·e⁻ᵘ)·uʳ/r! du over u > 0.
    u = np.linspace(0, centres[-1] - knots[0], _INTEGRATION_POINTS)
    lower, powers = sums_at(-u), (u[:, None] ** r / math.factorial(r) for r in range(3))
    taylor = 2 * np.stack([lower[:, :, 0], *(np.trapezoid(lower * x, u, axis=2) for x in powers)])
    maps = centres, np.stack(residuals), taylor
    return _Maps(*(np.where(abs(x) < 1e-12, 0, x).astype(np.float32) for x in maps))


def _noise(scales: np.ndarray, num_primes: int, num_doubtful: int) -> np.ndarray:
    """The covariance of the sums' errors, with each wrong a_n/n taken as independent.

    A missing term has variance about 1/n. A prime that was taken as good is bad with probability
    1/p, and then each a_n/n with p² | n is off by about 1/√n.
    """
    terms = num_terms(num_primes)
    n = np.arange(1, 3 * terms)  # Later terms have weights below e⁻¹².
    chances = (n > terms).astype(float)
    for p in first_primes(num_primes)[num_doubtful:].tolist():
        chances[p * p - 1 : terms : p * p] += 1 / p
    weights = np.exp(-n / scales[:, None])
    return (weights * chances / n) @ weights.T
