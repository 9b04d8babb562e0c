"""The points at which h is computed, and how far a truncated sum can be trusted at each."""

import functools
import math
from typing import NamedTuple

import numpy as np
from scipy.special import lambertw, loggamma

from arithjax.lfunctions.dirichlet_series import num_terms

MIN_CONDUCTOR = 11  # No newform of weight 2 and trivial character has a smaller one.
# In u. A choice: a smaller step costs time, and a larger one needs a larger _ROUNDING.
STEP = 1 / 32
# The decays and the y below are those of weight 2. ``decay_in`` gives them in any other.
_LARGEST_Y = 40  # There h is about 40·e⁻⁴⁰ = 2·10⁻¹⁶, which is below rounding.
# The decay at y is terms·y, so the last known term has weight exp(−decay). With 100 primes, the
# bound on the tail is 3.7 at a decay of 4, and a typical h peaks at 0.4. A smaller y tests nothing.
_SMALLEST_DECAY = 4
_LARGEST_DECAY = 80  # A weight below e⁻⁸⁰ = 2·10⁻³⁵ is far below rounding, and is set to 0.
_TAIL_REACH = 12  # The tail is summed to this many times the terms. Later weights are below e⁻⁴⁸.
_TAIL_BLOCKS = 300  # Each takes its first weight, so any number gives a bound, and more tighten it.
# The least decay at the centre of a conductor that counts as decided. With 100 primes the tolerance
# there is 3·10⁻¹⁰. At 22 it is 10⁻⁷, and noise passes a few times in a million. The largest
# decidable conductor falls as the square of this value.
_DECAY_TO_DECIDE = 28
# The error of rounding and interpolation, relative to 1 plus the sum of Deligne's bounds on the
# terms. Midway between grid points, the largest on 1,037 curves with 100 primes is 7·10⁻¹⁴.
_ROUNDING = 1e-13
# Rounded traces have independent errors, which move h by about the precision times the root of the
# sum of the terms' squares. Deligne's bounds stand for the terms, and this is the margin over that.
_PRECISION_MARGIN = 2
# The next conductor after N moves h by about 1/N. This keeps that well above the tolerance, which
# near the centre is some ten times the precision.
_CONDUCTOR_TIMES_PRECISION = 0.01
# Rows of larger y have fewer non-zero weights. The number of bands is a choice that affects only
# speed: more of them skip more zeros, but make smaller matrix products.
_BANDS = 6
_STENCIL = np.arange(-5, 7)
_LAGRANGE = np.linalg.inv(np.vander(_STENCIL - 0.5, increasing=True))


class Grid(NamedTuple):
    """A position counts steps in u from the first point."""

    weight: int
    ys: np.ndarray
    bands: list[np.ndarray]  # The weights (points, terms) of h, each without its trailing zeros.
    errors: np.ndarray  # A bound on the error of h for a true newform.

    @property
    def terms(self) -> int:
        return self.bands[0].shape[1]

    @property
    def min_conductor(self) -> int:
        return min_conductor(self.weight)

    def h(self, coefficients: np.ndarray) -> np.ndarray:
        """At every point, from a_n as (rows, terms)."""
        return _weighted(self.bands, coefficients.astype(float, copy=False))

    def centre(self, conductor: np.ndarray) -> np.ndarray:
        return np.log(2 * np.pi / np.sqrt(conductor) / self.ys[0]) / STEP

    def conductor(self, centre: np.ndarray) -> np.ndarray:
        return (2 * np.pi / self.y(centre)) ** 2

    def y(self, position: np.ndarray) -> np.ndarray:
        return self.ys[0] * np.exp(STEP * position)

    def tolerance(self, position: np.ndarray) -> np.ndarray:
        """A bound on the error of h there, together with that at any later position."""
        index = np.floor(position).astype(int)
        return np.where(index < -_STENCIL[0], np.inf, 2 * self.errors.take(index, mode="clip"))


def min_conductor(weight: int) -> int:
    return MIN_CONDUCTOR if weight == 2 else 1


def log_scales(weight: int, ys: np.ndarray) -> np.ndarray:
    """The logarithm of the factor y^(k/2)/Γ(k/2) in h."""
    return weight / 2 * np.log(ys) - math.lgamma(weight / 2)


