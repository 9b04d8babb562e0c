"""What the Galois images modulo small numbers leave in the traces. Sato–Tate knows none of it."""

import functools
import math

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.primes import first_primes

_PRIMES_PER_WORD = 32
_MAX_PARITY_PRIMES = 128


def residue_shares(traces: jax.Array, modulus: int) -> jax.Array:
    """How common each pair (p, a_p) modulo ``modulus`` is, as (curves, pairs), for p coprime to it.

    The pair is the determinant and trace of Frobenius. Each count is in standard deviations from
    that of uniform residues.
    """
    primes = first_primes(traces.shape[1])
    units = [r for r in range(modulus) if math.gcd(r, modulus) == 1]
    classes = (primes[:, None] % modulus == np.array([units])).astype(np.float32)
    excess = jax.nn.one_hot(traces % modulus, modulus, axis=1) - 1 / modulus
    deviations = np.sqrt(np.maximum(classes.sum(0), 1) * (modulus - 1)) / modulus
    scores = jnp.matmul(excess, classes / deviations.astype(np.float32), precision="highest")
    return scores.reshape(len(traces), -1)


def least_discriminant(traces: jax.Array, bound: int) -> tuple[jax.Array, jax.Array]:
    """The least |d| (0 if above ``bound``) with d ≠ 1 a square at every witness, and their number.

    A witness is an odd prime, among the first 128, with a_p odd and |a_p| > 1. It is good, and
    Frobenius permutes the points of order 2 cyclically, so the discriminant is a square modulo p.
    The discriminant's squarefree part d divides the conductor. Noise with k witnesses fits a
    given d with probability about 2⁻ᵏ. Anything fits d = 1, so a square discriminant goes unseen.
    """
    traces = traces[:, 1:_MAX_PARITY_PRIMES]
    sizes, non_squares = _non_square_bits(traces.shape[1], bound)
    witnesses = (traces % 2 == 1) & (abs(traces) > 1)
    words = _pack(witnesses)
    clashes = functools.reduce(
        jnp.bitwise_or, (words[:, i, None] & bits[None] for i, bits in enumerate(non_squares))
    )
    least = jnp.where(clashes == 0, sizes[None], bound + 1).min(1)
    return least % (bound + 1), witnesses.sum(1, dtype=jnp.int32)


def _pack(bits: jax.Array | np.ndarray) -> jax.Array:
    """(rows, primes) of booleans as (rows, words) of uint32."""
    padded = jnp.pad(bits, [(0, 0), (0, -bits.shape[1] % _PRIMES_PER_WORD)])
    packed = jnp.packbits(padded, axis=1).reshape(len(bits), -1, _PRIMES_PER_WORD // 8)
    return jax.lax.bitcast_convert_type(packed, jnp.uint32)


@functools.cache
def _non_square_bits(num_odd_primes: int, bound: int) -> tuple[np.ndarray, np.ndarray]:
    """|d| for each squarefree d ≠ 1, and as (words, d) the odd primes at which (d/p) is not 1."""
    squarefree = np.arange(bound + 1) > 0
    for root in range(2, math.isqrt(bound) + 1):
        squarefree[:: root * root] = False
    sizes = np.flatnonzero(squarefree).astype(np.int32)
    candidates = np.concatenate([sizes[1:], -sizes])
    columns = []
    for p in first_primes(num_odd_primes + 1)[1:]:
        non_square = np.ones(p, bool)
        non_square[np.arange(1, p) ** 2 % p] = False
        columns.append(non_square[candidates % p])
    with jax.ensure_compile_time_eval():
        return abs(candidates), np.asarray(_pack(np.stack(columns, axis=1)).T)
