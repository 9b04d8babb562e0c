"""Every case of every row through the scan, and one verdict for each row from what it finds."""

import collections
import dataclasses

import numpy as np

from arithjax.lfunctions.converse.cases import Case, cases_of, kind_despite_slip
from arithjax.lfunctions.converse.exclusions import Outcome, no_match
from arithjax.lfunctions.converse.hypotheses import Rows
from arithjax.lfunctions.converse.lookalikes import lookalike
from arithjax.lfunctions.converse.matches import find_matches
from arithjax.lfunctions.converse.reach import MAX_CONDUCTOR, MAX_PRIMES, reach_of
from arithjax.lfunctions.converse.slips import mend, slip_bound
from arithjax.lfunctions.converse.unknowns import Completed, complete
from arithjax.lfunctions.converse.verdicts import (
    MAX_LISTED,
    TraceIdentification,
    corrected,
    modular,
)
from arithjax.lfunctions.kind import ELLIPTIC

# A match at this many times the smallest matching conductor, or more, is ignored. The value is a
# choice: raising it makes more rows undecided, and lowering it trusts the smallest match more.
_RIVAL_RATIO = 4
# The search for a slip costs thousands of scans. So it stops once it has failed this many times
# more than it has succeeded, as it soon does on a file of fakes or of large conductors.
_FRUITLESS_SEARCHES = 5
_NO_SLIP = "A search for a wrong trace or skipped primes, in weight {} up to {:,}, found none."
_NOT_SEARCHED = "To have it searched for a wrong or skipped trace, give this row alone."


def search(
    values: np.ndarray,
    errors: dict[int, np.ndarray],
    weight: int | None,
    wanted: int | None,
    near_matches: bool,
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
    results, of_curves, most = [], {}, wanted or MAX_CONDUCTOR
    patience = _FRUITLESS_SEARCHES
    for i, outcomes in enumerate(_outcomes(cases, most)):
        hint = "" if is_plain[i] else lookalike(values[i])
        is_open = (
            near_matches and i not in errors and not any(outcome.found for outcome in outcomes)
        )
        if is_open and not patience:
            hint = hint or _NOT_SEARCHED
        elif is_open and (kind := kind_despite_slip(values[i], cases[i], weight)):
            bound = min(slip_bound(values.shape[1], kind.weight), most)
            mended = mend(values[i, :MAX_PRIMES], kind, bound)
            hint = hint or _NO_SLIP.format(kind.weight, bound)
            patience += 1 if mended else -1
            outcomes += [
                Outcome(Case(given, kind), [found], bound, has_slip=True) for given, found in mended
            ]
        if best := _best_matches(outcomes):
            results.append(_verdict(best))
            case = best[0][1].case
            if len(best) == 1 and case.kind == ELLIPTIC and not case.precision:
                of_curves[i] = case.traces[: values.shape[1]]
        else:
            results.append(no_match(outcomes, values[i], weight, wanted, hint))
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


def _best_matches(outcomes: list[Outcome]) -> list[tuple[Completed, Outcome]]:
    """A form of small conductor, with another Euler factor, can mimic a far larger one locally."""
    every = [(found, outcome) for outcome in outcomes for found in outcome.found]
    smallest = min((found.match.conductor for found, _ in every), default=0)
    return [pair for pair in every if pair[0].match.conductor < _RIVAL_RATIO * smallest]


def _verdict(best: list[tuple[Completed, Outcome]]) -> TraceIdentification:
    (match, traces), (case, _, bound, has_slip) = best[0]
    if len(best) > 1:
        conductors = sorted({found.match.conductor for found, _ in best})[:MAX_LISTED]
        note = f"Several forms fit, of conductor {', '.join(map(str, conductors))}."
        return TraceIdentification(
            "undecided", max_conductor=bound, note=f"{note} Give more primes."
        )
    result = modular(match, case.kind, bound)
    if has_slip or case.doubtful is not None:
        note = "One of the later traces is wrong, and the equation cannot correct it."
        result = dataclasses.replace(result, verdict="near_match", note=note)
    return result if case.precision else corrected(result, case.traces[: len(traces)], traces)
