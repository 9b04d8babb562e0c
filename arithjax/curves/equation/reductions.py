"""What one trace a_p says about Δ and c4 modulo a good prime p above 3.

Rescaling a model by u multiplies c4 by u⁴ and Δ by u¹². So a curve over F_p has a definite
j = c4³/Δ, and a definite class of Δ modulo twelfth powers, which we name by log Δ modulo 12.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from arithjax.primes import conrey_generator, powers_mod

CLASSES = 12


class _Curves(NamedTuple):
    """Every elliptic curve over F_p at least once, in parallel arrays."""

    traces: np.ndarray
    js: np.ndarray
    discriminant_logs: np.ndarray


@functools.cache
def discrete_logs(p: int) -> np.ndarray:
    """The logarithm of each residue. That of 0 is given as 0."""
    logs = np.zeros(p, np.int64)
    logs[powers_mod(conrey_generator(p), p - 1, p)] = np.arange(p - 1)
    return logs


@functools.cache
def allowed_classes(p: int, trace: int) -> np.ndarray:
    """For each class of Δ, whether a curve over F_p has it together with this trace."""
    return np.array([bool(js) for js in _j_invariants(p, trace)])


def residue_count(p: int, trace: int, discriminant: int) -> int:
    """The length of ``c4_residues``, without listing them."""
    js = _j_invariants(p, trace)[discrete_logs(p)[discriminant % p] % CLASSES]
    return 3 * len(js) - 2 * (0 in js) if p % 3 == 1 else len(js)


def c4_residues(p: int, trace: int, discriminant: int) -> list[int]:
    """The c4 of every curve over F_p with this trace and exactly this Δ.

    >>> c4_residues(11, -5, 37)  # The curve 37a has c4 = 48.
    [4]
    """
    js = _j_invariants(p, trace)[discrete_logs(p)[discriminant % p] % CLASSES]
    return [c4 for j in js for c4 in _cube_roots(p)[j * discriminant % p]]


@functools.cache
def _j_invariants(p: int, trace: int) -> list[set[int]]:
    """Those of the curves with this trace, for each class of Δ."""
    curves, period = _all_curves(p), math.gcd(CLASSES, p - 1)
    chosen = curves.traces == trace
    found: list[set[int]] = [set() for _ in range(period)]
    for j, log in zip(*(column[chosen].tolist() for column in curves[1:]), strict=True):
        found[log % period].add(j)
    return found * (CLASSES // period)


@functools.cache
def _all_curves(p: int) -> _Curves:
    """y² = x³ − 27·c4·x − 54·c6 for every c6, and one c4 from each class modulo fourth powers."""
    logs, x = discrete_logs(p), np.arange(p)
    c4 = np.append(0, powers_mod(conrey_generator(p), math.gcd(4, p - 1), p))[:, None]
    # a_p = −Σ χ(v − 54·c6) over the values v of x³ − 27·c4·x, which is a cyclic correlation.
    chi = np.where(x == 0, 0, 1 - 2 * (logs % 2))
    values = np.array([np.bincount(row, minlength=p) for row in (x**3 - 27 * c4 * x) % p])
    sums = np.fft.irfft(np.fft.rfft(values) * np.fft.rfft(chi).conj(), p)
    traces = -np.rint(sums[:, 54 * x % p]).astype(int)
    discriminants = (c4**3 - x**2) * pow(1728, -1, p) % p
    inverses = np.array([0, *(pow(n, -1, p) for n in range(1, p))])
    columns = traces, c4**3 * inverses[discriminants] % p, logs[discriminants]
    return _Curves(*(column[discriminants != 0] for column in columns))


@functools.cache
def _cube_roots(p: int) -> list[list[int]]:
    roots: list[list[int]] = [[] for _ in range(p)]
    for n in range(p):
        roots[n**3 % p].append(n)
    return roots
