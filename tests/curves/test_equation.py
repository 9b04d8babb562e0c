import collections
import itertools
import random

import numpy as np
import pytest

from arithjax.curves.cremona import cremona_curves
from arithjax.curves.equation import find_curve, recover_curve, search
from arithjax.curves.equation.reductions import c4_residues, residue_count
from arithjax.curves.equation.sieve import small_solutions
from arithjax.primes import first_primes


def row_of(gp, model, num_primes):
    """The traces, the conductor and the sign, all from PARI."""
    curve = gp.ellinit(model).ellminimalmodel()[0]
    traces = np.array([int(gp.ellap(curve, p)) for p in first_primes(num_primes).tolist()])
    return traces, int(gp.ellglobalred(curve)[0]), int(gp.ellrootno(curve))


def isogeny_class(gp, model):
    curves = gp.ellisomat(gp.ellinit(model), 0, 1)[0]
    return [[int(a) for a in gp.ellinit(curve).ellminimalmodel()[0][:5]] for curve in curves]


@pytest.mark.parametrize("p", [5, 7, 11, 13, 37])
def test_the_residues_are_those_of_every_curve_over_the_field(gp, p):
    expected = collections.defaultdict(set)
    for c4, c6 in itertools.product(range(p), repeat=2):
        if discriminant := (c4**3 - c6**2) * pow(1728, -1, p) % p:
            expected[int(gp.ellinit([-27 * c4, -54 * c6], p).ellap()), discriminant].add(c4)
    for key in itertools.product(range(-13, 14), range(1, p)):
        assert sorted(c4_residues(p, *key)) == sorted(expected[key])
        assert residue_count(p, *key) == len(expected[key])


def test_the_sieve_finds_what_trying_every_integer_finds():
    draw, total = random.Random(0), 0
    for bound in (0, 30, 3000, 40_000):
        rows = {p: draw.sample(range(p), p // 2) for p in (5, 7, 11, 13, 17)}
        expected = [n for n in range(-bound, bound + 1) if all(n % p in rows[p] for p in rows)]
        halves = [{p: rows[p] for p in half} for half in ((5, 17), (7, 11, 13))]
        assert sorted(small_solutions(*halves, bound)) == expected
        total += len(expected)
    assert total > 1000


def test_every_class_of_small_conductor_from_25_primes(gp):
    curves = cremona_curves(11, 200)
    for name in np.unique(curves.isogeny_classes):
        members = curves.ainvs[curves.isogeny_classes == name].tolist()
        assert recover_curve(*row_of(gp, members[0], 25)) in members, name


@pytest.mark.parametrize(
    "model",
    [
        [1, 1, 0, 7, -56],
        [0, 0, 0, 0, 1009],  # c4 = 0
        [0, 0, 0, -(157**2), 0],  # c6 = 0
        [0, 0, 0, -13392 * 1003**2, -1080432 * 1003**3],  # A twist of 11a, with Δ = −11⁵·d⁶.
        [0, 3**10 * 109 - 2, 0, -2 * 3**10 * 109, 0],  # Frey's curve of 2 + 3¹⁰·109 = 23⁵.
        [0, 0, 0, -3 * 5853886516781223, -2 * 447884928428402042307918],  # Elkies's x³ − y².
    ],
)
def test_curves_beyond_the_tables(gp, model):
    assert recover_curve(*row_of(gp, model, 300)) in isogeny_class(gp, model)


def test_a_row_that_is_wrong_anywhere_gets_no_curve(gp):
    traces, conductor, sign = row_of(gp, [0, 0, 1, -7, 6], 150)
    assert recover_curve(traces, conductor, sign) == [0, 0, 1, -7, 6]
    assert recover_curve(traces, conductor, -sign) is None
    for other in (1, 2 * conductor, conductor**2, 5081, 10**100 + 1):
        assert recover_curve(traces, other, sign) is None
    for place, change in itertools.product((0, 1, 2, 50, 99, 149), (1, 12, 10**6)):
        wrong = traces + change * (np.arange(150) == place)
        assert recover_curve(wrong, conductor, sign) is None
    assert find_curve(wrong[:149], conductor) == [0, 0, 1, -7, 6]
    assert find_curve(traces[:0], conductor) is find_curve(traces[:2], conductor) is None


def test_the_search_stops_at_its_budget(gp, monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 100)
    assert recover_curve(*row_of(gp, [0, 0, 1, -7, 6], 100)) is None
