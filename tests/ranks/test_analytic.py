import math

import numpy as np
import pytest

from arithjax import InputError, cremona_curves
from arithjax.curves.invariants import bsd_lower_bounds, conductors_and_root_numbers
from arithjax.curves.traces import fill_traces
from arithjax.curves.weierstrass import as_models
from arithjax.ranks import analytic, analytic_theta
from arithjax.ranks.analytic import MAX_CONDUCTOR, UNDECIDED, analytic_ranks, estimated_seconds

BY_RANK = [
    *([0, -1, 1, -10, -20], [0, 0, 1, -1, 0], [0, 1, 1, -2, 0], [0, 0, 1, -7, 6]),
    *([1, -1, 0, -79, 289], [0, 0, 1, -79, 342], [1, 1, 0, -2582, 48720]),
]


def from_equations(models):
    return analytic_ranks(models, *conductors_and_root_numbers(models, 1))


@pytest.fixture(scope="module")
def curves():
    return cremona_curves(1, 450).one_per_isogeny_class()


def test_ranks_of_the_first_classes(curves):
    found = analytic_ranks(curves.ainvs, curves.conductors, (-1) ** curves.ranks)
    assert found.ranks.tolist() == curves.ranks.tolist() and found.error_bounds.max() < 1e-5


def test_high_ranks_and_mixed_conductors_in_one_call():
    order = [3, 6, 0, 5, 1, 4, 2]
    assert from_equations([BY_RANK[rank] for rank in order]).ranks.tolist() == order


def test_leading_coefficients_lie_within_their_bounds_of_paris(gp):
    twists = [[0, 0, 0, -(34**2), 0], [0, 0, 0, -(157**2), 0], [0, 0, 0, 0, -432 * 19**2]]
    large_sha = [0, -1, 1, -929, -10595]
    models = [*BY_RANK[:5], *twists, large_sha]
    for model, rank, value, bound in zip(models, *from_equations(models), strict=True):
        order, derivative = gp("m -> ellanalyticrank(ellinit(m))")(model)
        assert rank == int(order) and abs(value - float(derivative) / math.factorial(rank)) < bound


def test_big_twists_with_small_leading_terms(gp):
    """Tunnell: L(1) for y² = x³ − n²x is a constant times a count squared, over √n."""
    numbers = [n for n in range(3001, 3200, 8) if gp.issquarefree(n)]
    forms = (gp.matdiagonal([2, 1, last]).qfrep(numbers[-1]) for last in (8, 32))
    wide, narrow = (2 * np.array([int(n) for n in form])[np.array(numbers) - 1] for form in forms)
    expected = 0.6555143885730 * (narrow - wide / 2) ** 2 / np.sqrt(numbers)
    found = from_equations([[0, 0, 0, -n * n, 0] for n in numbers])
    assert found.ranks.tolist() == np.where(expected, 0, 2).tolist() and 2 in found.ranks
    np.testing.assert_allclose(found.leading_coefficients[expected > 0], expected[expected > 0])


def test_a_model_need_not_be_minimal():
    scales = [6, 10**40 + 121]
    models = [[a * u**w for a, w in zip(BY_RANK[2], (1, 2, 3, 4, 6), strict=True)] for u in scales]
    found = analytic_ranks([BY_RANK[2], *models], [389] * 3, [1] * 3)
    assert found.ranks.tolist() == [2] * 3 and np.ptp(found.leading_coefficients) < 1e-14


def test_compiled_sums_agree_with_numpys_to_the_bound_on_rounding(monkeypatch, curves, strict):
    def theta(compile_seconds):
        monkeypatch.setattr(analytic_theta, "_COMPILE_SECONDS", compile_seconds)
        terms = np.full(len(few), 1600)  # So that only rounding is left in the bounds.
        (found,) = analytic_theta.theta_values(few.ainvs, few.conductors, terms)
        return found[1:]

    few = curves[::40]
    (compiled, bounds), (plain, _) = theta(-1), theta(1e9)
    assert bounds.max() < 1e-11 and (abs(compiled - plain) <= bounds + 1e-300).all()


def test_wrong_traces_give_no_rank(monkeypatch):
    def fill_with_a_slip(traces, *arguments):
        fill_traces(traces, *arguments)
        traces[:, 1] += 1

    monkeypatch.setattr(analytic_theta, "fill_traces", fill_with_a_slip)
    found = from_equations(BY_RANK[1:6])
    assert (found.ranks == UNDECIDED).all() and np.isnan(found.leading_coefficients).all()


def test_too_few_terms_give_no_rank_or_the_right_one(monkeypatch, curves):
    monkeypatch.setattr(analytic, "_TOLERANCES", (20,))
    some = curves[::3]
    ranks = analytic_ranks(some.ainvs, some.conductors, (-1) ** some.ranks).ranks
    assert ((ranks == some.ranks) | (ranks == UNDECIDED)).all() and set(ranks) >= {UNDECIDED, 0}


@pytest.mark.parametrize(("floor", "ranks"), [(1e-5, [0, 1, 2, 3]), (0, [0, 1, -1, -1])])
def test_a_low_floor_takes_more_terms_or_leaves_the_rank_undecided(monkeypatch, floor, ranks):
    monkeypatch.setattr(analytic, "bsd_lower_bounds", lambda models: floor)
    assert from_equations(BY_RANK[:4]).ranks.tolist() == ranks


def test_the_floor_is_within_a_factor_of_two_where_sha_is_trivial():
    (floor,) = bsd_lower_bounds(as_models(BY_RANK[:1]))
    assert floor <= from_equations(BY_RANK[:1]).leading_coefficients[0] < 2 * floor


def test_curves_out_of_reach_are_undecided_and_spare_the_rest():
    models = [[0, 0, 0, 1, 10**20 + 1], [0, 0, 0, 1, 10**7 + 3], BY_RANK[1]]
    conductors, signs = conductors_and_root_numbers(models, 0)
    assert conductors[0] == 0 and conductors[1] > MAX_CONDUCTOR
    assert analytic_ranks(models, conductors, signs).ranks.tolist() == [UNDECIDED, UNDECIDED, 1]
    assert np.isfinite(estimated_seconds(conductors)).tolist() == [False, False, True]
    assert len(analytic_ranks([], [], []).ranks) == len(estimated_seconds([])) == 0


def test_estimates_grow_with_the_conductor_and_fall_in_company():
    alone = [estimated_seconds([10**k])[0] for k in (4, 8, 12)]
    assert alone == sorted(alone) and 1 < alone[-1] < 10
    assert estimated_seconds([10**8] * 20_000).max() < alone[1] / 10


@pytest.mark.parametrize(
    ("conductors", "signs", "message"),
    [
        ([37, 37], [-1], "for each of 1 curves"),
        ([37.0], [-1], "each an integer"),
        ([-37], [-1], "must be positive"),
        ([39], [-1], "Row 0: this curve has conductor 37 and root number -1, not 39 and -1"),
        ([37], [1], "not 37 and 1"),
    ],
)
def test_bad_input(conductors, signs, message):
    with pytest.raises(InputError, match=message):
        analytic_ranks(BY_RANK[1:2], conductors, signs)
