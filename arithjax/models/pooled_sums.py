"""The folded block's kernel: the largest of 0 and each corner's Σₜ u[t]·T[t], and its gradient."""

import functools
import math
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
# The CPU adds this many examples in its registers. Longer runs gain nothing, and compile slowly.
_CPU_RUN = 32


def pooled_sums(near: Sequence[jax.Array], tables: jax.Array, dtype: DTypeLike) -> jax.Array:
    """The pooled activation (batch, rows, entries). Only the tables have a gradient.

    Args:
        near: z at the rows 2i − 1, 2i, 2i + 1 and 2i + 2 about window i, each (batch, rows).
        tables: (corners, 4, rows, entries), with the windows' upper corners first.
    """
    near, on_cpu = stored(list(near)), jax.default_backend() == "cpu"

    @jax.custom_gradient
    def pool(tables: jax.Array) -> tuple[jax.Array, Callable[[jax.Array], jax.Array]]:
        tables = tables.astype(dtype)

        def backward(g: jax.Array) -> jax.Array:
            # The winners are found again, since a kernel with two results would not share tables.
            again, g = stored((near, g))
            winner = stored(_in_parts(lambda z: first_largest(_candidates(z, tables))[1], again))
            slopes = (_by_runs if on_cpu else _by_one_pass)(again, winner, g, len(tables))
            return slopes.reshape(tables.shape)

        def largest(z: Sequence[jax.Array]) -> jax.Array:
            return first_largest(_candidates(z, tables))[0].astype(dtype)

        # On the CPU this joins the next block's first pass.
        return (largest(near) if on_cpu else stored(_in_parts(largest, near))), backward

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


def _by_runs(
    near: Sequence[jax.Array], winner: jax.Array, g: jax.Array, num_corners: int
) -> jax.Array:
    """Each corner's Σ u·g over the examples that it won, written out for a run of examples."""
    u = jnp.stack([jnp.stack(terms) for terms in _corner_terms(near, num_corners)])
    u = stored(row_major(u.transpose(2, 3, 0, 1)[..., None]))  # (batch, rows, corners, 4, 1)
    corner = np.arange(1, num_corners + 1, dtype=winner.dtype).reshape(1, 1, -1, 1, 1)
    run = min(_CPU_RUN, len(g))
    winner, g = (jnp.expand_dims(x, (2, 3)) for x in (winner, g))
    examples = zip(*(jnp.unstack(_grouped(x, run), axis=1) for x in (u, winner, g)), strict=True)
    sums = functools.reduce(jnp.add, (u * _won(winner, g, corner) for u, winner, g in examples))
    return functools.reduce(jnp.add, jnp.unstack(stored(row_major(sums)))).transpose(1, 2, 0, 3)


def _by_one_pass(
    near: Sequence[jax.Array], winner: jax.Array, g: jax.Array, num_corners: int
) -> jax.Array:
    """The same sums in one reduction with many results, which only a GPU makes one kernel of."""
    winner, g, *near = (_grouped(x, _HALVES, _RUN) for x in (winner, g, *near))
    terms = [
        z[..., None] * _won(winner, g, corner)
        for corner, u in enumerate(_corner_terms(near, num_corners), 1)
        for z in u
    ]
    zeros = [np.float32(0)] * len(terms)
    sums = lax.reduce(terms, zeros, lambda a, b: jax.tree.map(jnp.add, a, b), (0, 2))
    return jnp.stack(sums).sum(1)


def _won(winner: jax.Array, g: jax.Array, candidate: int | np.ndarray) -> jax.Array:
    return jnp.where(winner == candidate, g, 0).astype(jnp.float32)


def _grouped(x: jax.Array, *sizes: int) -> jax.Array:
    """Split the batch into (groups, *sizes), and fill the last group with zeros."""
    padding = [(0, -len(x) % math.prod(sizes)), *[(0, 0)] * (x.ndim - 1)]
    return jnp.pad(x, padding).reshape(-1, *sizes, *x.shape[1:])
