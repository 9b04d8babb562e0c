"""The converse test in other weights and on imperfect rows: its verdicts and its time."""

import collections
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import arithjax
from arithjax.cache import cached
from arithjax.lfunctions.converse.hypotheses import Rows
from arithjax.lfunctions.converse.matches import series_at
from arithjax.lfunctions.converse.verdicts import TraceIdentification
from arithjax.lfunctions.kind import Kind
from arithjax.lfunctions.newforms import rational_newforms
from arithjax.pari import pari
from arithjax.primes import first_primes, kronecker_symbols
from benchmarks.measure import Case, Work, Worker
from benchmarks.table import duration, header, row

_PRIMES, _MAX_TWISTED_LEVEL = 300, 20_000
_MAX_LEVELS = {1: 200, 3: 100, 4: 300, 5: 60, 6: 100, 7: 40, 8: 60, 9: 30, 10: 40, 11: 24, 12: 30}
_MAX_LEVELS |= dict.fromkeys(range(13, 25), 8)
_CURVES_WITH_SLIPS = 200
_FAKES_OF_EACH_KIND, _DECIMAL_FAKES, _SEARCHED_FAKES = 33_334, 3_000, 30
_SEED = 2027
_CONDUCTOR = f"""(a, sign) ->
    lfunconductor(lfuncreate([a, 0, [0, 1], 4, 0, sign]), {_MAX_TWISTED_LEVEL})"""


class Form(NamedTuple):
    level: int
    character: int
    traces: list[int]


def forms(weight: int) -> list[Form]:
    """Every rational newform up to the weight's level."""

    def build() -> dict[str, np.ndarray]:
        levels = range(1, _MAX_LEVELS[weight] + 1)
        rows = [[n, d, *a] for n in levels for d, a in rational_newforms(weight, n, _PRIMES)]
        return {"rows": np.array(rows, object).astype(str)}

    recipe = [weight, _MAX_LEVELS[weight], _PRIMES]
    rows = cached("benchmark", recipe, ["lfunctions/newforms.py"], build)["rows"].tolist()
    return [Form(int(n), int(d), list(map(int, a))) for n, d, *a in rows]


