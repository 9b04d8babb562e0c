from fractions import Fraction

import pytest
from flint import acb, ctx
from hypothesis import given
from hypothesis import strategies as st

from arithjax.qseries import eta_power, theta_expansion


def constant(*powers):
    return theta_expansion(powers, powers[0], 50)[powers[0]]


def test_jacobis_identities():
    assert constant(0, 0, 4, 0) == constant(0, 4, 0, 0) + constant(0, 0, 0, 4)
    assert constant(1, 0, 0, 0) == constant(0, 1, 1, 1) == 2 * eta_power(3, 50).at_power(2)


@pytest.mark.parametrize("powers", [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)])
def test_the_heat_equation(powers):
    parts = theta_expansion(powers, 21, 40)
    for e in list(parts)[:-1]:
        assert (e + 1) * (e + 2) * parts[e + 2] == -4 * parts[e].derivative()


@given(st.tuples(*[st.integers(-4, 4)] * 4), st.sampled_from([0, -12, Fraction(3, 2), 24]))
def test_the_expansion_sums_to_flints_theta_functions(powers, eta):
    u, tau = acb(0.125), acb(0, 1.5)
    nome = tau.exp_pi_i()
    parts = theta_expansion(powers, 30, 16, eta)
    found = sum(
        u**e * float(c) * nome ** float(part.leading_exponent + n)
        for e, part in parts.items()
        for n, c in enumerate(part.coefficients)
    )
    with ctx.workprec(100):
        expected = tau.modular_eta() ** float(eta)
        for value, power in zip(acb.modular_theta(u / acb.pi(), tau), powers, strict=True):
            expected *= value**power
    assert complex(found / expected) == pytest.approx(1, abs=1e-11)
    assert all(part.weight == e + Fraction(sum(powers) + eta, 2) for e, part in parts.items())


def test_nothing_lies_below_the_order_of_vanishing():
    assert theta_expansion((5, 0, 0, 0), 4, 10) == {}
    assert list(theta_expansion((-3, 0, 0, 0), 2, 10)) == [-3, -1, 1]
