"""Random traces with the Sato–Tate distribution (2/π)·√(1 − x²) dx, equation 2.7."""

import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.typing import DTypeLike

from arithjax.errors import InputError, check_count
from arithjax.lfunctions.kind import Kind, of_weight
from arithjax.primes import first_primes

_ROWS_PER_BATCH = 1024  # The random bits of a whole sample would take several times its memory.
# A float32 draws this many leading bits of a trace evenly, and weight 2 has no more. Any further
# bits are uniform. Were they left at 0, its parity alone would give a fake away.
_LEADING_BITS = 15
_BITS_PER_DIGIT = 16


def sato_tate_traces(
    key: jax.Array,
    count: int,
    num_primes: int,
    *,
    weight: int = 2,
    within_hasse_bound: bool = True,
    dtype: DTypeLike | None = None,
) -> Any:
    """Integers (count, primes): those inside the bound nearest to 2·p^((k − 1)/2)·x, for random x.

    ``within_hasse_bound=False`` is the paper's plain rounding, which also gives values that no
    curve has, such as a_2 = ±3. An entry depends on the key and on its position alone, so a
    larger sample extends a smaller one.

    The result is a JAX array of int32 if that holds the bound. Otherwise it is NumPy's, of int64
    or of Python's integers, and cannot be made inside ``jax.jit``.

    >>> sato_tate_traces(jax.random.key(0), 4, 10).shape
    (4, 10)
    """
    count = check_count("count", count, 0, 2**31 - 1)
    kind, num_primes = of_weight(weight), len(first_primes(num_primes))
    exact = np.promote_types(kind.storage_type(num_primes), np.int32)
    dtype = exact if dtype is None else _wide_enough(np.dtype(dtype), kind, num_primes)
    shifts = _shifts(kind, num_primes)
    if not shifts.any() and dtype != np.dtype(object):
        return _draw(key, count, num_primes, kind, within_hasse_bound, dtype)[0]

    parts: Any = _draw(key, count, num_primes, kind, within_hasse_bound, np.int32)
    if exact != np.int32 or dtype.itemsize > exact.itemsize:  # JAX would cut these to 32 bits.
        if isinstance(parts[0], jax.core.Tracer):
            raise InputError(
                f"Traces of weight {weight} at {num_primes} primes, as {dtype}, pass the 32 bits "
                "of JAX's integers. Call sato_tate_traces outside jax.jit."
            )
        parts = map(np.asarray, parts)
    leading, *digits = (part.astype(exact) for part in parts)
    steps = np.array([[1 << shift for shift in shifts.tolist()]], exact)
    trailing = sum(digit << _BITS_PER_DIGIT * i for i, digit in enumerate(digits)) % steps
    return (leading * steps + trailing - steps // 2).astype(dtype)


@functools.partial(jax.jit, static_argnums=(1, 2, 3, 4, 5))
def _draw(
    key: jax.Array, count: int, num_primes: int, kind: Kind, within_bound: bool, dtype: DTypeLike
) -> list[jax.Array]:
    """The traces in units of 2^shift, and then enough random digits to fill a unit."""
    shifts = _shifts(kind, num_primes)
    radii = np.ldexp(kind.radii(num_primes), -shifts).astype(np.float32)
    # The digits move a trace by up to half a unit, so it must stop one unit short of the bound.
    margins = np.where(shifts > 0, -1, 0 if within_bound else 1)
    limits = ((kind.bounds(num_primes) >> shifts) + margins).astype(np.float32)
    num_digits = -(-shifts.max() // _BITS_PER_DIGIT)

    def sample_row(row: jax.Array) -> list[jax.Array]:
        # One coordinate of a uniform point in the unit disc has the semicircle law.
        row_key = jax.random.fold_in(key, row)
        area, angle = jax.random.uniform(row_key, (num_primes, 2), "float32").T
        traces = jnp.round(radii * jnp.sqrt(area) * jnp.cos(jnp.pi * angle))
        keys = (jax.random.fold_in(row_key, i) for i in range(num_digits))
        digits = (jax.random.bits(own, (num_primes,), "uint16") for own in keys)
        return [jnp.clip(traces, -limits, limits).astype(dtype), *digits]

    return jax.lax.map(sample_row, jnp.arange(count), batch_size=_ROWS_PER_BATCH)


def _shifts(kind: Kind, num_primes: int) -> np.ndarray:
    """How many bits follow the leading ones at each prime."""
    return np.maximum(np.frexp(kind.radii(num_primes))[1] - _LEADING_BITS, 0)


def _wide_enough(dtype: np.dtype, kind: Kind, num_primes: int) -> np.dtype:
    largest = kind.radii(num_primes)[-1] + 0.5
    if dtype.kind in "iuf":
        limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
        if largest > min(float(limits.max), -float(limits.min)):
            raise InputError(
                f"{dtype} cannot hold traces of weight {kind.weight} at {num_primes} primes. Leave "
                "dtype out."
            )
    return dtype
