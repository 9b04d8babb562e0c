"""The search for a curve by its height, max(|c4|, |1728·Δ|^⅓), and the check of what it finds."""

import math
from collections.abc import Iterator

import numpy as np

from arithjax.curves.equation.discriminants import least_discriminants, scalings
from arithjax.curves.equation.reductions import c4_residues, residue_count
from arithjax.curves.equation.sieve import choose_halves, small_solutions
from arithjax.curves.traces import frobenius_traces
from arithjax.pari import pari
from arithjax.primes import first_primes

# Later traces are only checked. These already reach heights beyond what the budget allows.
SEARCH_PRIMES = 100
MAX_CONDUCTOR = 10**30  # PARI factors this in milliseconds.
# The most work for one row, counted in entries of the sieve's lists. It takes about a second.
BUDGET = 10**7
# Setting up one prime of a sieve, and checking a curve, take about as long as this many entries.
_WORK_PER_PRIME, _WORK_PER_CHECK = 150, 5000
# Most small curves are within the first height. A step costs a few times all those before it.
_FIRST_HEIGHT, _HEIGHT_STEP = 10**6, 10**3

# The reduced minimal model with these invariants, or [] if it has another conductor.
_MODEL = """(c4, c6, N) -> my(E = ellminimalmodel(ellinit([-27 * c4, -54 * c6])));
    if(ellglobalred(E)[1] == N, E[1..5], [])"""


def recover_curve(traces: np.ndarray, conductor: int, root_number: int) -> list[int] | None:
    """The reduced minimal model of a curve with this conductor, sign and row of traces, or None.

    Every trace is checked. None means that the search found no such curve within its budget.

    >>> recover_curve(frobenius_traces([[0, 1, 1, -2, 0]], 25)[0], 389, 1)
    [0, 1, 1, -2, 0]
    """
    model = find_curve(traces[:SEARCH_PRIMES], conductor)
    if model is None or pari().ellinit(model).ellrootno() != root_number:
        return None
    return model if _has_traces(model, traces) else None


def find_curve(traces: np.ndarray, conductor: int) -> list[int] | None:
    """The same with no sign. Given only the trusted start of a row, its curve corrects the rest."""
    if not (len(traces) and 1 < conductor <= MAX_CONDUCTOR):
        return None
    conductor = int(conductor)
    factors = {int(q): int(e) for q, e in zip(*pari().factor(conductor), strict=True)}
    pairs = zip(first_primes(SEARCH_PRIMES).tolist(), np.asarray(traces).tolist(), strict=False)
    good = {p: trace for p, trace in pairs if p > 3 and conductor % p}
    if not good or any(trace**2 > 4 * p for p, trace in good.items()):
        return None
    for c4, c6 in _invariants(good, factors, _heights(conductor)):
        model = [int(a) for a in pari()(_MODEL)(c4, c6, conductor)]
        if model and _has_traces(model, traces):
            return model
    return None


def _has_traces(model: list[int], traces: np.ndarray) -> bool:
    return np.array_equal(frobenius_traces([model], len(traces))[0], traces)


def _heights(conductor: int) -> list[int]:
    """Growing bounds up to 1000·N³, so that a small conductor with no curve is soon done.

    The abc conjecture puts every height below a multiple of N^(2+ε). Up to conductor 60,000 the
    greatest is under 300·N³.
    """
    heights, greatest = [_FIRST_HEIGHT], 1000 * conductor**3
    while heights[-1] < greatest:
        heights.append(min(heights[-1] * _HEIGHT_STEP, greatest))
    return heights


def _invariants(
    traces: dict[int, int], factors: dict[int, int], heights: list[int]
) -> Iterator[tuple[int, int]]:
    """Each (c4, c6) with c4³ − c6² = 1728·Δ that the sieve lets through, until the budget ends."""
    work = 0
    for discriminant, halves, height in _sieves(traces, factors, heights):
        for half in halves:
            work += _WORK_PER_PRIME * len(half) + math.prod(map(len, half.values()))
        if work > BUDGET:
            return
        for c4 in sorted(small_solutions(halves[0], halves[1], height), key=abs):
            square = c4**3 - 1728 * discriminant
            if square >= 0 and (c6 := math.isqrt(square)) ** 2 == square:
                work += 2 * _WORK_PER_CHECK
                yield from ((c4, c6), (c4, -c6))


def _sieves(
    traces: dict[int, int], factors: dict[int, int], heights: list[int]
) -> Iterator[tuple[int, list[dict[int, list[int]]], int]]:
    """As the height grows: each Δ within it, the residues of c4 in two halves, and the height."""
    discriminants, out_of_reach = least_discriminants(traces, factors), set[int]()
    for height in heights:
        for least in discriminants:
            if not (room := height**3 // (1728 * abs(least))) or least in out_of_reach:
                continue
            counts = {p: residue_count(p, trace, least) for p, trace in traces.items()}
            if not (halves := choose_halves(counts, height)):
                out_of_reach.add(least)  # The primes are too few for this height, or any later one.
                continue
            for u in sorted(scalings(list(factors), room)):
                delta = least * u**12
                residues = [{p: c4_residues(p, traces[p], delta) for p in half} for half in halves]
                yield delta, residues, height
