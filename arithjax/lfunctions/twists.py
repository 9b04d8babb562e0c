"""The twist field of section 3.2: a row for each prime and a column for each character."""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike

from arithjax.errors import InputError, check_count
from arithjax.forks import require_jax
from arithjax.lfunctions.characters import MAX_CHARACTERS, character_values
from arithjax.lfunctions.kind import ELLIPTIC, Kind, as_numbers, of_weight


def twist[Array: (jax.Array, np.ndarray)](z: Array, chi: np.ndarray) -> Array:
    """The channels R and B, as (..., primes, characters, 2), by equation 3.3.

    ``z`` is (..., primes), and ``chi`` holds the multipliers χ(p) as (primes, characters).
    """
    z, chi = _aligned(z, chi)
    twisted = z * chi
    red = 0.5 - 0.5 * twisted.real
    blue = 0.5 - 0.5 * twisted.imag
    return z.__array_namespace__().stack([red, blue], axis=-1)


def _aligned[Array: (jax.Array, np.ndarray)](z: Array, chi: np.ndarray) -> tuple[Array, np.ndarray]:
    """Both as complex arrays of z's precision, with the axes (..., primes, characters)."""
    dtype = np.result_type(z.dtype, np.complex64)
    return z.astype(dtype)[..., None], np.expand_dims(chi.astype(dtype), tuple(range(z.ndim - 1)))


def twist_field(
    traces: ArrayLike, num_characters: int, *, weight: int = 2, normalised: bool = False
) -> jax.Array:
    """The R and B channels, as float32 (..., primes, characters, 2), of traces (..., primes).

    Both lie in [0, 1] for traces inside the bound 2·p^((k − 1)/2) of the weight k. The traces may
    be complex, and of any size. With ``normalised=True`` they are the z_p of Remark 3.3, and are
    not divided by the bound.

    >>> field = np.asarray(twist_field([-2, -1, 1], num_characters=2))
    >>> print(field[0, :, 0].round(3))  # R at p = 2, where the characters are 1 and −1
    [0.854 0.146]
    """
    require_jax()
    num_characters = check_count("num_characters", num_characters, 1, MAX_CHARACTERS)
    kind = of_weight(weight)
    if any(isinstance(leaf, jax.Array) for leaf in jax.tree.leaves(traces)):
        traces = jnp.asarray(traces)
    else:
        traces = as_numbers(traces)
        # JAX would cut a 64-bit integer to 32 bits.
        traces = traces.astype(float) if traces.dtype in (object, np.int64, np.uint64) else traces
    if traces.ndim == 0:
        raise InputError("twist_field needs traces of shape (..., primes), not a single number.")
    if kind != ELLIPTIC and not normalised:
        traces, normalised = _normalised(traces, kind), True
    return _twist_field(traces, num_characters, normalised)


def _normalised(traces: jax.Array | np.ndarray, kind: Kind) -> jax.Array | np.ndarray:
    """In float64 on the host, since in a high weight the bound passes float32's range."""
    if isinstance(traces, np.ndarray):
        return kind.normalise(traces, np.promote_types(traces.dtype, float))
    is_whole = jnp.issubdtype(traces.dtype, jnp.integer)
    limits = jnp.iinfo(traces.dtype) if is_whole else jnp.finfo(traces.dtype)
    if kind.radii(traces.shape[-1])[-1] > float(limits.max):
        raise InputError(
            f"A JAX array of {traces.dtype} cannot hold traces of weight {kind.weight} at "
            f"{traces.shape[-1]} primes, so these may have overflowed. Give a NumPy array or "
            "lists, or divide by the bound yourself and set normalised=True."
        )
    return kind.normalise(traces, np.promote_types(np.float32, "f4" if is_whole else traces.dtype))


@functools.partial(jax.jit, static_argnums=(1, 2))
def _twist_field(traces: jax.Array, num_characters: int, normalised: bool) -> jax.Array:
    dtype = jnp.complex64 if jnp.iscomplexobj(traces) else jnp.float32
    z = traces.astype(dtype) if normalised else ELLIPTIC.normalise(traces, dtype)
    return twist(z, character_values(traces.shape[-1], num_characters))
