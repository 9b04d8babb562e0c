"""Fakes, fields and the sizes of traces in weights other than 2."""

import math
from decimal import Decimal

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import stats

from arithjax import (
    InputError,
    character_values,
    family_image,
    first_primes,
    sato_tate_traces,
    twist_field,
    twist_image,
)
from arithjax.lfunctions.kind import Kind, checked_traces
from arithjax.lfunctions.newforms import rational_newforms, root_number
from arithjax.lfunctions.null_models import NULL_MODELS
from arithjax.lfunctions.trace_sizes import kind_of, require_whole

KEY = jax.random.key(0)
PLACE = "row {}".format


def exact_z(traces, weight):
    primes = first_primes(len(traces[0])).tolist()
    radii = [2 * Decimal(p ** (weight - 1)).sqrt() for p in primes]
    return np.array([[float(a / r) for a, r in zip(row, radii, strict=True)] for row in traces])


@pytest.mark.parametrize(("weight", "dtype"), [(8, np.int32), (24, object)])
def test_fakes_follow_sato_tate_down_to_their_last_digit(strict, weight, dtype):
    traces = sato_tate_traces(KEY, 1000, 30, weight=weight)
    assert traces.dtype == dtype and isinstance(traces, jax.Array) == (dtype == np.int32)
    traces = np.asarray(traces)
    assert (abs(traces) <= Kind(weight).bounds(30)).all()
    z = exact_z(traces.tolist(), weight)[:, 1:]
    assert stats.kstest(z.ravel(), stats.semicircular.cdf).pvalue > 1e-4
    last = abs(traces[:, -10:]).ravel()
    for shift in range(0, int(Kind(weight).bounds(21)[-1]).bit_length() - 8, 3):
        assert stats.chisquare(np.bincount((last >> shift & 7).astype(int))).pvalue > 1e-5


def test_a_sample_in_a_wider_type_extends_one_in_a_narrower():
    wide, narrow = (sato_tate_traces(KEY, *shape, weight=24) for shape in [(1000, 30), (5, 12)])
    assert narrow.dtype == np.int64 and narrow.tolist() == wide[:5, :12].tolist()


def test_what_would_overflow_is_refused():
    with pytest.raises(InputError, match="int16 cannot hold"):
        sato_tate_traces(KEY, 1, 300, weight=4, dtype=np.int16)
    with pytest.raises(InputError, match=r"outside jax\.jit"):
        jax.eval_shape(lambda key: sato_tate_traces(key, 1, 30, weight=12), KEY)
    with pytest.raises(InputError, match="may have overflowed"):
        twist_field(jnp.zeros(30, jnp.int32), 2, weight=12)
    with pytest.raises(InputError, match="too large to be exact"):
        checked_traces([[0.0] * 29 + [2.0**60]], kind=Kind(24))
    with pytest.raises(InputError, match="weight must be a whole number from 1 to 24"):
        twist_field([0], 2, weight=25)
    rows = [[0] * 29 + [2**63 + 1], [-1] * 30]  # NumPy would make floats of these.
    assert checked_traces(rows, kind=Kind(24)).tolist() == rows


@pytest.mark.parametrize("name", ["shuffled", "random_signs"])
def test_wide_traces_get_the_same_draws_as_narrow_ones(name):
    narrow = np.arange(1, 41, dtype=np.int16).reshape(8, 5)
    expected = np.asarray(NULL_MODELS[name](KEY, 20, narrow))
    for factor, dtype in [(3**30, np.int64), (3**60, object)]:
        found = NULL_MODELS[name](KEY, 20, narrow.astype(dtype) * factor, weight=24)
        assert found.tolist() == (expected.astype(object) * factor).tolist()


@pytest.mark.parametrize("weight", [1, 12, 24])
def test_the_field_and_the_images_divide_by_the_weights_bound(weight):
    # At 400 primes the bound of weight 24 passes float32's range.
    row = [(-1) ** i * b // (i % 3 + 1) for i, b in enumerate(Kind(weight).bounds(400).tolist())]
    twisted = exact_z([row], weight).T * character_values(400, 3)
    expected = 0.5 - 0.5 * np.stack([twisted.real, twisted.imag], -1)
    np.testing.assert_allclose(twist_field(row, 3, weight=weight), expected, atol=1e-6)
    pixels = twist_image(row, 3, weight=weight)
    assert abs(pixels[..., ::2] + 0.5 - 255 * expected).max() <= 0.5 + 1e-9
    np.testing.assert_array_equal(family_image([row], weight=weight)[0], pixels[:, 0, 0])


def test_a_field_inside_jit_takes_the_weight():
    traces = sato_tate_traces(KEY, 1000, 30, weight=8)
    inside = jax.jit(lambda rows: twist_field(rows, 2, weight=8))(traces)
    np.testing.assert_allclose(inside, twist_field(traces.tolist(), 2, weight=8), atol=1e-6)


def test_the_listed_forms_are_known_eta_products(gp):
    for weight, level, character, product in [
        (3, 12, -3, "[2, 3; 6, 3]"),
        (4, 8, 1, "[2, 4; 4, 4]"),
        (12, 1, 1, "Mat([1, 24])"),
    ]:
        a = [int(x) for x in gp(f"mfcoefs(mffrometaquo({product}), 97)")]
        assert rational_newforms(weight, level, 25) == [
            (character, [a[p] for p in first_primes(25)])
        ]


def test_the_root_number_at_a_prime_level_follows_from_its_trace():
    signs = set()
    for weight, level in [(4, 5), (4, 13), (6, 7), (8, 5)]:
        ((_, traces),) = rational_newforms(weight, level, 25)
        at_level = traces[first_primes(25).tolist().index(level)]
        signs.add(sign := root_number(weight, level, 1, traces))
        assert sign == -((-1) ** (weight // 2)) * math.copysign(1, at_level)
    assert signs == {1, -1}
    with pytest.raises(InputError, match="Give more"):
        root_number(8, 5, 1, traces[:2])


def test_the_weight_is_read_from_the_sizes_and_a_slip_does_not_raise_it():
    def rows(weight):
        bounds = Kind(weight).bounds(30).astype(object)
        return bounds * np.random.default_rng(0).integers(-99, 100, (8, 30)) // 100

    assert all(kind_of(rows(weight), PLACE) == Kind(weight) for weight in range(1, 25))
    for weight in (2, 4):
        (slipped := rows(weight))[5, 1] = 99
        with pytest.raises(InputError, match=f"row 5: a_3 = 99.*of weight {weight} "):
            kind_of(slipped, PLACE)
    with pytest.raises(InputError, match=r"row 8: .* size of weight 2, and not of weight 4"):
        kind_of(np.vstack([rows(4), rows(2)]), PLACE)
    for trace, words in [(None, "unknown"), (Decimal("0.5"), "0.5")]:
        with pytest.raises(InputError, match=f"row 0: a_3 is {words}, but"):
            require_whole(np.array([[1, trace]], object), PLACE)
