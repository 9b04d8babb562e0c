"""Fitting a model, applying it and reading it back, for curves and forms alike."""

import dataclasses
import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import jax
import numpy as np

from arithjax.cache import cached
from arithjax.encoders.encoder import Encoder
from arithjax.errors import InputError
from arithjax.lfunctions.kind import in_fixed_width
from arithjax.runs import files
from arithjax.runs.folder import CHECKPOINTS
from arithjax.training.devices import replicate
from arithjax.training.evaluation import make_saliency, predict
from arithjax.training.hosts import from_first_host, on_first_host
from arithjax.training.schedule import Schedule
from arithjax.training.scores import Score
from arithjax.training.step import initial_state
from arithjax.training.task import Examples, Task, Variables
from arithjax.training.trainer import Trained, train, trained_variables


@dataclasses.dataclass(frozen=True)
class Learner:
    """Every method takes a table's rows as they are.

    Attributes:
        epoch_size: if set, the training examples are shuffled and repeated up to this number.
    """

    encoder: Encoder
    task: Task
    schedule: Schedule
    epoch_size: int = 0

    def fit(self, examples: Mapping[str, Examples], folder: Path) -> Trained:
        """Train, from any checkpoint in the folder, and score a split after each epoch."""
        training, watched = self._encoded(examples["train"]), watched_split(examples)
        if self.epoch_size:
            shuffled = np.random.RandomState(self.schedule.seed).permutation(len(training.labels))
            training = Examples(*(x[np.resize(shuffled, self.epoch_size)] for x in training))
        training = replicate(training)  # This frees the host's copy.
        monitored = {watched: self._encoded(examples[watched])}
        return train(self.task, training, monitored, self.schedule, folder / CHECKPOINTS)

    def outputs(self, variables: Variables, rows: np.ndarray) -> np.ndarray:
        """As (rows, outputs)."""
        return predict(self.task, variables, self.encoder.encode(rows), self.schedule.scoring_batch)

    def saliency(self, variables: Variables, rows: np.ndarray, subsets: np.ndarray) -> np.ndarray:
        """The mean of |∂output/∂input| over each subset in a mask (rows, subsets)."""
        encoded, basis = self.encoder.encode(rows), self.encoder.saliency_basis
        return make_saliency(self.task, encoded, self.schedule.scoring_batch, subsets, basis)(
            variables
        )

    def reliance(self, variables: Variables, examples: Examples) -> dict[str, Score]:
        """The scores with each of the encoder's groups in turn shuffled among the rows."""
        objective, (rows, labels) = self.task.objective, self._encoded(examples)
        order, scores = np.random.default_rng(self.schedule.seed).permutation(len(rows)), {}
        for group, columns in {"nothing": slice(0), **self.encoder.groups}.items():
            shuffled = rows.copy()
            shuffled[:, columns] = rows[order, columns]
            outputs = predict(self.task, variables, shuffled, self.schedule.scoring_batch)
            loss = float(objective.losses(outputs, labels).mean())  # type: ignore[arg-type]
            scores[group] = objective.metrics(objective.tally(outputs, labels)) | {"loss": loss}
        return cast(dict[str, Score], scores)

    def restore(self, folder: Path, model_file: str | None, rows: np.ndarray) -> Variables:
        """A saved model, or else the latest checkpoint's. Only the shape of a row matters."""
        sample = Examples(self.encoder.encode(rows[:1]), np.zeros(1, np.int8))
        if not model_file:
            return trained_variables(self.task, sample, self.schedule, folder / CHECKPOINTS)
        shapes = jax.eval_shape(lambda: initial_state(self.task, sample, 0).variables)
        variables = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), shapes)

        def read() -> None:
            nonlocal variables
            saved = files.read_model(folder / model_file)
            if jax.tree.map(np.shape, saved) != jax.tree.map(np.shape, variables):
                raise InputError(
                    f"The model's layers have changed since the run in {folder}. Train again in "
                    "another --workdir, or undo the change."
                )
            variables = saved

        on_first_host(read)
        return from_first_host(variables)

    def _encoded(self, examples: Examples) -> Examples:
        """A run's own split, which every resumed or repeated run would encode again."""
        encode, (rows, labels) = self.encoder.encode, examples
        if not self.encoder.cache_key:
            return Examples(encode(rows), labels)
        recipe, code = self.encoder.cache_key
        digest = hashlib.sha256(np.ascontiguousarray(in_fixed_width(rows)).data).hexdigest()
        key = [recipe, digest, jax.default_backend()]
        return Examples(
            cached("features", key, code, lambda: {"rows": encode(rows)})["rows"], labels
        )


def watched_split(examples: Mapping[str, Examples]) -> str:
    """The paper's protocol has no validation split, and follows the test split instead."""
    return "validation" if "validation" in examples else "test"
