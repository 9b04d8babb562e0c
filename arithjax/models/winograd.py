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
from jax import lax

from arithjax.models.compiler_hints import row_major, stored

# Reciprocal pairs keep the interpolation well conditioned. Infinity is always the last point.
_POINTS = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_TILE_WIDTHS = range(2, len(_POINTS))
# Tiles take several times the memory of the outputs, so a batch with more goes in parts.
_MOST_OUTPUTS = 2**27


def winograd_convolve(x: jax.Array, kernel: jax.Array) -> jax.Array:
    """Cross-correlate ``x`` (batch, *space, in), zero-padded, with ``kernel`` (3, ..., in, out)."""
    widths = [_tile_width(size) for size in x.shape[1:-1]]
    to_outputs, from_kernel, from_inputs = zip(*map(_transforms, widths), strict=True)
    channels, features = kernel.shape[-2:]
    weights = _mix(from_kernel, kernel).reshape(-1, channels, features)

    def convolve(x: jax.Array) -> jax.Array:
        inputs = _transformed_tiles(x, from_inputs)
        products = inputs.reshape(len(weights), -1, channels) @ weights
        y = _join_tiles(_mix(to_outputs, products.reshape(*inputs.shape[:-1], features)))
        return y[:, *(slice(size) for size in x.shape[1:-1])]

    parts = _count_parts(len(x), math.prod(x.shape[1:-1]) * features)
    if parts == 1:
        return convolve(x)
    y = lax.map(jax.checkpoint(convolve), x.reshape(parts, -1, *x.shape[1:]))
    return y.reshape(len(x), *y.shape[2:])


def _count_parts(batch: int, outputs_per_example: int) -> int:
    """The fewest equal parts that are small enough, or else one for each example."""
    most = max(_MOST_OUTPUTS // outputs_per_example, 1)
    return next(n for n in range(math.ceil(batch / most), batch + 1) if batch % n == 0)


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


def _mix(matrices: Sequence[np.ndarray], x: jax.Array) -> jax.Array:
    """Multiply each leading axis of ``x`` by its constant matrix."""

    def product(matrices: Sequence[np.ndarray], x: jax.Array) -> jax.Array:
        sizes, rest = [len(matrix) for matrix in matrices], x.shape[len(matrices) :]
        x = row_major(x)
        for axis, matrix in enumerate(matrices):
            copies = np.tile(matrix.astype(x.dtype), (math.prod(sizes[:axis]), 1, 1))
            x = copies @ x.reshape(len(copies), matrix.shape[1], -1)
        return x.reshape(*sizes, *rest)

    @jax.custom_gradient
    def mix(x: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
        # Transposed constants keep the backward products on XLA's fast path.
        return product(matrices, x), lambda g: product([matrix.T for matrix in matrices], g)

    return mix(x)


def _transformed_tiles(x: jax.Array, matrices: Sequence[np.ndarray]) -> jax.Array:
    """(batch, *space, channels) -> (*points, batch, *tile counts, channels)."""
    space, widths = x.shape[1:-1], [len(matrix) - 2 for matrix in matrices]
    margins = [(1, 1 + -size % width) for size, width in zip(space, widths, strict=True)]
    x = jnp.pad(x, [(0, 0), *margins, (0, 0)])
    for done, (matrix, width) in enumerate(zip(matrices, widths, strict=True)):
        axis = 2 * done + 1
        x = stored(x)
        last_tile = x.shape[axis] - width - 2
        pixels = [lax.slice_in_dim(x, k, k + last_tile + 1, width, axis) for k in range(width + 2)]
        x = jnp.stack([_combination(row, pixels) for row in matrix], done)
    return x


def _combination(coefficients: np.ndarray, arrays: Sequence[jax.Array]) -> jax.Array:
    pairs = zip(coefficients.round(12).tolist(), arrays, strict=True)
    return functools.reduce(jnp.add, (c * array for c, array in pairs if c))


def _join_tiles(tiles: jax.Array) -> jax.Array:
    """(*widths, batch, *tile counts, channels) -> (batch, *space, channels)."""
    rank = tiles.ndim // 2 - 1
    x = jnp.moveaxis(tiles, range(rank), range(2, 2 * rank + 1, 2))
    return x.reshape(len(x), *np.multiply(x.shape[1:-1:2], x.shape[2:-1:2]), x.shape[-1])
