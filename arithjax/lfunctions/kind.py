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
from arithjax.errors import InputError, check_count
from arithjax.primes import first_primes, kronecker_symbols

MAX_WEIGHT = 24
_HASH_MODULUS = 2**61 - 1  # A prime that fits int64.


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

    def rescale(self, traces: np.ndarray) -> np.ndarray:
        """a_p/p^(k/2 − 1), which has the size of a curve's trace, and so fits a device's float32.

        In weight 2 the traces stay as they are.

        >>> Kind(weight=4).rescale(np.array([4, -3, 10])).tolist()
        [2.0, -1.0, 2.0]
        """
        if self.weight == 2:
            return traces
        scales = first_primes(traces.shape[-1]) ** (self.weight / 2 - 1)
        return (traces.astype(float) / scales).astype(np.float32)


ELLIPTIC = Kind()


def of_weight(weight: int) -> Kind:
    """The kind of a weight that a user gave."""
    return Kind(check_count("weight", weight, 1, MAX_WEIGHT))


def in_fixed_width(numbers: np.ndarray) -> np.ndarray:
    """For hashes. The bytes of an array of Python's integers are addresses, so take residues."""
    return (numbers % _HASH_MODULUS).astype(np.int64) if numbers.dtype == object else numbers


def as_numbers(traces: Any) -> np.ndarray:
    """An array from lists, or from PARI's vectors and matrices."""
    if are_pari_curves(traces):
        raise InputError("Expected traces, but got curves. Pass them to frobenius_traces first.")
    try:
        array = np.asarray(given := from_pari(traces))
    except InputError:
        raise
    except ValueError:
        raise InputError("Expected the same number of traces in every row.") from None
    # NumPy rounds a list to floats if one of its integers has exactly 64 bits.
    if array.dtype == float and not hasattr(given, "dtype") and (abs(array) >= 2**63).any():
        array = np.array(given, object)
    types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if wrong := [t for t in types if not issubclass(t, numbers.Real | np.complexfloating)]:
        raise InputError(f"Expected numbers as the traces, not {wrong[0].__name__}.")
    return array


def checked_traces(
    traces: Any, place: Callable[[int], str] = "Row {}".format, kind: Kind = ELLIPTIC
) -> np.ndarray:
    """Whole traces (rows, primes) inside the bound, as int32 or the wider type that they need.

    ``place`` names a wrong row.
    """
    is_one_vector = is_pari(traces)
    traces = as_numbers(traces)
    traces = traces[None] if is_one_vector and traces.ndim == 1 else traces
    if traces.ndim != 2 or not traces.size or traces.dtype.kind == "c":
        raise InputError(
            f"Expected numbers of shape (rows, primes), not {traces.dtype} of shape {traces.shape}."
        )
    bounds = kind.bounds(traces.shape[1])
    inside = np.where((-bounds <= traces) & (traces <= bounds), traces, 0)
    if bounds.dtype.itemsize > 2:
        _refuse_rounded(inside, place)
    whole = np.frompyfunc(int, 1, 1)(inside) if bounds.dtype == object else inside
    whole = whole.astype(np.promote_types(bounds.dtype, np.int32))
    if (wrong := np.argwhere(whole != traces)).size:
        row, column = wrong[0].tolist()
        p = first_primes(column + 1)[-1]
        bound, owner = ("the Hasse", "curve") if kind.weight == 2 else ("Deligne's", "newform")
        raise InputError(
            f"{place(row)}: a_{p} = {traces[row, column]}, but a trace at {p} is a whole number "
            f"inside {bound} bound of {bounds[column]}. Give a {owner}'s traces, of weight "
            f"{kind.weight} and unnormalised, one for each prime from 2 on, the bad primes "
            "included."
        )
    return whole


def _refuse_rounded(traces: np.ndarray, place: Callable[[int], str]) -> None:
    """Every large float is a whole number, but has lost its last digits."""
    if traces.dtype.kind in "iub" or set(map(type, traces.flat)) == {int}:
        return
    for (row, _), a in np.ndenumerate(traces):
        if isinstance(a, float | np.floating) and abs(float(a)) >= 2 / np.finfo(type(a)).eps:
            raise InputError(
                f"{place(row)}: {a} is a float, too large to be exact. Give the traces as integers."
            )
