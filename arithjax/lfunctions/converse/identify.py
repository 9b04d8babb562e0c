"""A verdict on each row of traces, and afterwards the Cremona class that agrees with it."""

import bisect
import functools
from typing import Any

import numpy as np

from arithjax.curves.invariants import conductors_and_root_numbers
from arithjax.curves.pari_values import are_pari_curves
from arithjax.curves.traces import traces_in_batches
from arithjax.curves.weierstrass import as_models
from arithjax.errors import check_count
from arithjax.lfunctions.converse.grid import decidable_conductor
from arithjax.lfunctions.converse.matches import Match, find_matches, matches_at
from arithjax.lfunctions.converse.scan import MIN_CONDUCTOR
from arithjax.lfunctions.converse.verdicts import (
    MAX_LISTED,
    TraceIdentification,
    modular,
    with_labels,
)
from arithjax.lfunctions.kind import checked_traces

MAX_CONDUCTOR = 10**8  # A choice that limits time and memory.
# A match at this many times the smallest matching conductor, or more, is ignored. The value is a
# choice: raising it makes more rows undecided, and lowering it trusts the smallest match more.
_RIVAL_RATIO = 4
MAX_PRIMES = 5000  # MAX_CONDUCTOR needs 4,633. Later traces meet only the tables.
# Where the conductor is known there is no search, and memory, of 1 GB here, sets the limit.
MAX_KNOWN_CONDUCTOR = 10**10
_PRIME_COUNTS = (125, 250, 500, 1000, 2000, 4700, 9000, 18_000, 37_500)  # The last decides 10¹⁰.
_SECONDS_TO_FACTOR = 1  # A conductor within the limit has small primes, which take far less.

_decidable = functools.cache(decidable_conductor)


def identify_traces(
    traces: Any, max_conductor: int | None = None, *, labels: bool = True
) -> list[TraceIdentification]:
    """Test each row of a_p (rows, primes) against the functional equation of every conductor.

    The default bound is the largest conductor that the traces can decide. The tables are opened
    only for ``label``, after the verdict, and not at all with ``labels=False``. PARI's curves go
    to ``identify_curves``.

    >>> from arithjax import frobenius_traces
    >>> traces = frobenius_traces([[0, 0, 1, -1, 0]], 25)
    >>> (found,) = identify_traces(traces)
    >>> found.verdict, found.conductor, found.root_number, found.analytic_rank, found.label
    ('modular', 37, -1, 1, '37a')
    """
    if are_pari_curves(traces):
        return identify_curves(traces, max_conductor, labels=labels)
    given = checked_traces(traces)
    traces = given[:, :MAX_PRIMES].astype(np.int16)
    if max_conductor is not None:
        max_conductor = check_count("max_conductor", max_conductor, MIN_CONDUCTOR, MAX_CONDUCTOR)
    bound = min(reach_of(traces.shape[1]), max_conductor or MAX_CONDUCTOR)
    matches, bounds = find_matches(traces, bound)
    results = [
        _verdict(found, scanned, max_conductor or MIN_CONDUCTOR, traces.shape[1])
        for found, scanned in zip(matches, bounds.tolist(), strict=True)
    ]
    return with_labels(results, given) if labels else results


def identify_curves(
    ainvs: Any, max_conductor: int | None = None, *, labels: bool = True
) -> list[TraceIdentification]:
    """Test each curve's traces against the functional equation of its own conductor and sign.

    PARI finds those two, and the conductor sets the number of traces. A curve is ``undecided``
    if its conductor is above ``max_conductor`` (10¹⁰ at most), or is not found within a second.

    >>> (found,) = identify_curves([[0, -1, 0, -10, -101]])
    >>> found.verdict, found.conductor, found.analytic_rank
    ('modular', 4638576, 0)
    """
    limit = MAX_KNOWN_CONDUCTOR if max_conductor is None else max_conductor
    limit = check_count("max_conductor", limit, MIN_CONDUCTOR, MAX_KNOWN_CONDUCTOR)
    models = as_models(ainvs)
    conductors, signs = conductors_and_root_numbers(models, _SECONDS_TO_FACTOR)
    results = [
        _untested(n, sign, limit) for n, sign in zip(conductors, signs.tolist(), strict=True)
    ]
    counts = np.array([_primes_for(n) if 0 < n <= limit else 0 for n in conductors], int)
    for count in np.unique(counts[counts > 0]).tolist():
        rows = np.flatnonzero(counts == count)
        for part, traces in traces_in_batches(models[rows], count):
            matches = matches_at(traces, conductors[rows[part]].astype(int), signs[rows[part]])
            found = [modular(match, match.conductor) for match in matches.values()]
            found = with_labels(found, traces[list(matches)]) if labels else found
            for row, result in zip(rows[part][list(matches)], found, strict=True):
                results[row] = result
    return results


def _primes_for(conductor: int) -> int:
    """One of a few counts that decides the conductor, since each count has its own grid."""
    return next(count for count in _PRIME_COUNTS if _decidable(count) >= conductor)


def _untested(conductor: int, sign: int, limit: int) -> TraceIdentification:
    reason = "The traces did not confirm this conductor and sign"
    if conductor > limit:
        reason = f"The conductor is above {limit:,}, the limit of this test"
    if not conductor:
        reason = "The conductor is unknown, since the discriminant was not factored in a second"
    note = f"{reason}. Every elliptic curve over Q is modular, and `arithjax rank` takes any."
    return TraceIdentification("undecided", conductor or None, sign or None, note=note)


def reach_of(num_primes: int) -> int:
    """The largest conductor that ``identify_traces`` finds from so many traces."""
    return min(_decidable(min(num_primes, MAX_PRIMES)), MAX_CONDUCTOR)


def primes_needed(conductor: int) -> int:
    """The fewest traces that decide every conductor up to this one."""
    return bisect.bisect_left(range(MAX_PRIMES), conductor, lo=1, key=decidable_conductor)


def _verdict(matches: list[Match], bound: int, wanted: int, num_primes: int) -> TraceIdentification:
    # A form of small conductor, with another Euler factor, can mimic a far larger one locally.
    smallest = min((match.conductor for match in matches), default=0)
    matches = [match for match in matches if match.conductor < _RIVAL_RATIO * smallest]
    if len(matches) == 1:
        return modular(matches[0], bound)
    if matches:
        conductors = ", ".join(
            str(n) for n in sorted({match.conductor for match in matches})[:MAX_LISTED]
        )
        note = f"The conductors {conductors} all fit. Give more primes."
        return TraceIdentification("undecided", max_conductor=bound, note=note)
    verdict: Any = "no_match_within_bound" if bound >= wanted else "undecided"
    return TraceIdentification(
        verdict, max_conductor=bound, note=_advice(bound, wanted, num_primes)
    )


@functools.lru_cache(maxsize=16)
def _advice(bound: int, wanted: int, num_primes: int) -> str:
    excluded = ""
    if bound >= MIN_CONDUCTOR:
        excluded = f"No curve of conductor up to {bound:,} has these traces. "
    if bound >= wanted:
        return excluded + (
            "One of larger conductor may. A form of another weight gets this verdict too, and "
            "so do traces with one that is wrong or left out, as at a bad prime."
        )
    if (needed := primes_needed(wanted)) > num_primes:
        return excluded + f"To decide up to conductor {wanted:,}, give {needed:,} primes."
    return excluded + "Beyond that, too many small primes could be bad. Give fewer primes."
