"""The twist field of section 3.2: a row for each prime and a column for each character."""

import functools
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import ArrayLike, DTypeLike

from arithjax.curves.characters import character_values
from arithjax.curves.primes import first_primes
from arithjax.errors import InputError

Array = TypeVar("Array", jax.Array, np.ndarray)


def twist(z: Array, chi: np.ndarray) -> Array:
    """R and B for a sequence z (..., primes) under multipliers chi (primes, characters).

    Equation 3.3 is X + iY = z_p·χ(p) with z_p = a_p/(2√p). Then R = ½ − ½X and B = ½ − ½Y.
    """
    twisted = _times(z.real, chi)
    if np.iscomplexobj(z):
        twisted += _times(z.imag, 1j * chi)
    return 0.5 - 0.5 * twisted


def _times(x: Array, chi: np.ndarray) -> Array:
    """The real and imaginary parts of x_p·χ(p), along a last axis, for real x."""
    parts = np.stack([chi.real, chi.imag], axis=-1).astype(x.dtype)
    return x[..., None, None] * parts.reshape(*[1] * (x.ndim - 1), *parts.shape)


def normalise_traces(traces: Array, dtype: DTypeLike = np.float32) -> Array:
    """z_p = a_p/(2√p), which the Hasse bound puts in [−1, 1]."""
    radii = (2 * np.sqrt(first_primes(traces.shape[-1]))).astype(dtype)
    return traces.astype(dtype) / radii.reshape(*[1] * (traces.ndim - 1), -1)


def twist_field(traces: ArrayLike, num_characters: int, *, normalised: bool = False) -> jax.Array:
    """The R and B channels, as float32 (..., primes, characters, 2), of traces (..., primes).

    Both lie in [0, 1] for traces inside the Hasse bound. The traces may be complex. With
    ``normalised=True`` they are the z_p of Remark 3.3, and are not divided by 2√p.

    >>> field = np.asarray(twist_field([-2, -1, 1], num_characters=2))
    >>> print(field[0, :, 0].round(3))  # R at p = 2, where the characters are 1 and −1
    [0.854 0.146]
    """
    if not isinstance(traces, np.ndarray):  # Those reach the device faster as a jitted argument.
        traces = jnp.asarray(traces)
    if traces.ndim == 0:
        raise InputError("twist_field needs traces of shape (..., primes), not a single number.")
    return _twist_field(traces, num_characters, normalised)


@functools.partial(jax.jit, static_argnums=(1, 2))
def _twist_field(traces: jax.Array, num_characters: int, normalised: bool) -> jax.Array:
    dtype = jnp.complex64 if jnp.iscomplexobj(traces) else jnp.float32
    z = traces.astype(dtype) if normalised else normalise_traces(traces, dtype)
    return twist(z, character_values(traces.shape[-1], num_characters))
