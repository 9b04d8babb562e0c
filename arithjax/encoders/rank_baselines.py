"""The inputs of the networks that the learned model of the rank is compared with."""

import math

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.lfunctions.mestre_nagao import mestre_nagao_sums
from arithjax.primes import first_primes

_ROWS_PER_CALL = 2048
_SHARES_OF_THE_PRIMES = (1, 1 / 2, 1 / 6, 1 / 50)
_STEPS_PER_DIGIT = 1000  # So that the conductor's logarithm fits among traces of 16 bits.


def sums_and_conductor(traces: np.ndarray, conductors: np.ndarray) -> np.ndarray:
    """Every Mestre–Nagao sum to four bounds, each scaled to a size of about 1, and log N."""
    counts = [max(round(share * traces.shape[1]), 2) for share in _SHARES_OF_THE_PRIMES]

    def scaled(rows: np.ndarray) -> np.ndarray:
        sums = [mestre_nagao_sums(rows[:, :count]) for count in counts]
        log_bounds = np.log(first_primes(traces.shape[1])[np.subtract(counts, 1)])
        sums = [s._replace(nagao=s.nagao / size) for s, size in zip(sums, log_bounds, strict=True)]
        return np.concatenate(sums).T / 2

    parts = [scaled(traces[i : i + _ROWS_PER_CALL]) for i in range(0, len(traces), _ROWS_PER_CALL)]
    return np.column_stack([np.concatenate(parts), _digits(conductors) / 5 - 2]).astype(np.float32)


def traces_and_conductor(traces: np.ndarray, conductors: np.ndarray) -> np.ndarray:
    """The stored form of ``channels``."""
    return np.column_stack([traces, (_digits(conductors) * _STEPS_PER_DIGIT).astype(traces.dtype)])


def channels(rows: jax.Array) -> jax.Array:
    """(curves, primes, 4): a_p/√p, a_p·log(p)/p, and as in Kazalicki and Vlah, log N and log p."""
    primes = first_primes(rows.shape[1] - 1).astype(np.float32)[None]
    scaled, digits = 2 * ELLIPTIC.normalise(rows[:, :-1]), rows[:, -1:] / _STEPS_PER_DIGIT
    weighted, places = scaled * (4 * np.log(primes) / np.sqrt(primes)), np.log(primes) / 2 - 4
    return jnp.stack(jnp.broadcast_arrays(scaled, weighted, digits / 5 - 2, places), axis=2)


def _digits(conductors: np.ndarray) -> np.ndarray:
    return np.array([math.log10(conductor) for conductor in conductors.tolist()])
