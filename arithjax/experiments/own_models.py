"""Users' own Flax models, which a config names in its ``model`` field."""

from collections.abc import Callable

import flax.linen as nn
from ml_collections import ConfigDict

from arithjax.errors import InputError

ModelFactory = Callable[[ConfigDict, int], nn.Module]

OWN_MODELS: dict[str, ModelFactory] = {}
BUILT_IN_MODELS = ("twist2d", "traces1d", "compact")


def register_model(name: str, factory: ModelFactory) -> None:
    """Let ``config.model = name`` train ``factory(config, num_outputs)``, with Adam.

    The module is called as ``module(z, train=...)`` on z = a_p/(2√p) of shape (batch, primes), and
    gives logits (batch, num_outputs). BatchNorm takes ``axis_name="devices"``.
    """
    if name in BUILT_IN_MODELS:
        raise InputError(f"The name {name} belongs to a built-in model. Choose another.")
    OWN_MODELS[name] = factory
