"""The contents of results.json. docs/runs.md says what each entry means.

An entry that is not required may be absent because it does not apply, or from a run of format 1.
"""

from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

from arithjax.runs.rank_results import LabelCounts, RankTest
from arithjax.runs.settings import Config
from arithjax.training.calibration import Calibration
from arithjax.training.scores import Score

History = list[dict[str, Any]]  # For each epoch its number, and a Score under each split's name.
Saliency = dict[str, np.ndarray]
Verdicts = dict[str, int]  # How many rows are called "curve", "unknown" and "fake".


class ConductorBin(TypedDict):
    """The scores of the model and of each baseline, on the test curves of some conductors."""

    low: float
    median: float
    high: float
    curves: int
    scores: dict[str, Score]


class ClassDecade(TypedDict):
    """The test curves of one decade of conductors. ``accuracy`` has the baselines' too."""

    curves: int
    accuracy: dict[str, float]
    mean_probability: float
    sure_answers: int
    sure_errors: int


class Fit(TypedDict):
    """One model for one row of forms, on one split."""

    error_percent: float
    unrounded_error_percent: float
    error_percent_interval: NotRequired[list[float]]
    baselines: dict[str, float]
    data: dict[str, int]
    num_epochs: int
    epochs_trained: int
    training_loss: float
    validation_loss: float
    examples_per_second: float
    test_labels: list[float]
    test_outputs: list[float]
    saliency: list[float]
    model_file: NotRequired[str]


class FormRow(Fit):
    description: str
    size: int
    paper_size: int
    paper_error_percent: float
    is_papers_data: bool
    error_percent_paper_split: float
    unrounded_error_percent_paper_split: float
    extrapolation: NotRequired[dict[str, Fit]]


class Results(TypedDict, total=False):
    # Every run
    format_version: int
    config: Config
    versions: dict[str, str]
    devices: list[str]
    data: dict[str, int]
    examples_per_second: float | None
    test: Score | None
    test_intervals: dict[str, list[float]]

    # One model on curves
    model_file: str
    curves: dict[str, int]
    split_by: str
    leakage: dict[str, float]
    history: History
    test_confusion_matrix: list[list[int]]
    baselines: dict[str, Score]
    calibration: Calibration
    by_conductor: list[ConductorBin]
    saliency_curves: dict[str, int]
    reliance: dict[str, Score]

    # Curves against fakes
    lookup_table: Score
    recall_by_relative: dict[str, Score]
    transfer: dict[str, Score]
    verdicts: dict[str, Verdicts]

    # A column as the target
    classes: list[Any]
    classes_not_in_training: list[Any]
    curves_in_small_classes: int
    curves_above_max_rank: int
    by_decade: dict[str, ClassDecade]
    test_by_range: dict[str, Score]
    test_sample: dict[str, list[float]]

    # The learned model of the rank
    rank_tests: dict[str, RankTest]
    rank_labels: dict[str, LabelCounts]

    # The audit, and each of its arms
    arms: dict[str, Results]
    protocol: Config
    network: Results

    # Forms
    rows: dict[str, FormRow]
    chl: dict[str, FormRow]


class Outcome(NamedTuple):
    """The results, and the saliency maps by name."""

    results: Results
    saliency: Saliency
