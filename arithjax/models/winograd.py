"""Convolution with a kernel of width 3 as matrix products, by Winograd's minimal filtering.

Along each axis a tile of m outputs costs m + 2 products instead of 3m, and XLA's CPU matrix
product is far faster than its convolution. The relative error in float32 is below 1e-5.
"""

import math
from collections.abc import Sequence

import jax
import numpy as np
from jax import lax

from arithjax.models.tiles import Tiling, from_points, to_points

# Reciprocal pairs keep the interpolation well conditioned. Infinity is always the last point.
_POINTS = (0.0, 1.0, -1.0, 2.0, -2.0, 0.5, -0.5)
_TILE_WIDTHS = range(2, len(_POINTS))
# Tiles take several times the memory of the outputs, so a batch with more goes in parts.
_MOST_OUTPUTS = 2**27


def winograd_convolve(x: jax.Array, kernel: jax.Array, space: Sequence[int]) -> jax.Array:
    """Cross-correlate ``x`` (batch, *space, in), zero-padded, with ``kernel`` (3, ..., in, out).

    ``space`` is that of the result, which may leave out the last entry of an axis.
    """
    by_axis = map(_tilings, x.shape[1:-1], space, strict=True)
    on_outputs, on_kernel, on_inputs = zip(*by_axis, strict=True)
    channels, features = kernel.shape[-2:]
    weights = to_points(on_kernel, kernel.reshape(1, *kernel.shape[:-2], -1))
    weights = weights.reshape(-1, channels, features)

    def convolve(x: jax.Array) -> jax.Array:
        inputs = to_points(on_inputs, x)
        products = inputs.reshape(len(weights), -1, channels) @ weights
        return from_points(on_outputs, products.reshape(*inputs.shape[:-1], features))

    parts = _count_parts(len(x), math.prod(space) * features)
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
    return evaluation(width).T, evaluation(3), np.linalg.inv(evaluation(width + 2)).T.round(12)


def _tilings(inputs: int, outputs: int) -> tuple[Tiling, Tiling, Tiling]:
    """Along one axis: Aᵀ on tiles of the outputs, G on the kernel, and B on tiles of the inputs."""
    width = _tile_width(outputs)
    num_tiles, (a, g, b) = math.ceil(outputs / width), _transforms(width)
    return (
        Tiling(a.T, outputs, num_tiles, width),
        Tiling(g, size=3, num_tiles=1, stride=3),
        Tiling(b, inputs, num_tiles, width, margin=1),
    )
