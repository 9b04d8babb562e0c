"""Fake traces to set against real ones. Each model copies more of what real traces look like.

Each takes a key, a count, the real traces (rows, primes) and their weight. Traces that pass JAX's
32 bits stay in NumPy, and only the random choices are made on the device.
"""

import functools
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.lfunctions.kind import of_weight
from arithjax.lfunctions.sato_tate import sato_tate_traces

_ROWS_PER_BATCH = 1024


def sato_tate(
    key: jax.Array, count: int, real: Any, weight: int = 2, within_hasse_bound: bool = True
) -> Any:
    """Independent Sato–Tate traces. Only the number of primes in ``real`` matters."""
    num_primes = real.shape[1]
    dtype = of_weight(weight).storage_type(num_primes)
    return sato_tate_traces(
        key, count, num_primes, weight=weight, within_hasse_bound=within_hasse_bound, dtype=dtype
    )


def shuffled(key: jax.Array, count: int, real: Any, weight: int = 2) -> Any:
    """Each a_p comes from its own random row, so every prime has the real distribution."""
    if not _is_wide(real):
        return _shuffled(key, count, real)
    rows, columns = np.indices(real.shape, np.int32)
    return real[np.asarray(_shuffled(key, count, rows)), columns[0]]


def random_signs(key: jax.Array, count: int, real: Any, weight: int = 2) -> Any:
    """The rows in turn, with random signs: parity and size stay, the functional equation goes."""
    if not _is_wide(real):
        return _random_signs(key, count, real)
    signs = _random_signs(key, count, np.ones((1, real.shape[1]), np.int8))
    return real[np.arange(count) % len(real)] * np.asarray(signs)


def _is_wide(real: Any) -> bool:
    return isinstance(real, np.ndarray) and real.dtype.itemsize > np.int32().itemsize


@functools.partial(jax.jit, static_argnames="count")
def _shuffled(key: jax.Array, count: int, real: jax.Array) -> jax.Array:
    def row(key: jax.Array) -> jax.Array:
        sources = jax.random.randint(key, real.shape[1:], 0, len(real))
        return real[sources, jnp.arange(real.shape[1])]

    return lax.map(row, jax.random.split(key, count), batch_size=_ROWS_PER_BATCH)


@functools.partial(jax.jit, static_argnames="count")
def _random_signs(key: jax.Array, count: int, real: jax.Array) -> jax.Array:
    def row(index: jax.Array) -> jax.Array:
        signs = jax.random.rademacher(jax.random.fold_in(key, index), real.shape[1:], real.dtype)
        return real[index % len(real)] * signs

    return lax.map(row, jnp.arange(count), batch_size=_ROWS_PER_BATCH)


NULL_MODELS: dict[str, Callable[..., Any]] = {
    "sato_tate": sato_tate,
    "rounded_sato_tate": functools.partial(sato_tate, within_hasse_bound=False),
    "shuffled": shuffled,
    "random_signs": random_signs,
}
