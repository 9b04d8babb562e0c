"""Fixed rows on which to try an encoder. Stored runs depend on them, so they must never change."""

import numpy as np

from arithjax.encoders.envelope import as_coefficients
from arithjax.lfunctions.kind import ELLIPTIC, Kind

_RANDOM_ROWS = 13
_FORMS, _COEFFICIENTS = 40, 12


def probe_traces(num_primes: int, kind: Kind = ELLIPTIC) -> np.ndarray:
    """Each prime's extremes, as rounded fakes have them, random rows, and a mostly even row.

    In another weight than 2 these rows are stretched to its bound.
    """
    extremes = ELLIPTIC.bounds(num_primes) + 1
    others = np.random.RandomState(0).randint(-extremes, extremes + 1, (_RANDOM_ROWS, num_primes))
    mostly_even = np.where(np.arange(num_primes) < 8, others[0], others[0] // 2 * 2)
    rows, own = np.vstack([extremes, -extremes, others, mostly_even]), kind.bounds(num_primes) + 1
    return (rows.astype(object) * own // extremes).astype(own.dtype)


def probe_coefficients() -> np.ndarray:
    """Random forms that grow, with a few zeros."""
    random = np.random.RandomState(0)
    signs = random.choice([-1, 0, 1], (_FORMS, _COEFFICIENTS), p=[0.45, 0.1, 0.45])
    logs = random.uniform(size=signs.shape).cumsum(1)
    return as_coefficients(np.where(signs != 0, logs, -np.inf), signs)
