"""Data parallelism: every device holds everything, and takes its share of each batch."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import psutil
from jax import lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from arithjax.errors import InputError
from arithjax.training.allocator import return_large_blocks

DEVICE_AXIS = "devices"
_MOST_STRANDED_COPIES = 7
_MOST_PROGRAMS = 100
_CPU_OPTIONS = {"xla_cpu_prefer_vector_width": 512}  # XLA stops at 256 bits, even with AVX-512.


def replicate(tree: Any) -> Any:
    """Put a copy of each array on every device. The arrays gain no device axis."""
    return jax.device_put(tree, sharding())


def compile_for_all_devices(
    function: Callable[..., Any], *example_args: Any, donate: tuple[int, ...] = ()
) -> Callable[..., Any]:
    """``pmap`` and compile a function whose arguments and results are the same on every device."""
    # pmap counts the devices from a mapped argument, so it gets one that nothing reads.
    devices = jax.device_put(np.zeros(jax.device_count(), np.int32), sharding(DEVICE_AXIS))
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
        if _MOST_STRANDED_COPIES * needed > psutil.virtual_memory().total:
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


def require_memory(needed: float, subject: str, remedy: str) -> None:
    """Refuse what the system would kill the process for."""
    if needed > 0.9 * (total := psutil.virtual_memory().total):
        raise InputError(
            f"{subject} needs {needed / 1e9:.1f} GB or more, too much of this machine's "
            f"{total / 1e9:.1f} GB. {remedy}"
        )


def sharding(*axes: str) -> NamedSharding:
    """Arrays split over all devices along the named axes; with none, whole on each device."""
    return NamedSharding(Mesh(np.array(jax.devices()), (DEVICE_AXIS,)), PartitionSpec(*axes))
