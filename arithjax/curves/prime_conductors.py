"""Curves of prime conductor beyond the tables, by a search for small prime discriminants."""

import itertools

import numpy as np

from arithjax.curves.weierstrass import as_models
from arithjax.pari import pari

# The share of curves with a small discriminant and |a4| above A falls like 1/√A.
_LARGEST_A4 = 10**5


def prime_conductor_curves(low: int, high: int, share: float, seed: int) -> np.ndarray:
    """A random share of the reduced models whose |Δ| is a prime in the range, and so is N.

    The search covers |a4| ≤ 100,000, and so misses a few curves of great height.
    """
    random, found = np.random.RandomState(seed), []
    a4 = np.arange(-_LARGEST_A4, _LARGEST_A4 + 1)
    for a1, a2, a3 in itertools.product((0, 1), (-1, 0, 1), (0, 1)):
        # 1728·Δ = c4³ − c6², and c6 falls by 864 with each step of a6.
        b2, b4 = a1 * a1 + 4 * a2, a1 * a3 + 2 * a4
        c4 = b2 * b2 - 24 * b4
        first_c6, cube = b2 * (12 * b4 - c4) - 216 * a3, c4.astype(float) ** 3
        inner, outer = (np.sqrt(np.maximum(cube + side * 1728.0 * high, 0)) for side in (-1, 1))
        for least, most in ((inner, outer), (-outer, -inner)):
            starts = np.ceil((first_c6 - most) / 864).astype(int)
            counts = np.maximum(np.floor((first_c6 - least) / 864).astype(int) + 1 - starts, 0)
            places = np.flatnonzero(random.random_sample(counts.sum()) < share)
            rows = np.searchsorted(counts.cumsum(), places, side="right")
            a6 = starts[rows] + places - (counts.cumsum() - counts)[rows]
            found.append(np.column_stack(np.broadcast_arrays(a1, a2, a3, a4[rows], a6)))
    return _with_prime_discriminant(np.concatenate(found), low, high)


def _with_prime_discriminant(candidates: np.ndarray, low: int, high: int) -> np.ndarray:
    is_wanted = pari()(
        "(models, low, high) -> vectorsmall(#models, i, my(E = ellinit(models[i]));"
        "#E && low <= abs(E.disc) && abs(E.disc) <= high && isprime(abs(E.disc)))"
    )
    parts = np.array_split(candidates, 1 + len(candidates) // 10_000)
    kept = [is_wanted(part.tolist(), low, high).python_list_small() for part in parts]
    return as_models(candidates[np.concatenate(kept).astype(bool)])
