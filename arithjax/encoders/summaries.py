"""A hundred numbers about a row of traces, for the baselines."""

import functools

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.encoders.batches import in_calls_of
from arithjax.encoders.device_traces import DeviceTraces
from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.primes import first_primes

_MODULI = (2, 3, 4, 5, 7)
_LEADING_TRACES = 25
_ROWS_PER_CALL = 1024


def summaries(traces: np.ndarray, kind: Kind = ELLIPTIC) -> np.ndarray:
    """Residue shares, Mestre–Nagao sums Σ a_p·log(p)/p^(k/2) to three bounds, and first traces."""
    prepare = functools.partial(DeviceTraces.of, kind=kind, moduli=_MODULI)
    return in_calls_of(_ROWS_PER_CALL, _summaries, traces, prepare)


@jax.jit
def _summaries(given: DeviceTraces) -> jax.Array:
    traces = given.rescaled
    primes = first_primes(traces.shape[1])
    ends = np.array([len(primes) // 4, len(primes) // 2, len(primes) - 1])
    weights = ELLIPTIC.radii(len(primes)) * np.log(primes) / primes
    up_to_each_end = weights[:, None] * (np.arange(len(primes))[:, None] <= ends)
    sums = jnp.matmul(ELLIPTIC.normalise(traces), up_to_each_end.astype("f4"), precision="highest")
    shares = [given.residue_shares(modulus) for modulus in _MODULI]
    return jnp.concatenate([*shares, sums, traces[:, :_LEADING_TRACES].astype("f4")], axis=1)
