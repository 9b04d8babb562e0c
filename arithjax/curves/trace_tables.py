"""Traces of many curves y² = x³ + Ax + B by table look-up, at primes above 3.

With χ the Legendre symbol, a_p = −Σₓ χ(x³ + Ax + B). If AB ≠ 0 the curve is the quadratic twist
by A/B of y² = x³ + kx + k with k = A³/B², so one table over k serves all of them. For that curve

    −a_p = χ(−1) + χ(k) + Σ χ(x)·χ(1 + k·(x + 1)/x³),  over x ≠ 0, −1.

In discrete logarithms this sum is a cyclic convolution of length p − 1, which an FFT finds. Where
A or B is 0, the trace depends only on the other's logarithm modulo 12.
"""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.curves import trace_blocks
from arithjax.curves.trace_blocks import CURVES_PER_LOOK_UP, KEPT_WIDTH, MAX_BITS, Block
from arithjax.forks import require_jax
from arithjax.primes import conrey_generator, powers_mod

CUSP = np.iinfo(np.int16).min  # Stands in for the trace where A ≡ B ≡ 0.
_FEWEST_LIMBS = 16  # Curves of ordinary size share one compiled program.
_BABY_STEPS = 256
_CLASSES = 12
_RUN = 16 * _CLASSES  # Sums over rows of this length vectorise.
_IN_BOUNDS: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}
# The convolution is of whole numbers. In float32 it misses them by about 2⁻²⁴·√p times a small
# factor, which is 0.002 at worst near p = 10⁶. Every entry is checked against this far wider limit.
_MOST_ROUNDING = 0.1


class _Tables(NamedTuple):
    """Each has a row for each prime of a block."""

    primes: jax.Array
    limb_values: jax.Array  # 2^(16i) mod p
    logs: jax.Array  # by residue, a discrete logarithm that need not be the least
    general: jax.Array  # a_p by log k
    special: jax.Array  # a_p by the class of B at A = 0, then of A at B = 0, and then CUSP


@contextlib.contextmanager
def float64_jax() -> Iterator[None]:
    """JAX with 64-bit types and its usual promotion, whatever the user has chosen outside."""
    require_jax()
    with jax.enable_x64(), jax.numpy_dtype_promotion("standard"), jax.numpy_rank_promotion("allow"):
        yield


