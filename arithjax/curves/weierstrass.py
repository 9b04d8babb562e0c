"""Integral models y² + a1·xy + a3·y = x³ + a2·x² + a4·x + a6, in exact Python integers."""

import numbers
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from arithjax.curves.pari_values import from_pari, is_pari
from arithjax.errors import InputError

SINGULAR = "singular"  # What a command prints as the answer for such a curve.
_WEIGHTS = (1, 2, 3, 4, 6)
_ROWS_PER_BATCH = 10_000


class Invariants(NamedTuple):
    """c4, c6 and Δ of each model, as arrays of Python integers."""

    c4: np.ndarray
    c6: np.ndarray
    discriminant: np.ndarray


def as_models(ainvs: Any) -> np.ndarray:
    """Rows [a1, a2, a3, a4, a6] as a (curves, 5) array of Python integers.

    A row may be one of PARI's curves or vectors, and one of those alone is one curve. A row with
    fractions becomes an integral model of the same curve.
    """
    given = from_pari(ainvs)
    if is_pari(ainvs) and isinstance(given, list) and given and not isinstance(given[0], list):
        given = [given]
    try:
        rows = np.array(given, dtype=object)
    except ValueError:  # The rows differ in shape.
        rows = np.array(None)
    if rows.shape == (0,):
        return rows.reshape(0, 5)
    if rows.ndim != 2 or rows.shape[1] != 5:
        raise InputError(
            f"Expected a row [a1, a2, a3, a4, a6] for each curve, but got shape {rows.shape}. "
            "For one curve pass [[a1, a2, a3, a4, a6]]."
        )
    try:
        return np.frompyfunc(operator.index, 1, 1)(rows)
    except TypeError:
        return np.array([integral_model(row) for row in rows], object)


def integral_model(model: Iterable[Any]) -> list[int]:
    """Each rational a_i times uⁱ, which is the same curve, for a u that clears the denominators.

    >>> integral_model([0, 0, 0, Fraction(-1, 4), Fraction(1, 8)])
    [0, 0, 0, -64, 512]
    """
    fractions, u = list(map(_fraction, model)), 1
    for a, weight in zip(fractions, _WEIGHTS, strict=True):
        u *= (a * u**weight).denominator
    return [int(a * u**weight) for a, weight in zip(fractions, _WEIGHTS, strict=True)]


def _fraction(value: Any) -> Fraction:
    if not isinstance(value, numbers.Rational):
        raise InputError(
            f"Weierstrass coefficients must be integers or Fractions, not {value!r:.40}. Floats "
            "lose digits, and text is for read_curves."
        )
    return Fraction(int(value.numerator), int(value.denominator))


def invariants(models: np.ndarray, place: Callable[[int], str] = "Row {}".format) -> Invariants:
    """The invariants of each row. A singular model is refused, at the row that ``place`` names."""
    found = _invariants(models)
    if (singular := np.flatnonzero(found.discriminant == 0)).size:
        raise InputError(
            f"{place(int(singular[0]))}: the curve is singular. Its discriminant is 0, "
            "so it is not an elliptic curve. Check its coefficients [a1, a2, a3, a4, a6]."
        )
    return found


def are_singular(models: np.ndarray) -> np.ndarray:
    """Whether the discriminant of each row is 0."""
    batches = np.array_split(models, len(models) // _ROWS_PER_BATCH + 1)
    return np.concatenate([_invariants(batch).discriminant == 0 for batch in batches])


def _invariants(models: np.ndarray) -> Invariants:
    a1, a2, a3, a4, a6 = models.T
    b2 = a1 * a1 + 4 * a2
    b4 = a1 * a3 + 2 * a4
    b6 = a3 * a3 + 4 * a6
    c4 = b2 * b2 - 24 * b4
    c6 = b2 * (12 * b4 - c4) - 216 * b6
    return Invariants(c4, c6, (c4 * c4 * c4 - c6 * c6) // 1728)


def j_invariants(models: np.ndarray) -> list[tuple[int, int]]:
    """j = c4³/Δ of each row in lowest terms, as (numerator, positive denominator)."""
    c4, _, discriminant = invariants(models)
    cube = c4 * c4 * c4
    common = np.gcd(cube, discriminant) * np.sign(discriminant)
    return list(zip(cube // common, discriminant // common, strict=True))
