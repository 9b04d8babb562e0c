import math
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
        (lambda: E4 + E6, "equal weights"),
        (lambda: (2 * E4) ** 0.5, "first coefficient of 1"),
        (lambda: E4 / (E6 - E6), "no inverse"),
    ],
)
def test_bad_input(compute, message):
    with pytest.raises(InputError, match=message):
        compute()
