"""Users' numbers as exact fractions."""

import math
import numbers
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from arithjax.errors import InputError

MAX_DIGITS = 4000
MAX_COEFFICIENTS = 25_000
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_RATIONAL = re.compile(rf"[+-]?{_DIGITS}(?:/(?=0*[1-9]){_DIGITS}|\.{_DIGITS})?")


def as_rational(value: Any) -> Fraction:
    """From an integer, a fraction, text such as "-1/24", or a float, taken as it prints."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return Fraction(str(value))
    if _RATIONAL.fullmatch(text := str(value).strip().replace("−", "-")):
        return Fraction(text)
    raise InputError(
        f"Expected an integer, a fraction such as -1/24 or a finite decimal, not {value!r:.40}."
    )


def as_rationals(values: Iterable[Any]) -> list[Fraction]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise InputError(f"Expected a list of coefficients, not {type(values).__name__}.")
    return [as_rational(value) for value in values]
