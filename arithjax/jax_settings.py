"""The settings of JAX on which a run's numbers depend."""

import contextlib
from collections.abc import Iterator

import jax

from arithjax.forks import require_jax


@contextlib.contextmanager
def standard_jax() -> Iterator[None]:
    """JAX's defaults, whatever the user's program or environment has chosen for its own work.

    64-bit types or another generator would change the fakes, the batches and the saved arrays.
    """
    require_jax()
    with (
        jax.enable_x64(False),
        jax.default_prng_impl("threefry2x32"),
        jax.threefry_partitionable(True),
        jax.numpy_dtype_promotion("standard"),
        jax.numpy_rank_promotion("allow"),
    ):
        yield
