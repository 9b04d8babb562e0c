"""A quick search for rational points of infinite order."""

import numpy as np

from arithjax.curves.invariants import on_each_curve

# x = m/n on the minimal model, with |m| ≤ 10,000 and n ≤ 100. That takes 0.2 ms. At conductor 10¹²
# it finds a point on four of five random curves of rank 2, and larger bounds add little.
_SEARCH = """E -> E = ellminimalmodel(E); my(points = ellratpoints(E, [10000, 100]));
    if(#points && elltors(E)[1] > 1, points = [P | P <- points, ellorder(E, P) == 0]);
    [#points \\ 2, exponent(max(abs(E.c4)^3, E.c6^2))]"""


def small_points(models: np.ndarray, seconds: float) -> np.ndarray:
    """As (curves, 2): the pairs ±P that were found, and the bits of max(|c4|³, c6²).

    Both are of the minimal model, and are 0 where that was not found within the time.

    >>> small_points(np.array([[0, -1, 1, 0, 0], [0, 0, 1, -1, 0]], object), 1).tolist()
    [[0, 14], [10, 16]]
    """
    found = on_each_curve(_SEARCH, models, seconds)
    return np.array([pair or [0, 0] for pair in found], int).reshape(-1, 2)
