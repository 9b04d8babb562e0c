"""Rows that would match but for a slip: one wrong trace, or the bad primes set to 0 or skipped.

Each kind of slip proposes corrected rows cheaply, and the usual full test decides on them.
"""

import collections
import functools
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.converse.grid import (
    STEP,
    Grid,
    decay_in,
    decidable_conductor,
    log_scales,
    make_grid,
    min_conductor,
)
from arithjax.lfunctions.converse.hypotheses import Rows, bad_sizes, list_hypotheses
from arithjax.lfunctions.converse.matches import find_matches, series_at
from arithjax.lfunctions.converse.unknowns import Completed, solved
from arithjax.lfunctions.dirichlet_series import num_terms
from arithjax.lfunctions.kind import Kind
from arithjax.primes import factorise, first_primes

MOST_PRIMES = (
    100  # The work grows as the fourth power of the primes, and takes about a second here.
)
# The corrected rows give chance some 10⁴ times as many tries, so the bound is this share of the
# usual one. That raises the decay at the centre from 28 to 32, and lowers its tolerance 50 times.
_SHARE_OF_THE_BOUND = 3 / 4
# The decays of the near side in the cheap test. They are a little below the centre's least, so that
# the two sides differ, and their tolerances in weight 2 are 10⁻⁹ and 10⁻⁷.
_DECAYS = (27, 22)
_MOST_SMALL_VALUES = 2000  # Enough for every prime below 25 up to weight 4.
_ROWS_PER_CALL = 1024  # So that their a_n stay in the processor's cache.


# From a row, its kind and a bound on the conductor, to arrays of corrected rows.
type Slip = Callable[[np.ndarray, Kind, int], Iterator[np.ndarray]]


class Mended(NamedTuple):
    """``given`` is the row as it was meant, with NaN at any primes that it skipped."""

    given: np.ndarray
    found: Completed


def slip_bound(num_primes: int, weight: int) -> int:
    """The conductor up to which slips are found."""
    return int(_SHARE_OF_THE_BOUND * decidable_conductor(min(num_primes, MOST_PRIMES), weight))


def mend(traces: np.ndarray, kind: Kind, bound: int) -> list[Mended]:
    """The matches of the first kind of slip that explains one complete row of whole numbers."""
    if bound < min_conductor(kind.weight):
        return []
    first = traces[:MOST_PRIMES]
    for slip in (_bad_primes_zeroed, _small_trace_wrong, _large_trace_wrong, _bad_primes_skipped):
        fitting = collections.defaultdict(list)
        proposed = np.unique(np.vstack([first[None][:0], *slip(first, kind, bound)]), axis=0)
        found, _ = find_matches(Rows(proposed, kind), bound)
        for row, matches in zip(proposed, found, strict=True):
            for match in matches:
                fitting[match.conductor, match.root_number].append(row)
        mended = [
            each
            for (conductor, sign), rows in fitting.items()
            for each in _in_full(traces, kind, conductor, sign, np.array(rows), slip)
        ]
        if mended:
            return mended
    return []


def _in_full(
    traces: np.ndarray, kind: Kind, conductor: int, sign: int, rows: np.ndarray, slip: Slip
) -> list[Mended]:
    """The whole row must pass too. A trace on which the corrected ``rows`` differ stays unknown."""
    given, width = traces, rows.shape[1]
    is_bad = conductor % first_primes(len(traces) + len(factorise(conductor))) == 0
    if slip is _bad_primes_skipped:
        is_bad = is_bad[: np.flatnonzero(~is_bad)[len(traces) - 1] + 1]
        given = np.full(len(is_bad), np.nan)
        given[~is_bad] = traces
    right = given.copy()
    if slip is _bad_primes_zeroed:
        right[is_bad[: len(right)] & (right == 0)] = np.nan
    right[:width] = rows[0]
    found = solved(Rows(right[None], kind), conductor, sign)
    if (open_places := np.flatnonzero((rows != rows[0]).any(0))).size:
        last_sure = int(first_primes(width)[: open_places[0]].max(initial=0))
        for i, (match, values) in enumerate(found):
            values[open_places] = np.nan
            checked = min(match.checked_up_to_prime, last_sure)
            found[i] = Completed(match._replace(checked_up_to_prime=checked), values)
    return [Mended(given, completed) for completed in found]


def _small_trace_wrong(traces: np.ndarray, kind: Kind, bound: int) -> Iterator[np.ndarray]:
    """Every value at each prime whose square enters the series."""
    primes, left = first_primes(len(traces)), _MOST_SMALL_VALUES
    for place in np.flatnonzero(primes**2 <= num_terms(len(primes))):
        radius = int(kind.bounds(len(traces))[place])
        if (left := left - 2 * radius - 1) < 0:
            return
        rows = np.tile(traces, (2 * radius + 1, 1))
        rows[:, place] = np.arange(-radius, radius + 1)
        yield rows


