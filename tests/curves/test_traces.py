import itertools
import random

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from arithjax import InputError, cremona_curves, first_primes, frobenius_traces
from arithjax.curves import trace_blocks, trace_tables
from arithjax.pari import pari

WEIGHTS = (1, 2, 3, 4, 6)
models = st.lists(st.integers(-(2**15), 2**15), min_size=5, max_size=5)


@pytest.fixture(params=["tables", "pari"])
def method(request, monkeypatch):
    """Force each method in turn, whatever the size of the input."""
    seconds = 1.0 if request.param == "tables" else 0.0
    monkeypatch.setattr(trace_blocks, "_PARI_SECONDS", {10: seconds})


def by_pari(rows, num_primes):
    gp = pari()
    curves = (gp("m -> ellminimalmodel(ellinit(m))")(list(row)) for row in rows)
    return np.array([[int(gp.ellap(curve, p)) for p in gp.primes(num_primes)] for curve in curves])


def by_counting(model, p):
    a1, a2, a3, a4, a6 = model
    points = itertools.product(range(p), repeat=2)
    return p - sum(
        (y * y + a1 * x * y + a3 * y - x**3 - a2 * x * x - a4 * x - a6) % p == 0 for x, y in points
    )


def is_smooth(model):
    return len(pari().ellinit(list(model))) > 0


def scaled(model, u):
    return [a * u**weight for a, weight in zip(model, WEIGHTS, strict=True)]


def test_primes_agree_with_pari(gp):
    for count in (1, 2, 5, 6, 7, 1229):
        assert first_primes(count).tolist() == [int(p) for p in gp.primes(count)]


def test_tabled_curves_agree_with_pari(method):
    curves = cremona_curves(1, 300)
    np.testing.assert_array_equal(frobenius_traces(curves.ainvs, 70), by_pari(curves.ainvs, 70))


def test_minimal_models_agree_with_point_counts(method):
    rows = cremona_curves(1, 100).ainvs
    expected = [[by_counting(model, p) for p in (2, 3, 5, 7, 11)] for model in rows]
    assert frobenius_traces(rows, 5).tolist() == expected


def test_j_0_and_1728(method, strict):
    rows = [row for k in range(-70, 70) if k for row in ([0, 0, 0, k, 0], [0, 0, 0, 0, k])]
    np.testing.assert_array_equal(frobenius_traces(rows, 40), by_pari(rows, 40))


def test_non_minimal_models_have_the_minimal_ones_traces(method):
    minimal = cremona_curves(1, 60).ainvs
    factors = itertools.cycle([2, 3, 5, 6, 7 * 11, 4 * 25, 29**3])
    rows = [scaled(model, u) for model, u in zip(minimal, factors, strict=False)]
    np.testing.assert_array_equal(frobenius_traces(rows, 12), by_pari(minimal, 12))


def test_the_sign_of_a_3_on_models_that_are_not_minimal_at_3(method):
    minimal = cremona_curves(390, 400).ainvs
    rows = [scaled(model, u) for u in (3, 6) for model in minimal]
    assert frobenius_traces(rows, 3)[:, 1].tolist() == [by_counting(m, 3) for m in minimal] * 2


def test_coefficients_of_any_size_in_one_call(method):
    rng = random.Random(0)
    sizes = [3, 31, 62, 63, 64, 65, 200, 338, 339, 340, 341, 5000]
    rows = [[rng.randint(-(2**bits), 2**bits) for _ in range(5)] for bits in sizes]
    rows += [[0, 0, 0, 1, sign * 2**bits] for bits in range(2025, 2036) for sign in (1, -1)]
    np.testing.assert_array_equal(frobenius_traces(rows, 30), by_pari(rows, 30))


def test_the_default_mix_of_methods_over_several_calls():
    rows = cremona_curves(1, 2000).ainvs
    np.testing.assert_array_equal(frobenius_traces(rows, 300)[::-97], by_pari(rows[::-97], 300))
    few = rows[:400]
    np.testing.assert_array_equal(frobenius_traces(few, 600)[::23], by_pari(few[::23], 600))


