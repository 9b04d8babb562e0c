import math
import pickle
from fractions import Fraction

import flint
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arithjax import InputError
from arithjax.qseries import (
    chl_counting_function,
    delta,
    e2_eta_power,
    eisenstein,
    eta_power,
    eta_quotient,
)

E2, E4, E6 = (eisenstein(weight, 40) for weight in (2, 4, 6))
powers = st.fractions(-300, 300, max_denominator=50)


def by_pari(gp, expression, num_terms):
    return [
        Fraction(str(c))
        for c in gp(f"my(q = 'q + O('q^{num_terms})); Vec({expression}, {num_terms})")
    ]


@given(power=powers)
def test_eta_powers_are_paris(gp, power):
    series = eta_power(power, 25)
    assert series.coefficients == by_pari(gp, f"exp(({power}) * log(eta(q)))", 25)
    assert (series.leading_exponent, series.weight) == (power / 24, power / 2)


@given(powers, powers)
def test_powers_add(a, b):
    assert eta_power(a, 15) / eta_power(b, 15) == eta_power(a - b, 15)


def test_a_float_power_is_its_decimal_and_flints_settings_stay():
    cap = flint.ctx.cap
    assert eta_power(np.float64(-0.1), 30) == eta_power(Fraction(-1, 10), 30)
    assert flint.ctx.cap == cap


def test_delta_and_j():
    assert ((E4**3 - E6**2) / 1728).coefficients == [0, *delta(39).coefficients]
    j = 1728 * E4**3 / (E4**3 - E6**2)
    assert (j.leading_exponent, j.weight, j.coefficients[:3]) == (-1, 0, [1, 744, 196884])
    assert j.num_terms == 39


def test_a_float_is_the_simple_fraction_that_it_rounds():
    assert eta_power(-1 / 24, 9) == eta_power(np.float32(-1 / 24), 9) == eta_power("-1/24", 9)
    assert eta_power(-17.123457, 9).weight == Fraction("-17.123457") / 2


@given(st.fractions(-1000, 1000, max_denominator=1000))
def test_every_small_fraction_survives_being_a_float(power):
    assert eta_power(float(power), 1).weight == power / 2


def test_numbers_add_and_divide_on_either_side(gp):
    j = E4**3 / delta(40)
    assert (j - 744).coefficients[:3] == [1, 0, 196884]
    assert (j - 744).weight == 0 and 744 + (j - gp(744)) == j == -(np.int64(744) - (j + 744))
    assert 1 / j == delta(40) / E4**3 and sum([E4, E4]) == 2 * E4
    assert (1 - delta(3)).coefficients == [1, -1, 24, -252]
    assert ((1 - E2) / 24).coefficients[1:] == [gp.sigma(n) for n in range(1, 40)]


@given(powers)
def test_series_pickle(power):
    for series in (eta_power(power, 12), 1 - E4):
        assert pickle.loads(pickle.dumps(series)) == series


def test_paris_numbers_are_arguments(gp):
    assert eta_quotient({gp(2): gp("-1/3")}, gp(9)) == eta_quotient({2: Fraction(-1, 3)}, 9)
    assert eisenstein(gp(4), gp(40)) == E4
    assert chl_counting_function(gp(2), 5, gp("0.5")) == chl_counting_function(2, 5, 0.5)


def test_ramanujans_derivatives():
    assert E2.derivative() == (E2**2 - E4) / 12
    assert E4.derivative() == (E2 * E4 - E6) / 3
    assert E6.derivative() == (E2 * E6 - E4**2) / 2


@given(powers.filter(bool))
def test_equation_21(w):
    assert e2_eta_power(w, 20) == 24 / w * eta_power(2 * w, 20).derivative()


def test_an_eta_quotient_is_the_newform_of_a_curve(gp):
    form = eta_quotient({1: 1, 2: 1, 7: 1, 14: 1}, 200)
    assert form.coefficients == [int(a) for a in gp.ellan(gp.ellinit([1, 0, 1, 4, -6]), 200)]
    assert (form.leading_exponent, form.weight) == (1, 2)


@pytest.mark.parametrize(("order", "weight"), [(1, -12), (2, -8), (3, -6), (5, -4), (7, -3)])
def test_chl_counting_functions(gp, order, weight):
    series = chl_counting_function(order, 30)
    assert series.coefficients == by_pari(gp, f"(eta(q) * eta(q^{order}))^({weight})", 30)
    assert (series.leading_exponent, series.weight) == (-1, weight)
    assert chl_counting_function(order, 30, 0.5) ** 2 == series


def test_features_of_coefficients_beyond_float64():
    series = eta_power(-600, 600)
    last, before = series.coefficients[-1], series.coefficients[-2]
    assert last > 10**400
    assert series.log_magnitudes()[-1] == pytest.approx(math.log(last))
    vector = series.unit_vector()
    assert (vector @ vector, vector[-1] / vector[-2]) == pytest.approx((1, last / before))


def test_zeros_are_exact():
    logs = (eta_power(3, 12) / 7).log_magnitudes()
    assert np.flatnonzero(logs > -np.inf).tolist() == [0, 1, 3, 6, 10]
    assert logs[6] == 0


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda: eta_power(1, 0), "num_terms must be"),
        (lambda: eta_power(math.nan, 5), "finite decimal"),
        (lambda: eta_power("half", 5), "finite decimal"),
        (lambda: eta_quotient({0: 1}, 5), "must be a whole number"),
        (lambda: eisenstein(3, 5), "even weight"),
        (lambda: chl_counting_function(4, 5), "one of"),
        (lambda: eta_quotient([1, 2], 5), "Give a dictionary"),
        (lambda: E4 / 0, "divided by 0"),
        (lambda: E4 + None, "Expected an integer"),
        (lambda: E4**10**30, "must lie within"),
        (lambda: eta_power(1, 5) + 1, "only to whole powers"),
        (lambda: ((1 - E4) * E6).weight, "has no weight"),
        (lambda: E4 + E6, "equal weights"),
        (lambda: (2 * E4) ** 0.5, "first coefficient of 1"),
        (lambda: E4 / (E6 - E6), "no inverse"),
    ],
)
def test_bad_input(compute, message):
    with pytest.raises(InputError, match=message):
        compute()
