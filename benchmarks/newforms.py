"""The converse test in other weights and on imperfect rows: its verdicts and its time."""

import collections
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import arithjax
from arithjax.cache import cached
from arithjax.lfunctions.converse.verdicts import TraceIdentification
from arithjax.lfunctions.kind import Kind
from arithjax.lfunctions.newforms import rational_newforms
from arithjax.pari import pari
from arithjax.primes import first_primes, kronecker_symbols
from benchmarks.table import header, row

_PRIMES, _MAX_TWISTED_LEVEL = 300, 20_000
_MAX_LEVELS = {1: 200, 3: 100, 4: 300, 5: 60, 6: 100, 7: 40, 8: 60, 9: 30, 10: 40, 11: 24, 12: 30}
_MAX_LEVELS |= dict.fromkeys(range(13, 25), 8)
_CURVES_WITH_SLIPS = 200
_SEED = 2027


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
