import math

import numpy as np
import pytest

from arithjax import first_primes, frobenius_traces, mestre_nagao_sums
from arithjax.lfunctions.euler_product import HEIGHTS, log_euler_product, theta

MODEL, CONDUCTOR = [1, -1, 0, -79, 289], 234_446  # Rank 4, with bad primes 2 and 117,223.
PRIMES = first_primes(300)


@pytest.fixture(scope="module")
def traces():
    return frobenius_traces([MODEL], len(PRIMES))


def log_product(traces, known=300):
    is_known = (np.arange(len(PRIMES)) < known)[None]
    return log_euler_product(traces.astype(np.float32), (CONDUCTOR % PRIMES == 0)[None], is_known)


@pytest.mark.parametrize("known", [300, 40])
def test_it_is_the_product_of_the_known_euler_factors(traces, known):
    x = PRIMES[:known, None] ** -(1 + 1j * HEIGHTS)
    norms = np.where(CONDUCTOR % PRIMES, PRIMES, 0)[:known, None]
    expected = 1 / (1 - traces[0, :known, None] * x + norms * x**2).prod(0)
    np.testing.assert_allclose(np.exp(log_product(traces, known)[0]), expected, rtol=5e-3)


def test_theta_is_the_sum_over_paris_coefficients_and_has_the_functional_equation(traces, gp):
    a_n, n = np.array([int(a) for a in gp.ellan(gp.ellinit(MODEL), 5000)]), np.arange(1, 5001)
    centre, offsets = math.sqrt(CONDUCTOR) / (2 * math.pi), np.linspace(-0.8, 0.8, 9)
    found = np.array(theta(log_product(traces), np.log([centre]), offsets)[0])
    expected = [a_n @ np.exp(-n / x) / x for x in centre * np.exp(offsets)]
    np.testing.assert_allclose(found, expected, atol=1e-4)
    np.testing.assert_allclose(found, found[::-1], atol=1e-4)


def test_the_mestre_nagao_sums_against_point_counts(traces, gp):
    curve, sums = gp.ellinit(MODEL), mestre_nagao_sums(traces)
    points = np.array([p + 1 - int(gp.ellap(curve, p)) for p in PRIMES.tolist()])
    assert sums.log_product[0] == pytest.approx(math.log(math.prod(points / PRIMES)))
    assert sums.nagao[0] == pytest.approx((1 - (PRIMES - 1) / points) @ np.log(PRIMES))


def test_every_mestre_nagao_sum_but_the_mean_orders_the_first_curves_of_ranks_0_to_4():
    models = [[0, -1, 1, 0, 0], [0, 0, 1, -1, 0], [0, 1, 1, -2, 0], [0, 0, 1, -7, 6], MODEL]
    sums = mestre_nagao_sums(frobenius_traces(models, 1000))
    for values in (sums.mestre, sums.smoothed, sums.nagao, sums.log_product):
        assert (np.diff(values) > 0).all()
    np.testing.assert_allclose(sums.mestre, np.arange(5) - 0.5, atol=0.7)
