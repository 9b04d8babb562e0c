"""Random traces with the Sato–Tate distribution (2/π)·√(1 − x²) dx, equation 2.7."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike

from arithjax.curves.hasse import hasse_bounds
from arithjax.curves.primes import first_primes
from arithjax.errors import check_count

_THREEFRY_ROTATIONS = ((13, 15, 26, 6), (17, 29, 16, 24))
_THREEFRY_PARITY = np.uint32(0x1BD11BDA)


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
    positions = 2 * jnp.arange(num_primes, dtype=jnp.uint32)

    def sample_row(row: jax.Array) -> jax.Array:
        # One coordinate of a uniform point in the unit disc has the semicircle law.
        row_key = jax.random.key_data(jax.random.fold_in(key, row))
        area, angle = _uniform(row_key, positions), _uniform(row_key, positions + 1)
        traces = jnp.round(radii * jnp.sqrt(area) * _cos_pi(angle))
        return (jnp.clip(traces, -bounds, bounds) if within_hasse_bound else traces).astype(dtype)

    return jax.vmap(sample_row)(jnp.arange(count))


# On the CPU, JAX's versions of the next two stay scalar loops, and are ten times slower.
def _uniform(key: jax.Array, positions: jax.Array) -> jax.Array:
    """The entries of ``jax.random.uniform`` at these positions: Threefry-2x32, unrolled."""
    words = (key[0], key[1], key[0] ^ key[1] ^ _THREEFRY_PARITY)
    x, y = words[0], words[1] + positions
    for group in range(1, 6):
        for shift in _THREEFRY_ROTATIONS[(group - 1) % 2]:
            x += y
            y = (y << shift | y >> 32 - shift) ^ x
        x, y = x + words[group % 3], y + words[(group + 1) % 3] + group
    return ((x ^ y) >> 9).astype(jnp.float32) * 2.0**-23


def _cos_pi(x: jax.Array) -> jax.Array:
    """cos πx on [0, 1], to float32's precision, by its Taylor series about ½."""
    angle, total = jnp.pi * (0.5 - x), jnp.ones_like(x)
    for n in range(12, 0, -2):
        total = 1 - total * (angle * angle) * (1 / (n * (n + 1)))
    return angle * total