def _large_trace_wrong(traces: np.ndarray, kind: Kind, bound: int) -> Iterator[np.ndarray]:
    """Adding δ to a_p adds δ·a_m to a_pm. One point of the equation gives δ, and one tests it."""
    primes, grid = first_primes(len(traces)), make_grid(len(traces), kind.weight)
    hypotheses, _ = list_hypotheses(Rows(traces[None], kind), bound, bound)
    small, every = primes[: hypotheses.is_bad.shape[1]], np.arange(grid.min_conductor, bound + 1)
    are_bad, radii = every[:, None] % small == 0, kind.radii(len(traces))[len(small) :]
    tolerances = _tolerances(grid)
    for is_bad, divisor in zip(hypotheses.is_bad, hypotheses.divisors, strict=True):
        conductors = every[(are_bad == is_bad).all(1) & (every % divisor == 0)]
        (a,) = series_at(Rows(traces[None], kind), np.array([divisor]))
        series = np.zeros((1 + len(radii), len(a)))  # The row's own, and the change at each prime.
        series[0] = a
        for change, p in zip(series[1:], primes[len(small) :].tolist(), strict=True):
            change[p - 1 :: p] = a[: len(a) // p]
        sides = _both_sides(grid, conductors, _near_points(grid))
        near, far = (weights @ series.T for weights in sides)
        for sign in (1, -1):
            residuals, slopes = np.split(near - sign * far, [1], axis=2)
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                steps = (-residuals[0] / slopes[0]).round()
                fits = (abs(residuals + steps * slopes) <= tolerances[:, None, None]).all(0)
            values = traces[len(small) :] + steps
            _, places = found = np.nonzero(fits & (steps != 0) & (abs(values) <= radii))
            rows = np.tile(traces, (len(places), 1))
            rows[np.arange(len(places)), len(small) + places] = values[found]
            yield np.unique(rows, axis=0)


def _bad_primes_zeroed(traces: np.ndarray, kind: Kind, bound: int) -> Iterator[np.ndarray]:
    conductors, bad = _bad_traces(len(traces), kind, bound)
    is_possible = (np.isnan(bad) | (traces == 0)).all(1)
    conductors, bad = conductors[is_possible], bad[is_possible]
    return _symmetric(np.where(np.isnan(bad), traces, bad), kind, conductors)


def _bad_primes_skipped(traces: np.ndarray, kind: Kind, bound: int) -> Iterator[np.ndarray]:
    conductors, bad = _bad_traces(len(traces), kind, bound)
    is_good = np.isnan(bad)
    return _symmetric(np.where(is_good, traces[is_good.cumsum(1) - 1], bad), kind, conductors)


@functools.lru_cache(maxsize=1)
def _bad_traces(num_primes: int, kind: Kind, bound: int) -> tuple[np.ndarray, np.ndarray]:
    """Every conductor with every choice of its primes' traces. The other primes have NaN."""
    primes, conductors, rows = first_primes(num_primes), [], []
    sizes = dict(zip(primes.tolist(), np.nan_to_num(bad_sizes(kind, primes)), strict=True))
    character = abs(kind.character)
    for conductor in range(character, bound + 1, character):
        factors = {p: e for p, e in factorise(conductor).items() if p in sizes}
        choices = [
            {sizes[p], -sizes[p]} if e == factorise(character).get(p, 1) else {0}
            for p, e in factors.items()
        ]
        for values in itertools.product(*choices) if factors else ():
            conductors.append(conductor)
            rows.append(np.full(num_primes, np.nan))
            rows[-1][primes.searchsorted(list(factors))] = values
    return np.array(conductors, int), np.reshape(rows, (-1, num_primes))


def _symmetric(traces: np.ndarray, kind: Kind, conductors: np.ndarray) -> Iterator[np.ndarray]:
    """The rows that pass the cheap test at their own conductor, with either sign."""
    grid = make_grid(traces.shape[1], kind.weight)
    for start in range(0, len(traces), _ROWS_PER_CALL):
        part = slice(start, start + _ROWS_PER_CALL)
        distinct, places = np.unique(conductors[part], return_inverse=True)
        a = series_at(Rows(traces[part], kind), conductors[part])
        near, far = _both_sides(grid, distinct, _near_points(grid)[:1])
        gaps = abs(a @ near[0, 0]) - abs(np.vecdot(a, far[0, places]))
        yield traces[part][abs(gaps) <= _tolerances(grid)[0]]


def _near_points(grid: Grid) -> np.ndarray:
    return np.array([decay_in(grid.weight, decay) for decay in _DECAYS]) / grid.terms


def _tolerances(grid: Grid) -> np.ndarray:
    return grid.tolerance(np.log(_near_points(grid) / grid.ys[0]) / STEP)


def _both_sides(grid: Grid, conductors: np.ndarray, points: np.ndarray) -> list[np.ndarray]:
    """The weights of a_n in h, as (points, conductors, terms), on the near and the far side.

    The near points are the same for every conductor, and the far ones are their mirror images.
    """
    near, n = points[:, None, None], np.arange(1, grid.terms + 1)
    far = 4 * np.pi**2 / (conductors[:, None] * near)
    # Weights too small to matter are raised, since subnormal numbers are slow.
    return [np.exp((log_scales(grid.weight, y) - y * n).clip(min=-300)) for y in (near, far)]
