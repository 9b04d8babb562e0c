"""A verdict on a row of traces, and its comparison with a curve."""

import collections
import dataclasses
import itertools
from typing import Literal

import numpy as np

from arithjax.curves.cremona import MAX_CONDUCTOR, classes_by_conductor
from arithjax.curves.equation.search import find_curve
from arithjax.curves.traces import frobenius_traces
from arithjax.lfunctions.converse.matches import Match
from arithjax.lfunctions.kind import Kind
from arithjax.primes import first_primes
from arithjax.records import Record

MAX_LISTED = 10  # Conductors or corrections named in a note.


@dataclasses.dataclass(frozen=True)
class TraceIdentification(Record):
    """What one row of traces is. A match is numerical agreement, not a proof.

    Attributes:
        label: the Cremona class with this conductor and these traces, if the tables reach it.
        max_conductor: the bound up to which every conductor was tested. For a curve that was
            given by its equation, this is its conductor.
        leading_coefficient: L⁽ʳ⁾(1)/r! at the analytic rank r.
        checked_up_to_prime: a wrong trace at any prime up to this would have been noticed.
        twists_checked: the Conrey labels of the characters whose twisted equation holds too.
        corrections: the form's trace at each prime where the row's differs, or is unknown.
        character: "trivial", or a Kronecker symbol such as "(-4/.)".
        ainvs: a curve that has every one of the traces, after the corrections.
    """

    verdict: Literal["modular", "near_match", "no_match_within_bound", "undecided", "singular"]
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
    corrections: dict[str, int] = dataclasses.field(default_factory=dict)
    weight: int | None = None
    character: str | None = None
    ainvs: list[int] | None = None


def modular(match: Match, kind: Kind, bound: int) -> TraceIdentification:
    return TraceIdentification(
        "modular",
        max_conductor=bound,
        note=f"The traces were checked up to p = {match.checked_up_to_prime:,}.",
        weight=kind.weight,
        character="trivial" if kind.character == 1 else f"({kind.character}/.)",
        **match._asdict(),
    )


def corrected(
    result: TraceIdentification, row: np.ndarray, right: np.ndarray
) -> TraceIdentification:
    """With the ``right`` traces where the row's differ or are unknown. NaN stands for unknown."""
    places = np.flatnonzero((row != right) & ~np.isnan(right))
    if not places.size:
        return result
    corrections = {
        str(p): int(a) for p, a in zip(first_primes(len(row))[places], right[places], strict=True)
    }
    listed = [f"a_{p} = {a}" for p, a in itertools.islice(corrections.items(), MAX_LISTED)]
    more = f", and {spare:,} more" if (spare := len(corrections) - len(listed)) else ""
    result = dataclasses.replace(result, corrections=corrections)
    if np.isnan(row[places]).all():
        how = "skips the bad primes, which have" if result.verdict == "near_match" else "lacks"
        note = f"The row {how} {', '.join(listed)}{more}."
        return dataclasses.replace(result, note=note)
    name = result.label or "the newform"
    note = f"The traces differ from those of {name}, which has {', '.join(listed)}{more}."
    return dataclasses.replace(result, verdict="near_match", note=note)


def with_labels(
    results: list[TraceIdentification], traces: np.ndarray
) -> list[TraceIdentification]:
    """Each match is compared, at every given prime, with the classes of its conductor."""
    classes = classes_by_conductor({result.conductor for result in results if result.conductor})
    known, primes = frobenius_traces(classes.ainvs, traces.shape[1]), first_primes(traces.shape[1])
    members = collections.defaultdict(list)
    for index, conductor in enumerate(classes.conductors.tolist()):
        members[conductor].append(index)

    def labelled(result: TraceIdentification, row: np.ndarray) -> TraceIdentification:
        if not result.conductor or result.conductor > MAX_CONDUCTOR:
            return result
        indices, solved = members[result.conductor], _with_corrections(row, result)
        differs = (known[indices] != solved) & ~np.isnan(solved)
        first_differences = np.where(differs, primes, primes[-1] + 1).min(1)
        if first_differences.max(initial=0) <= (result.checked_up_to_prime or 0):
            note = f"Conductor {result.conductor:,} fits, but none of its curves. Give more primes."
            return TraceIdentification("undecided", max_conductor=result.max_conductor, note=note)
        best = indices[first_differences.argmax()]
        label, ainvs = str(classes.isogeny_classes[best]), classes.ainvs[best].tolist()
        return corrected(dataclasses.replace(result, label=label, ainvs=ainvs), row, known[best])

    return [labelled(result, row) for result, row in zip(results, traces, strict=True)]


def with_equation(result: TraceIdentification, row: np.ndarray) -> TraceIdentification:
    """A curve is sought from the traces that the equation checked, and compared with them all."""
    if result.ainvs or not result.conductor:
        return result
    is_checked = first_primes(len(row)) <= (result.checked_up_to_prime or 0)
    model = find_curve(_with_corrections(row, result)[is_checked].astype(int), result.conductor)
    if model is None:
        return dataclasses.replace(result, note=f"{result.note} No equation was found.")
    (traces,) = frobenius_traces([model], len(row))
    return corrected(dataclasses.replace(result, ainvs=model), row, traces)


def _with_corrections(row: np.ndarray, result: TraceIdentification) -> np.ndarray:
    row = row.astype(float)
    places = first_primes(len(row)).searchsorted([int(p) for p in result.corrections])
    row[places] = list(result.corrections.values())
    return row
