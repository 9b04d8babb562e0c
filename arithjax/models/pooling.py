"""Max pooling by two, with the moments that BatchNorm needs and a gradient with no scatter."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.models.compiler_hints import stored

Moments = tuple[jax.Array, jax.Array]


def corners[Array: (jax.Array, np.ndarray)](x: Array) -> list[Array]:
    """(batch, *space, channels) at each place of the windows. An odd last entry is in none."""
    halves = [(slice(0, size - 1, 2), slice(1, size, 2)) for size in x.shape[1:-1]]
    return [x[corner] for corner in itertools.product([slice(None)], *halves)]


def first_largest(candidates: Sequence[jax.Array]) -> tuple[jax.Array, jax.Array]:
    """The largest candidate and its index. The first wins a tie, as in Flax and PyTorch."""
    largest, winner = candidates[0], jnp.zeros(candidates[0].shape, jnp.int8)
    for index, candidate in enumerate(candidates[1:], 1):
        winner = jnp.where(candidate > largest, jnp.int8(index), winner)
        largest = jnp.maximum(largest, candidate)
    return largest, winner


@jax.custom_gradient
def max_pool(x: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
    """Halve each spatial axis of (batch, *space, channels), dropping an odd last entry."""
    batch, *space, channels = x.shape
    pooled, winner = first_largest(corners(x))
    winner = stored(winner)

    def backward(g: jax.Array) -> jax.Array:
        window_axes = range(2, 2 * len(space) + 1, 2)
        indices = np.arange(2 ** len(space), dtype=np.int8).reshape(1, *(1, 2) * len(space), 1)
        won = jnp.expand_dims(winner, window_axes) == indices
        spread = jnp.where(won, jnp.expand_dims(g, window_axes), 0)
        spread = spread.reshape(batch, *(size - size % 2 for size in space), channels)
        return jnp.pad(spread, [(0, 0), *((0, size % 2) for size in space), (0, 0)])

    return pooled, backward


@jax.custom_gradient
def window_moments(x: jax.Array) -> tuple[Moments, Callable[[Moments], jax.Array]]:
    """Each channel's mean and mean square, in float32.

    They are summed window by window, so that XLA can take them in the kernel that pools.
    """
    count, axes = math.prod(x.shape[:-1]), tuple(range(x.ndim - 1))

    def sums(parts: Sequence[jax.Array]) -> jax.Array:
        exact = [part.astype(jnp.float32) for part in parts]
        by_window = [functools.reduce(jnp.add, (part**power for part in exact)) for power in (1, 2)]
        if jax.default_backend() == "cpu":  # Its kernels have one result each.
            return jnp.stack(by_window, -2).sum(axes)
        return jnp.stack([values.sum(axes) for values in by_window])

    mean, square = (sums(corners(x)) + sum(sums([edge]) for edge in _edges(x))) / count

    def backward(g: Moments) -> jax.Array:
        constant, factor = (jnp.broadcast_to(v / count, x.shape) for v in (g[0], 2 * g[1]))
        return (constant + factor * x.astype(jnp.float32)).astype(x.dtype)

    return (mean, square), backward


def _edges(x: jax.Array) -> list[jax.Array]:
    """The entries that lie in no window, each once."""
    edges = []
    for axis in range(1, x.ndim - 1):
        if x.shape[axis] % 2:
            x, edge = jnp.split(x, [x.shape[axis] - 1], axis)
            edges.append(edge)
    return edges
