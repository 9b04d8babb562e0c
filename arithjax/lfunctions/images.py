"""The 8-bit images of section 3. They are computed in float64, so each floor is the exact one."""

import jax
import jax.numpy as jnp
import numpy as np

from arithjax.forks import require_jax
from arithjax.lfunctions.characters import character_values
from arithjax.lfunctions.kind import as_numbers, checked_traces, of_weight
from arithjax.lfunctions.twists import twist

_GREEN = 2**7 - 1


def family_image(traces: np.ndarray, *, weight: int = 2) -> np.ndarray:
    """Equation 3.2: grey levels ⌊255·(½ − z_p/2)⌋ as uint8 (rows, primes). z_p is a_p/bound."""
    return _levels(traces, 1, weight)[..., 0, 0]


def twist_image(traces: np.ndarray, num_characters: int, *, weight: int = 2) -> np.ndarray:
    """Equation 3.5: one curve's traces (primes,) as RGB in uint8 (primes, characters, 3).

    >>> twist_image(np.array([-2, -1]), 2)[0].tolist()
    [[217, 127, 127], [37, 127, 127]]
    """
    levels = _levels(as_numbers(traces)[None], num_characters, weight)
    return np.insert(levels[0], 1, _GREEN, axis=-1)


def _levels(traces: np.ndarray, num_characters: int, weight: int) -> np.ndarray:
    kind = of_weight(weight)
    # In odd weight the bound is a whole number, and rounding may carry z_p just past ±1.
    z = kind.normalise(checked_traces(traces, kind=kind), np.float64).clip(-1, 1)
    require_jax()
    with jax.enable_x64():
        field = np.asarray(twist(jnp.asarray(z), character_values(z.shape[1], num_characters)))
    return np.floor((2**8 - 1) * field).astype(np.uint8)
