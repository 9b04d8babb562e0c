from fractions import Fraction

import pytest

from arithjax import InputError
from arithjax.qseries import (
    bessel_parts,
    e2_eta_power,
    eta_power,
    kloosterman_sum,
    rademacher_coefficient,
    rademacher_terms,
)


@pytest.mark.parametrize("n", [1, 2, 200, 5000])
def test_it_rounds_to_the_partition_numbers(gp, n):
    assert round(rademacher_coefficient(-0.5, n, 40)) == int(gp.numbpart(n))


@pytest.mark.parametrize("w", [-12, -24, -3, Fraction(-27, 2), -37])
def test_it_rounds_to_the_coefficients_of_eta_powers(w):
    exact = eta_power(2 * w, 21).coefficients
    assert [round(rademacher_coefficient(w, n, 60)) for n in (4, 11, 20)] == [
        exact[n] for n in (4, 11, 20)
    ]


def test_a_real_weight():
    assert rademacher_coefficient(-13.7, 9, 40) == pytest.approx(
        eta_power(-27.4, 10).coefficients[9], rel=1e-14
    )


def test_the_papers_sum_is_true_only_where_12_divides_the_weight():
    def ratio(w):
        terms = rademacher_terms(w, 10, 10, multiplier=False)
        return complex(sum(terms)) / eta_power(2 * w, 11).coefficients[10]

    assert [ratio(-12), ratio(-24)] == pytest.approx([1, 1], abs=1e-12)
    assert abs(ratio(-13) - 1) > 0.1


@pytest.mark.parametrize(("w", "multiplier"), [(-24, False), (-12.5, True)])
def test_the_two_bessel_parts_add_up_to_the_e2_coefficient(w, multiplier):
    first, second = bessel_parts(w, 12, 20, multiplier=multiplier)
    assert len(first) == len(second) == 2
    assert complex(sum(first + second)) == pytest.approx(
        e2_eta_power(w, 13).coefficients[12], rel=1e-12
    )


def test_kloosterman_sums():
    assert complex(kloosterman_sum(1, 1, 5)) == pytest.approx((3 - 5**0.5) / 2)
    assert [complex(kloosterman_sum(1, 0, c)) for c in (1, 4, 6, 7)] == pytest.approx(
        [1, 0, 1, -1]
    )  # μ(c)
    # Selberg's identity.
    assert complex(kloosterman_sum(2, 6, 20)) == pytest.approx(
        complex(kloosterman_sum(12, 1, 20) + 2 * kloosterman_sum(3, 1, 10))
    )


@pytest.mark.parametrize(("w", "n", "message"), [(1, 5, "negative weight"), (-24, 2, "polar part")])
def test_bad_input(w, n, message):
    with pytest.raises(InputError, match=message):
        rademacher_coefficient(w, n, 10)
