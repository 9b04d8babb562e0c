import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from arithjax.training import calibration
from arithjax.training.scores import real_score, recall_score


@pytest.mark.parametrize(("count", "family_size"), [(1600, 1), (1600, 4), (80_000, 4)])
def test_intervals_match_the_binomial_and_widen_for_families(count, family_size):
    found, families = np.arange(count) < 0.75 * count, np.arange(count) // family_size
    low, high = recall_score(found, families)["intervals"]["recall"]
    half_width = 1.96 * (0.75 * 0.25 * family_size / count) ** 0.5
    assert (0.75 - low, high - 0.75) == pytest.approx((half_width, half_width), rel=0.12)


def test_a_real_score_has_the_normal_laws_error_and_interval():
    labels, errors = np.random.default_rng(0).normal(size=(2, 10_000)) * [[2], [1]]
    score = real_score(labels, labels + errors, np.arange(10_000))
    assert (score["root_mean_squared_error"], score["r2"]) == pytest.approx((1, 0.75), abs=0.02)
    width = np.ptp(score["intervals"]["mean_absolute_error"])
    assert width == pytest.approx(2 * 1.96 * (1 - 2 / np.pi) ** 0.5 / 100, rel=0.12)


def test_calibration_agrees_with_scikit_learn():
    claims, draws = np.random.default_rng(0).uniform(size=(2, 20_000))
    found = calibration.of_probabilities(claims, draws < claims**2)
    expected = calibration_curve(draws < claims**2, claims, n_bins=10, strategy="uniform")
    np.testing.assert_allclose(
        [[b[k] for b in found["bins"]] for k in ("observed", "claimed")], expected
    )
    assert found["error"] == pytest.approx(1 / 6, abs=0.01)
