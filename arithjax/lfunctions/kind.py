"""A newform's weight and character, and what they say about its a_p."""

import dataclasses
import math
import numbers
from collections.abc import Callable
from typing import Any

import jax
import numpy as np
from jax.typing import DTypeLike

from arithjax.curves.pari_values import are_pari_curves, from_pari, is_pari
from arithjax.errors import InputError
from arithjax.primes import first_primes, kronecker_symbols


@dataclasses.dataclass(frozen=True)
class Kind:
    """Weight k, and the character χ = (D/·) of a fundamental discriminant D, which may be 1.

    At a good prime the Euler factor is 1/(1 − a_p·p⁻ˢ + χ(p)·pᵏ⁻¹·p⁻²ˢ).

    >>> Kind(weight=4).bounds(3).tolist()
    [5, 10, 22]
    """

    weight: int = 2
    character: int = 1

    def radii(self, num_primes: int) -> np.ndarray:
        """2·p^((k − 1)/2) at each of the first primes. In weight 2 this is Hasse's 2√p."""
        return 2 * np.sqrt(first_primes(num_primes)) ** (self.weight - 1)

    def bounds(self, num_primes: int) -> np.ndarray:
        """The largest whole |a_p| at each prime, exactly."""
        squares = (4 * p ** (self.weight - 1) for p in first_primes(num_primes).tolist())
        return np.array([math.isqrt(square) for square in squares], self.storage_type(num_primes))

    def storage_type(self, num_primes: int) -> np.dtype:
        """The narrowest type that holds every a_p, and a fake that was rounded past the bound."""
        largest = self.radii(num_primes)[-1] + 1
        fitting = (t for t in ("int16", "int32", "int64") if largest < np.iinfo(t).max)
        return np.dtype(next(fitting, "object"))

    def normalise[Array: (jax.Array, np.ndarray)](
        self, traces: Array, dtype: DTypeLike = np.float32
    ) -> Array:
        """z_p, which is a_p over its radius, and so lies in [−1, 1]."""
        radii = self.radii(traces.shape[-1]).astype(dtype)
        return traces.astype(dtype) / np.broadcast_to(radii, (1,) * (traces.ndim - 1) + radii.shape)

    def determinants(self, num_primes: int) -> np.ndarray:
        """χ(p)·pᵏ⁻¹, the last coefficient of each good prime's Euler factor."""
        primes = first_primes(num_primes)
        return kronecker_symbols(self.character, primes) * primes ** (self.weight - 1.0)


ELLIPTIC = Kind()


def as_numbers(traces: Any) -> np.ndarray:
    """An array from lists, or from PARI's vectors and matrices."""
    if are_pari_curves(traces):
        raise InputError("Expected traces, but got curves. Pass them to frobenius_traces first.")
    try:
        array = np.asarray(from_pari(traces))
    except InputError:
        raise
    except ValueError:
        raise InputError("Expected the same number of traces in every row.") from None
    types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if wrong := [t for t in types if not issubclass(t, numbers.Real | np.complexfloating)]:
        raise InputError(f"Expected numbers as the traces, not {wrong[0].__name__}.")
    return array


def checked_traces(traces: Any, place: Callable[[int], str] = "Row {}".format) -> np.ndarray:
    """A curve's traces (rows, primes) inside the bound, as int32. ``place`` names a wrong row."""
    is_one_vector = is_pari(traces)
    traces = as_numbers(traces)
    traces = traces[None] if is_one_vector and traces.ndim == 1 else traces
    if traces.ndim != 2 or not traces.size or traces.dtype.kind == "c":
        raise InputError(
            f"Expected numbers of shape (rows, primes), not {traces.dtype} of shape {traces.shape}."
        )
    bounds = ELLIPTIC.bounds(traces.shape[1])
    is_inside = (-bounds <= traces) & (traces <= bounds)
    whole = np.where(is_inside, traces, 0).astype(np.int32)
    if (wrong := np.argwhere(whole != traces)).size:
        row, column = wrong[0].tolist()
        p = first_primes(column + 1)[-1]
        raise InputError(
            f"{place(row)}: a_{p} = {traces[row, column]}, but a trace at {p} is a whole number "
            f"inside the Hasse bound of {bounds[column]}. Give a curve's traces, of weight 2 "
            "and unnormalised, one for each prime from 2 on, the bad primes included."
        )
    return whole
