"""Flax layers with PyTorch's defaults, which are those of the paper's networks."""

import functools
import math

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike

NORM_MOMENTUM = 0.9
NORM_EPSILON = 1e-5

batch_norm = functools.partial(nn.BatchNorm, momentum=NORM_MOMENTUM, epsilon=NORM_EPSILON)


def fan_in_uniform(fan_in: int) -> nn.initializers.Initializer:
    """Uniform on ±1/√fan_in, for kernels and biases alike."""
    bound = 1 / math.sqrt(fan_in)

    def initialise(
        key: jax.Array, shape: tuple[int, ...], dtype: DTypeLike = "float32"
    ) -> jax.Array:
        return jax.random.uniform(key, shape, dtype, -bound, bound)

    return initialise


def dense(x: jax.Array, features: int, name: str, dtype: DTypeLike = jnp.float32) -> jax.Array:
    """A fully connected layer, inside a compact module."""
    initialise = fan_in_uniform(x.shape[-1])
    return nn.Dense(features, kernel_init=initialise, bias_init=initialise, dtype=dtype, name=name)(
        x
    )