def test_the_widest_tables_agree_with_pari(monkeypatch, gp):
    block = trace_blocks.blocks_before(10**6)[-1]
    primes = block.primes[: block.stop - block.start].tolist()
    monkeypatch.setattr(trace_blocks, "blocks_before", lambda _: [block])
    monkeypatch.setattr(trace_tables, "_MOST_ROUNDING", 0.005)
    rng = random.Random(0)
    pairs = [(rng.getrandbits(200), -rng.getrandbits(250)) for _ in range(50)]
    pairs += [pair for c in range(1, 30) for pair in ((c, 0), (0, c), (c, primes[0] * c))]
    ((_, _, found),) = trace_tables.look_up_traces(*np.array(pairs, object).T, block.stop)
    assert min(primes) > 10**6
    assert found.tolist() == [[gp.ellap(gp.ellinit(pair), p) for p in primes] for pair in pairs]


def test_tables_are_chosen_where_they_repay_their_cost():
    def tabled(curves, primes, paid=()):
        return trace_blocks.cheapest_split(np.full(curves, primes), set(paid))[0]

    assert tabled(1, 10**5) == tabled(100, 100) == tabled(20, 1229) == tabled(10**6, 2) == 0
    assert tabled(2000, 1229) == tabled(20, 1229, trace_blocks.blocks_before(1229)) == 1229
    assert tabled(20_000, 78_498) == 78_498
    assert 2000 < tabled(300, 78_498) < 9592


def test_one_curve_at_many_primes(gp):
    traces = frobenius_traces([[0, 0, 1, -7, 6]], 10_050)[0]
    assert traces[-1] == int(gp.ellap(gp.ellinit([0, 0, 1, -7, 6]), gp.prime(10_050)))
    assert (traces**2 <= 4 * first_primes(10_050)).all()


@given(model=models, change=st.tuples(*[st.integers(-9, 9)] * 3), u=st.sampled_from([1, 2, 15, 7]))
def test_traces_ignore_a_change_of_coordinates(method, model, change, u):
    assume(is_smooth(model))
    gp = pari()
    moved = [int(a) for a in gp.ellchangecurve(gp.ellinit(model), [1, *change])[:5]]
    traces = frobenius_traces([model, scaled(moved, u)], 15)
    np.testing.assert_array_equal(traces, by_pari([model, model], 15))


@given(a=st.integers(-999, 999), b=st.integers(-999, 999), d=st.sampled_from([-1, 2, -3, 6]))
def test_a_twist_multiplies_by_the_character(method, a, b, d):
    assume(4 * a**3 + 27 * b**2 != 0)
    plain, twisted = frobenius_traces([[0, 0, 0, a, b], [0, 0, 0, a * d**2, b * d**3]], 15)
    signs = [int(pari().kronecker(d, p)) for p in first_primes(15).tolist()]
    np.testing.assert_array_equal(twisted[2:], (plain * signs)[2:])


def test_machine_integers_do_not_overflow():
    rows = np.array([[1, -1, 1, 2**62, -(2**62)]])
    np.testing.assert_array_equal(frobenius_traces(rows, 20), by_pari(rows.tolist(), 20))


def test_no_curves_give_no_rows():
    assert frobenius_traces([], 7).shape == (0, 7)


@pytest.mark.parametrize(
    ("rows", "num_primes", "message"),
    [
        ([[0, 0, 1, -1, 0], [0, 0, 0, -3, 2]], 5, "Row 1: the curve is singular"),
        ([0, 0, 1, -1, 0], 5, "For one curve pass"),
        ([[0, 0, 1, -1, 0], [1, 2]], 5, "Expected a row"),
        ([[0, 0, 1, -1, 1e20]], 5, "must be integers"),
        ([[0, 0, 1, -1, "system('x')"]], 5, "must be integers"),
        ([[0, 0, 1, -1, 0]], 0, "num_primes must be"),
    ],
)
def test_bad_input(rows, num_primes, message):
    with pytest.raises(InputError, match=message):
        frobenius_traces(rows, num_primes)
