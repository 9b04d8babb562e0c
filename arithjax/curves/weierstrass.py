"""Integral models y² + a1·xy + a3·y = x³ + a2·x² + a4·x + a6, in exact Python integers."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from arithjax.errors import InputError


class Invariants(NamedTuple):
    """c4, c6 and Δ of each model, as arrays of Python integers."""

    c4: np.ndarray
    c6: np.ndarray
    discriminant: np.ndarray


def as_models(ainvs: Any) -> np.ndarray:
    """Rows [a1, a2, a3, a4, a6] as a (curves, 5) array of Python integers."""
    rows = np.array(ainvs, dtype=object)
    if rows.shape == (0,):
        return rows.reshape(0, 5)
    if rows.ndim != 2 or rows.shape[1] != 5:
        raise InputError(
            f"Expected a row [a1, a2, a3, a4, a6] for each curve, but got shape {rows.shape}. "
            "For one curve pass [[a1, a2, a3, a4, a6]]."
        )
    try:
        return np.frompyfunc(operator.index, 1, 1)(rows)
    except TypeError as error:
        raise InputError(
            f"Weierstrass coefficients must be integers: {error}. Clear any denominators, and "
            "use Python integers, since floats lose digits."
        ) from None


def invariants(models: np.ndarray, place: Callable[[int], str] = "Row {}".format) -> Invariants:
    """The invariants of each row. A singular model is refused, at the row that ``place`` names."""
    a1, a2, a3, a4, a6 = models.T
    b2 = a1 * a1 + 4 * a2
    b4 = a1 * a3 + 2 * a4
    b6 = a3 * a3 + 4 * a6
    c4 = b2 * b2 - 24 * b4
    c6 = b2 * (12 * b4 - c4) - 216 * b6
    discriminant = (c4 * c4 * c4 - c6 * c6) // 1728
    if (singular := np.flatnonzero(discriminant == 0)).size:
        raise InputError(
            f"{place(singular[0])}: the curve is singular. Its discriminant is 0, "
            "so it is not an elliptic curve. Check its coefficients [a1, a2, a3, a4, a6]."
        )
    return Invariants(c4, c6, discriminant)


def j_invariants(models: np.ndarray) -> list[tuple[int, int]]:
    """j = c4³/Δ of each row in lowest terms, as (numerator, positive denominator)."""
    c4, _, discriminant = invariants(models)
    cube = c4 * c4 * c4
    common = np.gcd(cube, discriminant) * np.sign(discriminant)
    return list(zip(cube // common, discriminant // common, strict=True))
