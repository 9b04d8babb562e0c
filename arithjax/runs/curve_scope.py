"""Which rows a model on curves can vouch for. For the others its answer is ``unknown``."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arithjax.curves.invariants import invariant
from arithjax.data.sources import source_of
from arithjax.data.splits import Splits
from arithjax.encoders.batches import in_calls_of
from arithjax.lfunctions.converse.grid import MIN_CONDUCTOR
from arithjax.lfunctions.converse.identify import bare_verdicts, identify_curves
from arithjax.lfunctions.converse.reach import primes_needed
from arithjax.lfunctions.converse.verdicts import TraceIdentification
from arithjax.lfunctions.trace_laws import log_likelihood_ratio
from arithjax.lfunctions.trace_sizes import PRIMES_TO_TELL, apparent_weights
from arithjax.readers.columns import plain_name
from arithjax.runs import curve_splits, files
from arithjax.runs.folder import SCOPE, Run
from arithjax.runs.settings import Settings
from arithjax.runs.targets import Columns

logger = logging.getLogger("arithjax")

UNKNOWN = "unknown"

# With K primes a generic curve's log-likelihood ratio is about normal, with mean 0.14·K and
# variance 0.28·K. From this K on it is negative for under 2% of curves, and with 100 for 0.4%.
_LEAST_PRIMES_TO_DOUBT_A_FAKE = 64
# The functional equation takes milliseconds a row up to here, and its cost grows with √N.
_LARGEST_TESTED_CONDUCTOR = 10**6
_ROWS_PER_CALL = 1024


class Scope(NamedTuple):
    """The conductors of a run's curves, if it knows them.

    Attributes:
        has_equations: or is of PARI's forms, so that its traces satisfy their functional equations.
    """

    ranges: Sequence[Sequence[int]] = ()
    has_equations: bool = True

    def holds(self, conductors: Sequence[int | None]) -> np.ndarray:
        """A conductor that could not be found is outside."""
        inside = (bool(n) and any(a <= (n or 0) <= b for a, b in self.ranges) for n in conductors)
        return np.fromiter(inside, bool)

    @property
    def top(self) -> int:
        return max(MIN_CONDUCTOR, *(high for _, high in self.ranges))

    def primes_to_test(self, weight: int) -> int | None:
        """How many traces show whether a row's conductor is inside, if that is quick to find."""
        is_quick = self.has_equations and self.top <= _LARGEST_TESTED_CONDUCTOR
        return primes_needed(self.top, weight) if is_quick else None

    def __str__(self) -> str:
        return ", ".join(f"{low:,} to {high:,}" for low, high in self.ranges)


def record(settings: Settings, splits: Splits, folder: Path) -> None:
    """Data that is not listed by conductor has its span written down, before any checkpoint."""
    train = splits["train"]
    if curve_splits.conductor_ranges(settings) or not train.has("conductor"):
        return
    conductors = np.concatenate([table["conductor"] for table in splits.values()])
    if conductors.dtype != object and (known := conductors[conductors > 0]).size:
        is_exact = train.has("ainvs") or bool(source_of(settings.data))
        scope = Scope([[int(known.min()), int(known.max())]], is_exact)
        files.write_json(folder / SCOPE, scope._asdict())


def scope_of(run: Run) -> Scope:
    if (run.folder / SCOPE).is_file():
        return Scope(**files.read_json(run.folder / SCOPE))
    return Scope(curve_splits.conductor_ranges(run.reported_settings))


def verdicts(logits: np.ndarray, traces: np.ndarray) -> np.ndarray:
    """ "curve", "fake" or ``UNKNOWN`` for each row.

    A network knows only the curves that it saw. So a row is a fake only if Sato–Tate also makes it
    likelier than do the exact laws of curves, which hold at every conductor.
    """
    found = np.where(logits > 0, "curve", "fake").astype(f"U{len(UNKNOWN)}")
    if traces.shape[1] >= _LEAST_PRIMES_TO_DOUBT_A_FAKE:
        ratios = in_calls_of(_ROWS_PER_CALL, log_likelihood_ratio, traces)
        found[(logits <= 0) & (ratios > 0)] = UNKNOWN
    return found