def twists(form: Form) -> Iterator[Form]:
    """By each quadratic character of conductor prime to the level, which gives level N·D²."""
    most, primes = math.isqrt(_MAX_TWISTED_LEVEL // form.level), first_primes(_PRIMES)
    for d in range(-most, most + 1):
        if d != 1 and math.gcd(d, form.level) == 1 and pari().isfundamental(d):
            signs = kronecker_symbols(d, primes).tolist()
            traces = [a * sign for a, sign in zip(form.traces, signs, strict=True)]
            yield Form(form.level * d * d, form.character, traces)


def newform_verdicts() -> None:
    header("weight", "levels", "forms", "twists", "right", "bad primes unknown: right", "wrong")
    primes = first_primes(_PRIMES).tolist()
    for weight, most in _MAX_LEVELS.items():
        own = forms(weight)
        every = own + [twist for form in own for twist in twists(form)]
        if not every:
            continue
        whole = _outcomes(weight, every, [form.traces for form in every])
        gaps = [
            [a if form.level % p else None for a, p in zip(form.traces, primes, strict=True)]
            for form in every
        ]
        partial = _outcomes(weight, every, gaps)
        counts = len(own), len(every) - len(own), whole["right"], partial["right"]
        row(weight, most, *counts, whole["wrong"] + partial["wrong"])


def _outcomes(weight: int, known: list[Form], rows: list) -> collections.Counter[str]:
    def outcome(form: Form, found: TraceIdentification) -> str:
        if found.conductor is None:
            return "none"
        character = "trivial" if form.character == 1 else f"({form.character}/.)"
        traces = dict(zip(map(str, first_primes(_PRIMES)), form.traces, strict=True))
        answer = found.verdict, found.weight, found.conductor, found.character
        is_right = answer == ("modular", weight, form.level, character)
        return "right" if is_right and found.corrections.items() <= traces.items() else "wrong"

    found = arithjax.identify_traces(rows)
    return collections.Counter(map(outcome, known, found, strict=True))


def slip_verdicts() -> None:
    """Random classes of conductor below 10,000, from 100 primes, with the tables closed."""
    random, primes = np.random.default_rng(_SEED), first_primes(100)
    classes = arithjax.cremona_curves(1, 9_999).one_per_isogeny_class()
    header("slip", "curves", "mended", "conductor only", "not found", "wrong")
    for slip in ("one wrong trace", "one trace off by 1", "bad primes 0", "bad primes skipped"):
        counts: collections.Counter[str] = collections.Counter()
        chosen = classes[random.choice(len(classes), _CURVES_WITH_SLIPS, replace=False)]
        for conductor, traces in zip(
            chosen.conductors, arithjax.frobenius_traces(chosen.ainvs, 100), strict=True
        ):
            given, is_bad = traces.copy(), conductor % primes == 0
            if slip.startswith("one"):
                (clean,) = arithjax.identify_traces([traces], labels=False, equations=False)
                place = random.choice(np.flatnonzero(primes <= clean.checked_up_to_prime))
                radius = Kind().bounds(100)[place]
                others = np.setdiff1d(np.arange(-radius, radius + 1), traces[place])
                near = others[abs(others - traces[place]) == 1]
                given[place] = random.choice(others if slip == "one wrong trace" else near)
            else:
                given[is_bad] = 0
            places = is_bad if slip.endswith("skipped") else given != traces
            if not places.any():
                continue
            given = given[~is_bad] if slip.endswith("skipped") else given
            (found,) = arithjax.identify_traces([given], labels=False)
            right = dict(zip(map(str, primes[places]), traces[places].tolist(), strict=True))
            is_possible = (
                found.conductor == conductor and found.corrections.items() <= right.items()
            )
            is_whole = (found.verdict, found.corrections) == ("near_match", right)
            outcome = "mended" if is_whole else "conductor only"
            counts["not found" if not found.conductor else outcome if is_possible else "wrong"] += 1
        row(
            slip,
            counts.total(),
            *(counts[k] for k in ("mended", "conductor only", "not found", "wrong")),
        )


def fake_verdicts() -> None:
    """Three kinds of fake in equal shares, of 100 primes. A few of each are searched for slips."""
    import jax

    header("weight", "fakes", "passed", "as decimals", "passed", "searched for slips", "passed")
    random = np.random.default_rng(_SEED)
    for weight in (1, 2, *range(3, 13), 18, 24):
        if weight == 2:
            curves = arithjax.cremona_curves(1, 9_999).one_per_isogeny_class()
            real = arithjax.frobenius_traces(curves.ainvs, 100).astype(float)
        else:
            own = forms(weight)
            real = np.array([f.traces[:100] for g in own for f in (g, *twists(g))], float)
        shape = _FAKES_OF_EACH_KIND, 100
        noise = arithjax.sato_tate_traces(jax.random.key(_SEED), *shape, weight=weight)
        shuffled = np.take_along_axis(real, random.integers(len(real), size=shape), axis=0)
        signed = random.choice(real, len(noise)) * random.choice([-1, 1], shape)
        fakes = random.permutation(np.vstack([np.asarray(noise, float), shuffled, signed]))
        decimals = 2 * Kind(weight).normalise(fakes[:_DECIMAL_FAKES], float)
        decimals *= random.uniform(0.99, 1.01, (len(decimals), 100))  # So that none is whole.
        counts = []
        for rows in (fakes, decimals.clip(-2, 2).round(6)):
            found = arithjax.identify_traces(rows, weight=weight, near_matches=False)
            counts += [len(rows), sum(bool(result.conductor) for result in found)]
        searched = [arithjax.identify_traces([x], weight=weight) for x in fakes[:_SEARCHED_FAKES]]
        row(weight, *counts, len(searched), sum(bool(found.conductor) for (found,) in searched))


def levels() -> None:
    """Twists of forms of weight 4, with levels from 1,000 to 20,000."""
    header("forms", "ours, cold", "warm", "peer", "its forms", "its time, scaled", "warm ratio")
    for count in (1, 100):
        with Worker(Case("newforms.level_search", ("arithjax", count), False)) as worker:
            worker.prepare()
            cold, warm = worker.cold()[0], worker.turn()
        for peer, sample in (("lfunconductor", min(count, 20)), ("mfinit", 1)):
            with Worker(Case("newforms.level_search", (peer, sample), False)) as worker:
                worker.prepare()
                theirs = worker.cold()[0] * count / sample
            times = duration(cold), duration(warm), peer, sample, duration(theirs)
            row(count, *times, f"{theirs / warm:.3g}")


def level_search(by: str, count: int) -> Work:
    """``lfunconductor`` is also given the weight, the sign and the bad primes' Euler factors.

    ``mfinit`` is timed at the true level alone, which is only the last step of a search by level.
    """
    own = [Form(n, *form) for n in range(5, 21) for form in rational_newforms(4, n, _PRIMES)]
    every = sorted(twist for form in own for twist in twists(form) if twist.level >= 1000)
    chosen = [every[i * len(every) // count] for i in range(count)]
    if by == "mfinit":
        return lambda: [len(rational_newforms(4, form.level, 25)) for form in chosen]
    traces, known = np.array([form.traces for form in chosen]), [form.level for form in chosen]
    if by == "arithjax":
        return lambda: _require(known, [x.conductor for x in arithjax.identify_traces(traces)])
    series = series_at(Rows(traces.astype(float), Kind(4)), np.array(known)).astype(int).tolist()
    signs, search = [x.root_number for x in arithjax.identify_traces(traces)], pari()(_CONDUCTOR)
    return lambda: _require(known, list(map(search, series, signs, strict=True)))


def _require(levels: list[int], found: list) -> None:
    if found != levels:
        raise ValueError(f"The levels {levels} were taken for {found}.")
