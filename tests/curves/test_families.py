import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from arithjax.curves.families import FAMILIES, draw_curves, tate_normal_form
from arithjax.curves.invariants import invariant
from arithjax.curves.weierstrass import as_models
from arithjax.pari import pari


def drawn(family, digits, count, seed=0):
    return list(itertools.islice(draw_curves(family, digits, digits, seed), count))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("digits", [6, 16])
def test_conductors_have_about_the_digits_asked_for(family, digits):
    conductors = invariant("conductor", as_models(drawn(family, digits, 30)))
    assert np.median([math.log10(n) for n in conductors]) == pytest.approx(digits, abs=2)


def test_the_seed_fixes_the_curves():
    assert drawn("twists", 9, 5) == drawn("twists", 9, 5) != drawn("twists", 9, 5, seed=1)


@pytest.mark.parametrize("order", range(4, 9))
def test_tate_normal_form_has_a_point_of_its_order(order):
    curve = pari().ellinit(tate_normal_form(order, Fraction(-7, 3)))
    assert pari().ellorder(curve, [0, 0]) == order


def test_curves_through_points_have_high_ranks():
    curves = map(pari().ellinit, drawn("through_points", 12, 12))
    assert np.mean([int(pari().ellrank(curve)[0]) for curve in curves]) > 3.5
