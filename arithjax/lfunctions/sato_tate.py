"""Random traces with the Sato–Tate distribution (2/π)·√(1 − x²) dx, equation 2.7."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike

from arithjax.errors import check_count
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes

_ROWS_PER_BATCH = 1024  # The random bits of a whole sample would take several times its memory.


@functools.partial(jax.jit, static_argnames=("count", "num_primes", "within_hasse_bound", "dtype"))
def sato_tate_traces(
    key: jax.Array,
    count: int,
    num_primes: int,
    *,
    within_hasse_bound: bool = True,
    dtype: DTypeLike = jnp.int32,
) -> jax.Array:
    """Integers (count, primes): the integer in the Hasse interval nearest to 2√p·x, for random x.

    ``within_hasse_bound=False`` is the paper's plain rounding, which also gives values that no
    curve has, such as a_2 = ±3. An entry depends on the key and on its position alone, so a
    larger sample extends a smaller one.

    >>> sato_tate_traces(jax.random.key(0), 4, 10).shape
    (4, 10)
    """
    count = check_count("count", count, 0, 2**31 - 1)
    num_primes = len(first_primes(num_primes))
    radii = ELLIPTIC.radii(num_primes).astype(np.float32)
    bounds = ELLIPTIC.bounds(num_primes).astype(np.float32)

    def sample_row(row: jax.Array) -> jax.Array:
        # One coordinate of a uniform point in the unit disc has the semicircle law.
        area, angle = jax.random.uniform(jax.random.fold_in(key, row), (num_primes, 2), "float32").T
        traces = jnp.round(radii * jnp.sqrt(area) * jnp.cos(jnp.pi * angle))
        return (jnp.clip(traces, -bounds, bounds) if within_hasse_bound else traces).astype(dtype)

    return jax.lax.map(sample_row, jnp.arange(count), batch_size=_ROWS_PER_BATCH)
