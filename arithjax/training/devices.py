"""Data parallelism: every device holds everything, and takes its share of each batch."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from arithjax.errors import InputError
from arithjax.training.allocator import return_large_blocks
from arithjax.training.hosts import from_first_host
from arithjax.training.memory import allowance, require_memory

DEVICE_AXIS = "devices"
_MOST_STRANDED_COPIES = 7
_MOST_PROGRAMS = 100
_CPU_OPTIONS = {"xla_cpu_prefer_vector_width": 512}  # XLA stops at 256 bits, even with AVX-512.


def replicate(tree: Any) -> Any:
    """Put a copy of the first host's arrays on every device. The arrays gain no device axis."""
    everywhere = sharding()
    if jax.process_count() == 1:
        return jax.device_put(tree, everywhere)
    # Here jax.device_put would gather every host's copy on each, only to compare them.
    leaves, structure = jax.tree.flatten(tree)
    own = {i: x for i, x in enumerate(leaves) if getattr(x, "is_fully_addressable", True)}
    for index, array in from_first_host(own).items():
        leaves[index] = jax.make_array_from_callback(array.shape, everywhere, array.__getitem__)
    return jax.tree.unflatten(structure, leaves)


def from_first_device(tree: Any) -> Any:
    """Inside a compiled function, the first device's arrays."""
    is_first = lax.axis_index(DEVICE_AXIS) == 0
    return lax.psum(jax.tree.map(lambda x: jnp.where(is_first, x, 0), tree), DEVICE_AXIS)


def compile_for_all_devices(
    function: Callable[..., Any], *example_args: Any, donate: tuple[int, ...] = ()
) -> Callable[..., Any]:
    """``pmap`` and compile a function whose arguments and results are the same on every device."""
    # pmap counts the devices from a mapped argument, so it gets one that nothing reads.
    zeros = np.zeros(jax.device_count(), np.int32)
    devices = jax.make_array_from_callback(zeros.shape, sharding(DEVICE_AXIS), zeros.__getitem__)
    mapped: Any = jax.pmap(
        lambda *args: function(*args[:-1]),
        DEVICE_AXIS,
        in_axes=(*(None for _ in example_args), 0),
        out_axes=None,
        donate_argnums=donate,
    )
    on_cpu = jax.default_backend() == "cpu"
    compiled = mapped.lower(*example_args, devices).compile(_CPU_OPTIONS if on_cpu else None)
    if on_cpu:  # An accelerator reports a lack of memory itself.
        needed = compiled.memory_analysis().temp_size_in_bytes * jax.local_device_count()
        require_memory(needed, "One batch", "Lower batch_size or num_primes.")
        if _MOST_STRANDED_COPIES * needed > allowance()[0]:
            return_large_blocks()
    return lambda *args: compiled(*args, devices)


def forget_old_programs() -> None:
    """JAX keeps all that it compiles, and Linux lets a process map only 65,530 pieces of memory.

    A fit maps about 500, so a long sweep would otherwise crash.
    """
    if len(jax.local_devices()[0].client.live_executables()) > _MOST_PROGRAMS:
        jax.clear_caches()


def require_even_shares(batch_size: int) -> None:
    if batch_size % (devices := jax.device_count()):
        raise InputError(
            f"batch_size is {batch_size}, but must be a multiple of the {devices} devices. "
            f"Try {-(-batch_size // devices) * devices}."
        )


def own_positions(batch_size: int) -> jax.Array:
    """The positions in a batch that fall to this device."""
    share = batch_size // lax.axis_size(DEVICE_AXIS)
    return lax.axis_index(DEVICE_AXIS) * share + jnp.arange(share, dtype=jnp.int32)


def sharding(*axes: str) -> NamedSharding:
    """Arrays split over all devices along the named axes; with none, whole on each device."""
    return NamedSharding(Mesh(np.array(jax.devices()), (DEVICE_AXIS,)), PartitionSpec(*axes))
