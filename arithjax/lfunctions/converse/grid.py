"""The points at which h is computed, and how far a truncated sum can be trusted at each."""

import functools
import math
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.dirichlet_series import num_terms

# In u. A choice: a smaller step costs time, and a larger one needs a larger _ROUNDING.
STEP = 1 / 32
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
# Rows of larger y have fewer non-zero weights. The number of bands is a choice that affects only
# speed: more of them skip more zeros, but make smaller matrix products.
_BANDS = 6
_STENCIL = np.arange(-5, 7)
_LAGRANGE = np.linalg.inv(np.vander(_STENCIL - 0.5, increasing=True))


class Grid(NamedTuple):
    """A position counts steps in u from the first point."""

    ys: np.ndarray
    bands: list[np.ndarray]  # The weights (points, terms) of h, each without its trailing zeros.
    errors: np.ndarray  # A bound on the error of h for a true newform.

    @property
    def terms(self) -> int:
        return self.bands[0].shape[1]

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


@functools.lru_cache(maxsize=1)
def make_grid(num_primes: int) -> Grid:
    terms = num_terms(num_primes)
    ys = np.exp(np.arange(math.log(_SMALLEST_DECAY / terms), math.log(_LARGEST_Y) + STEP, STEP))
    bands = [_weights(part, terms) for part in np.array_split(ys, _BANDS)]
    end = _TAIL_REACH * terms
    # Deligne's bound is |a_n| ≤ d(n)·√n.
    bounds = _divisor_counts(end) * np.sqrt(np.arange(end))
    starts = terms + np.unique(np.geomspace(1, end - terms - 1, _TAIL_BLOCKS).astype(int))
    tails = ys * (np.exp(-np.outer(ys, starts)) @ np.add.reduceat(bounds, starts))
    return Grid(ys, bands, tails + _ROUNDING * (1 + _weighted(bands, bounds[None, 1:])[0]))


def _weights(ys: np.ndarray, terms: int) -> np.ndarray:
    weights = np.zeros((len(ys), min(terms, int(_LARGEST_DECAY / ys[0]))))
    for row, y in zip(weights, ys, strict=True):
        kept = row[: int(_LARGEST_DECAY / y)]
        kept[:] = y * np.exp(-y * np.arange(1, len(kept) + 1))
    return weights


def _weighted(bands: list[np.ndarray], coefficients: np.ndarray) -> np.ndarray:
    return np.hstack([coefficients[:, : band.shape[1]] @ band.T for band in bands])


def decidable_conductor(num_primes: int) -> int:
    """The largest conductor that this many traces can confirm or exclude."""
    return int((2 * math.pi * num_terms(num_primes) / _DECAY_TO_DECIDE) ** 2)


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
