"""The CNN's block, rearranged for speed. Its variables and its function are the plain block's.

- Pooling comes first, so normalisation and ReLU see a quarter of the data. They are monotonic in
  each channel, and decreasing where the scale is negative: there the kernel is negated, so that
  the maximum picks out the minimum.
- The convolution's bias only shifts the mean, so it is never added to the activations.
- On the CPU the convolution is matrix products: of patches for few channels, or else Winograd's.
"""

from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
from flax.core import Scope
from jax import lax
from jax.typing import DTypeLike

from arithjax.models.layers import NORM_EPSILON, NORM_MOMENTUM, fan_in_uniform
from arithjax.models.patches import convolve_by_patches
from arithjax.models.pooling import max_pool
from arithjax.models.winograd import winograd_convolve

_MANY_CHANNELS = 8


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
        y, mean, square = _convolve(x.astype(self.dtype), signed_kernel.astype(self.dtype))
        if train:
            if self.axis_name is not None:
                mean, square = lax.pmean((mean, square), self.axis_name)
            var = jnp.maximum(square - mean * mean, 0)
            if not self.is_initializing():
                for running, value in ((running_mean, sign * mean + bias), (running_var, var)):
                    running.value = NORM_MOMENTUM * running.value + (1 - NORM_MOMENTUM) * value
        else:
            mean, var = sign * (running_mean.value - bias), running_var.value

        slope = sign * scale * lax.rsqrt(var + NORM_EPSILON)
        pooled = max_pool(y).astype(jnp.float32)
        slope, offset = (jnp.broadcast_to(v, pooled.shape) for v in (slope, shift - mean * slope))
        return nn.relu(pooled * slope + offset).astype(self.dtype)


def _convolve(x: jax.Array, kernel: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
    """The convolution, and each channel's mean and mean square."""
    if jax.default_backend() == "cpu":
        # Always in float32: in bfloat16 the transforms would lose ten times more than rounding.
        x, kernel = x.astype(jnp.float32), kernel.astype(jnp.float32)
        if x.shape[-1] < _MANY_CHANNELS:
            return convolve_by_patches(x, kernel)
        y = winograd_convolve(x, kernel)
    else:
        space = "XYZ"[: x.ndim - 2]
        layout = (f"N{space}C", f"{space}IO", f"N{space}C")
        y = lax.conv_general_dilated(x, kernel, (1,) * len(space), "SAME", dimension_numbers=layout)
    exact, axes = y.astype(jnp.float32), tuple(range(y.ndim - 1))
    return y, exact.mean(axes), (exact * exact).mean(axes)
