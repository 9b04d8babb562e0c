"""Every case of every row through the scan, and one verdict for each row from what it finds."""

import bisect
import collections
import dataclasses
import functools
from typing import Any, NamedTuple

import numpy as np

from arithjax.lfunctions.converse.cases import Case, cases_of, least_weights
from arithjax.lfunctions.converse.grid import decidable_conductor, min_conductor
from arithjax.lfunctions.converse.hypotheses import Rows
from arithjax.lfunctions.converse.lookalikes import lookalike
from arithjax.lfunctions.converse.matches import find_matches
from arithjax.lfunctions.converse.unknowns import Completed, complete
from arithjax.lfunctions.converse.verdicts import (
    MAX_LISTED,
    TraceIdentification,
    corrected,
    modular,
)
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.lfunctions.newforms import MAX_WEIGHT
from arithjax.primes import first_primes

MAX_CONDUCTOR = 10**8  # A choice that limits time and memory.
MAX_PRIMES = 5000  # In weight 2, MAX_CONDUCTOR needs 4,633. Later traces meet only a curve's.
# A match at this many times the smallest matching conductor, or more, is ignored. The value is a
# choice: raising it makes more rows undecided, and lowering it trusts the smallest match more.
_RIVAL_RATIO = 4


class Outcome(NamedTuple):
    """What the scan found for one case, and the conductor up to which it looked."""

    case: Case
    found: list[Completed]
    bound: int


def reach_of(num_primes: int, weight: int = 2, precision: float = 0.0) -> int:
    """The largest conductor that the search finds from so many traces."""
    return min(decidable_conductor(min(num_primes, MAX_PRIMES), weight, precision), MAX_CONDUCTOR)


@functools.lru_cache(maxsize=16)
def primes_needed(conductor: int, weight: int = 2) -> int:
    """The fewest traces that decide every conductor up to this one."""
    reach = functools.partial(reach_of, weight=weight)
    return bisect.bisect_left(range(MAX_PRIMES), conductor, lo=1, key=reach)


def search(
    values: np.ndarray, errors: dict[int, np.ndarray], weight: int | None, wanted: int | None
) -> tuple[list[TraceIdentification], dict[int, np.ndarray]]:
    """A verdict for each row of ``as_rows``, and the whole a_p of those that matched as curves."""
    # Most rows are complete ones of a curve's size, which have one case and no look-alike.
    sizes = abs(values)
    is_plain = (sizes <= ELLIPTIC.bounds(values.shape[1])).all(1) & (sizes.max(1) > 2)
    is_plain[list(errors)] = False
    is_plain &= weight in (None, 2)
    cases = [
        [Case(row, ELLIPTIC)] if is_plain[i] else cases_of(row, errors.get(i), weight)
        for i, row in enumerate(values)
    ]
    results, of_curves = [], {}
    for i, outcomes in enumerate(_outcomes(cases, wanted or MAX_CONDUCTOR)):
        result, case = _verdict(outcomes)
        if not result:
            hint = "" if is_plain[i] else lookalike(values[i])
            result = _no_match(outcomes, values[i], weight, wanted, hint)
        elif case and case.kind == ELLIPTIC and not case.precision:
            of_curves[i] = case.traces
        results.append(result)
    return results, of_curves


def _outcomes(cases: list[list[Case]], most: int) -> list[list[Outcome]]:
    """Complete rows of one kind and precision are scanned together."""
    outcomes: list[list[Outcome]] = [[] for _ in cases]
    groups = collections.defaultdict(list)
    for i, own in enumerate(cases):
        for case in own:
            groups[case.kind, case.precision].append((i, case))
    for (kind, precision), members in groups.items():
        traces = np.array([case.traces[:MAX_PRIMES] for _, case in members])
        for row, (_, case) in zip(traces, members, strict=True):
            if case.doubtful is not None:
                row[case.doubtful : case.doubtful + 1] = np.nan
        rows, is_complete = Rows(traces, kind, precision), ~np.isnan(traces).any(1)
        bound = min(reach_of(traces.shape[1], kind.weight, precision), most)
        whole = rows.where(is_complete)
        if kind == ELLIPTIC and not precision:
            whole = whole._replace(traces=whole.traces.astype(np.int16))
        scanned = zip(*find_matches(whole, bound), strict=True)
        for place, (i, case) in enumerate(members):
            if is_complete[place]:
                matches, reached = next(scanned)
                found = [Completed(match, traces[place]) for match in matches]
            else:
                found, reached = complete(rows.where(slice(place, place + 1)), bound)
            outcomes[i].append(Outcome(case, found, int(reached)))
    return outcomes


