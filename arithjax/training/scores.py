"""Metrics of held-out predictions, with 95% intervals.

The bootstrap draws whole groups of examples, because twins and twists are right or wrong together.
"""

import functools
from collections.abc import Callable
from typing import Literal, TypedDict, cast

import numpy as np

from arithjax.training.classification import binary_metrics, class_metrics

Metric = Literal[
    "f1",
    "precision",
    "recall",
    "roc_auc",
    "accuracy",
    "mcc",
    "mean_absolute_error",
    "root_mean_squared_error",
    "r2",
    "mean_error_percent",
    "loss",
]
# From sums over some examples, which may have leading axes, to named figures.
_Metrics = Callable[[np.ndarray], dict[str, np.ndarray]]

_RESAMPLES = 2000
_MOST_GROUPS = 2048  # More are merged at random, which leaves the variance of a sum as it is.


class Score(TypedDict, total=False):
    """The metrics that apply. ``curves`` counts the real curves, in a score on part of the data."""

    f1: float
    precision: float
    recall: float
    roc_auc: float
    accuracy: float
    mcc: float
    mean_absolute_error: float
    root_mean_squared_error: float
    r2: float
    mean_error_percent: float
    loss: float
    intervals: dict[str, list[float]]
    confusion_matrix: list[list[int]]
    curves: int
    with_twists: Score
    features_alone: dict[str, Score]


def binary_score(labels: np.ndarray, logits: np.ndarray, groups: np.ndarray) -> Score:
    """F1, precision, recall and ROC AUC."""
    from sklearn.metrics import roc_auc_score  # Its import takes a second, so training goes first.

    score = _confusion_score(labels, logits > 0, groups, 2, binary_metrics)
    return score | {"roc_auc": float(roc_auc_score(labels, logits))}


def class_score(labels: np.ndarray, logits: np.ndarray, groups: np.ndarray) -> Score:
    """Accuracy and MCC."""
    return _confusion_score(labels, logits.argmax(-1), groups, logits.shape[-1], class_metrics)


def recall_score(found: np.ndarray, groups: np.ndarray) -> Score:
    """The share of some curves that a model found, or only their count if there are none."""
    if not len(found):
        return {"curves": 0}
    sums = _sums_by_group(groups, found, np.ones(len(found)))
    return _score(sums, lambda s: {"recall": s[..., 0] / s[..., 1]}) | {"curves": len(found)}


def real_score(labels: np.ndarray, predictions: np.ndarray, groups: np.ndarray) -> Score:
    """The mean absolute and root mean squared errors, and the share R² of variance explained."""

    def metrics(sums: np.ndarray) -> dict[str, np.ndarray]:
        absolute, squared, mean, square = np.moveaxis(sums[..., 1:] / sums[..., :1], -1, 0)
        variance = square - mean**2
        unexplained = np.divide(squared, variance, np.ones_like(squared), where=variance > 0)
        return {
            "mean_absolute_error": absolute,
            "root_mean_squared_error": np.sqrt(squared),
            "r2": 1 - unexplained,
        }

    errors, centred = predictions - labels, labels - labels.mean()
    terms = (np.ones(len(labels)), abs(errors), errors**2, centred, centred**2)
    return _score(_sums_by_group(groups, *terms), metrics)


def resampled_means(values: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    """The mean in each bootstrap sample. Samples with different seeds are independent."""
    sums = _sums_by_group(groups, values, np.ones(len(values)))
    totals, counts = (_draws(len(sums), seed) @ sums).T
    return totals / counts


def interval(resampled: np.ndarray) -> list[float]:
    return np.quantile(resampled, [0.025, 0.975]).tolist()


def _confusion_score(
    labels: np.ndarray, predictions: np.ndarray, groups: np.ndarray, classes: int, metrics: _Metrics
) -> Score:
    group_of = _group_numbers(groups)
    by_group = np.zeros((group_of.max() + 1, classes, classes))
    np.add.at(by_group, (group_of, labels, predictions.astype(int)), 1)
    return _score(by_group, metrics) | {"confusion_matrix": by_group.sum(0).astype(int).tolist()}


def _score(by_group: np.ndarray, metrics: _Metrics) -> Score:
    resampled = metrics(np.tensordot(_draws(len(by_group), 0), by_group, 1))
    figures = {name: float(value) for name, value in metrics(by_group.sum(0)).items()}
    return cast(Score, figures | {"intervals": {k: interval(v) for k, v in resampled.items()}})


def _sums_by_group(groups: np.ndarray, *terms: np.ndarray) -> np.ndarray:
    group_of = _group_numbers(groups)
    return np.stack([np.bincount(group_of, term) for term in terms], axis=1)


def _group_numbers(groups: np.ndarray) -> np.ndarray:
    names, group_of = np.unique(groups, return_inverse=True)
    return np.random.default_rng(0).permutation(len(names))[group_of] % _MOST_GROUPS


@functools.lru_cache(2)
def _draws(num_groups: int, seed: int) -> np.ndarray:
    """How often each sample draws each group."""
    drawn = np.random.default_rng(seed).integers(num_groups, size=(_RESAMPLES, num_groups))
    return np.array([np.bincount(sample, minlength=num_groups) for sample in drawn], float)
