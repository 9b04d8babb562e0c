"""The models that a config can name. A new one is one function here, and one line in a registry."""

from collections.abc import Callable
from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import optax
from ml_collections import ConfigDict

from arithjax.cache import Arrays
from arithjax.encoders.encoder import Encoder
from arithjax.encoders.envelope import Whitening, envelope_encoder, paper_encoder
from arithjax.encoders.features import Features
from arithjax.encoders.twist_field import first_column_encoder, random_phases, twist_field_encoder
from arithjax.errors import InputError
from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.models.cnn import ConvNet
from arithjax.models.compact import CompactNet
from arithjax.models.mlp import NET1, NET2, PaperMLP, Rescaled, WeightNet
from arithjax.runs.learner import Learner
from arithjax.runs.settings import Settings
from arithjax.training.devices import DEVICE_AXIS
from arithjax.training.regression import RelativeError, SquaredError
from arithjax.training.schedule import Schedule
from arithjax.training.soap import scale_by_soap
from arithjax.training.task import Objective, Task

ModelFactory = Callable[[ConfigDict, int], nn.Module]
OWN_MODELS: dict[str, ModelFactory] = {}


class Parts(NamedTuple):
    encoder: Encoder
    network: nn.Module
    optimiser: optax.GradientTransformation


def twist2d(settings: Settings, outputs: int, steps: int) -> Parts:
    size, has_characters = settings.num_primes, settings.multipliers == "characters"
    chi = character_values(size, size) if has_characters else random_phases(size, settings.seed)
    return _cnn(settings, outputs, twist_field_encoder(chi, settings.kind))


def traces1d(settings: Settings, outputs: int, steps: int) -> Parts:
    return _cnn(settings, outputs, first_column_encoder(settings.num_primes, settings.kind))


def compact(settings: Settings, outputs: int, steps: int) -> Parts:
    network = CompactNet(outputs, settings.width, settings.depth, jnp.dtype(settings.dtype))
    return Parts(settings.pick(Features).encoder, network, cosine_adamw(settings, steps))


def cosine_adamw(settings: Settings, steps: int) -> optax.GradientTransformation:
    rate = optax.warmup_cosine_decay_schedule(0, settings.learning_rate, steps // 20, steps + 1)
    return optax.chain(
        optax.clip_by_global_norm(1.0), optax.adamw(rate, weight_decay=settings.weight_decay)
    )


def weight_net(settings: Settings, training_data: Arrays, steps: int) -> Parts:
    rate, rise = settings.learning_rate, steps // 20
    warm_up = optax.linear_schedule(0, rate, rise)
    decay = optax.polynomial_schedule(rate, 0, 2, steps - rise)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1.0),
        scale_by_soap(),
        optax.scale_by_learning_rate(optax.join_schedules([warm_up, decay], [rise])),
    )
    network = WeightNet(settings.width, settings.depth, jnp.dtype(settings.dtype))
    return Parts(_envelope(training_data), network, optimiser)


def paper(settings: Settings, training_data: Arrays, steps: int) -> Parts:
    is_normalised = bool(training_data["is_normalised"])
    network = PaperMLP(NET1 if is_normalised else NET2, jnp.dtype(settings.dtype))
    return Parts(paper_encoder(is_normalised), network, optax.adam(settings.learning_rate))


CURVE_MODELS = {"twist2d": twist2d, "traces1d": traces1d, "compact": compact}
FORM_MODELS = {"weight_net": weight_net, "paper": paper}
CNNS = ("twist2d", "traces1d")


def register_model(name: str, factory: ModelFactory) -> None:
    """Let ``config.model = name`` train ``factory(config, num_outputs)``, with Adam.

    The module is called as ``module(x, train=...)``, and gives (batch, num_outputs). For curves x
    is a_p/(2√p), for newforms a_p over its bound, and for q-series the whitened envelope.
    BatchNorm takes ``axis_name="devices"``.
    """
    if name in CURVE_MODELS or name in FORM_MODELS:
        raise InputError(f"The name {name} belongs to a built-in model. Choose another.")
    OWN_MODELS[name] = factory


def curve_learner(settings: Settings, outputs: int, objective: Objective, examples: int) -> Learner:
    """The number of training ``examples`` sets the length of any schedule of the learning rate."""
    epoch_size = settings.min_epoch_size if examples < settings.min_epoch_size else 0
    steps = settings.num_epochs * ((epoch_size or examples) // settings.batch_size)
    if settings.model in CURVE_MODELS:
        parts = CURVE_MODELS[settings.model](settings, outputs, steps)
    else:
        encoder = Encoder(settings.kind.rescale, ELLIPTIC.normalise)
        parts = Parts(encoder, _own_network(settings, outputs), optax.adam(settings.learning_rate))
    return _learner(parts, objective, settings.pick(Schedule), epoch_size)


def form_learner(settings: Settings, training_data: Arrays) -> Learner:
    """``training_data`` has the labels, the whitening's mean and projection, and is_normalised."""
    # Small data sets are repeated up to one size, so that they share a compiled program.
    epoch_size = max(len(training_data["labels"]), settings.min_epoch_size)
    steps = settings.num_epochs * (epoch_size // settings.batch_size)
    if settings.model in FORM_MODELS:
        parts = FORM_MODELS[settings.model](settings, training_data, steps)
    else:
        network, adam = Rescaled(_own_network(settings, 1)), optax.adam(settings.learning_rate)
        parts = Parts(_envelope(training_data), network, adam)
    objective = SquaredError() if settings.model == "paper" else RelativeError()
    return _learner(parts, objective, settings.pick(Schedule, small_model=True), epoch_size)


def _learner(parts: Parts, objective: Objective, schedule: Schedule, epoch_size: int) -> Learner:
    task = Task(parts.network, parts.encoder.model_inputs, objective, parts.optimiser)
    return Learner(parts.encoder, task, schedule, epoch_size)


def _cnn(settings: Settings, outputs: int, encoder: Encoder) -> Parts:
    network = ConvNet(
        outputs=outputs,
        channels=settings.channels,
        dropout_rate=settings.dropout_rate,
        dtype=jnp.dtype(settings.dtype),
        axis_name=DEVICE_AXIS,
        tuned=settings.tuned,
    )
    return Parts(encoder, network, optax.adam(settings.learning_rate))


def _envelope(training_data: Arrays) -> Encoder:
    whitening = Whitening(training_data["mean"], training_data["projection"])
    return envelope_encoder(whitening, training_data["labels"])


def _own_network(settings: Settings, outputs: int) -> nn.Module:
    if settings.model not in OWN_MODELS:
        raise InputError(
            f"The model {settings.model} is not built in. Call register_model first, or give "
            "--config with the file that does."
        )
    typed = {name: getattr(settings, name, value) for name, value in settings.config.items()}
    return OWN_MODELS[settings.model](ConfigDict(typed), outputs)
