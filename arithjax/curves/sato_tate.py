"""Random traces with the Sato–Tate distribution (2/π)·√(1 − x²) dx, equation 2.7."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.typing import DTypeLike

from arithjax.curves.hasse import hasse_bounds
from arithjax.curves.primes import first_primes
from arithjax.errors import check_count

_DRAWS_PER_BATCH = 2**18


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
    check_count("count", count, 0, 2**31 - 1)
    radii = (2 * np.sqrt(first_primes(num_primes))).astype(np.float32)
    bounds = hasse_bounds(num_primes).astype(np.float32)

    def sample_row(row: jax.Array) -> jax.Array:
        # One coordinate of a uniform point in the unit disc has the semicircle law.
        area, angle = jax.random.uniform(jax.random.fold_in(key, row), (num_primes, 2), "float32").T
        traces = jnp.round(radii * jnp.sqrt(area) * jnp.cos(jnp.pi * angle))
        return (jnp.clip(traces, -bounds, bounds) if within_hasse_bound else traces).astype(dtype)

    return lax.map(sample_row, jnp.arange(count), batch_size=_DRAWS_PER_BATCH // num_primes + 1)
