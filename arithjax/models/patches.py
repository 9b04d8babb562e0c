"""Convolution of an input with few channels, as one product with its patches.

Equal patches give equal outputs, which Winograd's rounding does not. Twist fields have many, and
their ties in the pooling decide where the saliency goes.
"""

import itertools

import jax
import jax.numpy as jnp

from arithjax.models.compiler_hints import stored


def convolve_by_patches(x: jax.Array, kernel: jax.Array) -> jax.Array:
    """Cross-correlate ``x`` (batch, *space, in), zero-padded, with ``kernel`` (3, ..., in, out)."""
    batch, *space, _ = x.shape
    padded = jnp.pad(jnp.moveaxis(x, -1, 0), [(0, 0), (0, 0), *[(1, 1)] * len(space)])
    windows = itertools.product(*([slice(tap, tap + size) for tap in range(3)] for size in space))
    weights = kernel.reshape(-1, kernel.shape[-1])
    taps = stored(jnp.concatenate([padded[:, :, *window] for window in windows]))
    patches = stored(taps.reshape(len(weights), -1).T)
    return stored((patches @ weights).reshape(batch, *space, -1))
