"""The search for centres of symmetry: a coarse pass over all conductors, then bisection.

A range of conductors is dropped only if its residual exceeds the tail's bound plus all that moving
the centre across the range could change. The first is a strict bound, and the second is estimated
from the slope of h, with a margin.
"""

import functools
import math
from typing import Any, NamedTuple

import jax
import numpy as np

from arithjax.lfunctions.converse.grid import Grid, interpolate
from arithjax.lfunctions.dirichlet_series import from_euler_factors

# The distances s, in grid steps, at which h(c − s) and h(c + s) are compared. A true centre passes
# at any. These are a choice, and each costs time and removes false centres: on Sato–Tate noise with
# 100 primes, 1 case in 57 passes the coarse test at the first, 1 in 210 at the first three, and 1
# in 6,300 at all six.
_OFFSETS = np.array([3, 8, 15, 24, 36, 52])
_SIGNS = np.array([1, -1])
_PARTS = 4  # Each round cuts a range into this many. A choice: more means fewer but larger rounds.
_GROUP = 128  # Hypotheses whose arrays stay in the processor's cache.
# Moving a true centre by δ changes the residual by about 2δ·|h′|, and δ is at most half the range.
# So a margin of 1 would do if h′ were known, but it is estimated from differences on the grid. Of
# 1,037 curves of conductor up to 15,000 with 100 primes, a margin of 1 loses 5, and 2 loses none.
_SLOPE_MARGIN = 2
# |h| must exceed this many tolerances at some offset, since an h within its tolerance of 0 is
# symmetric about any centre. With 100 primes, true centres reach over 50,000 tolerances, even near
# the largest decidable conductor. With 400 primes, the 45 classes of conductor below 60 get some
# 200,000 false matches without this test, and none with a value of 1 or 10.
_LEAST_SIGNAL = 10


class Candidates(NamedTuple):
    """For a hypothesis and a sign, the conductors from low to high times its divisor."""

    hypotheses: np.ndarray
    signs: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def where(self, selection: np.ndarray) -> Candidates:
        return Candidates(*(column[selection] for column in self))


def half_steps(grid: Grid, bound: int) -> range:
    """Twice the positions of the coarse pass's centres."""
    first, last = 2 * grid.centre(np.array([bound, grid.min_conductor]))
    return range(int(first), int(last) + 2)


def coarse_pass(a_p: Any, norms: Any, bands: list[Any], errors: Any, centres: range) -> tuple:
    """For each hypothesis a_n and h, and which (group, centre, sign, member) stay possible.

    This is NumPy's version, with one group. The first two arguments have a row a hypothesis.
    """
    coefficients, h, is_possible = _scan(a_p, norms, bands, errors, centres)
    return coefficients.T, h.T.copy(), is_possible[None]


@functools.partial(jax.jit, static_argnames="centres")
def compiled_coarse_pass(
    a_p: jax.Array, norms: jax.Array, bands: list[jax.Array], errors: jax.Array, centres: range
) -> tuple[jax.Array, ...]:
    size = math.gcd(len(a_p), _GROUP)
    groups = tuple(x.reshape(-1, size, x.shape[1]) for x in (a_p, norms))
    *series, is_possible = jax.lax.map(lambda x: _scan(x[0], x[1], bands, errors, centres), groups)
    return *(x.mT.reshape(len(a_p), -1) for x in series), is_possible


def _scan(a_p: Any, norms: Any, bands: list[Any], errors: Any, centres: range) -> tuple:
    xp = a_p.__array_namespace__()
    coefficients = from_euler_factors(a_p.T, norms.T)
    h = xp.concatenate([band @ coefficients[: band.shape[1]].astype(band.dtype) for band in bands])
    changes = xp.pad(abs(xp.diff(h, axis=0)), ((2, 2), (0, 0)))
    slopes = functools.reduce(xp.maximum, (changes[i : i + len(h)] for i in range(4)))
    doubled, signs = np.array(centres), _SIGNS[None, :, None].astype(h.dtype)

    def is_possible(offset: int) -> Any:
        left = np.maximum(doubled // 2 - offset, -1)
        right = np.minimum(doubled - left, len(h) - 1)
        # Each centre covers a quarter step either way, so one whole slope has a margin of 2.
        slack = xp.where(left < 0, xp.inf, 2 * errors[left])[:, None] + slopes[right]
        return abs(h[left][:, None] - signs * h[right][:, None]) <= slack[:, None]

    return coefficients, h, functools.reduce(xp.logical_and, map(is_possible, _OFFSETS.tolist()))


def candidate_ranges(
    grid: Grid, centres: range, is_possible: np.ndarray, divisors: np.ndarray, bounds: np.ndarray
) -> Candidates:
    groups, cells, signs, members = np.unravel_index(np.flatnonzero(is_possible), is_possible.shape)
    hypotheses = groups * is_possible.shape[-1] + members
    edges = np.ceil(grid.conductor(np.arange(centres.start, centres.stop + 1) / 2 - 0.25))
    low = np.maximum(edges[cells + 1].astype(int), grid.min_conductor)
    high = np.minimum(edges[cells].astype(int) - 1, bounds[hypotheses])
    unit = divisors[hypotheses]
    return Candidates(hypotheses, _SIGNS[signs], -(-low // unit), high // unit)


def bisect(grid: Grid, h: np.ndarray, found: Candidates, divisors: np.ndarray) -> Candidates:
    """Narrow the ranges down to single conductors."""
    done = []
    while True:
        found = found.where(found.low <= found.high)
        found = found.where(_may_hold(grid, h, found, divisors))
        done.append(found.where(found.low == found.high))
        found = found.where(found.low < found.high)
        if not len(found.low):
            return Candidates(*map(np.concatenate, zip(*done, strict=True)))
        cuts = found.low + (found.high + 1 - found.low) * np.arange(_PARTS + 1)[:, None] // _PARTS
        repeated = (np.tile(column, _PARTS) for column in found[:2])
        found = Candidates._make([*repeated, cuts[:-1].ravel(), cuts[1:].ravel() - 1])


def _may_hold(grid: Grid, h: np.ndarray, found: Candidates, divisors: np.ndarray) -> np.ndarray:
    last, first = grid.centre(np.array([found.low, found.high]) * divisors[found.hypotheses])
    centres = (first + last) / 2
    left = interpolate(h, found.hypotheses, centres, -_OFFSETS)[0]
    right, around = interpolate(h, found.hypotheses, centres, _OFFSETS)
    # Entries 4 to 7 of the stencil are the four grid points nearest to the position.
    slopes = _SLOPE_MARGIN * functools.reduce(
        np.maximum, abs(np.diff(around[..., 4:8])).transpose(2, 0, 1)
    )
    tolerances = grid.tolerance(centres[:, None] - _OFFSETS)
    movements = (last - first)[:, None] * slopes
    is_symmetric = abs(left - found.signs[:, None] * right) <= tolerances + movements
    # Far below a small conductor's centre h vanishes, and there any centre would fit.
    has_signal = abs(right) + movements > _LEAST_SIGNAL * tolerances
    return is_symmetric.all(1) & has_signal.any(1)
