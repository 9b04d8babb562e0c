"""Invariants of curves that PARI computes from their equations."""

import json
from typing import Any

import numpy as np

from arithjax.curves.time_limit import each_within
from arithjax.curves.weierstrass import as_models, invariants
from arithjax.pari import pari

# Each is a whole number, as an expression of GP in the curve E.
INVARIANTS = {
    "conductor": "ellglobalred(E)[1]",
    "root_number": "ellrootno(E)",
    "torsion_order": "elltors(E)[1]",
    "tamagawa_product": "elltamagawa(E) / if(E.disc > 0, 2, 1)",
    "num_bad_primes": "#ellglobalred(E)[4]~",
    "discriminant_sign": "sign(E.disc)",
}
_NEED_NO_FACTORS = ("torsion_order", "discriminant_sign")
MOST_DIGITS = 45  # PARI factors any number of this length within a tenth of a second.
_CURVES_PER_CALL = 100
_QUICK_DIGITS = 30  # PARI factors any number of this length within a few milliseconds.
# For a curve whose bad primes are small. It takes a millisecond, unless its model has been scaled
# by a number that is hard to factor.
MODEL_SECONDS = 5
# The curve keeps the factors of its discriminant from the first call for the second.
_CONDUCTOR_AND_SIGN = f"E -> [{INVARIANTS['conductor']}, {INVARIANTS['root_number']}]"

_IS_EASY = """(n, digits) -> if(n < 10^digits, 1, n > 10^300, 0,
    my(rest = vecmax(factor(n, 10^5)[, 1])); rest < 10^digits || ispseudoprime(rest))"""


def invariant(name: str, models: np.ndarray, most_digits: int = MOST_DIGITS) -> list[int | None]:
    """One of ``INVARIANTS`` for each model.

    It is None where it needs the factors of a discriminant that, after its small primes, has a
    composite part of over ``most_digits`` digits.
    """
    is_easy = "1" if name in _NEED_NO_FACTORS else f"({_IS_EASY})(abs(E.disc), {most_digits})"
    value = f"my(E = ellinit(model)); if({is_easy}, {INVARIANTS[name]}, 'null)"
    return _each(f"model -> {value}", models)


def conductors_and_root_numbers(models: Any, seconds: float) -> tuple[np.ndarray, np.ndarray]:
    """The conductor of each model as a Python integer, and its root number as int8.

    Both are 0 where the discriminant was not factored within ``seconds`` of processor time. One
    of up to 30 digits is always factored.

    >>> conductors, signs = conductors_and_root_numbers([[0, -1, 1, 0, 0], [0, 0, 1, -1, 0]], 1)
    >>> conductors.tolist(), signs.tolist()
    ([11, 37], [1, -1])
    """
    pairs = on_each_curve(_CONDUCTOR_AND_SIGN, as_models(models), seconds)
    found = np.array([pair or [0, 0] for pair in pairs], object).reshape(-1, 2)
    return found[:, 0], found[:, 1].astype(np.int8)


def are_easy_to_factor(models: np.ndarray) -> np.ndarray:
    """Whether each discriminant is so, apart from the primes that it shares with c4."""
    is_easy = abs(invariants(models).discriminant) < 10**MOST_DIGITS
    rest = "my(E = ellinit(model), D = abs(E.disc)); D /= gcd(D, E.c4^12)"
    is_easy[~is_easy] = _each(f"model -> {rest}; ({_IS_EASY})(D, {MOST_DIGITS})", models[~is_easy])
    return is_easy


def bsd_lower_bounds(models: np.ndarray) -> np.ndarray:
    """The power of two just below Ω·∏c_p/|torsion|², for curves whose bad primes are small.

    The period Ω is that of a minimal model. The bound is 0 where none is found within seconds.
    """
    found = on_each_curve("E -> [exponent(ellbsd(E))]", models, MODEL_SECONDS)
    return np.array([2.0 ** exponent[0] if exponent else 0 for exponent in found])


def on_each_curve(function: str, models: np.ndarray, seconds: float) -> list[list[int] | None]:
    """As ``each_within``, but in this process where the discriminant is quick to factor."""
    is_quick = abs(invariants(models).discriminant) < 10**_QUICK_DIGITS
    slow = iter(each_within(function, models[~is_quick].tolist(), seconds))
    # PARI frees what a curve has cached only if a variable holds the curve.
    quick = iter(_each(f"model -> my(E = ellinit(model)); ({function})(E)", models[is_quick]))
    return [next(quick if row_is_quick else slow) for row_is_quick in is_quick]


def _each(function: str, models: np.ndarray) -> list[Any]:
    """A GP function, whose values print as JSON, on each model."""
    on_each, found = pari()(f"models -> Str(apply({function}, models))"), []
    for start in range(0, len(models), _CURVES_PER_CALL):
        found += json.loads(str(on_each(models[start : start + _CURVES_PER_CALL].tolist())))
    return found
