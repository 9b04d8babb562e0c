"""The points at which h is computed, and how far a truncated sum can be trusted at each."""

import functools
import math
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.dirichlet_series import num_terms

STEP = 1 / 32
_LARGEST_Y = 40  # Beyond it h is below rounding.
_SMALLEST_DECAY = 4  # Where the last known term has weight e⁻⁴, the tail drowns everything.
_DECAY_TO_DECIDE = 28  # At 22, noise passes a few times in a million.
_ROUNDING = 1e-13  # Relative to the sum of absolute values. It covers the interpolation too.
_STENCIL = np.arange(-5, 7)
_LAGRANGE = np.linalg.inv(np.vander(_STENCIL - 0.5, increasing=True))


class Grid(NamedTuple):
    """A position counts steps in u from the first point."""

    ys: np.ndarray
    weights: np.ndarray  # (points, terms): h = weights @ a
    errors: np.ndarray  # A bound on the error of h for a true newform.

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
    decays = np.outer(ys, np.arange(1, terms + 1))
    weights = np.exp(-decays, where=decays < 80, out=np.zeros_like(decays)) * ys[:, None]
    # Deligne's bound is |a_n| ≤ d(n)·√n.
    bounds = _divisor_counts(12 * terms) * np.sqrt(np.arange(12 * terms))
    starts = terms + np.unique(np.geomspace(1, 11 * terms - 1, 300).astype(int))
    tails = ys * (np.exp(-np.outer(ys, starts)) @ np.add.reduceat(bounds, starts))
    return Grid(ys, weights, tails + _ROUNDING * (1 + weights @ bounds[1 : terms + 1]))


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
