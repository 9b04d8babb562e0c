"""Every conductor and sign that a batch of rows satisfies, from the traces alone."""

from collections.abc import Iterator
from typing import NamedTuple

import jax
import numpy as np

from arithjax.forks import require_jax
from arithjax.lfunctions.converse import scan
from arithjax.lfunctions.converse.evidence import examine
from arithjax.lfunctions.converse.grid import Grid, make_grid, min_conductor
from arithjax.lfunctions.converse.hypotheses import (
    Hypotheses,
    Rows,
    are_admissible,
    list_hypotheses,
)
from arithjax.lfunctions.dirichlet_series import from_euler_factors
from arithjax.lfunctions.kind import Kind
from arithjax.primes import first_primes

# These count a_n over hypotheses, and are choices. The first and last trade memory against the
# overhead of a call. The second limits a row to a few seconds' work, by lowering its bound.
_TERMS_PER_CALL = 2**21
_TERMS_PER_ROW = 10**8
_TERMS_PER_CHUNK = 2**22
_TERMS_TO_COMPILE = 2**23  # NumPy scans this many in about the time that compiling takes.


class Match(NamedTuple):
    conductor: int
    root_number: int
    analytic_rank: int | None
    leading_coefficient: float | None
    residual: float
    checked_up_to_prime: int
    twists_checked: list[str]


def find_matches(rows: Rows, bound: int) -> tuple[list[list[Match]], np.ndarray]:
    """Each row's matches, and the bound up to which it was scanned."""
    matches: list[list[Match]] = [[] for _ in rows.traces]
    bounds = np.full(len(matches), bound)
    if bound < min_conductor(rows.kind.weight):
        return matches, bounds
    grid = make_grid(rows.traces.shape[1], rows.kind.weight, rows.precision)
    centres = scan.half_steps(grid, bound)
    require_jax()
    with jax.enable_x64():
        started = _coarse_passes(rows, grid, centres, bounds)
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
            for row, match in _confirm(grid, rows, block, coefficients, h, survivors):
                matches[row].append(match)
    return matches, bounds


def matches_at(rows: Rows, conductors: np.ndarray, signs: np.ndarray) -> dict[int, Match]:
    """The rows that satisfy the equation of their own known conductor and sign."""
    primes = first_primes(rows.traces.shape[1])
    grid = make_grid(len(primes), rows.kind.weight, rows.precision)
    size, matches = max(_TERMS_PER_CALL // grid.terms, 1), {}
    for start in range(0, len(conductors), size):
        part = slice(start, start + size)
        a = series_at(rows.where(part), conductors[part])
        found = _holding(grid, rows.kind, a, grid.h(a), conductors[part], signs[part], primes)
        matches.update({start + i: match for i, match in found})
    return matches


def series_at(rows: Rows, conductors: np.ndarray) -> np.ndarray:
    """a_n as (rows, terms), where each row's bad primes are those of its conductor."""
    is_bad = conductors[:, None] % first_primes(rows.traces.shape[1]) == 0
    a_p, norms = _euler_factors(rows, is_bad)
    return from_euler_factors(a_p.T, norms.T).T


def _euler_factors(rows: Rows, is_bad: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A curve's a_n are exact in float32, since they are below 2²⁴."""
    dtype = np.float32 if rows.traces.dtype.kind == "i" else np.float64
    norms = np.where(is_bad, 0, rows.kind.determinants(max(is_bad.shape[1], 1))[: is_bad.shape[1]])
    return rows.traces.astype(dtype), norms.astype(dtype)


def _coarse_passes(
    rows: Rows, grid: Grid, centres: range, bounds: np.ndarray
) -> Iterator[tuple[Hypotheses, int, tuple]]:
    """Blocks of hypotheses, with the number that are not padding, and the pass on each.

    It lowers ``bounds`` where it must. A small job goes to NumPy, and a large one to XLA.
    """
    chunk = max(_TERMS_PER_CHUNK // grid.terms, 1)
    size, tables = 1 << (_TERMS_PER_CALL // grid.terms).bit_length(), None
    for first in range(0, len(bounds), chunk):
        part = slice(first, first + chunk)
        limit = _TERMS_PER_ROW // grid.terms
        listed, bounds[part] = list_hypotheses(rows.where(part), bounds[first], limit)
        listed, count = listed._replace(rows=listed.rows + first), len(listed.rows)
        if not tables and count * grid.terms * len(bounds) / len(bounds[part]) > _TERMS_TO_COMPILE:
            tables = jax.device_put((grid.bands, grid.errors), jax.local_devices()[0])
        for start in range(0, count, size):
            end = start + size if tables else min(start + size, count)
            block = listed.where(np.arange(start, end) % count)
            factors = _euler_factors(rows.where(block.rows), block.is_bad)
            if tables:
                yield block, count - start, scan.compiled_coarse_pass(*factors, *tables, centres)
            else:
                yield (
                    block,
                    count - start,
                    scan.coarse_pass(*factors, grid.bands, grid.errors, centres),
                )


def _confirm(
    grid: Grid,
    rows: Rows,
    block: Hypotheses,
    coefficients: np.ndarray,
    h: np.ndarray,
    survivors: scan.Candidates,
) -> Iterator[tuple[int, Match]]:
    primes, own = first_primes(rows.traces.shape[1]), block.where(survivors.hypotheses)
    conductors = survivors.low * own.divisors
    kept = np.flatnonzero(are_admissible(rows, own, conductors, primes))
    if not len(kept):
        return
    chosen, conductors, signs = survivors.hypotheses[kept], conductors[kept], survivors.signs[kept]
    found = _holding(grid, rows.kind, coefficients[chosen], h[chosen], conductors, signs, primes)
    for i, match in found:
        yield int(own.rows[kept[i]]), match


def _holding(
    grid: Grid,
    kind: Kind,
    coefficients: np.ndarray,
    h: np.ndarray,
    conductors: np.ndarray,
    signs: np.ndarray,
    primes: np.ndarray,
) -> Iterator[tuple[int, Match]]:
    """Each candidate that passes the full test, with its position."""
    found = examine(grid, kind, coefficients, h, conductors, signs)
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
