"""What a model on curves predicts, and with it the loss, the scores and the printed answers."""

import dataclasses
from typing import Any, Protocol

import numpy as np
from scipy.special import expit, softmax

from arithjax.training import baselines, calibration, scores
from arithjax.training.calibration import Calibration
from arithjax.training.classification import BinaryClassification, Classification
from arithjax.training.regression import SquaredError
from arithjax.training.scores import Score
from arithjax.training.task import Examples, Objective

Columns = dict[str, np.ndarray]

_BASELINE_WEIGHTS = {0: 1, 1: 3}  # The paper's weight on curves.


class Target(Protocol):
    """``labels`` are as the trainer takes them, and ``outputs`` as a network gives them."""

    @property
    def num_outputs(self) -> int: ...

    @property
    def objective(self) -> Objective: ...

    def score(self, labels: np.ndarray, outputs: np.ndarray, groups: np.ndarray) -> Score: ...

    def calibration(self, labels: np.ndarray, outputs: np.ndarray) -> Calibration: ...

    def baselines(self, train: Examples, rows: np.ndarray, seed: int) -> Columns:
        """Each baseline's outputs for the rows."""

    def answers(self, outputs: np.ndarray) -> Columns:
        """The columns that ``predict`` prints."""


@dataclasses.dataclass(frozen=True)
class CurveOrFake:
    """One logit, positive for a curve."""

    positive_weight: float
    num_outputs = 1

    @property
    def objective(self) -> Objective:
        return BinaryClassification(self.positive_weight)

    def score(self, labels: np.ndarray, outputs: np.ndarray, groups: np.ndarray) -> Score:
        """On curves alone, only the recall means anything."""
        if labels.all():
            return scores.recall_score(outputs[:, 0] > 0, groups)
        return scores.binary_score(labels, outputs[:, 0], groups)

    def calibration(self, labels: np.ndarray, outputs: np.ndarray) -> Calibration:
        return calibration.of_probabilities(expit(outputs[:, 0]), labels)

    def baselines(self, train: Examples, rows: np.ndarray, seed: int) -> Columns:
        found = baselines.log_probabilities(train, rows, 2, seed, _BASELINE_WEIGHTS)
        return {name: np.diff(logs) for name, logs in found.items()}

    def answers(self, outputs: np.ndarray) -> Columns:
        logits = outputs[:, 0]
        prediction = np.where(logits > 0, "curve", "fake")
        return {"prediction": prediction, "probability_curve": expit(logits), "logit": logits}


@dataclasses.dataclass(frozen=True)
class Classes:
    """A logit for each of a column's values."""

    name: str
    classes: list[Any]
    objective = Classification()

    @property
    def num_outputs(self) -> int:
        return len(self.classes)

    def labels(self, values: np.ndarray) -> np.ndarray:
        index = {value: i for i, value in enumerate(self.classes)}
        return np.array([index[value] for value in values.tolist()], np.int32)

    def score(self, labels: np.ndarray, outputs: np.ndarray, groups: np.ndarray) -> Score:
        return scores.class_score(labels, outputs, groups)

    def calibration(self, labels: np.ndarray, outputs: np.ndarray) -> Calibration:
        return calibration.of_probabilities(softmax(outputs, 1).max(1), outputs.argmax(1) == labels)

    def baselines(self, train: Examples, rows: np.ndarray, seed: int) -> Columns:
        return baselines.log_probabilities(train, rows, len(self.classes), seed)

    def answers(self, outputs: np.ndarray) -> Columns:
        chances = zip(self.classes, softmax(outputs, 1).T, strict=True)
        answer = np.array(self.classes)[outputs.argmax(1)]
        return {self.name: answer} | {f"probability_{value}": p for value, p in chances}


@dataclasses.dataclass(frozen=True)
class RealNumber:
    """One output, in units of the training values' ``spread`` about their ``centre``."""

    name: str
    centre: float
    spread: float
    num_outputs = 1
    objective = SquaredError()

    def labels(self, values: np.ndarray) -> np.ndarray:
        return (values - self.centre) / self.spread

    def values(self, labels: np.ndarray) -> np.ndarray:
        return self.centre + self.spread * labels.astype(float)

    def score(self, labels: np.ndarray, outputs: np.ndarray, groups: np.ndarray) -> Score:
        return scores.real_score(self.values(labels), self.values(outputs[:, 0]), groups)

    def calibration(self, labels: np.ndarray, outputs: np.ndarray) -> Calibration:
        return calibration.of_values(self.values(outputs[:, 0]), self.values(labels))

    def baselines(self, train: Examples, rows: np.ndarray, seed: int) -> Columns:
        found = baselines.real_predictions(train, rows, seed)
        return {name: predictions[:, None] for name, predictions in found.items()}

    def answers(self, outputs: np.ndarray) -> Columns:
        return {self.name: self.values(outputs[:, 0])}
