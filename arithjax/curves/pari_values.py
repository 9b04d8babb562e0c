"""cypari2's numbers, vectors, matrices and curves as Python's own. PARI is not loaded for it."""

from fractions import Fraction
from typing import Any

import numpy as np

from arithjax.errors import InputError

_ELLINIT_LENGTH = 16
_MAX_DEPTH = 8


def is_pari(value: Any) -> bool:
    return type(value).__module__ == "cypari2.gen"


def is_pari_curve(value: Any) -> bool:
    """Whether ``ellinit`` made it. Its 14th entry, which gives its field, is a small vector."""
    is_long = is_pari(value) and value.type() == "t_VEC" and len(value) == _ELLINIT_LENGTH
    return is_long and value[13].type() == "t_VECSMALL"


def are_pari_curves(value: Any) -> bool:
    """Whether it is one of PARI's curves, or a list or a vector that starts with one."""
    is_list = isinstance(value, list | tuple) or (is_pari(value) and value.type() == "t_VEC")
    return is_pari_curve(value) or (is_list and len(value) > 0 and is_pari_curve(value[0]))


def from_pari(value: Any, depth: int = 0) -> Any:
    """The value, with lists and numbers for whatever in it is PARI's. A curve is its five a_i."""
    if is_pari(value):
        return _converted(value, depth)
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim:
        is_plain = set(map(type, value.flat)) <= {int}
        return value if is_plain else from_pari(value.tolist(), depth)
    if isinstance(value, list | tuple) and depth < _MAX_DEPTH and set(map(type, value)) - {int}:
        return [from_pari(entry, depth + 1) for entry in value]
    return value


def _converted(value: Any, depth: int) -> Any:
    match value.type():
        case "t_INT":
            return int(value)
        case "t_FRAC":
            return Fraction(int(value.numerator()), int(value.denominator()))
        case "t_REAL":
            return float(value)
        case "t_COMPLEX":
            return complex(value)
        case "t_MAT":  # It iterates over its columns.
            return from_pari(list(value.mattranspose()), depth)
        case "t_VEC" | "t_COL" | "t_VECSMALL" | "t_LIST":
            entries = list(value)
            return from_pari(entries[:5] if is_pari_curve(value) else entries, depth)
    raise InputError(f"Expected numbers, or curves over Q, but got PARI's {value.type()}.")
