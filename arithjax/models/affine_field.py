"""A batch of inputs held as one number for each row, which the first block can fold in."""

import dataclasses
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

# Rounding in float32 stays below a tenth of this, relative to the field's largest value.
_TOLERANCE = 2e-6


@dataclasses.dataclass(frozen=True, eq=False)
class AffineField:
    """Row i of example b is offsets[i] + z[b, i]·slopes[i].

    Attributes:
        z: (batch, rows)
        slopes, offsets: constants (rows, *other axes of space, channels)
    """

    z: jax.Array
    slopes: np.ndarray
    offsets: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.z), *self.slopes.shape)


def as_array(x: Any) -> Any:
    """An affine field written out in full. Any other input stays as it is."""
    if not isinstance(x, AffineField):
        return x
    z = jnp.expand_dims(x.z, range(2, len(x.shape)))
    return x.offsets[None] + z * x.slopes[None]


def fold_if_affine(
    field: Callable[[jax.Array], jax.Array], probes: np.ndarray
) -> Callable[[jax.Array], AffineField | jax.Array]:
    """``field`` as a function to ``AffineField`` if it is one on all the probes, or else itself.

    ``field`` takes z (batch, rows), and ``probes`` are values of z that cover its range.
    """
    ends = np.repeat(np.array([[0], [1]], probes.dtype), probes.shape[1], axis=1)
    found = np.asarray(jax.jit(field)(np.concatenate([ends, probes])))
    offsets, slopes, on_probes = found[0].copy(), found[1] - found[0], found[2:]
    if len(offsets) != probes.shape[1]:
        return field
    errors = jax.jit(lambda z: as_array(AffineField(z, slopes, offsets)))(probes) - on_probes
    if abs(errors).max() <= _TOLERANCE * abs(on_probes).max():
        return lambda z: AffineField(z, slopes, offsets)
    return field
