"""Scores of several answerers on the same curves: overall, by conductor and by family."""

import math
from collections.abc import Mapping

import numpy as np

from arithjax.data.table import Table
from arithjax.lfunctions.mestre_nagao import mestre_nagao_sums
from arithjax.ranks.analytic import UNDECIDED
from arithjax.ranks.learned import guesses
from arithjax.ranks.limits import HIGHEST_RANK, SURE
from arithjax.runs.rank_results import LabelCounts, RankScore, RankScores, RankTest
from arithjax.training import calibration
from arithjax.training.classification import class_metrics
from arithjax.training.scores import Score, class_score

HIGH_RANK = 5
_CLASSES = HIGHEST_RANK + 2


def rank_test(curves: Table, logits: Mapping[str, np.ndarray]) -> RankTest:
    """``logits`` has each answerer's for the curves. Only the overall scores have intervals."""
    answers = {name: guesses(values) for name, values in logits.items()}
    truth, decades = np.minimum(curves["rank"], HIGHEST_RANK + 1), _decades(curves)
    families = curves["family"] if curves.has("family") else np.empty(0)

    def scores_on(chosen: np.ndarray | slice) -> RankScores:
        return {
            name: _score(truth[chosen], answer.ranks[chosen], answer.probabilities[chosen])
            for name, answer in answers.items()
        }

    overall = scores_on(slice(None))
    for name, answer in answers.items():
        votes = np.eye(_CLASSES)[answer.ranks]
        overall[name]["score"] |= class_score(truth, votes, curves.groups["twist_family"])
    return RankTest(
        overall=overall,
        by_decade={str(decade): scores_on(decades == decade) for decade in np.unique(decades)},
        by_family={str(family): scores_on(families == family) for family in np.unique(families)},
        calibration={
            name: calibration.of_probabilities(answer.probabilities, answer.ranks == truth)
            for name, answer in answers.items()
        },
    )


def label_counts(curves: Table) -> dict[str, LabelCounts]:
    """By decade. The curves include those without a rank, and have their traces."""
    ranks, decades = curves["rank"], _decades(curves)
    failed = curves["lower_bound"] != curves["upper_bound"]
    is_even, counts = curves["root_number"] == 1, {}

    def mean_sum(chosen: np.ndarray) -> float | None:
        rows = curves.rows[chosen]
        return float(mestre_nagao_sums(rows).smoothed.mean()) if len(rows) else None

    for decade in np.unique(decades):
        inside = decades == decade
        settled, unsettled = inside & (ranks != UNDECIDED), inside & (ranks == UNDECIDED)
        counts[str(decade)] = LabelCounts(
            ranks=np.bincount(ranks[settled]).tolist(),
            ranks_where_descent_failed=np.bincount(ranks[settled & failed]).tolist(),
            unsettled_even=int((unsettled & is_even).sum()),
            unsettled_odd=int((unsettled & ~is_even).sum()),
            mean_sums={
                "rank 0": mean_sum(inside & (ranks == 0)),
                "rank 2": mean_sum(inside & (ranks == 2)),
                "unsettled and even": mean_sum(unsettled & is_even),
            },
        )
    return counts


def _score(truth: np.ndarray, ranks: np.ndarray, probabilities: np.ndarray) -> RankScore:
    confusion = np.bincount(truth * _CLASSES + ranks, minlength=_CLASSES**2).reshape(_CLASSES, -1)
    metrics, is_sure, is_high = class_metrics(confusion), probabilities >= SURE, truth >= HIGH_RANK
    return RankScore(
        score=Score(
            accuracy=float(metrics["accuracy"]), mcc=float(metrics["mcc"]), curves=len(truth)
        ),
        mean_probability=float(probabilities.mean()),
        sure=int(is_sure.sum()),
        sure_and_wrong=int((is_sure & (ranks != truth)).sum()),
        high_rank=int(is_high.sum()),
        high_rank_surely_low=int((is_sure & is_high & (ranks < HIGH_RANK)).sum()),
    )


def _decades(curves: Table) -> np.ndarray:
    """d, where 10ᵈ ≤ N < 10ᵈ⁺¹."""
    return np.array([int(math.log10(conductor)) for conductor in curves["conductor"].tolist()])
