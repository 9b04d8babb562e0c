import numpy as np
import pytest

from arithjax import qseries as qs
from arithjax.data.forms.membership import is_long_enough, weight_in_family
from arithjax.data.forms.rows import ROWS
from arithjax.data.forms.table import load_forms, split_forms
from arithjax.rationals import as_rationals


def weight(name, coefficients):
    series = as_rationals(coefficients)
    assert is_long_enough(ROWS[name], series)
    return weight_in_family(ROWS[name], load_forms(name), series)


@pytest.fixture
def pari_series(gp):
    return lambda text: as_rationals(gp(f"my(q = 'q + O('q^61)); Vec({text})"))


@pytest.fixture
def theta(gp):
    """The u⁴ coefficient of θ₃³, which has weight 4 + 3/2 and zeros at 7, 15, 23, 28 and so on."""
    factor = "(1 + 2*sum(n = 1, 9, q^(n^2) * cos(2*n*x + O(x^5))))"
    return as_rationals(gp(f"Vecrev(polcoef({factor}^3, 4, x) % q^81)"))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("T1.1", "7/eta(q)^24", -12),
        ("T1.2", "eta(q)^(-123/5)", -12.3),
        ("T1.3", "eta(q)^3", 1.5),
        ("T1.4", "1/eta(q)", -0.5),
        ("T2.2", "(1 - 24*sum(n = 1, 60, sigma(n)*q^n)) / eta(q)^24", -10),
        ("CHL.7", "(eta(q)*eta(q^2))^-16", -16),
        ("T1.1", "eta(q)^(-123/5)", None),  # Between two weights.
        ("T1.1", "eta(q)^-401", None),  # Beyond the last.
        ("T1.2", "eta(q)^-601", None),
        ("T1.1", "eta(q)^-24 * eta(q^29)", None),  # Each term agrees with 1/Δ to ten digits.
        ("T1.1", "eta(q)^-300 * eta(q^59)", None),
        ("T1.1", "eta(q^50)^24 / eta(q)", None),  # It departs after the terms that are read.
        ("T1.2", "eta(q^55)^24 / eta(q)", None),
        ("T2.2", "(1 - 24*sum(n = 1, 60, sigma(n)*q^n)) / eta(q)^24 + q^3", None),  # Or before.
        ("T1.3", "sum(n = 0, 11, (2*n + 1)*q^(n*(n + 1)/2))", None),  # η³ without its signs.
        ("T3.7", "(eta(q)*eta(q^2))^-8", None),
        ("CHL.7", "(eta(q)*eta(q^3))^-12", None),
    ],
)
def test_only_a_form_of_the_family_has_a_weight(pari_series, name, text, expected):
    assert weight(name, pari_series(text)) == expected


def test_a_theta_form_may_be_written_in_any_usual_way(theta):
    in_q_squared = [c for term in theta for c in (term, 0)]
    as_in_the_paper = [float(abs(c)) for c in theta if c]
    assert [weight("T3.7", x) for x in (theta, in_q_squared, as_in_the_paper)] == [5.5] * 3


def test_a_theta_form_with_a_term_moved_or_changed_is_another_series(theta):
    moved, negated = theta.copy(), theta.copy()
    moved[6:8], negated[3] = theta[7:5:-1], -theta[3]
    changed = [*theta[:-1], 2 * theta[-1]]
    assert [weight("T3.7", x) for x in (moved, negated, changed)] == [None] * 3


@pytest.mark.parametrize("name", ["T1.1", "T1.2", "T1.4", "T2.2", "T3.7", "T5.4", "CHL.7"])
def test_the_test_forms_are_known_as_the_paper_saves_them(name):
    forms = split_forms(load_forms(name), "magnitudes", 0)["test"]
    values = forms.rows["sign"] * np.exp(forms.rows["log_magnitude"])
    assert [weight(name, x) for x in values[::9]] == pytest.approx(forms["weight"][::9])


def test_floats_are_compared_as_closely_as_their_digits_allow():
    own, near = (qs.eta_quotient({1: -100, 9: power}, 30) for power in (0, 1))
    np.testing.assert_allclose(own.unit_vector(), near.unit_vector(), rtol=1e-5)
    assert weight("T1.1", near.unit_vector()) is None
    assert weight("T1.1", own.unit_vector()) == weight("T1.1", map(float, own.coefficients)) == -50


@pytest.mark.parametrize("name", ["T1.1", "T1.2"])
@pytest.mark.parametrize("w", [-12, -187.5])
def test_six_digits_are_enough(name, w):
    rounded = [float(f"{c:.6g}") for c in qs.eta_power(2 * w, 50).unit_vector()]
    assert weight(name, rounded) == pytest.approx(w, rel=1e-6)
