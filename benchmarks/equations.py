"""How often a curve's equation is recovered from its traces, and in how much processor time."""

import itertools
import random
import time
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from arithjax.curves.cremona import Curves, cremona_curves
from arithjax.curves.equation import recover_curve
from arithjax.curves.families import FAMILIES, Model, draw_curves
from arithjax.curves.weierstrass import invariants
from arithjax.data.sources import stein_watkins
from arithjax.pari import pari
from arithjax.primes import first_primes
from benchmarks.table import duration, header, row

_SEED = 2027
_TRACES = "(E, primes) -> vectorsmall(#primes, i, ellap(E, primes[i]))"
_ARE_ISOGENOUS = """(E, model) -> my(F = ellinit(model));
    #[C | C <- ellisomat(E, , 1)[1], ellminimalmodel(ellinit(C))[1..5] == F[1..5]] > 0"""


def equations() -> None:
    header("classes", "primes", "count", "right", "none", "wrong", "median", "slowest")
    draw = random.Random(_SEED)
    small = cremona_curves(1, 9_999).one_per_isogeny_class()
    _tally("all to conductor 503", small[small.conductors <= 503].ainvs, 25)
    _tally("all below 10,000", small.ainvs, 100)
    large = cremona_curves(400_000, 499_999)
    firsts = large.one_per_isogeny_class().ainvs.tolist()
    _tally("Cremona's, 400,000 to 499,999, at random", draw.sample(firsts, 3000), 1000)
    _tally("the same, of greatest height", _tallest(large, 500), 1000)
    for low, high in [(500_000, 3_000_000), (10**7, 10**8)]:
        table = stein_watkins.curves([(low, high)])
        models = table["ainvs"][np.unique(table.groups["isogeny_class"], return_index=True)[1]]
        _tally(f"Stein–Watkins, {low:,} to {high:,}", draw.sample(models.tolist(), 1000), 1000)
    twists = _within(_twists(small.ainvs.tolist(), draw), 500_000, 3_000_000, 1000)
    _tally("twists, 500,000 to 3,000,000", twists, 1000)
    for low, high, digits in [(500_000, 3_000_000, 6), (10**8, 10**12, 10), (10**12, 10**20, 16)]:
        drawn = (draw_curves(name, digits - 3, digits + 3, _SEED) for name in FAMILIES)
        kept = [model for family in drawn for model in _within(family, low, high, 100)]
        _tally(f"drawn, {low:.0e} to {high:.0e}", kept, 1000)
    _tally("below 10,000, one trace changed", draw.sample(small.ainvs.tolist(), 500), 100, draw)
    _tally("400,000 to 499,999, one trace changed", draw.sample(firsts, 200), 100, draw)


def _tally(name: str, models: Any, num_primes: int, spoiler: random.Random | None = None) -> None:
    """An answer is right if PARI finds it isogenous to the curve, and the row was not spoilt."""
    gp, primes = pari(), first_primes(num_primes).tolist()
    traces_of, are_isogenous = gp(_TRACES), gp(_ARE_ISOGENOUS)
    outcomes, seconds = [], []
    for model in models:
        curve = gp.ellinit(list(model)).ellminimalmodel()[0]
        traces = np.array(traces_of(curve, primes).python_list_small())
        conductor, sign = int(curve.ellglobalred()[0]), int(curve.ellrootno())
        if spoiler:
            traces[spoiler.randrange(num_primes)] += spoiler.choice([-2, -1, 1, 2])
        start = time.process_time()
        found = recover_curve(traces, conductor, sign)
        seconds.append(time.process_time() - start)
        is_right = found and not spoiler and are_isogenous(curve, found)
        outcomes.append("right" if is_right else "wrong" if found else "none")
    counts = (len(outcomes), *map(outcomes.count, ("right", "none", "wrong")))
    times = duration(float(np.median(seconds))), duration(max(seconds))
    row(name, f"{num_primes:,}", *(f"{count:,}" for count in counts), *times)


def _tallest(curves: Curves, count: int) -> np.ndarray:
    """A curve from each of the classes whose least height is greatest."""
    c4, _, discriminants = invariants(curves.ainvs)
    rising = curves[np.argsort(np.maximum(abs(c4) ** 3, 1728 * abs(discriminants)).astype(float))]
    return rising.one_per_isogeny_class().ainvs[-count:]


def _twists(models: list[Model], draw: random.Random) -> Iterator[Model]:
    while True:
        (c4,), (c6,), _ = invariants(np.array([draw.choice(models)], object))
        d = draw.choice([-1, 1]) * draw.randint(2, 100)
        yield [0, 0, 0, -27 * c4 * d**2, -54 * c6 * d**3]


def _within(models: Iterable[Model], low: int, high: int, count: int) -> list[Model]:
    """The first curves with a conductor in the range. A curve may recur."""
    kept = (model for model in models if low <= pari().ellinit(model).ellglobalred()[0] <= high)
    return list(itertools.islice(kept, count))
