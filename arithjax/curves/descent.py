"""Bounds on the rank of a curve, by PARI's 2-descent and its search for points."""

from typing import Any, NamedTuple

import numpy as np

from arithjax.curves.time_limit import each_within
from arithjax.curves.weierstrass import as_models, invariants

UNFINISHED = -1

_BOUNDS = "E -> my(found = ellrank(E)); [found[1], found[2], #found[4]]"


class RankBounds(NamedTuple):
    """Arrays of int16, with ``num_points`` ≤ ``lower`` ≤ rank ≤ ``upper`` for each curve.

    All three are ``UNFINISHED`` where the time or PARI's stack ran out.

    Attributes:
        lower: ``num_points``, plus one if that differs in parity from ``upper``. The extra one
            assumes that the 2-part of the Tate–Shafarevich group is finite.
        upper: from the 2-Selmer group and the Cassels pairing. PARI's class groups assume the
            generalised Riemann hypothesis. It exceeds the rank if Ш has an element of order 4.
        num_points: how many independent points of infinite order were found. It assumes nothing.
    """

    lower: np.ndarray
    upper: np.ndarray
    num_points: np.ndarray


def rank_bounds(models: Any, seconds: float) -> RankBounds:
    """PARI's ``ellrank`` on each model, with at most ``seconds`` of processor time for each.

    The bounds depend on the curve alone, and not on its model or on the other rows. Only whether a
    curve finishes in time depends on the machine.

    >>> [bound.tolist() for bound in rank_bounds([[0, 0, 1, -7, 6], [0, 0, 0, -127**2, 0]], 10)]
    [[3, 1], [3, 1], [3, 0]]
    """
    models = as_models(models)
    invariants(models)  # Refuses a singular model.
    found = each_within(_BOUNDS, models.tolist(), seconds)
    rows = np.array([bounds or [UNFINISHED] * 3 for bounds in found], np.int16)
    return RankBounds(*rows.reshape(-1, 3).T)
