"""Fake traces to set against real ones. Each model copies more of what real traces look like."""

import functools
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import lax

from arithjax.lfunctions.sato_tate import sato_tate_traces

_ROWS_PER_BATCH = 1024


def sato_tate(key: jax.Array, count: int, real: jax.Array, within_hasse_bound: bool) -> jax.Array:
    """Independent Sato–Tate traces. Only the shape and type of ``real`` matter."""
    return sato_tate_traces(
        key, count, real.shape[1], within_hasse_bound=within_hasse_bound, dtype=real.dtype
    )


@functools.partial(jax.jit, static_argnames="count")
def shuffled(key: jax.Array, count: int, real: jax.Array) -> jax.Array:
    """Each a_p comes from its own random curve, so every prime has the real distribution."""

    def row(key: jax.Array) -> jax.Array:
        sources = jax.random.randint(key, real.shape[1:], 0, len(real))
        return real[sources, jnp.arange(real.shape[1])]

    return lax.map(row, jax.random.split(key, count), batch_size=_ROWS_PER_BATCH)


@functools.partial(jax.jit, static_argnames="count")
def random_signs(key: jax.Array, count: int, real: jax.Array) -> jax.Array:
    """The curves in turn, with random signs: parity and size stay, the functional equation goes."""

    def row(index: jax.Array) -> jax.Array:
        signs = jax.random.rademacher(jax.random.fold_in(key, index), real.shape[1:], real.dtype)
        return real[index % len(real)] * signs

    return lax.map(row, jnp.arange(count), batch_size=_ROWS_PER_BATCH)


NULL_MODELS: dict[str, Callable[[jax.Array, int, jax.Array], jax.Array]] = {
    "sato_tate": functools.partial(sato_tate, within_hasse_bound=True),
    "rounded_sato_tate": functools.partial(sato_tate, within_hasse_bound=False),
    "shuffled": shuffled,
    "random_signs": random_signs,
}
