import jax
import numpy as np
import pytest

from arithjax import cremona_curves, first_primes, frobenius_traces, sato_tate_traces
from arithjax.curves.congruences import least_discriminant, residue_shares
from arithjax.lfunctions.dirichlet_series import (
    dirichlet_coefficients,
    num_terms,
    smoothed_sums,
    smoothing_scales,
)
from arithjax.lfunctions.symmetry import VANISHING_SCALE, best_symmetries


@pytest.fixture(scope="module")
def curves():
    return cremona_curves(1, 400).one_per_isogeny_class()[::9]


def test_coefficients_are_paris(gp, curves):
    traces = frobenius_traces(curves.ainvs, 100)
    is_bad = curves.conductors % first_primes(100)[:, None] == 0
    expected = [[int(a) for a in gp.ellan(gp.ellinit(list(m)), 546)] for m in curves.ainvs]
    assert num_terms(100) == 546
    np.testing.assert_array_equal(jax.jit(dirichlet_coefficients)(traces.T, is_bad).T, expected)


def test_the_right_hypothesis_sums_to_the_central_value(gp):
    curves = cremona_curves(14, 60).one_per_isogeny_class()
    curves = curves[210**6 % curves.conductors == 0]  # No bad prime above 7.
    sums = jax.jit(smoothed_sums, static_argnums=(1, 2))(frobenius_traces(curves.ainvs, 300), 12, 4)
    scales = smoothing_scales(300, 12)
    for model, conductor, found in zip(curves.ainvs, curves.conductors, sums, strict=True):
        right = found[
            sum(
                bit for bit, p in zip((8, 4, 2, 1), (2, 3, 5, 7), strict=True) if conductor % p == 0
            )
        ]
        # Once X ≫ N the dual sum is negligible, and until X nears the last term so is the tail.
        settled = np.array(right)[(scales > conductor / 4) & (scales < 200)]
        assert len(settled) >= 2
        np.testing.assert_allclose(settled, float(gp.ellL1(gp.ellinit(list(model)))), atol=2e-4)


def test_the_best_symmetry_gives_the_sign_the_conductor_and_the_leading_coefficient(gp):
    curves = cremona_curves(11, 60).one_per_isogeny_class()
    fit = jax.jit(lambda x: best_symmetries(smoothed_sums(x, 24, 4, VANISHING_SCALE), 100, 24, 4))
    fits = np.array(fit(frobenius_traces(curves.ainvs, 100)))
    np.testing.assert_array_equal(fits[:, :, 0].argmin(1), curves.ranks)
    _, centres, leading, _ = fits[np.arange(len(curves)), curves.ranks].T
    np.testing.assert_allclose(centres, np.log(np.sqrt(curves.conductors) / (2 * np.pi)), atol=0.1)
    expected = [float(gp.ellanalyticrank(gp.ellinit(list(model)))[1]) for model in curves.ainvs]
    np.testing.assert_allclose(leading, expected, rtol=0.15)


def test_the_discriminant_is_recovered_from_parities(gp, curves):
    sizes, witnesses = least_discriminant(frobenius_traces(curves.ainvs, 100), 1000)
    cores = np.array([int(gp.core(gp.ellinit(list(model)).disc())) for model in curves.ainvs])
    telling = (np.array(witnesses) >= 20) & (cores != 1)
    assert telling.sum() > 20
    np.testing.assert_array_equal(np.array(sizes)[telling], abs(cores[telling]))


def test_noise_has_no_discriminant():
    sizes, _ = least_discriminant(sato_tate_traces(jax.random.key(0), 500, 100), 1000)
    assert not sizes.any()


def test_residue_shares_show_five_torsion():
    scores = np.array(residue_shares(frobenius_traces([[0, -1, 1, 0, 0]], 100), 5)).reshape(5, 4)
    assert scores.argmax(0).tolist() == [(p + 1) % 5 for p in (1, 2, 3, 4)]
    noise = residue_shares(sato_tate_traces(jax.random.key(0), 4000, 100), 5)
    np.testing.assert_allclose(noise.std(0), 1, atol=0.06)
