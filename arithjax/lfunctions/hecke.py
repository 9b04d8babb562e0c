"""Telling the a_n of a curve or a newform from its a_p, by the relations that the a_n satisfy."""

import functools
import math
from decimal import Decimal
from typing import Any

import numpy as np

# A trace obeys one relation by chance about once in ten times, so eight are no accident. One wrong
# a_2, the worst case, breaks about half of them all.
_LEAST_RELATIONS, _LEAST_SHARE = 8, 1 / 3
# Ten terms have five relations, which a curve's traces obey a few times in a million.
TERMS_TO_BE_SURE = 10
BITS_TO_BE_SURE = 20  # Once in a million times.
_SAMPLED_TERMS = 1000
_SINGLE_PRECISION = Decimal("1e-6")  # A float may be printed with more digits than are right.


def from_first_term(rows: np.ndarray) -> np.ndarray:
    """a_1, a_2, …, without the a_0 = 0 that Sage and the LMFDB put first."""
    return rows[:, 1:] if (rows[:, 0] == 0).all() and rows.shape[1] > 1 else rows


def implied_coefficients(a: np.ndarray) -> np.ndarray:
    """What each of a_1, a_2, … (rows, terms) must be in weight 2, given those before it.

    That is a_m·a_n for coprime factors, and a_p·a_{pʳ⁻¹} − p·a_{pʳ⁻²} at a power of a prime, with
    no second term if p is bad. At a prime it is the term itself.

    >>> implied_coefficients(np.array([[1, -2, -1, 0, 1, 0]])).tolist()
    [[1, -2, -1, 2, 1, 2]]
    """
    n = np.arange(1, a.shape[1] + 1)
    p, power = _least_primes(len(n))

    def at(indices: np.ndarray) -> np.ndarray:
        return a[:, np.clip(indices, 1, len(n)) - 1]

    is_bad = (abs(at(p)) <= 1) & (at(p * p) == at(p) ** 2)
    at_powers = at(p) * at(n // p) - np.where(is_bad | (n == p), 0, p * at(n // p // p))
    return np.where(n == 1, 1, np.where(power == n, at_powers, at(power) * at(n // power)))


def _least_primes(count: int) -> tuple[np.ndarray, np.ndarray]:
    """The least prime of each n from 1 to ``count``, and its power in n."""
    p, power = np.arange(1, count + 1), np.arange(1, count + 1)
    for d in range(math.isqrt(count), 1, -1):
        for multiple in (d**r for r in range(1, int(math.log(count, d)) + 2)):
            p[multiple - 1 :: multiple], power[multiple - 1 :: multiple] = d, multiple
    return p, power


def look_like_coefficients(terms: np.ndarray) -> bool:
    """Whether one row is a_n, perhaps with an error or of another weight."""
    a = from_first_term(terms[None, :_SAMPLED_TERMS]).astype(object)
    if a[0, 0] != 1 or a.shape[1] < 6 or abs(a).max() <= 1:  # 1, 1, 1, … obeys every relation.
        return False
    holds = implied_coefficients(a)[0] == a[0]
    is_composite = [any(n % d == 0 for d in range(2, n)) for n in range(1, len(holds) + 1)]
    telling = holds[is_composite & ((a[0] != 0) | ~holds)]  # Zeros agree too easily.
    return holds.all() or telling.sum() >= max(_LEAST_RELATIONS, _LEAST_SHARE * len(telling))


def evidence_of_coefficients(terms: np.ndarray) -> float:
    """In bits, that one row of integers, decimals or None is the a_n of a form of any weight.

    A number of size s, in units of its last digit, equals a given product about once in s times.
    Three in four of a form's traces may be 0, so a zero that agrees is only half a bit.
    """
    a = from_first_term(terms[None, :_SAMPLED_TERMS])[0].tolist()
    if a[0] != 1 or set(a) <= {0, 1, None}:  # 1, 1, 1, … obeys every relation.
        return 0
    products = _products(a)
    sizes = [abs(a[m * n - 1]) for m, n, holds in products if holds]
    if failures := len(products) - len(sizes):  # Signs and zeros agree too easily to excuse one.
        sizes = [size for size in sizes if size not in (0, 1)]
        if len(sizes) < max(_LEAST_RELATIONS, _LEAST_SHARE * (len(sizes) + failures)):
            return 0
    # Where a_2 is unknown so are a_6, a_10, …, and a table of a_p has no cause for such a pattern.
    lost = [a[m * n - 1] for m, n in _coprime_factors(len(a)) if None in (a[m - 1], a[n - 1])]
    sizes += [1] * len(lost) if not failures and set(lost) == {None} else []
    units = (
        int(size / (_error(size) or 1)) if isinstance(size, Decimal) else size for size in sizes
    )
    return sum(math.log2(count + 1) if count else 1 / 2 for count in units)


def broken_product(a: np.ndarray) -> tuple[int, int] | None:
    """The first coprime m and n with a_mn ≠ a_m·a_n, which holds whatever the weight and character.

    >>> broken_product(np.array([1, -24, 252, -1472, None, 6048], object))
    (2, 3)
    """
    return next(((m, n) for m, n, holds in _products(a.tolist()) if not holds), None)


def _products(a: list[Any]) -> list[tuple[int, int, bool]]:
    """Whether a_mn = a_m·a_n, within the digits given, wherever all three are known."""
    found = []
    for m, n in _coprime_factors(len(a)):
        x, y, product = a[m - 1], a[n - 1], a[m * n - 1]
        if x is not None and y is not None and product is not None:
            slack = (abs(x) + _error(x)) * _error(y) + abs(y) * _error(x) + _error(product)
            found.append((m, n, abs(x * y - product) <= slack))
    return found


@functools.lru_cache(maxsize=4)
def _coprime_factors(count: int) -> list[tuple[int, int]]:
    powers = _least_primes(count)[1].tolist()
    return [(power, n // power) for n, power in enumerate(powers, 1) if power < n]


def _error(a: int | Decimal) -> int | Decimal:
    if isinstance(a, int):
        return 0
    return Decimal(1).scaleb(int(a.as_tuple().exponent)) + _SINGLE_PRECISION * (abs(a) + 1)
