"""How often the two identify functions are right, and how often they are fooled."""

import collections
import functools
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

import arithjax
from benchmarks.series_corpus import Known, known_series
from benchmarks.series_families import drawn_series
from benchmarks.table import header, row

_FAKES_PER_CALL = 50_000


def trace_verdicts() -> None:
    import jax

    header("rows", "primes", "count", "right", "undecided", "wrong")
    for low, high, primes in [(1, 9_999, 100), (10_000, 20_000, 300), (100_000, 110_000, 300)]:
        curves = arithjax.cremona_curves(low, high).one_per_isogeny_class()
        found = arithjax.identify_traces(arithjax.frobenius_traces(curves.ainvs, primes))
        truths = zip(curves.conductors, curves.ranks, curves.isogeny_classes, strict=True)
        is_right = [
            (x.conductor, x.root_number, x.analytic_rank, x.label) == (n, (-1) ** rank, rank, name)
            for x, (n, rank, name) in zip(found, truths, strict=True)
        ]
        _tally(f"classes of conductor {low:,} to {high:,}", primes, found, is_right)
    beyond = arithjax.cremona_curves(20_000, 29_999).one_per_isogeny_class()
    found = arithjax.identify_traces(arithjax.frobenius_traces(beyond.ainvs, 100))
    _tally("classes of conductor 20,000 to 29,999, beyond the bound", 100, found, _rejected(found))
    for primes in (100, 300):
        key = jax.random.key(1000 + primes)  # The bound was tuned on those of the key ``primes``.
        fakes = np.asarray(arithjax.sato_tate_traces(key, 500_000, primes))
        found = [
            result
            for start in range(0, len(fakes), _FAKES_PER_CALL)
            for result in arithjax.identify_traces(fakes[start : start + _FAKES_PER_CALL])
        ]
        _tally("Sato–Tate", primes, found, _rejected(found))


def _rejected(found: list[Any]) -> list[bool]:
    return [result.verdict == "no_match_within_bound" for result in found]


def _tally(name: str, primes: int, found: list[Any], is_right: list[bool]) -> None:
    right, undecided = sum(is_right), sum(result.verdict == "undecided" for result in found)
    counts = (len(found), right, undecided, len(found) - right - undecided)
    row(name, primes, *(f"{count:,}" for count in counts))


def series_verdicts() -> None:
    outcomes = ["confirmed, right", "estimated, right", "unknown"]
    outcomes += ["estimated, wrong", "confirmed, wrong"]
    header("series", "terms", *outcomes)
    groups: dict[tuple[str, str], list[Known]] = collections.defaultdict(list)
    for terms in (30, 100):
        for known in known_series(terms):
            groups[f"named, {known.kind}", str(terms)].append(known)
        for known in drawn_series(seed=2, per_family=3, num_terms=terms):
            groups[f"drawn, {known.kind}", str(terms)].append(known)
    for known in _impostors(50):
        groups[known.kind, "12 to 100"].append(known)
    for name, members in sorted(groups.items(), key=lambda group: group[0][0]):
        counts = collections.Counter(map(_outcome, members))
        row(*name, *(counts[outcome] for outcome in outcomes))


def _outcome(known: Known) -> str:
    found = arithjax.identify_series(known.coefficients)
    if found.weight is None:
        return found.verdict
    is_right = Fraction(found.weight) == known.weight
    is_allowed = found.verdict == "estimated" or known.kind.endswith("modular")
    return f"{found.verdict}, {'right' if is_right and is_allowed else 'wrong'}"


def _impostors(count: int) -> Iterator[Known]:
    """Random sequences of five kinds of growth, and true forms with one coefficient changed."""
    draw = random.Random(0)
    forms = [known for known in known_series(100) if known.kind == "modular"]
    sizes = [
        lambda n: 1,
        lambda n: 9,
        lambda n: (n + 1) ** 3,
        lambda n: int(30 ** (n**0.5)),
        lambda n: 2**n,
    ]
    for index in range(count):
        length, size = draw.randint(12, 100), sizes[index % len(sizes)]
        pick = functools.partial(draw.uniform, draw.choice([-1, 0, 0.9]), 1)
        yield Known("", "random", None, [Fraction(round(pick() * size(n))) for n in range(length)])
        form = draw.choice(forms)
        changed = form.coefficients[:length]
        changed[draw.randrange(2, length)] += draw.choice([-2, -1, 1, 2])
        yield form._replace(kind="perturbed", coefficients=changed)
