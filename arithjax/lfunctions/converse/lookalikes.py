"""What a row that matches no newform may be instead, where that is cheap to see."""

import numpy as np

from arithjax.lfunctions.converse.cases import least_weights
from arithjax.primes import first_primes

_LEAST_PRIMES = 15  # Fewer show none of these patterns with any force.
_USUAL_SHARE = 0.8  # A pattern may fail at the bad primes, and at unknown traces.


def lookalike(row: np.ndarray) -> str:
    """A sentence for the verdict's note, which is empty for most rows."""
    if len(row) < _LEAST_PRIMES:
        return ""
    primes, sizes = first_primes(len(row)).astype(float), abs(row)
    if np.mean(sizes == 1) > _USUAL_SHARE:
        return "Almost all are ±1, like the values of a Dirichlet character."
    # In weight k the a_p = ±1 ± pᵏ⁻¹ first fit the bound of weight 2k − 1.
    weight = int(np.median(least_weights(row)) + 1) // 2
    for k in (weight, weight + 1):
        powers = primes ** (k - 1)
        if k > 1 and np.mean(abs(abs(sizes - powers) - 1) <= powers * 1e-14) > _USUAL_SHARE:
            return f"Almost all are ±1 ± p^{k - 1}, as for an Eisenstein series of weight {k}."
    if np.mean((sizes == 0) | (sizes == 2)) > _USUAL_SHARE and np.mean(sizes == 2) > 1 / 3:
        return "Almost all are 0 or ±2, as for an Eisenstein series of weight 1."
    # Degree 4 allows twice the bound of degree 2, and several traces must need that.
    motivic = int(least_weights(row / 2).max()) - 1
    if np.count_nonzero(least_weights(row) > motivic + 1) > 1:
        return (
            f"They pass 2·p^({motivic}/2) but not 4·p^({motivic}/2), which suggests an L-function "
            "of degree 3 or 4, or a sum of two forms."
        )
    return ""
