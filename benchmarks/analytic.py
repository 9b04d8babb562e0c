"""Traces far out and analytic ranks, beside PARI, and the ranks of every curve in the tables.

PARI would need hours, so it is timed on a sample of the curves and its time is scaled up.
"""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

import arithjax
from arithjax.curves.cremona import MAX_CONDUCTOR
from arithjax.curves.invariants import conductors_and_root_numbers
from arithjax.curves.traces import traces_in_batches
from arithjax.pari import pari
from benchmarks.arithmetic import traces_by_pari
from benchmarks.measure import Case, Work, Worker
from benchmarks.table import duration, header, megabytes, row

_MOST_TRACES_AT_ONCE = 2**28  # More would fill a gigabyte, and go in batches.
_MOST_SECONDS_TO_REPEAT = 5
_CONDUCTORS_PER_PART = 50_000
_PARI_RANK = "(model, bits) -> localbitprec(bits); ellanalyticrank(ellinit(model))[1]"
# PARI's time grows with its precision. cypari2's default is 64 bits, and GP's is 128. Our
# coefficients are good to about 32.
_BITS = {"PARI": 64, "PARI at 32 bits": 32}


def far_traces() -> None:
    _start_table()
    for count, num_primes, sample in [
        (20_000, 9_592, 40),
        (300, 9_592, 20),
        (10, 9_592, 10),
        (1, 78_498, 1),
        (10**6, 1_229, 400),
    ]:
        name = f"traces, {count:,} × {num_primes:,}"
        _compare(name, "traces", ["PARI"], count, sample, num_primes)


def analytic() -> None:
    _start_table()
    for count, digits, sample in [
        (20_000, 8, 100),
        (1_000, 6, 200),
        (2_000, 9, 20),
        (30, 8, 30),
        *((1, digits, 1) for digits in (4, 8, 11)),
    ]:
        name = f"analytic ranks, {count:,} near 1e{digits}"
        _compare(name, "ranks", _BITS, count, sample, 10**digits)


def traces(by: str, count: int, sample: int, num_primes: int) -> Work:
    models = curves_of_discriminant_near(10**12, count, np.random.default_rng(0))
    if by == "PARI":
        return traces_by_pari(models[:sample], num_primes)
    if count * num_primes < _MOST_TRACES_AT_ONCE:
        return lambda: arithjax.frobenius_traces(models, num_primes)[:sample]

    def work() -> np.ndarray:
        firsts = [found[:sample].copy() for _, found in traces_in_batches(models, num_primes)]
        return firsts[0]

    return work


def ranks(by: str, count: int, sample: int, conductor: int) -> Work:
    """Of distinct random curves whose conductor is within a fifth of the given one."""
    generator, chosen = np.random.default_rng(0), dict[tuple[int, ...], None]()
    while len(chosen) < count:
        drawn = curves_of_discriminant_near(conductor, count, generator)
        is_near = abs(conductors_and_root_numbers(drawn, 5)[0] / conductor - 1) < 0.2
        chosen |= dict.fromkeys(map(tuple, drawn[is_near]))
    models = np.array(list(chosen)[:count], object)
    if by in _BITS:
        rank = pari()(_PARI_RANK)
        return lambda: [int(rank(model, _BITS[by])) for model in models[:sample].tolist()]
    return lambda: _from_equations(models).ranks[:sample].tolist()


def analytic_verdicts() -> None:
    """Every class in both tables, from its equation alone."""
    header("table", "conductors", "classes", "by rank", "wrong", "undecided", "least coefficient")
    for name, conductors, models, known, coefficients in _tables():
        found = _from_equations(models)
        undecided = found.ranks < 0
        row(
            *(name, conductors, f"{len(models):,}", np.bincount(known).tolist()),
            *(np.sum((found.ranks != known) & ~undecided), undecided.sum()),
            f"{np.nanmin(found.leading_coefficients):.4f}",
        )
        if coefficients is not None:
            gap = np.nanmax(abs(found.leading_coefficients - coefficients))
            print(f"\nThe leading coefficients differ from the table's by at most {gap:.1e}.")


def _tables() -> Iterator[tuple[str, str, np.ndarray, np.ndarray, np.ndarray | None]]:
    from arithjax.data.sources import stein_watkins

    for low in range(0, MAX_CONDUCTOR, _CONDUCTORS_PER_PART):
        high = low + _CONDUCTORS_PER_PART - 1
        classes = arithjax.cremona_curves(low, high).one_per_isogeny_class()
        yield "Cremona", f"{low:,}–{high:,}", classes.ainvs, classes.ranks, None
    table = stein_watkins.curves([(1, 10**8)]).one_for_each("isogeny_class")
    yield "Stein–Watkins", "below 10⁸", table["ainvs"], table["rank"], table["leading_coefficient"]


def _from_equations(models: np.ndarray) -> Any:
    from arithjax.ranks.analytic import analytic_ranks  # Loading JAX is part of the set-up.

    return analytic_ranks(models, *conductors_and_root_numbers(models, 5))


def curves_of_discriminant_near(size: int, count: int, random: np.random.Generator) -> np.ndarray:
    """The discriminant is about −64·a4³ − 432·a6²."""
    a4, a6 = int((size / 640) ** (1 / 3)), (size / 432) ** (1 / 2)
    low, high = [0, -1, 0, -a4, int(0.9 * a6)], [1, 1, 1, a4, int(1.1 * a6)]
    return random.integers(low, high, (count, 5), endpoint=True).astype(object)


def _start_table() -> None:
    header(
        "work", "cold", "warm", "peak MB", "peer", "its curves", "its time", "scaled", "cold ratio"
    )


def _compare(
    name: str, function: str, peers: Iterable[str], count: int, sample: int, size: int
) -> None:
    """One call on each side in a new process, so set-up counts. The sample's results must agree."""

    def measure(by: str) -> tuple[float, str | None, str, int]:
        with Worker(Case(f"analytic.{function}", (by, count, sample, size), False)) as worker:
            worker.prepare()
            cold, digest = worker.cold()
            is_repeated = by == "arithjax" and cold < _MOST_SECONDS_TO_REPEAT
            return cold, digest, duration(worker.turn()) if is_repeated else "", worker.peak_bytes()

    ours, digest, warm, peak = measure("arithjax")
    for peer in peers:
        theirs, other_digest, *_ = measure(peer)
        if digest != other_digest:
            sys.exit(f"{name}: the result differs from that of {peer}.")
        scaled = theirs * count / sample
        peers_cells = peer, sample, duration(theirs), duration(scaled)
        row(name, duration(ours), warm, megabytes(peak), *peers_cells, f"{scaled / ours:.3g}")
