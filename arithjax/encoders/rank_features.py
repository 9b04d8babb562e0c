"""What the learned model of the rank sees: the shape of the L-function, and any small points.

No feature names a torsion group or CM, so that the model does not learn the habits of a family.
"""

import math
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import factorial

from arithjax.lfunctions.euler_product import log_euler_product, theta
from arithjax.primes import first_primes

# Treating a later bad prime as good changes only a_n with n above 541² ≈ 300,000.
_PRIMES_THAT_MAY_BE_BAD = 100
_TRACES_PER_CALL = 2**20

_STEP = 0.25
_BELOW = np.arange(0, 40, _STEP)  # θ vanishes below x = e⁻³, and X is at most e³⁶.
_AROUND = np.arange(-16, 17) * _STEP
_MIRRORED = np.array([0, 0.125, 0.25, 0.5, 0.75, 1, 1.5])
_MOMENTS = 8
_BOUNDS = 12
_LOW_HEIGHTS = 32
_NEARLY_ZERO = 1e-3  # Float32 leaves about a tenth of this in a sum that should vanish.


class Known(NamedTuple):
    """What is known of each curve. An unknown conductor or root number is 0.

    ``num_primes`` says how many of the traces (curves, primes) to use in each row.
    """

    traces: np.ndarray
    conductors: np.ndarray
    root_numbers: np.ndarray
    num_primes: np.ndarray

    @classmethod
    def of(cls, traces: np.ndarray, conductors: Any = 0, root_numbers: Any = 0) -> Known:
        """With all the traces."""
        columns = (conductors, root_numbers, traces.shape[1])
        return cls(traces, *(np.broadcast_to(column, len(traces)) for column in columns))


def rank_features(known: Known) -> np.ndarray:
    """(curves, features). The first is the root number, and the second a guess at the rank."""
    count, width = known.traces.shape
    log_conductors = np.array([math.log(n or 1) for n in known.conductors.tolist()], np.float32)
    is_bad = _divides(first_primes(min(width, _PRIMES_THAT_MAY_BE_BAD)), known.conductors)
    signs, counts = known.root_numbers.astype(np.int8), known.num_primes.astype(np.int32)
    columns = (known.traces, is_bad, log_conductors, signs, counts)
    size = min(max(_TRACES_PER_CALL // width, 1), 1 << (count - 1).bit_length())
    parts = []
    for start in range(0, count, size):
        rows = np.arange(start, start + size).clip(max=count - 1)  # One compiled shape serves all.
        parts.append(_features(*(column[rows] for column in columns)))
    return np.concatenate(parts)[:count]


def with_points(features: np.ndarray, points: np.ndarray | None = None) -> np.ndarray:
    """The model's whole input. Its last column says whether the rank is known to be positive.

    ``points`` is what ``small_points`` gives, with zeros where no search was made.
    """
    counts, bits = (np.zeros((len(features), 2)) if points is None else points).T
    columns = [bits > 0, bits / 40, np.log1p(counts) / 2, counts > 0]
    return np.column_stack([features, *columns]).astype(np.float32)


def _divides(primes: np.ndarray, conductors: np.ndarray) -> np.ndarray:
    """(conductors, primes). Python's integers are first cut down by six primes at a time."""
    groups = np.array_split(primes, math.ceil(len(primes) / 6))
    numbers = np.where(conductors == 0, 1, conductors)
    return np.hstack([(numbers % int(p.prod())).astype(np.int64)[:, None] % p == 0 for p in groups])


@jax.jit
def _features(
    traces: jax.Array,
    is_bad: jax.Array,
    log_conductors: jax.Array,
    root_numbers: jax.Array,
    num_primes: jax.Array,
) -> jax.Array:
    log_primes = np.log(first_primes(traces.shape[1])).astype(np.float32)
    is_known = jnp.arange(traces.shape[1])[None] < num_primes[:, None]
    is_bad = jnp.pad(is_bad, [(0, 0), (0, traces.shape[1] - is_bad.shape[1])])
    log_product = log_euler_product(traces.astype(jnp.float32), is_bad, is_known)

    # The centre is X = √N/2π, or without a conductor the largest scale that the traces fix.
    log_bound, has_conductor = jnp.asarray(log_primes)[num_primes - 1], log_conductors > 0
    log_centre = jnp.where(has_conductor, log_conductors / 2 - math.log(2 * math.pi), log_bound - 2)
    reach = log_bound - log_centre
    context = [has_conductor, log_bound / 4, log_centre / 10, log_centre / log_bound]
    context += [jnp.tanh(reach / 4), jnp.tanh(reach - 1), jnp.exp(reach.clip(max=3)) / 8]

    sums = _prime_sums(jnp.where(is_known, traces, 0).astype(jnp.float32), log_bound)
    return jnp.column_stack(
        [
            root_numbers.astype(jnp.float32),
            sums / 4,
            *context,
            log_product.real[:, :_LOW_HEIGHTS:2] / 4,
            log_product.imag[:, :_LOW_HEIGHTS:2] / 4,
            *_symmetry(log_product, log_centre),
            *_derivatives(log_product, log_centre),
        ]
    )


def _prime_sums(traces: jax.Array, log_bound: jax.Array) -> jax.Array:
    """The smoothed Mestre–Nagao sum to the last prime, and then to fixed bounds from e to e¹²."""
    primes = first_primes(traces.shape[1]).astype(np.float32)
    log_p, log_bounds = np.log(primes), np.arange(1, _BOUNDS + 1, dtype=np.float32)
    terms = -traces * (log_p / primes)[None]
    to_last = (terms * (1 - log_p[None] / log_bound[:, None])).sum(1) / (log_bound / 2)
    weights = np.maximum(1 - log_p[:, None] / log_bounds, 0) / (log_bounds / 2)
    return jnp.column_stack([to_last, jnp.matmul(terms, weights, precision="highest")])


def _symmetry(log_product: jax.Array, log_centre: jax.Array) -> list[jax.Array]:
    """θ around the centre, and how far it is from even and from odd."""
    right, left = (theta(log_product, log_centre, side * _MIRRORED) for side in (1, -1))
    around = jnp.arcsinh(theta(log_product, log_centre, _AROUND)) / 2
    return [around, _log_size(right - left)[:, 1:], _log_size(right + left)]


def _derivatives(log_product: jax.Array, log_centre: jax.Array) -> list[jax.Array]:
    """∫ uᵏ/k!·θ(X·e⁻ᵘ) du over u > 0.

    Where (−1)ᵏ is the root number, this is half the k-th Taylor coefficient of the completed
    L-function at 1, so it vanishes for k below the rank.
    """
    k = np.arange(_MOMENTS)
    simpson = np.where(np.arange(len(_BELOW)) % 2, 4, 2) - (_BELOW == 0)
    weights = (simpson * _STEP / 3)[:, None] * _BELOW[:, None] ** k / factorial(k)
    values = jnp.where(
        log_centre[:, None] - _BELOW[None] > -3, theta(log_product, log_centre, -_BELOW), 0
    )
    moments = jnp.matmul(values, weights.astype(np.float32), precision="highest")
    return [jnp.arcsinh(moments) / 4, jnp.arcsinh(moments / 0.05) / 6, _log_size(moments)]


def _log_size(values: jax.Array) -> jax.Array:
    return jnp.log(abs(values) + _NEARLY_ZERO) / 4
