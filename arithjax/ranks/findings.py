"""What is known of the ranks of some curves, and the step by which each method adds to it."""

import dataclasses
import math
from typing import Any

import numpy as np

from arithjax.curves.descent import UNFINISHED
from arithjax.curves.small_points import small_points
from arithjax.lfunctions.mestre_nagao import mestre_nagao_sums
from arithjax.ranks.descents import descents
from arithjax.ranks.limits import MAX_LEARNED_CONDUCTOR, USUAL_PRIMES

UNKNOWN = -1
_LEAST_SMOOTHED_SUM = -3  # Among the training curves the least is about −2.
_CONDUCTOR_AT_THE_EDGE = 10**30 + 57  # A prime. It stands in for larger ones in a score.


@dataclasses.dataclass
class Findings:
    """Arrays with an entry for each curve. The steps below fill them in, at the given rows.

    An unknown conductor or root number is 0, and an unknown probability or score is NaN.
    """

    conductors: np.ndarray
    root_numbers: np.ndarray

    def __post_init__(self) -> None:
        count = len(self.conductors)
        self.ranks = np.full(count, UNKNOWN)
        self.methods = np.full(count, "", object)
        self.probabilities, self.scores = np.full((2, count), np.nan)
        self.lower_bounds, self.upper_bounds = np.full((2, count), UNFINISHED)

    def open_rows(self, chosen: np.ndarray | bool = True) -> np.ndarray:
        return np.flatnonzero((self.ranks == UNKNOWN) & chosen)

    def add_analytic(self, rows: np.ndarray, models: np.ndarray) -> None:
        from arithjax.ranks.analytic import UNDECIDED, analytic_ranks

        ranks = analytic_ranks(models[rows], self.conductors[rows], self.root_numbers[rows]).ranks
        self._settle(rows, ranks, ranks != UNDECIDED, "analytic")

    def add_converse(self, traces: np.ndarray) -> None:
        """The analytic rank from traces alone, where they suffice to find the conductor."""
        from arithjax.lfunctions.converse.identify import bare_verdicts
        from arithjax.lfunctions.converse.reach import reach_of

        self.methods[:] = "analytic"
        rows = self.open_rows(self.conductors <= reach_of(traces.shape[1]))
        verdicts = bare_verdicts(traces[rows]) if len(rows) else []
        for row, found in zip(rows, verdicts, strict=True):
            if found.verdict == "modular" and found.analytic_rank is not None:
                self.conductors[row], self.root_numbers[row] = found.conductor, found.root_number
                self.ranks[row] = self.scores[row] = found.analytic_rank
                self.probabilities[row] = 1

    def add_descent(self, rows: np.ndarray, models: np.ndarray, seconds: float) -> None:
        lower, upper, _ = descents(models[rows], seconds)
        self.lower_bounds[rows], self.upper_bounds[rows] = lower, upper
        self._settle(rows, upper, (lower == upper) & (upper != UNFINISHED), "descent")

    def add_learned(
        self, rows: np.ndarray, traces: np.ndarray, variables: Any, models: np.ndarray | None = None
    ) -> None:
        """Beyond the model's conductors there is a score but no rank.

        An equation whose discriminant was not factored is taken to lie there, and so are traces
        that lean further to the positive side than any in training.
        """
        if not len(rows):
            return
        from arithjax.ranks import learned  # Loads Flax.

        conductors = self.conductors[rows]
        is_beyond = conductors > MAX_LEARNED_CONDUCTOR
        if models is None:
            is_beyond |= mestre_nagao_sums(traces[:, :USUAL_PRIMES]).smoothed < _LEAST_SMOOTHED_SUM
        else:
            is_beyond |= conductors == 0

        def search(some: np.ndarray) -> np.ndarray:
            points, is_searched = np.zeros((len(some), 2)), ~is_beyond[some]
            if models is not None:
                points[is_searched] = small_points(models[rows[some[is_searched]]], math.inf)
            return points

        conductors = np.where(is_beyond, np.array(_CONDUCTOR_AT_THE_EDGE, object), conductors)
        known = learned.Known.of(traces, conductors, self.root_numbers[rows])
        logits = learned.rank_logits(variables or learned.shipped_variables(), known, search)
        lower, upper = self.lower_bounds[rows], self.upper_bounds[rows]
        guesses = learned.guesses(learned.within_bounds(logits, lower, upper))
        most = _highest_probabilities(conductors, has_gap=lower != upper)
        self.methods[rows], self.scores[rows] = "learned", guesses.mean_ranks
        self.ranks[rows] = np.where(is_beyond, UNKNOWN, guesses.ranks)
        self.probabilities[rows] = np.where(is_beyond, np.nan, guesses.probabilities.clip(max=most))

    def _settle(self, rows: np.ndarray, ranks: np.ndarray, is_sure: np.ndarray, by: str) -> None:
        self.methods[rows] = by
        self.ranks[rows[is_sure]] = self.scores[rows[is_sure]] = ranks[is_sure]
        self.probabilities[rows[is_sure]] = 1


def _highest_probabilities(conductors: np.ndarray, has_gap: np.ndarray) -> np.ndarray:
    """How sure a guess may be, by what its tests support. It is never the sure methods' 1."""
    caps = [
        (has_gap, 0.9),  # Such curves have no labels, so nothing tests the model on them.
        (conductors == 0, 0.9),  # It is then calibrated on average, but not for large conductors.
        (conductors > 10**20, 0.95),  # Few training curves lie here, and it overrates some ranks.
    ]
    return np.select([case for case, _ in caps], [cap for _, cap in caps], default=0.9999)
