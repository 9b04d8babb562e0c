"""Telling curves with complex multiplication, from their j-invariants or from their traces."""

from collections.abc import Sequence

import numpy as np

from arithjax.primes import first_primes, kronecker_symbols

# The imaginary quadratic fields of class number one, and the j of each of the thirteen orders.
_FIELD_DISCRIMINANTS = (-3, -4, -7, -8, -11, -19, -43, -67, -163)
_J_INVARIANTS = frozenset(
    (cube_root**3 * cofactor, 1)
    for cube_root, cofactor in [
        *[(0, 1), (12, 1), (-15, 1), (20, 1), (-32, 1), (30, 2), (66, 1), (-96, 1)],
        *[(-160, 3), (255, 1), (-960, 1), (-5280, 1), (-640320, 1)],
    ]
)


def has_cm_by_j(js: Sequence[tuple[int, int]]) -> np.ndarray:
    return np.array([j in _J_INVARIANTS for j in js], bool)


def has_cm_by_traces(traces: np.ndarray) -> np.ndarray:
    """Whether a_p is 0 at every prime that is inert in one of the fields."""
    primes = first_primes(traces.shape[1])
    inert = (kronecker_symbols(discriminant, primes) == -1 for discriminant in _FIELD_DISCRIMINANTS)
    return np.any([mask.any() & ~traces[:, mask].any(1) for mask in inert], axis=0)
