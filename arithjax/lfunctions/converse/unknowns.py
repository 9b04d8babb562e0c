"""Rows with unknown traces: first the conductor and the sign, and then the missing values.

The search tries values for the first unknown traces, and stops short of the others. Once the
conductor is known, the functional equation is linear in each of those, and can be solved for it.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arithjax.lfunctions.converse.evidence import residuals_of
from arithjax.lfunctions.converse.grid import decidable_conductor, make_grid
from arithjax.lfunctions.converse.hypotheses import Rows, bad_sizes
from arithjax.lfunctions.converse.matches import Match, find_matches, matches_at, series_at
from arithjax.lfunctions.dirichlet_series import num_terms
from arithjax.primes import first_primes

_TERMS_PER_TRIAL = 2 * 10**6  # Over all the values tried together. That takes a few seconds.
# Thousands of values give chance as many more tries, so the bound is divided by this. It raises the
# decay at the centre from 28 to 40, which lowers the tolerance there 10⁵ times.
_TRIAL_MARGIN = 2


class Completed(NamedTuple):
    """``traces`` has NaN only where the equation does not determine the value."""

    match: Match
    traces: np.ndarray


def complete(row: Rows, bound: int) -> tuple[list[Completed], int]:
    """The matches of one row with NaNs, and the bound up to which no values at all would fit."""
    excluded = 0
    for trial, most, covers_all in _trials(row, bound):
        matches, bounds = find_matches(trial, most)
        if covers_all:
            excluded = max(excluded, int(bounds.min()))
        found = []
        for equation in sorted({match[:2] for own in matches for match in own}):
            fitting = trial.traces[[any(m[:2] == equation for m in own) for own in matches]]
            traces = row.traces[0].copy()
            agreed = np.flatnonzero((fitting == fitting[0]).all(0))
            traces[agreed] = fitting[0, agreed]
            found += solved(row._replace(traces=traces[None]), *equation)
        if found:
            return found, int(bounds.min())
    return [], excluded


def _trials(row: Rows, bound: int) -> Iterator[tuple[Rows, int, bool]]:
    """Complete rows with their bound, and whether they allow for every value of the unknown ones.

    First all the unknown primes are taken to be bad, which is the usual reason. Then the first few
    take every value, and the row is cut short before the next.
    """
    (traces,), kind = row.traces, row.kind
    primes, places = first_primes(len(traces)), np.flatnonzero(np.isnan(traces)).tolist()
    if math.prod(primes[places].tolist()) <= bound:
        sizes = bad_sizes(kind, primes[places])
        values = [[0.0] if np.isnan(size) else [0.0, size, -size] for size in sizes]
        filled = _filled(traces, places, values)
        are_bad = np.broadcast_to(np.isnan(traces), filled.shape)
        yield row._replace(traces=filled, are_bad=are_bad), bound, False
    radii = np.floor(kind.radii(len(traces))[places] + 1e-9)
    for count, width in enumerate([*places, len(traces)]):
        if not width:
            continue
        tries = (2 * radii[:count] + 1).prod()
        if count and (row.precision or tries * num_terms(width) > _TERMS_PER_TRIAL):
            return
        most = decidable_conductor(width, kind.weight, row.precision)
        most = min(bound, most // _TRIAL_MARGIN if count else most)
        every = [np.arange(-radius, radius + 1).tolist() for radius in radii[:count]]
        yield row._replace(traces=_filled(traces[:width], places[:count], every)), most, True


def _filled(traces: np.ndarray, places: list[int], values: list[list[float]]) -> np.ndarray:
    choices = list(itertools.product(*values))
    filled = np.tile(traces, (len(choices), 1))
    filled[:, places] = choices
    return filled


def solved(row: Rows, conductor: int, sign: int) -> list[Completed]:
    """The row with its unknown traces supplied in turn, if the whole then passes the full test."""
    (traces,) = row.traces
    places, width = np.flatnonzero(np.isnan(traces)).tolist(), len(traces)
    for place, end in itertools.pairwise([*places, width]):
        traces[place] = _only_value(row._replace(traces=traces[None, :end]), conductor, sign)
        if np.isnan(traces[place]):
            width = place
            break
    # Where the search tried values beyond this, the traces before them must suffice alone.
    if not width or conductor > decidable_conductor(width, row.kind.weight, row.precision):
        return []
    known = row._replace(traces=traces[None, :width])
    matches = matches_at(known, np.array([conductor]), np.array([sign]))
    return [Completed(match, traces) for match in matches.values()]


def _only_value(row: Rows, conductor: int, sign: int) -> float:
    """The whole number that the equation leaves for the row's one unknown trace, or else NaN."""
    (traces,), kind = row.traces, row.kind
    primes, place = first_primes(len(traces)), int(np.isnan(traces).argmax())
    width, square = len(traces), primes[place] ** 2
    if square <= num_terms(width):  # Then stop short of a_{p²}, which is not linear in a_p.
        width = int(primes.searchsorted(square)) - 1
    radius = kind.radii(width)[place]
    ends = row._replace(traces=_filled(traces[:width], [place], [[0, radius]]))
    grid, conductors = make_grid(width, kind.weight, row.precision), np.full(2, conductor)
    h = grid.h(series_at(ends, conductors))
    (at_zero, at_radius), (tolerances, _) = residuals_of(grid, h, conductors, np.full(2, sign))
    slopes = (at_radius - at_zero) / radius
    best = (abs(slopes) / tolerances).argmax()
    if row.precision or abs(slopes[best]) < 2 * tolerances[best]:
        return math.nan
    return (-at_zero[best] / slopes[best]).round() + 0.0
