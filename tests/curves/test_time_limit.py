import itertools
import os
import resource
import signal
import threading

import numpy as np
import pytest

from arithjax import InputError, cremona_curves
from arithjax.curves.descent import UNFINISHED, rank_bounds
from arithjax.curves.invariants import conductors_and_root_numbers

RANK_3 = [0, 0, 1, -7, 6]
ELKIES_RANK_28 = [
    *(1, -1, 1),
    -20067762415575526585033208209338542750930230312178956502,
    34481611795030556467032985690390720374855944359319180361266008296291939448732243429,
]
SEMIPRIME = (2**521 - 1) * (2**607 - 1)
HARD = [0, 0, 0, (10**60 + 7) * (10**70 + 33), 0]


def scaled(model, u):
    return [a * u**weight for a, weight in zip(model, (1, 2, 3, 4, 6), strict=True)]


def child_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def test_conductors_and_signs_agree_with_the_tables_on_any_model():
    curves = cremona_curves(380, 400)
    scales = [1, 2, 3, 6**20, 10**100, SEMIPRIME, 12 * SEMIPRIME**2]
    models = [scaled(model, scales[row % 7]) for row, model in enumerate(curves.ainvs)]
    conductors, signs = conductors_and_root_numbers(models, 5)
    assert conductors.tolist() == curves.conductors.tolist()
    assert signs.tolist() == ((-1) ** curves.ranks).tolist()
    assert {type(conductor) for conductor in conductors} == {int}


def test_a_hard_discriminant_takes_its_time_and_spares_the_rest(gp):
    # The conductor of [0, 0, 1, -1, n] is its |Δ| if that is prime, and then a_N is its sign.
    sizes = ((n, 27 * (4 * n + 1) ** 2 - 64) for n in itertools.count(10**80))
    n, prime = next((n, size) for n, size in sizes if gp.ispseudoprime(size))
    easy, huge = [0, 0, 1, -1, n], [0, 0, 1, 7**1500, 5**2800]
    before = child_seconds()
    conductors, signs = conductors_and_root_numbers([HARD, easy, huge, RANK_3], 0.2)
    assert child_seconds() - before < 2
    assert conductors.tolist() == [0, prime, 0, 5077]
    assert signs.tolist() == [0, gp.ellap(gp.ellinit(easy), prime), 0, -1]


def test_descent_brackets_the_tables_ranks_in_any_order_and_model():
    curves = cremona_curves(560, 575)
    bounds = rank_bounds(curves.ainvs, 5)
    assert (bounds.num_points <= bounds.lower).all()
    assert (bounds.lower <= curves.ranks).all() and (curves.ranks <= bounds.upper).all()
    assert (bounds.lower == bounds.upper).mean() > 0.9
    again = rank_bounds([scaled(model, 10**20) for model in curves.ainvs[::-1]], 5)
    np.testing.assert_array_equal(np.array(again)[:, ::-1], bounds)


def test_descent_marks_what_it_cannot_finish():
    bounds = rank_bounds([ELKIES_RANK_28, RANK_3], 0.2)
    assert np.transpose(bounds).tolist() == [[UNFINISHED] * 3, [3, 3, 3]]
    assert rank_bounds([RANK_3], 0).upper.tolist() == [UNFINISHED]
    assert rank_bounds([], 1).lower.shape == (0,)


def test_ctrl_c_ends_a_descent_and_its_process():
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    before, handler = child_seconds(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            rank_bounds([ELKIES_RANK_28], 30)
    finally:
        signal.signal(signal.SIGINT, handler)
    assert 0 < child_seconds() - before < 2  # It counts only once the process has ended.


@pytest.mark.parametrize("function", [rank_bounds, conductors_and_root_numbers])
def test_bad_input(function):
    with pytest.raises(InputError, match="Row 1: the curve is singular"):
        function([RANK_3, [0, 0, 0, 0, 0]], 1)
    with pytest.raises(InputError, match="0 seconds or more"):
        function([RANK_3], float("nan"))


def test_conductors_leave_nothing_on_paris_heap(gp):
    models = [[0, 0, 1, -1, a6] for a6 in range(200)]
    conductors_and_root_numbers(models[:1], 1)
    blocks = gp.getheap()[0]
    conductors_and_root_numbers(models, 1)
    assert gp.getheap()[0] < blocks + 20
