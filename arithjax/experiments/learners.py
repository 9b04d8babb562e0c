"""From a config to a model with its inputs, loss and optimiser."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import optax
from ml_collections import ConfigDict

from arithjax.experiments.features import Features
from arithjax.experiments.own_models import OWN_MODELS
from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.lfunctions.twists import twist
from arithjax.models.affine_field import AffineField, fold_if_affine
from arithjax.models.cnn import ConvNet
from arithjax.models.compact import CompactNet
from arithjax.training.classification import BinaryClassification, Classification
from arithjax.training.devices import DEVICE_AXIS
from arithjax.training.evaluation import predict
from arithjax.training.schedule import Schedule
from arithjax.training.task import Examples, Objective, Task, Variables
from arithjax.training.trainer import Trained, train

_RANDOM_PROBES = 14


@dataclasses.dataclass(frozen=True)
class Learner:
    """A task whose rows are the traces themselves or, if it has ``features``, those."""

    task: Task
    schedule: Schedule
    features: Features | None = None

    def encode(self, traces: np.ndarray) -> np.ndarray:
        return self.features.encode(traces) if self.features else traces

    def fit(self, examples: dict[str, Examples], checkpoint_folder: Path) -> Trained:
        """Train, and score the validation split after each epoch.

        The paper's protocol has none and follows the test split. Nothing is chosen on either.
        """
        watched = watched_split(examples)
        encode = self.features.encode_through_cache if self.features else self.encode
        training, monitored = (
            Examples(encode(examples[name].rows), examples[name].labels)
            for name in ("train", watched)
        )
        return train(self.task, training, {watched: monitored}, self.schedule, checkpoint_folder)

    def logits(self, variables: Variables, traces: np.ndarray) -> np.ndarray:
        return predict(self.task, variables, self.encode(traces), self.schedule.batch_size)


def watched_split(examples: dict[str, Examples]) -> str:
    return "validation" if "validation" in examples else "test"


def make_learner(config: ConfigDict, num_examples: int) -> Learner:
    """``num_examples``, the size of the training split, sets the length of any rate schedule."""
    schedule = Schedule(
        config.seed,
        config.num_epochs,
        config.batch_size,
        config.checkpoint_seconds,
        config.get("calibration_batches", 0),
    )
    objective: Objective
    if config.experiment == "rank":
        outputs, objective = config.max_rank + 1, Classification()
    else:
        outputs, objective = 1, BinaryClassification(config.positive_weight)

    if config.model == "compact":
        settings = {field.name: config[field.name] for field in dataclasses.fields(Features)}
        settings["moduli"] = tuple(config.moduli)
        features = Features(**settings)
        compact = CompactNet(outputs, config.width, config.depth, jnp.dtype(config.dtype))
        steps = config.num_epochs * (num_examples // config.batch_size)
        rate = optax.warmup_cosine_decay_schedule(0, config.learning_rate, steps // 20, steps + 1)
        optimiser = optax.chain(
            optax.clip_by_global_norm(1.0), optax.adamw(rate, weight_decay=config.weight_decay)
        )
        return Learner(
            Task(compact, features.model_inputs, objective, optimiser), schedule, features
        )

    if config.model in OWN_MODELS:
        model, adam = OWN_MODELS[config.model](config, outputs), optax.adam(config.learning_rate)
        return Learner(Task(model, ELLIPTIC.normalise, objective, adam), schedule)

    cnn = ConvNet(
        outputs=outputs,
        channels=tuple(config.channels),
        dropout_rate=config.dropout_rate,
        dtype=jnp.dtype(config.dtype),
        axis_name=DEVICE_AXIS,
        tuned=config.tuned,
    )
    return Learner(
        Task(cnn, _cnn_inputs(config), objective, optax.adam(config.learning_rate)), schedule
    )


def _cnn_inputs(config: ConfigDict) -> Callable[[jax.Array], AffineField | jax.Array]:
    """The twist field of a batch of traces, in folded form as long as ``twist`` is affine in z."""
    size = config.num_primes
    if config.model == "traces1d":
        chi = character_values(size, 1)
    elif config.multipliers == "characters":
        chi = character_values(size, size)
    else:
        chi = random_phases(size, config.seed)

    def field(z: jax.Array) -> jax.Array:
        # The 1d input is the field's first column: R under the trivial character.
        return twist(z, chi)[..., 0] if config.model == "traces1d" else twist(z, chi)

    inputs = fold_if_affine(field, ELLIPTIC.normalise(_probe_traces(size)))
    return lambda traces: inputs(ELLIPTIC.normalise(traces))


def _probe_traces(size: int) -> np.ndarray:
    """Rows with each prime's extreme traces, as rounded fakes have them, and random others."""
    extremes = ELLIPTIC.bounds(size) + 1
    others = np.random.default_rng(0).integers(-extremes, extremes + 1, (_RANDOM_PROBES, size))
    return np.vstack([extremes, -extremes, others])


def random_phases(size: int, seed: int) -> np.ndarray:
    """The table of χ(p) with random arguments. Its zeros and its trivial first column stay."""
    turns = np.random.RandomState(seed).uniform(size=(size, size))  # A stream that never changes.
    turns[:, 0] = 0
    return abs(character_values(size, size)) * np.exp(2j * np.pi * turns)
