"""The CNN's block, rearranged for speed. Its variables and its function are the plain block's.

- Pooling comes first, so normalisation and ReLU see a quarter of the data. They are monotonic in
  each channel, and decreasing where the scale is negative: there the kernel is negated, so that
  the maximum picks out the minimum.
- The convolution's bias only shifts the mean, so it is never added to the activations.
- On the CPU the convolution is Winograd's.
"""

from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
from flax.core import Scope
from jax import lax
from jax.typing import DTypeLike

from arithjax.models.layers import NORM_EPSILON, NORM_MOMENTUM, fan_in_uniform
from arithjax.models.pooling import max_pool
from arithjax.models.winograd import winograd_convolve

_WINOGRAD_MIN_CHANNELS = 8  # With fewer, its transforms cost more than it saves.


class TunedBlock(nn.Module):
    """A faster ``PlainBlock``."""

    features: int
    dtype: DTypeLike = jnp.float32
    axis_name: str | None = None

    @nn.compact
    def __call__(self, x: jax.Array, *, train: bool) -> jax.Array:
        rank, features = x.ndim - 2, (self.features,)
        # The plain block's variables belong to its two layers.
        conv, norm = (cast(Scope, self.scope).push(layer) for layer in ("conv", "norm"))
        initialise = fan_in_uniform(3**rank * x.shape[-1])
        kernel = conv.param("kernel", initialise, (*(3,) * rank, x.shape[-1], self.features))
        bias = conv.param("bias", initialise, features)
        scale = norm.param("scale", nn.initializers.ones, features, jnp.float32)
        shift = norm.param("bias", nn.initializers.zeros, features, jnp.float32)
        running_mean = norm.variable("batch_stats", "mean", jnp.zeros, features, jnp.float32)
        running_var = norm.variable("batch_stats", "var", jnp.ones, features, jnp.float32)

        sign = jnp.where(scale < 0, -1.0, 1.0)
        signed_kernel = kernel * jnp.broadcast_to(sign, kernel.shape)
        y = _convolve(x.astype(self.dtype), signed_kernel.astype(self.dtype))
        if train:
            mean, var = _moments(y, self.axis_name)
            if not self.is_initializing():
                for running, value in ((running_mean, sign * mean + bias), (running_var, var)):
                    running.value = NORM_MOMENTUM * running.value + (1 - NORM_MOMENTUM) * value
        else:
            mean, var = sign * (running_mean.value - bias), running_var.value

        slope = sign * scale * lax.rsqrt(var + NORM_EPSILON)
        pooled = max_pool(y).astype(jnp.float32)
        slope, offset = (jnp.broadcast_to(v, pooled.shape) for v in (slope, shift - mean * slope))
        return nn.relu(pooled * slope + offset).astype(self.dtype)


def _convolve(x: jax.Array, kernel: jax.Array) -> jax.Array:
    if jax.default_backend() == "cpu" and x.shape[-1] >= _WINOGRAD_MIN_CHANNELS:
        # Always in float32: in bfloat16 the transforms would lose ten times more than rounding.
        return winograd_convolve(x.astype(jnp.float32), kernel.astype(jnp.float32)).astype(x.dtype)
    space = "XYZ"[: x.ndim - 2]
    layout = (f"N{space}C", f"{space}IO", f"N{space}C")
    return lax.conv_general_dilated(x, kernel, (1,) * len(space), "SAME", dimension_numbers=layout)


def _moments(y: jax.Array, axis_name: str | None) -> tuple[jax.Array, jax.Array]:
    y, axes = y.astype(jnp.float32), tuple(range(y.ndim - 1))
    mean, square = y.mean(axes), (y * y).mean(axes)
    if axis_name is not None:
        mean, square = lax.pmean((mean, square), axis_name)
    return mean, jnp.maximum(square - mean * mean, 0)
