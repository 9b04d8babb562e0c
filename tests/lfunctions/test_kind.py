import numpy as np
import pytest

from arithjax import first_primes
from arithjax.lfunctions.dirichlet_series import dirichlet_coefficients, num_terms
from arithjax.lfunctions.kind import ELLIPTIC, Kind


@pytest.mark.parametrize(("level", "weight", "character"), [(11, 2, 1), (5, 4, 1), (7, 3, -7)])
def test_the_euler_factor_and_the_bound_are_those_of_paris_newforms(gp, level, weight, character):
    kind, primes = Kind(weight, character), first_primes(20)
    form = f"mfeigenbasis(mfinit([{level}, {weight}, {character}], 0))[1]"
    expected = np.array([int(a) for a in gp(f"mfcoefs({form}, {num_terms(20)})")])
    found = dirichlet_coefficients(expected[primes, None], (primes == level)[:, None], kind)
    np.testing.assert_array_equal(found[:, 0], expected[1:])
    assert 0.7 < abs(kind.normalise(expected[primes])).max() <= 1
    assert (abs(expected[primes]) <= kind.bounds(20)).all()


@pytest.mark.parametrize("weight", [1, 2, 4, 12, 24])
def test_the_bound_is_exact_and_fits_its_type(weight):
    bounds = Kind(weight).bounds(300)
    for bound, p in zip(bounds.tolist(), first_primes(300).tolist(), strict=True):
        assert bound**2 <= 4 * p ** (weight - 1) < (bound + 1) ** 2
    assert (bounds + 1 > 0).all() and ELLIPTIC.storage_type(300) == np.int16
