"""Convolution of an input with few channels, through its patches.

The patches are far smaller than the output. So the output's batch statistics are best taken from
theirs, and the gradient of those statistics then never touches the output.
"""

import itertools
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import lax

from arithjax.models.winograd import row_major


def convolve_by_patches(x: jax.Array, kernel: jax.Array) -> tuple[jax.Array, jax.Array, jax.Array]:
    """The zero-padded convolution of (batch, *space, in), and each channel's first two moments."""
    batch, *space, _ = x.shape
    padded = jnp.pad(jnp.moveaxis(x, -1, 1), [(0, 0), (0, 0), *[(1, 1)] * len(space)])
    windows = itertools.product(*([slice(tap, tap + size) for tap in range(3)] for size in space))
    weights = kernel.reshape(-1, kernel.shape[-1])
    taps = jnp.concatenate([padded[:, :, *window] for window in windows], axis=1)
    taps = taps.reshape(batch, len(weights), -1)
    patches = lax.optimization_barrier(taps.mT)

    @jax.custom_gradient
    def multiply(*factors: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], tuple]]:
        patches, taps, weights = factors

        def backward(g: jax.Array) -> tuple:  # Arranged so that XLA never transposes g.
            g = row_major(g).reshape(batch, -1, g.shape[-1])
            return g @ weights.T, None, (taps @ g).sum(0)

        return (patches @ weights).reshape(batch, *space, -1), backward

    products = (taps @ patches).mean(0) / taps.shape[-1]  # By example, which keeps rounding small.
    moments = taps.mean((0, 2)) @ weights, (weights * (products @ weights)).sum(0)
    return multiply(patches, taps, weights), *moments