def decay_in(weight: int, decay: float) -> float:
    """The x beyond the peak at which x^(k/2)·e⁻ˣ/Γ(k/2) is as small as weight 2's is at ``decay``.

    >>> round(decay_in(24, 28))
    55
    """
    if weight == 2:
        return decay
    half = weight / 2
    root = (decay * math.exp(-decay) * math.gamma(half)) ** (1 / half)
    return -half * lambertw(-root / half, -1).real


@functools.lru_cache(maxsize=1)
def make_grid(num_primes: int, weight: int = 2, precision: float = 0.0) -> Grid:
    """``precision`` bounds the error of each a_p/p^((k − 1)/2)."""
    terms = num_terms(num_primes)
    least, most = decay_in(weight, _SMALLEST_DECAY) / terms, decay_in(weight, _LARGEST_Y)
    ys = np.exp(np.arange(math.log(least), math.log(most) + STEP, STEP))
    bands = [_weights(weight, part, terms) for part in np.array_split(ys, _BANDS)]
    end = _TAIL_REACH * terms
    bounds = _divisor_counts(end) * np.sqrt(np.arange(end)) ** (weight - 1)  # Deligne's.
    starts = terms + np.unique(np.geomspace(1, end - terms - 1, _TAIL_BLOCKS).astype(int))
    scales = log_scales(weight, ys)[:, None]
    errors = np.exp(scales - np.outer(ys, starts)) @ np.add.reduceat(bounds, starts)
    errors += _ROUNDING * _roughness(weight) * (1 + _weighted(bands, bounds[None, 1:])[0])
    if precision:
        squares = _weighted([band**2 for band in bands], bounds[None, 1:] ** 2)[0]
        errors += _PRECISION_MARGIN * precision * np.sqrt(squares)
    return Grid(weight, ys, bands, np.maximum.accumulate(errors[::-1])[::-1])


def _roughness(weight: int) -> float:
    """How much larger than in weight 2 the error of interpolation is.

    h is a sum of waves exp(itu) of size about |Γ(k/2 + it)|/Γ(k/2), and a stencil of m points errs
    on each in proportion to tᵐ.
    """
    t = np.arange(1, 100.0)
    ours, usual = (
        t ** len(_STENCIL) @ np.exp(loggamma(k / 2 + 1j * t).real - math.lgamma(k / 2))
        for k in (weight, 2)
    )
    return max(ours / usual, 1)


def _weights(weight: int, ys: np.ndarray, terms: int) -> np.ndarray:
    largest = decay_in(weight, _LARGEST_DECAY)
    weights = np.zeros((len(ys), min(terms, int(largest / ys[0]))))
    for row, y, log_scale in zip(weights, ys, log_scales(weight, ys), strict=True):
        kept = row[: int(largest / y)]
        kept[:] = np.exp(log_scale - y * np.arange(1, len(kept) + 1))
    return weights


def _weighted(bands: list[np.ndarray], coefficients: np.ndarray) -> np.ndarray:
    return np.hstack([coefficients[:, : band.shape[1]] @ band.T for band in bands])


@functools.lru_cache(maxsize=256)
def decidable_conductor(num_primes: int, weight: int = 2, precision: float = 0.0) -> int:
    """The largest conductor that this many traces can confirm or exclude."""
    most = (2 * math.pi * num_terms(num_primes) / decay_in(weight, _DECAY_TO_DECIDE)) ** 2
    return int(min(most, _CONDUCTOR_TIMES_PRECISION / precision) if precision else most)


def interpolate(
    values: np.ndarray, rows: np.ndarray, centres: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """``values[row]`` at centre + offset, for whole offsets, and the grid values around each."""
    whole = np.floor(centres).astype(int)
    weights = np.vander(centres - whole - 0.5, len(_STENCIL), increasing=True) @ _LAGRANGE
    indices = np.clip(whole[:, None, None] + offsets[:, None] + _STENCIL, 0, values.shape[1] - 1)
    around = values.take(indices + values.shape[1] * rows[:, None, None])
    return (around @ weights[..., None])[..., 0], around


def _divisor_counts(limit: int) -> np.ndarray:
    counts = np.zeros(limit)
    for d in range(1, math.isqrt(limit - 1) + 1):
        counts[d * d] += 1
        counts[d * d + d :: d] += 2
    return counts
