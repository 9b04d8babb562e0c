import jax
import numpy as np
import pytest
from scipy import stats

from arithjax import cremona_curves, first_primes, frobenius_traces, sato_tate_traces
from arithjax.lfunctions.null_models import NULL_MODELS

KEY = jax.random.key(0)


@pytest.mark.parametrize("within_hasse_bound", [True, False])
def test_each_integer_has_its_sato_tate_mass(strict, within_hasse_bound):
    traces = np.array(sato_tate_traces(KEY, 100_000, 30, within_hasse_bound=within_hasse_bound))
    for column, p in zip(traces.T, first_primes(30), strict=True):
        top = int(2 * p**0.5 + (0 if within_hasse_bound else 0.5))
        assert abs(column).max() <= top
        edges = [-np.inf, *np.arange(-top + 0.5, top), np.inf]
        masses = np.diff(stats.semicircular.cdf(edges, scale=2 * p**0.5))
        counts = np.bincount(column + top, minlength=len(masses))
        assert stats.chisquare(counts, masses * len(column)).pvalue > 1e-4


def test_entries_are_uncorrelated():
    traces = np.array(sato_tate_traces(KEY, 40_000, 20))
    both_rows = np.hstack([traces[:-1], traces[1:]])
    assert abs(np.corrcoef(both_rows.T) - np.eye(40)).max() < 0.025


def test_a_larger_sample_extends_a_smaller_one():
    large = sato_tate_traces(KEY, 3000, 200)
    np.testing.assert_array_equal(sato_tate_traces(KEY, 50, 100), large[:50, :100])
    assert (sato_tate_traces(jax.random.key(1), 50, 100) != large[:50, :100]).mean() > 0.9


@pytest.fixture(scope="module")
def real():
    return frobenius_traces(cremona_curves(1, 200).ainvs, 40).astype(np.int16)


def test_shuffling_keeps_each_primes_distribution_and_loses_parity(real):
    fakes = np.array(NULL_MODELS["shuffled"](KEY, 20_000, real))
    for fake, true in zip(fakes.T, real.T, strict=True):
        assert set(fake) == set(true)
        assert abs(fake.mean() - true.mean()) < 0.04 * true.std()
    all_even = [(rows[:, 10:] % 2 == 0).all(1).mean() for rows in (real, fakes)]
    assert all_even[0] > 0.5 and all_even[1] < 0.1


def test_random_signs_keep_the_sizes(real):
    fakes = np.array(NULL_MODELS["random_signs"](KEY, 2 * len(real), real))
    sources = np.tile(real, (2, 1))
    np.testing.assert_array_equal(abs(fakes), abs(sources))
    assert (fakes == sources)[sources != 0].mean() == pytest.approx(0.5, abs=0.01)
    assert (fakes[: len(real)] != fakes[len(real) :]).any(1).all()


def test_sato_tate_traces_equal_those_from_jaxs_own_generator_and_cosine():
    key, radii = jax.random.key(5), 2 * np.sqrt(first_primes(300))
    draws = [jax.random.uniform(jax.random.fold_in(key, row), (300, 2)) for row in range(50)]
    area, angle = np.array(draws, float).transpose(2, 0, 1)
    found = np.asarray(sato_tate_traces(key, 50, 300, within_hasse_bound=False))
    assert abs(found - radii * np.sqrt(area) * np.cos(np.pi * angle)).max() <= 0.5 + 1e-4
