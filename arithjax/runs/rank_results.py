"""What a run of the learned model of the rank adds to results.json. docs/rank.md explains it."""

from typing import TypedDict

from arithjax.training.calibration import Calibration
from arithjax.training.scores import Score


class RankScore(TypedDict):
    """An answer is sure at probability 0.99, and a rank is high from 5. The rest are counts."""

    score: Score
    mean_probability: float
    sure: int
    sure_and_wrong: int
    high_rank: int
    high_rank_surely_low: int


RankScores = dict[str, RankScore]  # By who answers.


class RankTest(TypedDict):
    overall: RankScores
    by_decade: dict[str, RankScores]
    by_family: dict[str, RankScores]
    calibration: dict[str, Calibration]


class LabelCounts(TypedDict):
    """The lists count the curves of each rank. The sums are smoothed Mestre–Nagao sums."""

    ranks: list[int]
    ranks_where_descent_failed: list[int]
    unsettled_even: int
    unsettled_odd: int
    mean_sums: dict[str, float | None]
