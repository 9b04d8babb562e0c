"""A series' terms, and one coefficient or exponent as a file writes it."""

import dataclasses
import re
from decimal import Decimal
from fractions import Fraction

from arithjax.rationals import FLOAT, MAX_DIGITS, simple_fraction, unrounded

_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_FRACTION = re.compile(rf"[+-]?{_DIGITS}(?:/(?=0*[1-9]){_DIGITS})?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")  # 1.234 may be a whole number.
# An exponent is far likelier to be a simple fraction than not. With this value 0.0417 is 1/24, and
# 0.1, 0.05 and 0.35 stay as they are.
_EXPONENT_CHANCE = Fraction(1, 4)


@dataclasses.dataclass
class Terms:
    """The coefficient of each exponent, and the exponent of the O-term if there is one."""

    coefficients: dict[Fraction, Fraction]
    order: Fraction | None = None


def coefficient(text: str, *, exact: bool) -> Fraction | None:
    """A float such as 1.23E+15 has lost digits, and is taken only if they are not needed."""
    if _FRACTION.fullmatch(text):
        return Fraction(text)
    if not FLOAT.fullmatch(text) or _GROUPED.fullmatch(text) or (exact and "e" in text.lower()):
        return None
    return unrounded(Fraction(text))


def exponent(text: str) -> Fraction | None:
    """A decimal is the simple fraction that it rounds."""
    if _FRACTION.fullmatch(text):
        return Fraction(text)
    if not FLOAT.fullmatch(text):
        return None
    error = Fraction(10) ** int(Decimal(text).as_tuple().exponent) / 2  # Half of the last digit.
    return simple_fraction(unrounded(Fraction(text)), error, _EXPONENT_CHANCE)


def no_coefficient(text: str) -> str:
    found = repr(text[:40]) if text else "an empty cell"
    return (
        f"{found} stands where an exact coefficient belongs. Write an integer or a fraction in "
        f"full, in at most {MAX_DIGITS:,} digits with no separators."
    )
