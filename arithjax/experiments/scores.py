"""Metrics of held-out predictions, with 95% intervals."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arithjax.training.classification import binary_metrics, class_metrics

Score = dict[str, Any]
_RESAMPLES = 2000


def binary_score(labels: np.ndarray, logits: np.ndarray, families: np.ndarray) -> Score:
    """F1, precision, recall and ROC AUC. ``families`` names each curve's; a fake stands alone."""
    from sklearn.metrics import roc_auc_score  # Its import takes a second, so training goes first.

    groups = np.arange(len(labels)) + len(labels)
    groups[labels == 1] = np.unique(families, return_inverse=True)[1]
    score = _score(labels, logits > 0, groups, 2, binary_metrics)
    return score | {"roc_auc": float(roc_auc_score(labels, logits))}


def class_score(labels: np.ndarray, logits: np.ndarray, families: np.ndarray) -> Score:
    """Accuracy and MCC."""
    return _score(labels, logits.argmax(-1), families, logits.shape[-1], class_metrics)


def recall_score(found: np.ndarray, families: np.ndarray) -> Score:
    """The share of some curves that a model found, or only their count if there are none."""
    if not len(found):
        return {"curves": 0}
    score = _score(np.ones(len(found), int), found, families, 2, binary_metrics)
    intervals = {"recall": score["intervals"]["recall"]}
    return {"curves": len(found), "recall": score["recall"], "intervals": intervals}


def as_test_results(score: Score) -> dict[str, Any]:
    """The entries of results.json for the test split."""
    metrics = dict(score)
    intervals, confusion = metrics.pop("intervals"), metrics.pop("confusion_matrix")
    return {"test": metrics, "test_intervals": intervals, "test_confusion_matrix": confusion}


def _score(
    labels: np.ndarray,
    predictions: np.ndarray,
    groups: np.ndarray,
    classes: int,
    metrics: Callable[[np.ndarray], dict[str, np.ndarray]],
) -> Score:
    # The bootstrap draws whole groups, because twins and twists are right or wrong together.
    names, group_of = np.unique(groups, return_inverse=True)
    by_group = np.zeros((len(names), classes, classes), int)
    np.add.at(by_group, (group_of, labels, predictions.astype(int)), 1)
    kinds, counts = np.unique(by_group, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(names), counts / len(names), _RESAMPLES)
    resampled = metrics(np.tensordot(draws, kinds, 1))
    confusion = by_group.sum(0)
    return {name: float(value) for name, value in metrics(confusion).items()} | {
        "intervals": {k: np.quantile(v, [0.025, 0.975]).tolist() for k, v in resampled.items()},
        "confusion_matrix": confusion.tolist(),
    }