def _verdict(outcomes: list[Outcome]) -> tuple[TraceIdentification | None, Case | None]:
    """The verdict if anything matched, with the case if that is the only match."""
    every = [(found, outcome) for outcome in outcomes for found in outcome.found]
    if not every:
        return None, None
    # A form of small conductor, with another Euler factor, can mimic a far larger one locally.
    smallest = min(found.match.conductor for found, _ in every)
    every = [pair for pair in every if pair[0].match.conductor < _RIVAL_RATIO * smallest]
    (match, traces), (case, _, bound) = every[0]
    if len(every) == 1:
        result = modular(match, case.kind, bound)
        if not case.precision:
            result = corrected(result, case.traces[: len(traces)], traces)
        if case.doubtful is not None and result.verdict != "near_match":
            result = _with_doubt(result, case)
        return result, case
    conductors = sorted({found.match.conductor for found, _ in every})[:MAX_LISTED]
    note = f"Several forms fit, with the conductors {', '.join(map(str, conductors))}."
    return TraceIdentification(
        "undecided", max_conductor=bound, note=f"{note} Give more primes."
    ), None


def _with_doubt(result: TraceIdentification, case: Case) -> TraceIdentification:
    p = first_primes(len(case.traces))[case.doubtful]
    note = f"a_{p} passes its bound, and the equation does not reach far enough to correct it."
    return dataclasses.replace(result, verdict="near_match", note=note)


def _no_match(
    outcomes: list[Outcome], row: np.ndarray, weight: int | None, wanted: int | None, hint: str
) -> TraceIdentification:
    if outcomes:
        tested = [outcome for outcome in outcomes if outcome.case.doubtful is None] or outcomes
        weights = tuple(sorted({outcome.case.kind.weight for outcome in tested}))
        bound = min(outcome.bound for outcome in tested)
        is_decided = bound >= (wanted or min_conductor(weights[0]))
        note = _excluded(weights, bound)
        note += _BEYOND if is_decided else _remedy(tested[0].case, wanted)
    else:
        bound, is_decided, note = 0, True, _why_no_case(row, weight)
    verdict: Any = "no_match_within_bound" if is_decided else "undecided"
    return TraceIdentification(verdict, max_conductor=bound, note=f"{note} {hint}".strip())


_BEYOND = "One of larger conductor may. A wrong trace, or one skipped, gives this verdict too."


@functools.lru_cache(maxsize=16)
def _excluded(weights: tuple[int, ...], bound: int) -> str:
    if bound < min_conductor(weights[0]):
        return ""
    named = " or ".join(map(str, weights)) if len(weights) < 3 else f"up to {weights[-1]}"
    return f"No newform of weight {named} and conductor up to {bound:,} has these traces. "


def _remedy(case: Case, wanted: int | None) -> str:
    weight, count = case.kind.weight, len(case.traces)
    wanted = wanted or min_conductor(weight)
    if (needed := primes_needed(wanted, weight)) > count:
        return f"To decide up to conductor {wanted:,}, give {needed:,} primes."
    if reach_of(count, weight, case.precision) < wanted:
        return f"To decide up to conductor {wanted:,}, give more digits."
    if case.doubtful is not None or np.isnan(case.traces).any():
        return "Beyond that, the unknown traces could take too many values. Give the first of them."
    return "Beyond that, too many small primes could be bad. Give fewer primes."


def _why_no_case(row: np.ndarray, weight: int | None) -> str:
    needed = int(least_weights(row).max())
    if needed > (weight or MAX_WEIGHT):
        return f"The traces pass the bound 2·p^((k − 1)/2) of weight {weight or MAX_WEIGHT}."
    return (
        f"The traces are of the size of weight {weight or needed}. A newform of odd weight with "
        "real traces has a_p = 0 wherever its character is −1, and these fit no such character."
    )
