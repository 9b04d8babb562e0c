"""The folded block's kernel: the largest of 0 and each corner's Σₜ u[t]·T[t], and its gradient."""

import functools
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.typing import DTypeLike

from arithjax.models.compiler_hints import row_major, stored
from arithjax.models.pooling import first_largest

# Each GPU thread serves every operand of a concatenation of up to four, and reads a table once.
_PARTS = 4
# A sum over two separate axes stays one loop in each GPU thread, here with its loads in eights.
_HALVES, _RUN = 2, 8


def pooled_sums(near: Sequence[jax.Array], tables: jax.Array, dtype: DTypeLike) -> jax.Array:
    """The pooled activation (batch, rows, entries). Only the tables have a gradient.

    Args:
        near: z at the rows 2i − 1, 2i, 2i + 1 and 2i + 2 about window i, each (batch, rows).
        tables: (corners, 4, rows, entries), with the windows' upper corners first.
    """
    near = stored(list(near))

    @jax.custom_gradient
    def pool(tables: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
        tables = tables.astype(dtype)

        def backward(g: jax.Array) -> jax.Array:
            # The winners are found again, since a kernel with two results would not share tables.
            again, g = stored((near, g))
            winner = stored(_in_parts(lambda z: first_largest(_candidates(z, tables))[1], again))
            on_cpu = jax.default_backend() == "cpu"
            slopes = (_by_products if on_cpu else _by_one_pass)(again, winner, g, len(tables))
            return slopes.reshape(tables.shape)

        def largest(z: Sequence[jax.Array]) -> jax.Array:
            return first_largest(_candidates(z, tables))[0].astype(dtype)

        return stored(_in_parts(largest, near)), backward

    return pool(tables)


def _corner_terms(near: Sequence[jax.Array], num_corners: int) -> list[list[jax.Array]]:
    """u for each corner."""
    one = jnp.ones_like(near[0])
    return [[*near[top : top + 3], one] for top in (0, 1) for _ in range(num_corners // 2)]


def _candidates(near: Sequence[jax.Array], tables: jax.Array) -> list[jax.Array]:
    """ReLU's 0, which wins a tie, and then the sum at each corner."""
    sums = []
    for u, table in zip(_corner_terms(near, len(tables)), tables, strict=True):
        terms = [z[..., None] * t[None].astype(z.dtype) for z, t in zip(u, table, strict=True)]
        sums.append(functools.reduce(jnp.add, reversed(terms)))
    return [jnp.zeros_like(sums[0]), *sums]


def _in_parts(
    function: Callable[[Sequence[jax.Array]], jax.Array], near: Sequence[jax.Array]
) -> jax.Array:
    parts = zip(*(jnp.array_split(z, min(_PARTS, len(z))) for z in near), strict=True)
    return jnp.concatenate([function(part) for part in parts])


def _won(winner: jax.Array, g: jax.Array, corner: int) -> jax.Array:
    return jnp.where(winner == corner + 1, g, 0).astype(jnp.float32)


def _by_products(
    near: Sequence[jax.Array], winner: jax.Array, g: jax.Array, num_corners: int
) -> jax.Array:
    """Each corner's Σ u·g over the examples that it won, as a matrix product for each row."""
    slopes = []
    for corner, u in enumerate(_corner_terms(near, num_corners)):
        u_by_row = row_major(jnp.stack(u).transpose(2, 0, 1))
        won_by_row = row_major(_won(winner, g, corner).swapaxes(0, 1))
        slopes.append((u_by_row @ won_by_row).swapaxes(0, 1))
    return jnp.stack(slopes)


def _by_one_pass(
    near: Sequence[jax.Array], winner: jax.Array, g: jax.Array, num_corners: int
) -> jax.Array:
    """The same sums in one reduction, which reads ``g`` once and stores no masked copy of it."""

    def grouped(x: jax.Array) -> jax.Array:
        padding = [(0, -len(x) % (_HALVES * _RUN)), *[(0, 0)] * (x.ndim - 1)]
        return jnp.pad(x, padding).reshape(-1, _HALVES, _RUN, *x.shape[1:])

    winner, g, *near = map(grouped, (winner, g, *near))
    terms = [
        z[..., None] * _won(winner, g, corner)
        for corner, u in enumerate(_corner_terms(near, num_corners))
        for z in u
    ]
    zeros = [np.float32(0)] * len(terms)
    sums = lax.reduce(terms, zeros, lambda a, b: jax.tree.map(jnp.add, a, b), (0, 2))
    return jnp.stack(sums).sum(1)
