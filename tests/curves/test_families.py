import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from arithjax.curves.classical_families import CLASSICAL_FAMILIES
from arithjax.curves.cremona import cremona_curves
from arithjax.curves.families import FAMILIES, draw_curves, tate_normal_form
from arithjax.curves.invariants import invariant
from arithjax.curves.prime_conductors import prime_conductor_curves
from arithjax.curves.weierstrass import as_models, invariants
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


@pytest.mark.parametrize(
    ("family", "least_rank"), [("three_points", 2), ("mestre", 4), ("sieved", 2)]
)
def test_classical_families_have_their_ranks(family, least_rank):
    models = itertools.islice(draw_curves(family, 8, 8, 0, CLASSICAL_FAMILIES), 5)
    assert np.median([int(pari().ellrank(pari().ellinit(m))[0]) for m in models]) >= least_rank


def test_washingtons_curves_are_odd_and_edwardss_have_eight_torsion_points():
    def each(name, family):
        models = itertools.islice(draw_curves(family, 12, 12, 0, CLASSICAL_FAMILIES), 10)
        return set(invariant(name, as_models(list(models))))

    assert each("root_number", "washington") == {-1}
    assert each("torsion_order", "edwards") <= {8, 16}


def test_the_search_for_prime_conductors_finds_those_of_cremonas_tables():
    listed = cremona_curves(1, 3000)
    sizes = abs(invariants(listed.ainvs).discriminant)
    expected = {tuple(m) for m, n in zip(listed.ainvs, sizes, strict=True) if pari().isprime(n)}
    assert sorted(map(tuple, prime_conductor_curves(1, 3000, 1, 0))) == sorted(expected)
