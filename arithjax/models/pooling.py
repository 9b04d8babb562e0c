"""Max pooling by two, with a gradient that needs no scatter."""

import functools
import itertools
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np


@jax.custom_gradient
def max_pool(x: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
    """Halve each spatial axis of (batch, *space, channels), dropping an odd last entry.

    A tie sends the gradient to the window's first maximum, as Flax and PyTorch do.
    """
    batch, *space, channels = x.shape
    halves = [size // 2 for size in space]
    corners = [
        x[:, *(slice(start, 2 * half, 2) for start, half in zip(corner, halves, strict=True))]
        for corner in itertools.product((0, 1), repeat=len(space))
    ]
    pooled = functools.reduce(jnp.maximum, corners)
    winner = jnp.full(pooled.shape, len(corners) - 1, jnp.int8)
    for index in reversed(range(len(corners) - 1)):
        winner = jnp.where(corners[index] == pooled, jnp.int8(index), winner)

    def backward(g: jax.Array) -> jax.Array:
        window_axes = range(2, 2 * len(space) + 1, 2)
        indices = np.arange(len(corners), dtype=np.int8).reshape(1, *(1, 2) * len(space), 1)
        won = jnp.expand_dims(winner, window_axes) == indices
        spread = jnp.where(won, jnp.expand_dims(g, window_axes), 0)
        spread = spread.reshape(batch, *(2 * half for half in halves), channels)
        return jnp.pad(spread, [(0, 0), *((0, size % 2) for size in space), (0, 0)])

    return pooled, backward
