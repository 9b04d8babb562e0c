"""Convolution with a kernel of width 3 as matrix products, by Winograd's minimal filtering.

Along each axis a tile of m outputs costs m + 2 products instead of 3m, and XLA's CPU matrix
product is far faster than its convolution. The relative error in float32 is below 1e-5.
"""

import functools
import math
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.layout import Layout, with_layout_constraint

# Reciprocal pairs keep the interpolation well conditioned. Infinity is always the last point.
_POINTS = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_TILE_WIDTHS = range(2, len(_POINTS))


def winograd_convolve(x: jax.Array, kernel: jax.Array) -> jax.Array:
    """Cross-correlate ``x`` (batch, *space, in), zero-padded, with ``kernel`` (3, ..., in, out)."""
    space, (channels, features) = x.shape[1:-1], kernel.shape[-2:]
    widths = [_tile_width(size) for size in space]
    to_outputs, from_kernel, from_inputs = (
        functools.reduce(np.kron, matrices).astype(x.dtype)
        for matrices in zip(*map(_transforms, widths), strict=True)
    )
    tiles = _overlapping_tiles(x, widths)
    points, grid = len(from_inputs), tiles.shape[len(space) : -1]
    inputs = _mix(from_inputs, tiles, (points, math.prod(grid), channels))
    weights = _mix(from_kernel, kernel, (points, channels, features))
    y = _join_tiles(_mix(to_outputs, inputs @ weights, (*widths, *grid, features)))
    return y[:, *(slice(size) for size in space)]


def row_major(x: jax.Array) -> jax.Array:
    """``x`` itself, computed in its own shape. In a flattened one XLA would use a scalar loop."""
    return with_layout_constraint(x, Layout(major_to_minor=tuple(range(x.ndim))))


def _tile_width(size: int) -> int:
    """The width that covers an axis with the fewest products."""
    return min(_TILE_WIDTHS, key=lambda width: math.ceil(size / width) * (width + 2))


def _transforms(width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Matrices A, G, B such that A (G g * B d) is the correlation of d with three taps g."""

    def evaluation(terms: int) -> np.ndarray:
        finite = np.vander(_POINTS[: width + 1], terms, increasing=True)
        return np.vstack([finite, np.eye(terms)[-1]])

    # Correlation is the transpose of polynomial multiplication: evaluate, multiply, interpolate.
    return evaluation(width).T, evaluation(3), np.linalg.inv(evaluation(width + 2)).T


def _mix(matrix: np.ndarray, x: jax.Array, shape: tuple[int, ...]) -> jax.Array:
    """Multiply the leading axes of ``x`` by a constant matrix, and give the result ``shape``."""
    input_shape = x.shape

    def product(matrix: np.ndarray, x: jax.Array, shape: tuple[int, ...]) -> jax.Array:
        return (matrix @ row_major(x).reshape(matrix.shape[1], -1)).reshape(shape)

    @jax.custom_gradient
    def mix(x: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
        # A transposed constant keeps the backward product on XLA's fast path.
        return product(matrix, x, shape), lambda g: product(matrix.T.copy(), g, input_shape)

    return mix(x)


def _overlapping_tiles(x: jax.Array, widths: Sequence[int]) -> jax.Array:
    """(batch, *space, channels) -> (*(widths + 2), batch, *tile counts, channels)."""
    batch, *space, channels = x.shape
    rank, positions = len(space), []
    for axis, (size, width) in enumerate(zip(space, widths, strict=True)):
        others = set(range(2 * rank + 1)) - {axis, rank + 1 + axis}
        along = np.add.outer(np.arange(-1, width + 1), np.arange(0, size, width))
        positions.append(np.expand_dims(along, tuple(others)))
    is_inside = math.prod((p >= 0) & (p < size) for p, size in zip(positions, space, strict=True))
    pixels = np.ravel_multi_index(positions, space, mode="clip")
    starts = jnp.arange(batch).reshape(*[1] * rank, -1, *[1] * rank) * math.prod(space)
    rows = x.reshape(-1, channels)
    return rows.at[starts + np.where(is_inside, pixels, len(rows))].get(mode="fill", fill_value=0)


def _join_tiles(tiles: jax.Array) -> jax.Array:
    """(*widths, batch, *tile counts, channels) -> (batch, *space, channels)."""
    rank = tiles.ndim // 2 - 1
    x = jnp.moveaxis(tiles, range(rank), range(2, 2 * rank + 1, 2))
    return x.reshape(len(x), *np.multiply(x.shape[1:-1:2], x.shape[2:-1:2]), x.shape[-1])
