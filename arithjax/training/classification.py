"""Losses and metrics for two or more classes."""

import dataclasses
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax


@dataclasses.dataclass(frozen=True)
class BinaryClassification:
    """One logit, positive for class 1, so the threshold on the probability is ½.

    The loss is −w·y·log σ(z) − (1 − y)·log σ(−z), as PyTorch's ``pos_weight`` defines it.
    """

    positive_weight: float = 1.0

    def losses(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        weights = jnp.where(labels == 1, self.positive_weight, 1.0)
        return weights * optax.sigmoid_binary_cross_entropy(outputs[:, 0], labels)

    def tally(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return confusion_matrix(labels, outputs[:, 0] > 0, 2)

    def metrics(self, tally: Any) -> dict[str, float]:
        return {name: float(value) for name, value in binary_metrics(np.asarray(tally)).items()}


@dataclasses.dataclass(frozen=True)
class Classification:
    """A logit for each class, with plain cross-entropy."""

    def losses(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return optax.softmax_cross_entropy_with_integer_labels(outputs, labels.astype(jnp.int32))

    def tally(self, outputs: jax.Array, labels: jax.Array) -> jax.Array:
        return confusion_matrix(labels, outputs.argmax(-1), outputs.shape[-1])

    def metrics(self, tally: Any) -> dict[str, float]:
        return {name: float(value) for name, value in class_metrics(np.asarray(tally)).items()}


def confusion_matrix(labels: jax.Array, predictions: jax.Array, classes: int) -> jax.Array:
    """Counts with a row for each true class and a column for each predicted one."""
    cells = labels.astype(jnp.int32) * classes + predictions.astype(jnp.int32)
    return jnp.bincount(cells, length=classes**2).reshape(classes, classes)


def binary_metrics(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """F1, precision and recall of class 1 from (..., 2, 2) counts. An empty ratio is 0."""
    hits = confusion[..., 1, 1]
    claimed, actual = confusion[..., :, 1].sum(-1), confusion[..., 1, :].sum(-1)
    return {
        "f1": 2 * hits / np.maximum(claimed + actual, 1),
        "precision": hits / np.maximum(claimed, 1),
        "recall": hits / np.maximum(actual, 1),
    }


def class_metrics(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Accuracy and the Matthews correlation coefficient from (..., classes, classes) counts."""
    shares = confusion / np.maximum(confusion.sum((-2, -1), keepdims=True), 1)
    accuracy, actual, claimed = shares.trace(axis1=-2, axis2=-1), shares.sum(-1), shares.sum(-2)
    spread = np.sqrt(abs((1 - (actual**2).sum(-1)) * (1 - (claimed**2).sum(-1))))
    covariance = accuracy - (actual * claimed).sum(-1)
    return {"accuracy": accuracy, "mcc": covariance / np.where(spread > 1e-7, spread, np.inf)}
