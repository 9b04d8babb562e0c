"""The Euler product P(s) over the known primes, and the theta function that it implies.

The series of P has every a_n whose prime factors are all known, and so reaches far past the last
prime. That makes it the best guess at L(E, s) when the conductor is too large for the traces.
"""

import functools

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import gamma

from arithjax.primes import first_primes

# The t at which P(1 + it) is taken. Past 10, |Γ(1 + it)| is below 10⁻⁶. With this step θ repeats
# after a factor e⁶³ in x, and few numbers that large have only small prime factors.
_STEP = 0.1
HEIGHTS = (np.arange(100) + 0.5) * _STEP

# Higher powers of primes change only a_n with n above this.
_LARGEST_POWER = 10**7
_LARGEST_LOG = 20  # No usual curve nears this. Traces at Hasse's bound would overflow float32.


def log_euler_product(traces: jax.Array, is_bad: jax.Array, is_known: jax.Array) -> jax.Array:
    """log P(1 + it) = Σ (αᵏ + βᵏ)/(k·pᵏ⁽¹⁺ⁱᵗ⁾) at ``HEIGHTS``, as complex (curves, heights).

    All three arguments are (curves, primes). α + β = a_p, and αβ is p at a good prime, or else 0.
    """
    roots, counts, waves = _prime_powers(traces.shape[1])
    # Here α and β are divided by √p.
    trace = jnp.where(is_known, traces / roots[None], 0)
    norm = (is_known & ~is_bad).astype(jnp.float32)
    power_sums = [2 * norm, trace]
    for n in counts[1:]:
        power_sums.append(
            trace[:, :n] * power_sums[-1][:, :n] - norm[:, :n] * power_sums[-2][:, :n]
        )
    parts = jnp.matmul(jnp.concatenate(power_sums[1:], axis=1), waves, precision="highest")
    real, imaginary = jnp.split(parts, 2, axis=1)
    return jax.lax.complex(real.clip(max=_LARGEST_LOG), imaginary)


def theta(log_product: jax.Array, log_scales: jax.Array, offsets: np.ndarray) -> jax.Array:
    """θ(x) = Σ a_n·exp(−n/x)/x at x = exp(log_scale + offset), as (curves, offsets).

    It is the inverse Mellin transform of P(1 + s)·Γ(1 + s). For the whole L-function, with root
    number ε and X = √N/2π, θ(X·eᵘ) = ε·θ(X·e⁻ᵘ).
    """
    centred = jnp.exp(log_product + 1j * log_scales[:, None] * HEIGHTS[None].astype(np.float32))
    kernel = gamma(1 + 1j * HEIGHTS)[:, None] * np.exp(1j * np.outer(HEIGHTS, offsets))
    kernel = (kernel * _STEP / np.pi).astype(np.complex64)
    parts = jnp.concatenate([centred.real, centred.imag], axis=1)
    return jnp.matmul(parts, np.concatenate([kernel.real, -kernel.imag]), precision="highest")


@functools.lru_cache(4)
def _prime_powers(num_primes: int) -> tuple[np.ndarray, list[int], np.ndarray]:
    """√p, the number of primes whose k-th power counts, and the terms' real and imaginary parts."""
    primes = first_primes(num_primes).astype(float)
    exponents = np.arange(1, int(np.log2(_LARGEST_POWER)) + 1)
    counts = [num_primes] + [int((primes**k <= _LARGEST_POWER).sum()) for k in exponents[1:]]
    k, p = np.repeat(exponents, counts), np.concatenate([primes[:n] for n in counts])
    terms = np.exp(-np.outer(k * np.log(p), 0.5 + 1j * HEIGHTS)) / k[:, None]
    waves = np.hstack([terms.real, terms.imag]).astype(np.float32)
    return np.sqrt(primes).astype(np.float32), counts, waves
