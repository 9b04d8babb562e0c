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
    models = as_models(models)
    is_quick = abs(invariants(models).discriminant) < 10**_QUICK_DIGITS
    found = np.zeros((len(models), 2), object)
    slow = each_within(_CONDUCTOR_AND_SIGN, models[~is_quick].tolist(), seconds)
    quick = _each(f"model -> ({_CONDUCTOR_AND_SIGN})(ellinit(model))", models[is_quick])
    for rows, pairs in ((is_quick, quick), (~is_quick, slow)):
        found[rows] = np.array([pair or [0, 0] for pair in pairs], object).reshape(-1, 2)
    return found[:, 0], found[:, 1].astype(np.int8)


def _each(function: str, models: np.ndarray) -> list[Any]:
    """A GP function, whose values print as JSON, on each model."""
    on_each, found = pari()(f"models -> Str(apply({function}, models))"), []
    for start in range(0, len(models), _CURVES_PER_CALL):
        found += json.loads(str(on_each(models[start : start + _CURVES_PER_CALL].tolist())))
    return found