def look_up_traces(
    a: np.ndarray, b: np.ndarray, num_primes: int
) -> Iterator[tuple[slice, slice, np.ndarray]]:
    """Yield (rows, columns, their traces), for arrays of Python integers A and B within MAX_BITS.

    The columns count the primes from 2, and run from 5 to the last of the first ``num_primes``.
    """
    bits = int(max(abs(a).max(), abs(b).max())).bit_length()
    num_limbs = max(1 << (bits // 16).bit_length(), _FEWEST_LIMBS)
    parts = [slice(i, i + CURVES_PER_LOOK_UP) for i in range(0, len(a), CURVES_PER_LOOK_UP)]
    with float64_jax():
        limbs = [(_to_limbs(a[rows], num_limbs), _to_limbs(b[rows], num_limbs)) for rows in parts]
    for block in trace_blocks.blocks_before(num_primes):
        with float64_jax():
            tables = _kept_tables(block) if block.width <= KEPT_WIDTH else _block_tables(block)
            found = [_look_up(tables, *pair) for pair in limbs]
        columns = slice(block.start, min(block.stop, num_primes))
        for rows, traces in zip(parts, found, strict=True):
            yield rows, columns, np.asarray(traces).T[: len(a[rows]), : columns.stop - block.start]


def _to_limbs(values: np.ndarray, count: int) -> jax.Array:
    """(limbs, values) in two's complement, least significant first, padded to a whole look-up."""
    packed = b"".join([value.to_bytes(2 * count, "little", signed=True) for value in values])
    limbs = np.frombuffer(packed.ljust(2 * count * CURVES_PER_LOOK_UP, b"\0"), "<u2")
    return jax.device_put(limbs.reshape(-1, count).T)


@jax.jit
def _look_up(tables: _Tables, a_limbs: jax.Array, b_limbs: jax.Array) -> jax.Array:
    # Primes run along the first axis, which keeps one prime's tables in the cache.
    p = tables.primes[:, None]

    def residues(limbs: jax.Array) -> jax.Array:
        signed = jnp.vstack([limbs[:-1].astype(float), limbs[-1].astype(jnp.int16).astype(float)])
        return _reduce(tables.limb_values[:, : len(limbs)] @ signed, p)

    read = jax.vmap(_read)
    a, b = residues(a_limbs), residues(b_limbs)
    log_a, log_b = read(tables.logs, a), read(tables.logs, b)
    general = _sign(log_a + log_b) * read(tables.general, _reduce(3 * log_a - 2 * log_b, p - 1))
    classes = jnp.where(a == 0, log_b % _CLASSES, _CLASSES + log_a % _CLASSES)
    special = read(tables.special, jnp.where((a == 0) & (b == 0), 2 * _CLASSES, classes))
    return jnp.where((a == 0) | (b == 0), special, general).astype(jnp.int16)


def _block_tables(block: Block) -> _Tables:
    primes = block.primes
    generators = np.array([conrey_generator(p) for p in primes.tolist()])
    baby_steps = powers_mod(generators, _BABY_STEPS + 1, primes)
    giant_steps = powers_mod(baby_steps[:, -1], block.width // _BABY_STEPS, primes)
    limb_values = powers_mod(2**16 % primes, MAX_BITS // 16 + 1, primes).astype(float)
    primes = primes.astype(np.int32)
    logs, general, *rest = _build(primes, _powers(primes, giant_steps, baby_steps[:, :-1]))
    runs, misses = jax.device_get(rest)
    if not misses.max() < _MOST_ROUNDING:
        raise RuntimeError("This device's FFT is too inexact for traces. Set JAX_PLATFORMS=cpu.")
    trace_blocks.built.add(block)
    special = _special_traces(primes, runs.reshape(len(primes), -1, _CLASSES).sum(1))
    return _Tables(*jax.device_put((primes, limb_values, logs, general, special)))


_kept_tables = functools.cache(_block_tables)  # A long file comes in many batches.


@jax.jit
@jax.vmap
def _powers(p: jax.Array, giant_steps: jax.Array, baby_steps: jax.Array) -> jax.Array:
    """Compiled apart, since XLA would otherwise compute them again for each use."""
    return _reduce(jnp.outer(giant_steps, baby_steps), p).ravel()


@jax.jit
@jax.vmap
def _build(p: jax.Array, x: jax.Array) -> tuple[jax.Array, ...]:
    """From the powers x of a generator modulo p: the logarithms, the general traces, the sums of
    χ(x + 1) by log x modulo _RUN, and the FFT's largest miss.
    """
    width = len(x)
    log_x = jnp.arange(width, dtype=jnp.int32)
    logs = jnp.zeros(width, jnp.uint16 if width <= 2**16 else jnp.int32)
    logs = logs.at[x].set(log_x.astype(logs.dtype), **_IN_BOUNDS)

    in_sum = (log_x < p - 1) & (x != p - 1)
    log_next = _read(logs, x + 1)
    chi, chi_next = (jnp.where(in_sum, _sign(e), 0).astype("float32") for e in (log_x, log_next))
    weights = jnp.zeros_like(chi).at[_reduce(3 * log_x - log_next, p - 1)].add(chi, **_IN_BOUNDS)

    linear = jnp.fft.irfft(jnp.fft.rfft(weights, 2 * width) * jnp.fft.rfft(chi_next, 2 * width))
    cyclic = linear[:width] + lax.dynamic_slice(linear, [p - 1], [width])
    sums = jnp.rint(cyclic)
    general = -(_sign(p >> 1) + _sign(log_x) + sums.astype(jnp.int32))
    runs = jnp.pad(chi_next, (0, -width % _RUN)).reshape(-1, _RUN).sum(0)
    return logs, general.astype(jnp.int16), runs, abs(cyclic - sums).max()


def _special_traces(primes: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """a_p of y² = x³ + c and y² = x³ + cx, from the sums of χ(x + 1) over each class of log x.

    The first is −χ(c)·Σ χ(x³/c + 1), which is 0 unless p ≡ 1 modulo 3. The second is
    −χ(c)·Σ χ(x)·χ(x²/c + 1), which is 0 unless p ≡ 1 modulo 4.
    """
    log_c, p = np.arange(_CLASSES), primes[:, None]
    log_power = log_c[:, None] + log_c  # Of x³ or x², by the classes of the quotient and of c.
    cubic = np.where(p % 3 == 1, 1 + sums @ np.array([3, 0, 0])[log_power % 3], 0)
    quartic = np.where(p % 4 == 1, sums @ np.array([2, 0, -2, 0])[log_power % 4], 0)
    traces = [-_sign(log_c) * cubic, -_sign(log_c) * quartic, np.full(p.shape, CUSP)]
    return np.hstack(traces).astype(np.int16)


def _reduce(values: jax.Array, modulus: jax.Array) -> jax.Array:
    """Residues of whole numbers below 2⁵⁰. Unlike integer division, this vectorises.

    With the half added the quotient is at least 1/(2·modulus) from a whole number, which is more
    than its rounding error.
    """
    values, modulus = values.astype(float), modulus.astype(float)
    return (values - modulus * jnp.floor((values + 0.5) * (1 / modulus))).astype(jnp.int32)


def _sign(exponent: Any) -> Any:
    """(−1) to the power. So it is χ(x) at the logarithm of x."""
    return 1 - 2 * (exponent & 1)


def _read(table: jax.Array, index: jax.Array) -> jax.Array:
    return table.at[index].get(**_IN_BOUNDS).astype(jnp.int32)
