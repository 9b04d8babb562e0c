"""Invariants of curves that PARI computes from their equations."""

import json

import numpy as np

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

_IS_EASY = """(n, digits) -> if(n < 10^digits, 1, n > 10^300, 0,
    my(rest = vecmax(factor(n, 10^5)[, 1])); rest < 10^digits || ispseudoprime(rest))"""


def invariant(name: str, models: np.ndarray, most_digits: int = MOST_DIGITS) -> list[int | None]:
    """One of ``INVARIANTS`` for each model.

    It is None where it needs the factors of a discriminant that, after its small primes, has a
    composite part of over ``most_digits`` digits.
    """
    is_easy = "1" if name in _NEED_NO_FACTORS else f"({_IS_EASY})(abs(E.disc), {most_digits})"
    value = f"my(E = ellinit(models[i])); if({is_easy}, {INVARIANTS[name]}, 'null)"
    function, found = pari()(f"models -> Str(vector(#models, i, {value}))"), []
    for start in range(0, len(models), _CURVES_PER_CALL):
        found += json.loads(str(function(models[start : start + _CURVES_PER_CALL].tolist())))
    return found
