"""Traces of many curves y² = x³ + Ax + B by table look-up, at primes above 3.

With χ the Legendre symbol, a_p = −Σₓ χ(x³ + Ax + B). If AB ≠ 0 the curve is the quadratic twist
by A/B of y² = x³ + kx + k with k = A³/B², so one table over k serves all of them. Two more serve
A = 0 and B = 0. Each table is a cyclic correlation with χ, found by FFT.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.primes import conrey_generator, powers_mod

# A sum of MAX_BYTES products of a byte and a residue must fit int32.
MAX_PRIME = 2**15
MAX_BYTES = 256
CUSP = np.iinfo(np.int16).min  # Stands in for the trace where A ≡ B ≡ 0.
_LOOK_UPS_PER_CALL = 2**21


class _Tables(NamedTuple):
    """Each prime's table starts at its offset."""

    primes: np.ndarray
    offsets: np.ndarray
    byte_values: np.ndarray  # (primes, bytes): 256^i mod p
    logs: np.ndarray  # discrete logarithm by residue
    traces: np.ndarray  # three tables in a row: by log k, by B at A = 0, by A at B = 0


def look_up_traces(
    a: np.ndarray, b: np.ndarray, primes: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield (rows, their traces) for arrays of Python integers A and B that fit MAX_BYTES."""
    num_bytes = int(max(abs(a).max(), abs(b).max())).bit_length() // 8 + 1
    tables = jax.device_put(_build_tables(primes, num_bytes))
    size = min(len(a), max(_LOOK_UPS_PER_CALL // len(primes), 4096))
    for start in range(0, len(a), size):
        # The last call overlaps its neighbour, so that one compiled shape serves all.
        rows = slice(min(start, len(a) - size), start + size)
        traces = _look_up(tables, _to_bytes(a[rows], num_bytes), _to_bytes(b[rows], num_bytes))
        yield rows, np.asarray(traces).T


@jax.jit
def _look_up(tables: _Tables, a_bytes: jax.Array, b_bytes: jax.Array) -> jax.Array:
    # Primes run along the first axis, which keeps one prime's tables in the cache.
    p, offsets = tables.primes[:, None], tables.offsets[:, None]

    def residues(digits: jax.Array) -> jax.Array:
        signed = [*digits[:-1, None], digits[-1:].astype(jnp.int8)]
        terms = (tables.byte_values[:, i, None] * d.astype(jnp.int32) for i, d in enumerate(signed))
        return functools.reduce(jnp.add, terms) % p  # Fused, unlike an integer matrix product.

    def read(table: np.ndarray, index: jax.Array) -> jax.Array:
        return jnp.asarray(table).at[index].get(mode="promise_in_bounds").astype(jnp.int32)

    a, b = residues(a_bytes), residues(b_bytes)
    log_a, log_b = read(tables.logs, offsets + a), read(tables.logs, offsets + b)
    log_k = lax.rem(3 * log_a + 2 * (p - 1 - log_b), p - 1)
    index = jnp.where(a == 0, p + b, jnp.where(b == 0, 2 * p + a, log_k))
    sign = jnp.where((a == 0) | (b == 0), 1, 1 - 2 * ((log_a + log_b) & 1))
    return (sign * read(tables.traces, 3 * offsets + index)).astype(jnp.int16)


def _to_bytes(values: np.ndarray, num_bytes: int) -> np.ndarray:
    """(bytes, values) in two's complement, least significant first."""
    packed = b"".join([value.to_bytes(num_bytes, "little", signed=True) for value in values])
    return np.frombuffer(packed, np.uint8).reshape(-1, num_bytes).T


def _build_tables(primes: np.ndarray, num_bytes: int) -> _Tables:
    logs, traces = _joined_tables(tuple(primes.tolist()))
    byte_values = np.ones((len(primes), num_bytes), np.int32)
    for i in range(1, num_bytes):
        byte_values[:, i] = byte_values[:, i - 1] * 256 % primes
    return _Tables(
        primes=primes.astype(np.int32),
        offsets=(np.cumsum(primes) - primes).astype(np.int32),
        byte_values=byte_values,
        logs=logs,
        traces=traces,
    )


@functools.lru_cache(maxsize=1)  # A long file comes in many batches.
def _joined_tables(primes: tuple[int, ...]) -> list[np.ndarray]:
    return [np.concatenate(parts) for parts in zip(*map(_prime_tables, primes), strict=True)]


def _prime_tables(p: int) -> tuple[np.ndarray, np.ndarray]:
    powers = powers_mod(conrey_generator(p), p - 1, p)
    logs = np.zeros(p, np.int16)
    logs[powers] = np.arange(p - 1)
    legendre = 1.0 - 2 * (logs & 1)
    legendre[0] = 0

    x = np.arange(p)
    squares = x * x % p
    cubes = squares * x % p
    # Each sum has the form Σᵥ weight(v) χ(v + t), where t is k, B or A.
    weights = [
        # χ(x³ + k(x + 1)) = χ(x + 1) χ(x³/(x + 1) + k), except at x = −1.
        np.bincount(cubes[:-1] * powers[-logs[1:]] % p, legendre[1:], p),
        np.bincount(cubes, minlength=p),
        np.bincount(squares, legendre, p),
    ]
    length = 1 << (2 * p).bit_length()
    spectrum = np.fft.rfft(weights, length).conj() * np.fft.rfft(np.tile(legendre, 2), length)
    traces = -np.rint(np.fft.irfft(spectrum, length)[:, :p])
    traces[0, :-1] = traces[0, powers] - legendre[-1]
    traces[1, 0] = CUSP
    return logs, traces.astype(np.int16).ravel()
