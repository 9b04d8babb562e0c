"""The converse test in other weights and on imperfect rows: its verdicts and its time."""

import collections

import numpy as np

import arithjax
from arithjax.data.sources import newforms
from arithjax.data.table import Table
from arithjax.lfunctions.converse.hypotheses import Rows
from arithjax.lfunctions.converse.matches import series_at
from arithjax.lfunctions.kind import Kind
from arithjax.lfunctions.newforms import rational_newforms
from arithjax.pari import pari
from arithjax.primes import first_primes
from benchmarks.measure import Case, Work, Worker
from benchmarks.table import duration, header, row

_PRIMES, _MAX_TWISTED_LEVEL = 300, 20_000
_MAX_LEVELS = {1: 200, 3: 100, 4: 300, 5: 60, 6: 100, 7: 40, 8: 60, 9: 30, 10: 40, 11: 24, 12: 30}
_MAX_LEVELS |= dict.fromkeys(range(13, 25), 8)
_IRRATIONAL_LEVELS = (23, 29, 31, 35, 39, 41, 43, 47, 63, 67, 68, 71, 81, 97, 125, 169)
_FAKE_WEIGHTS = (*range(1, 13), 18, 24)
_CURVES_WITH_SLIPS = 200
_FAKES_OF_EACH_KIND, _DECIMAL_FAKES, _SEARCHED_FAKES = 33_334, 3_000, 30
_SEED = 2027
_CONDUCTOR = f"""(a, sign) ->
    lfunconductor(lfuncreate([a, 0, [0, 1], 4, 1, sign]), {_MAX_TWISTED_LEVEL})"""
_IRRATIONAL = f"""level -> my(space = mfinit([level, 2], 0), ps = primes({_PRIMES}));
    concat([[[a[p + 1] | p <- ps] | a <- mfembed(f, mfcoefs(f, vecmax(ps)))]
        | f <- mfeigenbasis(space), poldegree(mfparams(f)[4]) > 1])"""


def forms(weight: int) -> Table:
    """Every rational newform up to the weight's level, and its twists."""
    return newforms.forms(weight, 1, _MAX_LEVELS[weight], _MAX_TWISTED_LEVEL, _PRIMES)


def newform_verdicts() -> None:
    header("weight", "levels", "forms", "with twists", "right", "bad primes unknown", "wrong")
    for weight, most in _MAX_LEVELS.items():
        known = forms(weight)
        is_good = known["level"][:, None] % first_primes(_PRIMES) > 0
        whole = _outcomes(known, known.rows)
        partial = _outcomes(known, np.where(is_good, known.rows, None))  # type: ignore[call-overload]
        counts = np.sum(known["twist"] == 1), len(known), whole["right"], partial["right"]
        row(weight, most, *counts, whole["wrong"] + partial["wrong"])

    header("irrational forms of weight 2, as", "forms", "right", "wrong")
    listed = [(n, a) for n in _IRRATIONAL_LEVELS for a in pari()(_IRRATIONAL)(n)]
    exact = np.array([[float(x.real()) for x in a] for _, a in listed])
    normalised = 2 * Kind().normalise(exact, float)
    for name, rows in (("floats", exact), ("a_p/√p to six decimals", normalised.round(6))):
        answers = [(x.weight, x.conductor) for x in arithjax.identify_traces(rows)]
        right = sum(x == (2, n) for x, (n, _) in zip(answers, listed, strict=True))
        row(name, len(rows), right, len(rows) - right - answers.count((None, None)))


def _outcomes(known: Table, rows: np.ndarray) -> collections.Counter[str]:
    """A right answer has the weight, level, character and sign, and supplies no wrong trace."""
    counts: collections.Counter[str] = collections.Counter()
    for i, found in enumerate(arithjax.identify_traces(rows)):
        character = "trivial" if known["character"][i] == 1 else f"({known['character'][i]}/.)"
        truth = "modular", known.kind.weight, known["level"][i], character, known["root_number"][i]
        answer = found.verdict, found.weight, found.conductor, found.character, found.root_number
        traces = dict(zip(map(str, first_primes(_PRIMES)), known.rows[i].tolist(), strict=True))
        is_right = answer == truth and found.corrections.items() <= traces.items()
        counts["right" if is_right else "wrong" if found.conductor else "none"] += 1
    return counts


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
    for weight in _FAKE_WEIGHTS:
        random = np.random.default_rng([_SEED, weight])
        if weight == 2:
            curves = arithjax.cremona_curves(1, 9_999).one_per_isogeny_class()
            real = arithjax.frobenius_traces(curves.ainvs, 100).astype(float)
        else:
            real = forms(weight).rows[:, :100].astype(float)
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
    """Twists of forms of weight 4, with levels from 1,000 to 15,000.

    Further out ``lfunconductor`` can run for minutes on so few terms.
    """
    header("forms", "ours, cold", "warm", "peer", "its forms", "its time, scaled", "warm ratio")
    for count in (1, 100):
        with Worker(Case("newforms.level_search", ("arithjax", count), False)) as worker:
            worker.prepare()
            cold, warm = worker.cold()[0], worker.turn()
        for peer, sample in (("lfunconductor", count), ("mfinit", 1)):
            with Worker(Case("newforms.level_search", (peer, sample), False)) as worker:
                worker.prepare()
                theirs = worker.cold()[0] * count / sample
            times = duration(cold), duration(warm), peer, sample, duration(theirs)
            row(count, *times, f"{theirs / warm:.3g}")


def level_search(by: str, count: int) -> Work:
    """``lfunconductor`` is also given the weight, the sign and the bad primes' Euler factors.

    ``mfinit`` is timed at the true level alone, which is only the last step of a search by level.
    """
    every = newforms.forms(4, 1, 20, 15_000, _PRIMES)
    every = every.where(np.argsort(every["level"])[np.sum(every["level"] < 1000) :])
    chosen = every.where(np.arange(count) * len(every) // count)
    traces, known = chosen.rows, chosen["level"].tolist()
    if by == "mfinit":
        return lambda: [len(rational_newforms(4, level, 25)) for level in known]
    if by == "arithjax":
        return lambda: _require(known, [x.conductor for x in arithjax.identify_traces(traces)])
    series = series_at(Rows(traces.astype(float), Kind(4)), np.array(known)).astype(int).tolist()
    signs, search = chosen["root_number"].tolist(), pari()(_CONDUCTOR)
    return lambda: _require(known, list(map(search, series, signs, strict=True)))


def _require(levels: list[int], found: list) -> None:
    if found != levels:
        raise ValueError(f"The levels {levels} were taken for {found}.")
