"""A verdict on each row of traces, and afterwards the curve that agrees with it."""

import dataclasses
from typing import Any

import numpy as np

from arithjax.curves.invariants import conductors_and_root_numbers
from arithjax.curves.pari_values import are_pari_curves
from arithjax.curves.traces import traces_in_batches
from arithjax.curves.weierstrass import as_models
from arithjax.errors import InputError, check_count
from arithjax.lfunctions.converse.cases import as_rows
from arithjax.lfunctions.converse.grid import MIN_CONDUCTOR, decidable_conductor
from arithjax.lfunctions.converse.hypotheses import Rows
from arithjax.lfunctions.converse.matches import matches_at
from arithjax.lfunctions.converse.reach import MAX_CONDUCTOR
from arithjax.lfunctions.converse.search import search
from arithjax.lfunctions.converse.verdicts import (
    TraceIdentification,
    modular,
    with_equation,
    with_labels,
)
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.lfunctions.newforms import MAX_WEIGHT

# Where the conductor is known there is no search, and memory, of 1 GB here, sets the limit.
MAX_KNOWN_CONDUCTOR = 10**10
_PRIME_COUNTS = (125, 250, 500, 1000, 2000, 4700, 9000, 18_000, 37_500)  # The last decides 10¹⁰.
_SECONDS_TO_FACTOR = 1  # A conductor within the limit has small primes, which take far less.


def identify_traces(
    traces: Any,
    max_conductor: int | None = None,
    *,
    weight: int | None = None,
    labels: bool = True,
    equations: bool = True,
    near_matches: bool = True,
) -> list[TraceIdentification]:
    """Test each row of a_p (rows, primes) against the functional equation of every conductor.

    Args:
        traces: whole numbers, or decimals that may be divided by p^((k − 1)/2). None and NaN are
            unknown. PARI's curves go to ``identify_curves``.
        max_conductor: by default, the largest that the traces can decide.
        weight: by default, any from 1 to 24.
        labels: whether to open the tables, which happens only after the verdict.
        equations: whether to search for the ``ainvs`` of a curve that the tables did not give.
        near_matches: whether to search an unmatched row for a wrong trace or skipped primes.

    >>> from arithjax import frobenius_traces
    >>> traces = frobenius_traces([[0, 0, 1, -1, 0]], 25)
    >>> (found,) = identify_traces(traces)
    >>> found.verdict, found.conductor, found.root_number, found.analytic_rank, found.label
    ('modular', 37, -1, 1, '37a')
    """
    weight = None if weight is None else check_count("weight", weight, 1, MAX_WEIGHT)
    if are_pari_curves(traces):
        require_weight_of_curves(weight)
        return identify_curves(traces, max_conductor, labels=labels)
    if max_conductor is not None:
        max_conductor = check_count("max_conductor", max_conductor, 1, MAX_CONDUCTOR)
    results, of_curves = search(*as_rows(traces), weight, max_conductor, near_matches)
    if of_curves:
        found, rows = [results[row] for row in of_curves], np.array(list(of_curves.values()))
        found = with_labels(found, rows) if labels else found
        found = list(map(with_equation, found, rows, strict=True)) if equations else found
        for row, result in zip(of_curves, found, strict=True):
            results[row] = result
    return results


def bare_verdicts(
    traces: Any, max_conductor: int | None = None, weight: int | None = 2
) -> list[TraceIdentification]:
    """The scan alone, with no tables and no further search."""
    return identify_traces(
        traces, max_conductor, weight=weight, labels=False, equations=False, near_matches=False
    )


def require_weight_of_curves(weight: int | None) -> None:
    if weight not in (None, 2):
        raise InputError(f"These are curves, which have weight 2. Leave out the weight {weight}.")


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
            matches = matches_at(
                Rows(traces), conductors[rows[part]].astype(int), signs[rows[part]]
            )
            found = [modular(match, ELLIPTIC, match.conductor) for match in matches.values()]
            found = with_labels(found, traces[list(matches)]) if labels else found
            for row, result in zip(rows[part][list(matches)], found, strict=True):
                results[row] = dataclasses.replace(result, ainvs=models[row].tolist())
    return results


def _primes_for(conductor: int) -> int:
    """One of a few counts that decides the conductor, since each count has its own grid."""
    return next(count for count in _PRIME_COUNTS if decidable_conductor(count) >= conductor)


def _untested(conductor: int, sign: int, limit: int) -> TraceIdentification:
    reason = "The traces did not confirm this conductor and sign"
    if conductor > limit:
        reason = f"The conductor is above {limit:,}, the limit of this test"
    if not conductor:
        reason = "The conductor is unknown, since the discriminant was not factored in a second"
    note = f"{reason}. Every elliptic curve over Q is modular, and `arithjax rank` takes any."
    return TraceIdentification("undecided", conductor or None, sign or None, note=note)
