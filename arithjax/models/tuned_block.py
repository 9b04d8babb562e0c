"""The CNN's block, rearranged for speed. Its variables and its function are the plain block's.

- Pooling comes first, so normalisation and ReLU see a quarter of the data. They are monotonic in
  each channel, and decreasing where the scale is negative: there the kernel is negated, so that
  the maximum picks out the minimum.
- The convolution's bias only shifts the mean, so it is never added to the activations.
- On the CPU the convolution is matrix products: of patches for few channels, or else Winograd's.
- An ``AffineField`` is folded in, and takes none of these steps: see ``folding``.
"""

from typing import cast

import flax.linen as nn
import jax
import jax.numpy as jnp
from flax.core import Scope
from jax import lax
from jax.typing import DTypeLike

from arithjax.models.affine_field import AffineField
from arithjax.models.compiler_hints import row_major, stored
from arithjax.models.folding import folded_block, folded_moments
from arithjax.models.layers import NORM_EPSILON, NORM_MOMENTUM, fan_in_uniform
from arithjax.models.patches import convolve_by_patches
from arithjax.models.pooling import max_pool, window_moments
from arithjax.models.winograd import winograd_convolve

_MANY_CHANNELS = 8


class TunedBlock(nn.Module):
    """A faster ``PlainBlock``."""

    features: int
    dtype: DTypeLike = jnp.float32
    axis_name: str | None = None

    @nn.compact
    def __call__(self, x: jax.Array | AffineField, *, train: bool) -> jax.Array:
        rank, features = len(x.shape) - 2, (self.features,)
        # The plain block's variables belong to its two layers.
        conv, norm = (cast(Scope, self.scope).push(layer) for layer in ("conv", "norm"))
        initialise = fan_in_uniform(3**rank * x.shape[-1])
        kernel = conv.param("kernel", initialise, (*(3,) * rank, x.shape[-1], self.features))
        bias = conv.param("bias", initialise, features)
        scale = norm.param("scale", nn.initializers.ones, features, jnp.float32)
        shift = norm.param("bias", nn.initializers.zeros, features, jnp.float32)
        running_mean = norm.variable("batch_stats", "mean", jnp.zeros, features, jnp.float32)
        running_var = norm.variable("batch_stats", "var", jnp.ones, features, jnp.float32)

        def normalisation(mean: jax.Array, square: jax.Array) -> tuple[jax.Array, jax.Array]:
            """BatchNorm as a slope and an offset, from the moments of the bare convolution."""
            if train:
                if self.axis_name is not None:
                    mean, square = lax.pmean((mean, square), self.axis_name)
                var = jnp.maximum(square - mean * mean, 0)
                if not self.is_initializing():
                    for running, value in ((running_mean, mean + bias), (running_var, var)):
                        running.value = NORM_MOMENTUM * running.value + (1 - NORM_MOMENTUM) * value
            else:
                mean, var = running_mean.value - bias, running_var.value
            slope = scale * lax.rsqrt(var + NORM_EPSILON)
            return slope, shift - mean * slope

        if isinstance(x, AffineField):
            slope, offset = normalisation(*folded_moments(x, kernel))
            return folded_block(x, _by_channel(slope, kernel) * kernel, offset, self.dtype)

        sign = jnp.where(scale < 0, -1.0, 1.0)
        signed_kernel = _by_channel(sign, kernel) * kernel
        y = _convolve(x.astype(self.dtype), signed_kernel.astype(self.dtype), whole=train)
        pooled, (mean, square) = max_pool(y), window_moments(y)
        if train:  # Or XLA would pool in a second pass, once the moments are known.
            pooled = stored(pooled)
        slope, offset = normalisation(sign * mean, square)
        normalised = _by_channel(sign * slope, pooled) * pooled.astype(jnp.float32)
        return nn.relu(normalised + _by_channel(offset, pooled)).astype(self.dtype)


def _by_channel(values: jax.Array, like: jax.Array) -> jax.Array:
    return jnp.broadcast_to(values, like.shape)


def _convolve(x: jax.Array, kernel: jax.Array, whole: bool) -> jax.Array:
    """Unless it must be ``whole``, the result may lack an odd last entry, which pooling drops."""
    if jax.default_backend() == "cpu":
        # Always in float32: in bfloat16 the transforms would lose ten times more than rounding.
        x, kernel = x.astype(jnp.float32), kernel.astype(jnp.float32)
        if x.shape[-1] < _MANY_CHANNELS:
            return convolve_by_patches(x, kernel)
        return winograd_convolve(x, kernel, [n if whole else n - n % 2 for n in x.shape[1:-1]])
    kernel = row_major(kernel)  # Or cuDNN's layout would spread to the optimiser's arrays.
    space = "XYZ"[: x.ndim - 2]
    layout = (f"N{space}C", f"{space}IO", f"N{space}C")
    return lax.conv_general_dilated(x, kernel, (1,) * len(space), "SAME", dimension_numbers=layout)
