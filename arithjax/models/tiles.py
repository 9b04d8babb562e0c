"""Linear maps between an array and the values of its tiles at a few points, for the CPU.

Each axis of space takes one pass of plain sums, which XLA runs at the speed of memory, unlike a
product with so small a matrix. Between passes the axes are in the order that the cache suits best.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.models.compiler_hints import row_major, stored


class Tiling(NamedTuple):
    """``num_tiles`` tiles on an axis of ``size`` entries. Tile t starts at t·stride − margin.

    ``matrix`` is (points, length of a tile). Entries beyond either end of the axis are 0.
    """

    matrix: np.ndarray
    size: int
    num_tiles: int
    stride: int
    margin: int = 0


_Map = Callable[[Sequence[Tiling], jax.Array], jax.Array]


def to_points(tilings: Sequence[Tiling], x: jax.Array) -> jax.Array:
    """(batch, *space, channels) -> (*points, batch, *tile counts, channels)."""
    return _with_transpose(_spread, _collect, tilings, x)


def from_points(tilings: Sequence[Tiling], x: jax.Array) -> jax.Array:
    """The transpose of ``to_points``. Where tiles overlap, they add up."""
    return _with_transpose(_collect, _spread, tilings, x)


def _with_transpose(
    function: _Map, transpose: _Map, tilings: Sequence[Tiling], x: jax.Array
) -> jax.Array:
    """Under a gradient a result has several readers. Otherwise its last pass may join the next."""
    linear = jax.custom_vjp(lambda x: function(tilings, x))
    linear.defvjp(
        lambda x: (row_major(function(tilings, x)), None),
        lambda _, g: (row_major(transpose(tilings, g)),),
    )
    return linear(x)


def _spread(tilings: Sequence[Tiling], x: jax.Array) -> jax.Array:
    ends = [(t.num_tiles - 1) * t.stride + t.matrix.shape[1] - t.margin for t in tilings]
    margins = [(t.margin, end - t.size) for t, end in zip(tilings, ends, strict=True)]
    x = jnp.pad(x, [(0, 0), *margins, (0, 0)])
    for done, (matrix, _, num_tiles, stride, _) in enumerate(tilings):
        x, axis, span = stored(x), 2 * done + 1, (num_tiles - 1) * stride + 1
        entries = (lax.slice_in_dim(x, k, k + span, stride, axis) for k in range(matrix.shape[1]))
        x = _weighted_sum(matrix.T, [jnp.expand_dims(e, axis + 1) for e in entries], axis + 1)
    return row_major(jnp.moveaxis(x, range(2, 2 * len(tilings) + 1, 2), range(len(tilings))))


def _collect(tilings: Sequence[Tiling], x: jax.Array) -> jax.Array:
    for left, (matrix, size, num_tiles, stride, margin) in reversed(list(enumerate(tilings))):
        axis, length = 2 * left + 1, matrix.shape[1]
        last_tile, place_in_last = np.divmod(np.arange(size) + margin, stride)
        weights, values = [], []
        for back in range(math.ceil(length / stride)):  # Each tile that an entry can lie in.
            tile, place = last_tile - back, place_in_last + back * stride
            inside = (tile >= 0) & (tile < num_tiles) & (place < length)
            weights += list(np.where(inside, matrix.take(place, 1, mode="clip"), 0))
            values += [jnp.take(v, tile, axis, mode="clip") for v in jnp.unstack(x, axis=left)]
        x = _weighted_sum(np.array(weights), values, axis)
        x = stored(row_major(x)) if left else x
    return x


def _weighted_sum(weights: np.ndarray, arrays: Sequence[jax.Array], axis: int) -> jax.Array:
    """Σₖ weights[k]·arrays[k], with each row of weights laid along ``axis``."""
    shape = [-1 if a == axis else 1 for a in range(arrays[0].ndim)]
    pairs = zip(weights.astype(arrays[0].dtype), arrays, strict=True)
    return functools.reduce(jnp.add, (w.reshape(shape) * x for w, x in pairs if w.any()))
