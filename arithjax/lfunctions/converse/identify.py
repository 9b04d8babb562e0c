"""A verdict on each row of traces, and afterwards the Cremona class that agrees with it."""

import bisect
import collections
import dataclasses
import functools
from typing import Any, Literal

import numpy as np

from arithjax.curves.cremona import classes_by_conductor
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import check_count
from arithjax.lfunctions.converse.grid import decidable_conductor
from arithjax.lfunctions.converse.matches import Match, find_matches
from arithjax.lfunctions.converse.scan import MIN_CONDUCTOR
from arithjax.lfunctions.kind import checked_traces
from arithjax.primes import first_primes
from arithjax.records import Record

MAX_CONDUCTOR = 10**8  # A choice that limits time and memory.
# A match at this many times the smallest matching conductor, or more, is ignored. The value is a
# choice: raising it makes more rows undecided, and lowering it trusts the smallest match more.
_RIVAL_RATIO = 4
_MAX_LISTED = 10  # Conductors named in a note.
MAX_PRIMES = 5000  # MAX_CONDUCTOR needs 4,633. Later traces are not read.


@dataclasses.dataclass(frozen=True)
class TraceIdentification(Record):
    """What one row of traces is. A match is numerical agreement, not a proof.

    Attributes:
        label: the Cremona class with this conductor and these traces, if the tables reach it.
        max_conductor: the bound up to which every conductor was tested.
        leading_coefficient: L⁽ʳ⁾(1)/r! at the analytic rank r.
        checked_up_to_prime: a wrong trace at any prime up to this would have been noticed.
        twists_checked: the Conrey labels of the characters whose twisted equation holds too.
    """

    verdict: Literal["modular", "no_match_within_bound", "undecided"]
    conductor: int | None = None
    root_number: int | None = None
    analytic_rank: int | None = None
    label: str | None = None
    max_conductor: int = 0
    leading_coefficient: float | None = None
    residual: float | None = None
    checked_up_to_prime: int | None = None
    twists_checked: list[str] = dataclasses.field(default_factory=list)
    note: str = ""


def identify_traces(
    traces: Any, max_conductor: int | None = None, *, labels: bool = True
) -> list[TraceIdentification]:
    """Test each row of a_p (rows, primes) against the functional equation of every conductor.

    The default bound is the largest conductor that the traces can decide. The tables are opened
    only for ``label``, after the verdict, and not at all with ``labels=False``.

    >>> traces = frobenius_traces([[0, 0, 1, -1, 0]], 25)
    >>> (found,) = identify_traces(traces)
    >>> found.verdict, found.conductor, found.root_number, found.analytic_rank, found.label
    ('modular', 37, -1, 1, '37a')
    """
    traces = checked_traces(traces)[:, :MAX_PRIMES].astype(np.int16)
    if max_conductor is not None:
        check_count("max_conductor", max_conductor, MIN_CONDUCTOR, MAX_CONDUCTOR)
    bound = min(decidable_conductor(traces.shape[1]), max_conductor or MAX_CONDUCTOR)
    matches, bounds = find_matches(traces, bound)
    results = [
        _verdict(found, scanned, max_conductor or MIN_CONDUCTOR, traces.shape[1])
        for found, scanned in zip(matches, bounds.tolist(), strict=True)
    ]
    return _with_labels(results, traces) if labels else results


def primes_needed(conductor: int) -> int:
    """The fewest traces that decide every conductor up to this one."""
    return bisect.bisect_left(range(MAX_PRIMES), conductor, lo=1, key=decidable_conductor)


def _verdict(matches: list[Match], bound: int, wanted: int, num_primes: int) -> TraceIdentification:
    # A form of small conductor, with another Euler factor, can mimic a far larger one locally.
    smallest = min((match.conductor for match in matches), default=0)
    matches = [match for match in matches if match.conductor < _RIVAL_RATIO * smallest]
    if len(matches) == 1:
        note = f"The traces were checked up to p = {matches[0].checked_up_to_prime:,}."
        return TraceIdentification(
            "modular", max_conductor=bound, note=note, **matches[0]._asdict()
        )
    if matches:
        conductors = ", ".join(
            str(n) for n in sorted({match.conductor for match in matches})[:_MAX_LISTED]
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
        return excluded + "One of larger conductor may."
    if (needed := primes_needed(wanted)) > num_primes:
        return excluded + f"To decide up to conductor {wanted:,}, give {needed:,} primes."
    return excluded + "Beyond that, too many small primes could be bad. Give fewer primes."


def _with_labels(
    results: list[TraceIdentification], traces: np.ndarray
) -> list[TraceIdentification]:
    classes = classes_by_conductor({result.conductor for result in results if result.conductor})
    known, primes = frobenius_traces(classes.ainvs, traces.shape[1]), first_primes(traces.shape[1])
    members = collections.defaultdict(list)
    for index, conductor in enumerate(classes.conductors.tolist()):
        members[conductor].append(index)

    def labelled(result: TraceIdentification, row: np.ndarray) -> TraceIdentification:
        if not (indices := members[result.conductor]):
            return result
        first_differences = np.where(known[indices] != row, primes, primes[-1] + 1).min(1)
        best = int(first_differences.argmax())
        if first_differences[best] <= result.checked_up_to_prime:
            return result
        label, note = str(classes.isogeny_classes[indices[best]]), result.note
        if first_differences[best] <= primes[-1]:
            note += f" At p = {first_differences[best]:,} they differ from those of {label}."
        return dataclasses.replace(result, label=label, note=note)

    return [labelled(result, row) for result, row in zip(results, traces, strict=True)]
