"""A row's model together with what it keeps of its training data."""

import dataclasses
import functools
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from ml_collections import ConfigDict

from arithjax.cache import Arrays
from arithjax.experiments.weights.data import Coefficients
from arithjax.experiments.weights.encoding import Whitening, envelope, fit_whitening, paper_inputs
from arithjax.experiments.weights.rows import Row
from arithjax.models.mlp import NET1, NET2, PaperMLP, WeightNet
from arithjax.training.evaluation import predict
from arithjax.training.regression import RelativeError, SquaredError
from arithjax.training.schedule import Schedule
from arithjax.training.soap import scale_by_soap
from arithjax.training.task import Examples, Task, Variables
from arithjax.training.trainer import Trained, train, trained_variables

_BATCH = 4096


def describe_training_data(config: ConfigDict, inputs: Coefficients, labels: np.ndarray) -> Arrays:
    """All that a ``Regressor`` takes from the training split, besides its parameters."""
    whitening = fit_whitening(envelope(inputs), config.whitening)
    return whitening._asdict() | {"labels": labels}


@dataclasses.dataclass(frozen=True)
class Regressor:
    config: ConfigDict
    row: Row
    training_data: Arrays

    @property
    def is_papers(self) -> bool:
        return self.config.model == "paper"

    @property
    def rounds(self) -> bool:
        """Whether it rounds to half-integers, as it does if all its training labels were such."""
        return self.config.round_to_half and not np.any(self.training_data["labels"] % 0.5)

    @property
    def epoch_size(self) -> int:
        """Small data sets are repeated up to one size, so that they share a compiled program."""
        return max(len(self.training_data["labels"]), self.config.min_epoch_size)

    @property
    def schedule(self) -> Schedule:
        fields = ("seed", "num_epochs", "batch_size", "checkpoint_seconds", "patience")
        return Schedule(**{field: self.config[field] for field in fields}, small_model=True)

    @functools.cached_property
    def task(self) -> Task:
        config, dtype = self.config, jnp.dtype(self.config.dtype)
        if self.is_papers:
            mlp = PaperMLP(NET1 if self.row.is_normalised else NET2, dtype)
            return Task(mlp, _unchanged, SquaredError(), optax.adam(config.learning_rate))
        steps = config.num_epochs * (self.epoch_size // config.batch_size)
        warm_up = optax.linear_schedule(0, config.learning_rate, steps // 20)
        decay = optax.polynomial_schedule(config.learning_rate, 0, 2, steps - steps // 20)
        optimiser = optax.chain(
            optax.clip_by_global_norm(1.0),
            scale_by_soap(),
            optax.scale_by_learning_rate(optax.join_schedules([warm_up, decay], [steps // 20])),
        )
        model = WeightNet(config.width, config.depth, dtype)
        return Task(model, _unchanged, RelativeError(), optimiser)

    def encode(self, coefficients: Coefficients) -> np.ndarray:
        if self.is_papers:
            return paper_inputs(coefficients, self.row.is_normalised).astype(np.float32)
        kept = self.training_data
        features = Whitening(kept["mean"], kept["projection"])(envelope(coefficients))
        scale = np.tile([kept["labels"].mean(), kept["labels"].std()], (len(features), 1))
        return np.hstack([features, scale]).astype(np.float32)

    def fit(self, splits: dict[str, Examples], checkpoint_folder: Path) -> Trained:
        """``splits`` has ``Coefficients`` for rows."""
        training, validation = (
            Examples(self.encode(splits[name].rows), splits[name].labels.astype(np.float32))
            for name in ("train", "validation")
        )
        shuffled = np.random.RandomState(self.config.seed).permutation(len(training.labels))
        repeats = np.resize(shuffled, self.epoch_size)
        repeated = Examples(training.rows[repeats], training.labels[repeats])
        monitored = {"validation": validation}
        return train(self.task, repeated, monitored, self.schedule, checkpoint_folder)

    def restore(self, sample: Coefficients, checkpoint_folder: Path) -> Variables:
        examples = Examples(self.encode(sample), np.zeros(1, np.float32))
        return trained_variables(self.task, examples, self.schedule, checkpoint_folder)

    def outputs(self, variables: Variables, coefficients: Coefficients) -> np.ndarray:
        """The labels as the network gives them."""
        return predict(self.task, variables, self.encode(coefficients), _BATCH)[:, 0].astype(float)

    def answers(self, outputs: np.ndarray) -> np.ndarray:
        return np.round(2 * outputs) / 2 + 0.0 if self.rounds else outputs

    def saliency(self, variables: Variables, coefficients: Coefficients) -> np.ndarray:
        """The mean |∂weight/∂input| by coefficient. Our model's input here is the envelope."""
        slope = jax.jit(jax.grad(lambda x, known: self.task.outputs(known, x).sum()))
        slopes = np.asarray(slope(self.encode(coefficients), jax.device_get(variables)))
        if not self.is_papers:
            slopes = slopes[:, :-2] @ self.training_data["projection"].T
        return abs(slopes).mean(0)


def _unchanged(rows: jax.Array) -> jax.Array:
    return rows
