"""Telling the a_n of a curve from its a_p, by the relations that the a_n satisfy."""

import math

import numpy as np

# A trace obeys one relation by chance about once in ten times, so eight are no accident. One wrong
# a_2, the worst case, breaks about half of them all.
_LEAST_RELATIONS, _LEAST_SHARE = 8, 1 / 3
# Ten terms have five relations, which a curve's traces obey a few times in a million.
TERMS_TO_BE_SURE = 10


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
    p, power = n.copy(), n.copy()  # The least prime of n, and its power in n.
    for d in range(math.isqrt(len(n)), 1, -1):
        for multiple in (d**r for r in range(1, int(math.log(len(n), d)) + 2)):
            p[multiple - 1 :: multiple], power[multiple - 1 :: multiple] = d, multiple

    def at(indices: np.ndarray) -> np.ndarray:
        return a[:, np.clip(indices, 1, len(n)) - 1]

    is_bad = (abs(at(p)) <= 1) & (at(p * p) == at(p) ** 2)
    at_powers = at(p) * at(n // p) - np.where(is_bad | (n == p), 0, p * at(n // p // p))
    return np.where(n == 1, 1, np.where(power == n, at_powers, at(power) * at(n // power)))


def look_like_coefficients(terms: np.ndarray) -> bool:
    """Whether one row is a_n, perhaps with an error or of another weight."""
    a = from_first_term(terms[None, :1000]).astype(object)
    if a[0, 0] != 1 or a.shape[1] < 6 or abs(a).max() <= 1:  # 1, 1, 1, … obeys every relation.
        return False
    holds = implied_coefficients(a)[0] == a[0]
    is_composite = [any(n % d == 0 for d in range(2, n)) for n in range(1, len(holds) + 1)]
    telling = holds[is_composite & ((a[0] != 0) | ~holds)]  # Zeros agree too easily.
    return holds.all() or telling.sum() >= max(_LEAST_RELATIONS, _LEAST_SHARE * len(telling))
