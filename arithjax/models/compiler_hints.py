"""Identity functions that tell XLA how to compute a value. Their gradients carry the same hint."""

import jax
from jax import lax
from jax.experimental.layout import Layout, with_layout_constraint
from jax.experimental.xla_metadata import set_xla_metadata


def row_major(x: jax.Array) -> jax.Array:
    """Compute ``x`` in its own shape and order. In a flattened one the CPU gets a scalar loop."""
    return with_layout_constraint(x, Layout(major_to_minor=tuple(range(x.ndim))))


def stored[Arrays](arrays: Arrays) -> Arrays:
    """Compute the arrays once and keep them, where XLA would redo the work in each reader."""
    if jax.default_backend() != "cpu":
        return lax.optimization_barrier(arrays)
    # On the CPU, JAX 0.10 drops a barrier before it fuses. It cannot fuse across a call.
    with set_xla_metadata(inlineable="false"):
        return jax.jit(lax.optimization_barrier)(arrays)
