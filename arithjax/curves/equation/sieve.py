"""The small integers that have one of a few given residues modulo each of many primes.

Let M be the product of the primes. By the Chinese remainder theorem, n/M is, modulo 1, a sum with
one term k/p for each prime, where k = n·(M/p)⁻¹ mod p. A small n makes that sum nearly whole. So we
list the sums over each half of the primes, and match the two lists by sorting. That takes about the
square root of the work of trying every combination of residues.
"""

import functools
import math
from collections.abc import Iterator

import numpy as np

# A sum of up to 100 terms below 1 is rounded 100 times, each time by at most 2⁻⁴⁷.
_ROUNDING = 2.0**-40


def choose_halves(counts: dict[int, int], bound: int) -> tuple[list[int], list[int]] | None:
    """Two sets of primes that let about one n with |n| ≤ bound through by chance, if there are any.

    ``counts`` has each prime's number of residues. Those with the fewest for their size go first.
    """
    halves: tuple[list[int], list[int]] = [], []
    lengths, by_chance = [1, 1], 2.0 * bound + 1
    for p in sorted(counts, key=lambda p: math.log(counts[p], p)):
        shorter = lengths.index(min(lengths))
        halves[shorter].append(p)
        lengths[shorter] *= counts[p]
        by_chance *= counts[p] / p
        if by_chance <= 1:
            return halves
    return None


def small_solutions(
    left: dict[int, list[int]], right: dict[int, list[int]], bound: int
) -> Iterator[int]:
    """Every n with |n| ≤ bound that has a listed residue at each prime of the two halves.

    The product of the primes must exceed twice the bound.

    >>> sorted(small_solutions({5: [1, 2], 7: [3]}, {11: [4, 6]}, 60))
    [-18, 17]
    """
    residues = left | right
    modulus = math.prod(residues)
    numerators = {p: np.multiply(residues[p], pow(modulus // p, -1, p)) % p for p in residues}
    ours, theirs = (_sums([numerators[p] / p for p in half]) for half in (left, right))
    shape = [len(row) for row in residues.values()]
    for i, j in _close_pairs(ours % 1, -theirs % 1, bound / modulus + _ROUNDING):
        places = np.unravel_index(i * len(theirs) + j, shape)
        terms = (
            int(numerators[p][k]) * (modulus // p) for p, k in zip(residues, places, strict=True)
        )
        if (n := (sum(terms) + bound) % modulus - bound) <= bound:
            yield n


def _sums(terms: list[np.ndarray]) -> np.ndarray:
    """Every sum of one entry from each array."""
    return functools.reduce(lambda sums, row: np.add.outer(sums, row).ravel(), terms, np.zeros(1))


def _close_pairs(a: np.ndarray, b: np.ndarray, distance: float) -> Iterator[tuple[int, int]]:
    """The indices of each pair of entries that are this close on the circle R/Z."""
    a_order, b_order = np.argsort(a), np.argsort(b)
    a, unrolled = a[a_order], np.add.outer([-1, 0, 1], b[b_order]).ravel()
    starts = np.searchsorted(unrolled, a - distance)
    for i in np.flatnonzero(unrolled.take(starts, mode="clip") <= a + distance):
        for j in range(starts[i], np.searchsorted(unrolled, a[i] + distance, side="right")):
            yield int(a_order[i]), int(b_order[j % len(b)])