def vouched(run: Run, answers: Columns, traces: np.ndarray, models: np.ndarray | None) -> Columns:
    """A model's ``answers``, less those that it cannot vouch for. The first column is the answer.

    ``models`` are the equations that the traces came from, if the user gave any.
    """
    weight, answers = run.reported_settings.weight, _within_scope(run, answers, traces, models)
    # Among a few traces of a curve, all may well be as small as those of weight 1.
    if models is not None or (weight == 2 and traces.shape[1] < PRIMES_TO_TELL):
        return answers
    is_lighter = apparent_weights(traces) < weight
    _explain(is_lighter, f"their traces are too small for the model's weight of {weight}")
    return _without(answers, is_lighter)


def _within_scope(
    run: Run, answers: Columns, traces: np.ndarray, models: np.ndarray | None
) -> Columns:
    settings, scope = run.reported_settings, scope_of(run)
    if not settings.target and settings.weight == 2:
        found = verdicts(answers["logit"], traces[:, : settings.num_primes])
        _explain(found == UNKNOWN, "the model takes them for fakes, but they look like curves")
        answers = answers | {"prediction": found}
    if not scope.ranges:
        logger.warning(
            "The run knows no conductors, so nothing checks that these are like its own."
        )
        return answers
    logger.info("The model was trained on conductors %s. Its answers are not proofs.", scope)
    if models is not None:
        return _without(answers, _doubts_of_curves(scope, settings, answers, models))
    if settings.target:
        return _without(answers, _doubts_of_traces(scope, settings, answers, traces))
    return answers


def _doubts_of_curves(
    scope: Scope, settings: Settings, answers: Columns, models: np.ndarray
) -> np.ndarray:
    is_outside = ~scope.holds(invariant("conductor", models))
    _explain(is_outside, "their conductors are not the model's, or are too hard to find")
    doubts = is_outside.copy()
    if _lists_ranks(settings, answers):
        # A rank that the model has no class for is taken for its highest of either parity.
        is_high = ~is_outside & ~_has_class(answers, answers[settings.target] + 2)
        if is_high.any():
            found = identify_curves(models[is_high], _LARGEST_TESTED_CONDUCTOR, labels=False)
            doubts[is_high] = _has_other_rank(answers, found)
    return doubts


def _doubts_of_traces(
    scope: Scope, settings: Settings, answers: Columns, traces: np.ndarray
) -> np.ndarray:
    """The functional equation gives the conductor, and the analytic rank with it."""
    needed = scope.primes_to_test(settings.weight)
    if not needed or traces.shape[1] < needed:
        ways = ["the curves' equations"] if settings.weight == 2 else []
        ways += [f"{needed:,} traces a row"] if needed else []
        advice = f"To have the conductors checked, give {', or '.join(ways)}."
        logger.warning("%s", advice if ways else "Nothing checks that the levels are the model's.")
        return np.zeros(len(traces), bool)
    found = bare_verdicts(traces[:, :needed], scope.top, settings.weight)
    doubts = ~scope.holds([row.conductor if row.verdict == "modular" else None for row in found])
    _explain(doubts, "their traces fit the functional equation of none of the model's conductors")
    return doubts | _has_other_rank(answers, found) if _lists_ranks(settings, answers) else doubts


def _has_other_rank(answers: Columns, found: Sequence[TraceIdentification]) -> np.ndarray:
    is_modular = np.array([row.verdict == "modular" for row in found])
    is_other = is_modular & ~_has_class(answers, [row.analytic_rank for row in found])
    _explain(is_other, "their analytic ranks are not among the model's classes")
    return is_other


def _lists_ranks(settings: Settings, answers: Columns) -> bool:
    return plain_name(settings.target) == "rank" and answers[settings.target].dtype.kind == "i"


def _has_class(answers: Columns, values: Sequence[int | None] | np.ndarray) -> np.ndarray:
    return np.array([f"probability_{value}" in answers for value in values], bool)


def _without(answers: Columns, doubts: np.ndarray) -> Columns:
    """Off its data a model's probabilities mean nothing either, so they become NaN."""
    if not doubts.any():
        return answers
    (name, answer), *others = answers.items()
    return {name: np.where(doubts, UNKNOWN, answer.astype(object))} | {
        column: np.where(doubts, np.nan, values) for column, values in others
    }


def _explain(doubts: np.ndarray, reason: str) -> None:
    if doubts.any():
        logger.info("Rows that are %s because %s: %s.", UNKNOWN, reason, f"{doubts.sum():,}")
