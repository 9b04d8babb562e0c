"""The 8-bit images of section 3. They are computed in float64, so each floor is the exact one."""

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.forks import require_jax
from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import ELLIPTIC, as_numbers, checked_traces
from arithjax.lfunctions.twists import twist

_GREEN = 2**7 - 1


def family_image(traces: np.ndarray) -> np.ndarray:
    """Equation 3.2: grey levels ⌊255·(½ − a_p/(4√p))⌋ as uint8 (curves, primes)."""
    return _levels(traces, 1)[..., 0, 0]


def twist_image(traces: np.ndarray, num_characters: int) -> np.ndarray:
    """Equation 3.5: one curve's traces (primes,) as RGB in uint8 (primes, characters, 3).

    >>> twist_image(np.array([-2, -1]), 2)[0].tolist()
    [[217, 127, 127], [37, 127, 127]]
    """
    return np.insert(_levels(as_numbers(traces)[None], num_characters)[0], 1, _GREEN, axis=-1)


def _levels(traces: np.ndarray, num_characters: int) -> np.ndarray:
    traces = checked_traces(traces)
    require_jax()
    with jax.enable_x64():
        z = ELLIPTIC.normalise(jnp.asarray(traces), jnp.float64)
        field = np.asarray(twist(z, character_values(traces.shape[1], num_characters)))
    return np.floor((2**8 - 1) * field).astype(np.uint8)
