"""The verdict on a row that matched nothing, which says what was excluded."""

from typing import Any, NamedTuple

import numpy as np

from arithjax.lfunctions.converse.cases import Case, least_weights
from arithjax.lfunctions.converse.grid import min_conductor
from arithjax.lfunctions.converse.reach import primes_needed, reach_of
from arithjax.lfunctions.converse.unknowns import Completed
from arithjax.lfunctions.converse.verdicts import TraceIdentification
from arithjax.lfunctions.newforms import MAX_WEIGHT


class Outcome(NamedTuple):
    """What the scan found for one case, and the conductor up to which it looked."""

    case: Case
    found: list[Completed]
    bound: int
    has_slip: bool = False


def no_match(
    outcomes: list[Outcome], row: np.ndarray, weight: int | None, wanted: int | None, hint: str
) -> TraceIdentification:
    """``weight`` and ``wanted``, a conductor, are the user's. The note ends with the ``hint``."""
    if outcomes:
        tested = [outcome for outcome in outcomes if outcome.case.doubtful is None] or outcomes
        weights = sorted({outcome.case.kind.weight for outcome in tested})
        case, _, bound, _ = min(tested, key=lambda outcome: outcome.bound)
        least = min_conductor(case.kind.weight)
        is_decided = bound >= (wanted or least)
        sentences = [_excluded(weights, bound)] if bound >= least else []
        sentences += [] if is_decided else [_remedy(case, wanted or least)]
    else:
        bound, is_decided, sentences = 0, True, [_why_no_case(row, weight)]
    verdict: Any = "no_match_within_bound" if is_decided else "undecided"
    note = " ".join([*sentences, hint]).strip()
    return TraceIdentification(verdict, max_conductor=bound, note=note)


def _excluded(weights: list[int], bound: int) -> str:
    named = " or ".join(map(str, weights)) if len(weights) < 3 else f"up to {MAX_WEIGHT}"
    return (
        f"No newform of weight {named} and conductor up to {bound:,} has these traces, though one "
        "of larger conductor may."
    )


def _remedy(case: Case, wanted: int) -> str:
    weight, count = case.kind.weight, len(case.traces)
    if (needed := primes_needed(wanted, weight)) > count:
        return f"To decide up to conductor {wanted:,}, give {needed:,} primes."
    if reach_of(count, weight, case.precision) < wanted:
        return f"To decide up to conductor {wanted:,}, give more digits."
    if case.doubtful is not None:
        return f"The trace in place {case.doubtful + 1} passes the bound of weight {weight}."
    if np.isnan(case.traces).any():
        return "The unknown traces could take too many values to try. Give the first of them."
    return "Beyond that, too many small primes could be bad. Give fewer primes."


def _why_no_case(row: np.ndarray, weight: int | None) -> str:
    needed = int(least_weights(row).max())
    if needed > (weight or MAX_WEIGHT):
        return f"The traces pass the bound 2·p^((k − 1)/2) of weight {weight or MAX_WEIGHT}."
    return (
        f"The traces are of the size of weight {weight or needed}. A newform of odd weight with "
        "real traces has a_p = 0 wherever its character is −1, and these fit no such character."
    )
