"""Every conductor and sign that a batch of rows satisfies, from the traces alone."""

from collections.abc import Iterator
from typing import NamedTuple

import jax
import numpy as np

from arithjax.forks import require_jax
from arithjax.lfunctions.converse import scan
from arithjax.lfunctions.converse.evidence import examine
from arithjax.lfunctions.converse.grid import Grid, make_grid
from arithjax.lfunctions.converse.hypotheses import Hypotheses, is_admissible, list_hypotheses
from arithjax.lfunctions.dirichlet_series import dirichlet_coefficients
from arithjax.primes import first_primes

# These count a_n over hypotheses, and are choices. The first and last trade memory against the
# overhead of a call. The second limits a row to a few seconds' work, by lowering its bound.
_TERMS_PER_CALL = 2**21
_TERMS_PER_ROW = 10**8
_TERMS_PER_CHUNK = 2**22

_coefficients = jax.jit(dirichlet_coefficients)


class Match(NamedTuple):
    conductor: int
    root_number: int
    analytic_rank: int | None
    leading_coefficient: float | None
    residual: float
    checked_up_to_prime: int
    twists_checked: list[str]


def find_matches(traces: np.ndarray, bound: int) -> tuple[list[list[Match]], np.ndarray]:
    """Each row's matches, and the bound up to which it was scanned."""
    matches: list[list[Match]] = [[] for _ in traces]
    bounds = np.full(len(traces), bound)
    if bound < scan.MIN_CONDUCTOR:
        return matches, bounds
    grid = make_grid(traces.shape[1])
    centres = scan.half_steps(grid, bound)
    require_jax()
    with jax.enable_x64():
        tables = jax.device_put((grid.bands, grid.errors), jax.local_devices()[0])
        started = (
            (block, count, scan.coarse_pass(traces[block.rows], block.is_bad, *tables, centres))
            for block, count in _blocks(traces, bounds, grid.terms)
        )
        # Looking one ahead lets XLA scan the next block while NumPy finishes this one.
        following = next(started, None)
        while following:
            (block, count, outputs), following = following, next(started, None)
            coefficients, h, is_possible = map(np.asarray, outputs)
            ranges = scan.candidate_ranges(
                grid, centres, is_possible, block.divisors, bounds[block.rows]
            )
            survivors = scan.bisect(
                grid, h, ranges.where(ranges.hypotheses < count), block.divisors
            )
            for row, match in _confirm(grid, traces, block, coefficients, h, survivors):
                matches[row].append(match)
    return matches, bounds


def matches_at(traces: np.ndarray, conductors: np.ndarray, signs: np.ndarray) -> dict[int, Match]:
    """The rows that satisfy the equation of their own known conductor and sign."""
    require_jax()
    grid, primes = make_grid(traces.shape[1]), first_primes(traces.shape[1])
    size = min(1 << (len(traces) - 1).bit_length(), max(_TERMS_PER_CALL // grid.terms, 1))
    matches = {}
    for start in range(0, len(traces), size):
        rows = np.arange(start, start + size) % len(traces)  # One size is compiled once.
        is_bad = conductors[rows] % primes[:, None] == 0
        a = np.asarray(_coefficients(traces[rows].T, is_bad)).T
        found = _holding(grid, a, grid.h(a), conductors[rows], signs[rows], primes)
        matches.update({int(rows[i]): match for i, match in found})
    return matches


def _blocks(traces: np.ndarray, bounds: np.ndarray, terms: int) -> Iterator[tuple[Hypotheses, int]]:
    """Hypotheses padded to one size, with their number. It lowers ``bounds`` where it must."""
    chunk, size = max(_TERMS_PER_CHUNK // terms, 1), 0
    for first in range(0, len(traces), chunk):
        rows = slice(first, first + chunk)
        listed, bounds[rows] = list_hypotheses(traces[rows], bounds[first], _TERMS_PER_ROW // terms)
        listed, count = listed._replace(rows=listed.rows + first), len(listed.rows)
        size = size or 1 << min(count, _TERMS_PER_CALL // terms).bit_length()
        for start in range(0, count, size):
            yield listed.where(np.arange(start, start + size) % count), count - start


def _confirm(
    grid: Grid,
    traces: np.ndarray,
    block: Hypotheses,
    coefficients: np.ndarray,
    h: np.ndarray,
    survivors: scan.Candidates,
) -> Iterator[tuple[int, Match]]:
    primes, own = first_primes(traces.shape[1]), block.where(survivors.hypotheses)
    conductors = survivors.low * own.divisors
    cases = zip(conductors.tolist(), own.rows, own.is_bad, strict=True)
    is_allowed = [is_admissible(n, traces[row], bad, primes) for n, row, bad in cases]
    kept = np.flatnonzero(is_allowed)
    if not len(kept):
        return
    chosen, conductors, signs = survivors.hypotheses[kept], conductors[kept], survivors.signs[kept]
    for i, match in _holding(grid, coefficients[chosen], h[chosen], conductors, signs, primes):
        yield int(own.rows[kept[i]]), match


def _holding(
    grid: Grid,
    coefficients: np.ndarray,
    h: np.ndarray,
    conductors: np.ndarray,
    signs: np.ndarray,
    primes: np.ndarray,
) -> Iterator[tuple[int, Match]]:
    """Each candidate that passes the full test, with its position."""
    found = examine(grid, coefficients, h, conductors, signs)
    checked = np.append(0, primes)[primes.searchsorted(found.reaches)]
    for i in np.flatnonzero(found.holds).tolist():
        has_rank = found.ranks[i] >= 0
        yield (
            i,
            Match(
                int(conductors[i]),
                int(signs[i]),
                int(found.ranks[i]) if has_rank else None,
                float(f"{found.leading_coefficients[i]:.6g}") if has_rank else None,
                float(f"{found.residuals[i]:.2g}"),
                int(checked[i]),
                found.twists[i],
            ),
        )
