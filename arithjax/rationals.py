"""Users' numbers as exact fractions."""

import itertools
import math
import numbers
import re
from collections.abc import Iterable, Mapping, Set
from fractions import Fraction
from typing import Any

from arithjax.errors import InputError, check_count

MAX_DIGITS = 4000
MAX_COEFFICIENTS = 25_000
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_RATIONAL = re.compile(rf"[+-]?{_DIGITS}(?:/(?=0*[1-9]){_DIGITS}|\.{_DIGITS})?")
FLOAT = re.compile(rf"[+-]?(?:{_DIGITS}\.?|(?:{_DIGITS})?\.{_DIGITS})(?:[eE][+-]?[0-9]{{1,3}})?")
# PARI's 1.9338932992241688882 E20 has lost digits, yet would pass for an exact whole number. A list
# that holds such a number is taken in doubles, which show what they are.
_LONG_ROUNDED = re.compile(r"-?[0-9]\.[0-9]{17,} ?[eE]\+?[12]?[0-9]{2}")
# Relative errors. Spreadsheets keep 15 digits of a double, and float32 keeps 24 bits.
_DOUBLE_ERROR, _SINGLE_ERROR = Fraction(1, 10**14), Fraction(1, 2**23)
# The share of arbitrary floats that may pass for a simple fraction, which moves them by a rounding.
_FLOAT_CHANCE = Fraction(1, 10**4)


def as_rational(value: Any) -> Fraction:
    """From a number of Python, NumPy, FLINT, PARI or Sage, or from text such as "-1/24".

    A float is the simple fraction that it rounds, or else the decimal that it prints as.

    >>> as_rational(-1 / 24), as_rational(0.1234567)
    (Fraction(-1, 24), Fraction(1234567, 10000000))
    """
    if isinstance(value, Fraction):
        return value
    if isinstance(value, numbers.Integral):
        return Fraction(int(value))
    text = str(value).strip().replace("−", "-").replace(" E", "E")  # PARI prints 1.5 E20.
    if not isinstance(value, str) and not text.lstrip("-").isdigit() and FLOAT.fullmatch(text):
        is_single = getattr(value, "dtype", None) == "float32"
        return unrounded(Fraction(text), _SINGLE_ERROR if is_single else _DOUBLE_ERROR)
    if _RATIONAL.fullmatch(text):
        return Fraction(text)
    raise InputError(
        f"Expected an integer, a fraction such as -1/24 or a finite decimal, not {value!r:.40}."
    )


def as_count(name: str, value: Any, minimum: int, maximum: int) -> int:
    """A whole number of any library, in the closed range, as Python's."""
    is_whole = not isinstance(value, str) and re.fullmatch("-?[0-9]{1,18}", str(value))
    count = int(value) if is_whole else value
    check_count(name, count, minimum, maximum)
    return count


def as_rationals(values: Iterable[Any]) -> list[Fraction]:
    """From a list, an array, a ``QSeries``, or one of PARI's vectors, polynomials or series."""
    if isinstance(coefficients := getattr(values, "coefficients", None), list):
        values = coefficients
    problem = f"Expected a flat list of numbers, not this {type(values).__name__}."
    if isinstance(values, str | bytes | Mapping | Set) or getattr(values, "ndim", 1) != 1:
        raise InputError(problem)
    try:
        listed = list(itertools.islice(values, MAX_COEFFICIENTS + 1))
    except TypeError:
        raise InputError(problem) from None
    if len(listed) > MAX_COEFFICIENTS:
        raise InputError(f"There are over {MAX_COEFFICIENTS:,} coefficients. Give the first ones.")
    if any(_LONG_ROUNDED.fullmatch(str(x)) for x in listed if not isinstance(x, numbers.Rational)):
        listed = [float(as_rational(value)) for value in listed]
    return [as_rational(value) for value in listed]


def unrounded(value: Fraction, relative_error: Fraction = _DOUBLE_ERROR) -> Fraction:
    """The simple fraction of which a float is the rounding, if there is one."""
    return simple_fraction(value, abs(value) * relative_error, _FLOAT_CHANCE) if value else value


def simple_fraction(value: Fraction, error: Fraction, chance: Fraction) -> Fraction:
    """A fraction within ``error`` of ``value`` that is too simple for luck, or else ``value``.

    Fractions with denominators up to q come that near to a share of about q²·error of all numbers.
    """
    if not (largest := math.isqrt(chance // error)):
        return value
    near = value.limit_denominator(largest)
    return near if abs(near - value) <= error else value
