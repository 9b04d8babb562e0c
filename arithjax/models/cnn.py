"""The CNN of Tables 1 and 2. The input's shape makes it one- or two-dimensional."""

from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
from jax.typing import DTypeLike

from arithjax.models.affine_field import AffineField, as_array
from arithjax.models.dropout import GlobalDropout
from arithjax.models.layers import batch_norm, dense, fan_in_uniform
from arithjax.models.tuned_block import TunedBlock

PAPER_CHANNELS = (64, 128, 256, 512, 512)


class PlainBlock(nn.Module):
    """Convolution of width 3, batch normalisation, ReLU and max pooling, as the paper says it."""

    features: int
    dtype: DTypeLike = jnp.float32
    axis_name: str | None = None

    @nn.compact
    def __call__(self, inputs: jax.Array | AffineField, *, train: bool) -> jax.Array:
        x = as_array(inputs)
        rank = x.ndim - 2
        initialise = fan_in_uniform(3**rank * x.shape[-1])
        x = nn.Conv(
            self.features,
            (3,) * rank,
            padding=1,
            kernel_init=initialise,
            bias_init=initialise,
            dtype=self.dtype,
            name="conv",
        )(x)
        x = batch_norm(not train, dtype=self.dtype, axis_name=self.axis_name, name="norm")(x)
        return nn.max_pool(nn.relu(x), (2,) * rank, strides=(2,) * rank)


class ConvNet(nn.Module):
    """Inputs (batch, *space, channels) to logits (batch, outputs).

    An ``AffineField`` gives the same logits as its array, and the tuned network is faster on it.

    Attributes:
        dtype: the type of the activations. Parameters and statistics stay in float32.
        axis_name: the ``pmap`` axis over which the batch is spread, if any.
        tuned: use the faster block, which has the same variables and computes the same function.
    """

    outputs: int = 1
    channels: tuple[int, ...] = PAPER_CHANNELS
    hidden: int = 256
    dropout_rate: float = 0.5
    dtype: DTypeLike = jnp.float32
    axis_name: str | None = None
    tuned: bool = True

    @nn.compact
    def __call__(self, inputs: jax.Array | AffineField, *, train: bool) -> jax.Array:
        space = inputs.shape[1:-1]
        if min(space) < 2 ** len(self.channels):
            raise ValueError(
                f"{len(self.channels)} poolings need an input of at least "
                f"{2 ** len(self.channels)} along each axis, not {space}."
            )
        block = TunedBlock if self.tuned else PlainBlock
        x: Any = inputs
        for index, features in enumerate(self.channels, 1):
            x = block(features, self.dtype, self.axis_name, name=f"block{index}")(x, train=train)
        x = x.mean(tuple(range(1, x.ndim - 1)))
        x = dense(x, self.hidden, "hidden", self.dtype)
        x = batch_norm(not train, dtype=self.dtype, axis_name=self.axis_name, name="norm")(x)
        x = GlobalDropout(self.dropout_rate, self.axis_name)(nn.relu(x), train=train)
        return dense(x, self.outputs, "logits")
