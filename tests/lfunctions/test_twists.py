import jax
import numpy as np
import pytest

from arithjax import (
    InputError,
    character_values,
    family_image,
    first_primes,
    frobenius_traces,
    primitive_characters,
    sato_tate_traces,
    twist_field,
    twist_image,
)

CURVE_11A3 = [0, -1, 1, 0, 0]


def exact_channels(gp, traces, num_characters, function="x -> x"):
    """R and B in PARI's 38-digit reals, with its own characters."""
    channels = gp(f"""(a, p, q, n) -> my(t = chareval(znstar(q, 1), n, p), f = {function});
        my(z = if(t == -1, 0, a * exp(2 * Pi * I * t) / (4 * sqrt(p))));
        [f(1/2 - real(z)), f(1/2 - imag(z))]""")
    return np.array(
        [
            [[float(x) for x in channels(a, p, *c)] for c in primitive_characters(num_characters)]
            for a, p in zip(traces.tolist(), first_primes(len(traces)).tolist(), strict=True)
        ]
    )


def test_the_field_is_equation_3_3(gp, strict):
    traces = frobenius_traces([CURVE_11A3], 25)[0]
    field = twist_field(traces, 40)
    assert field.dtype == np.float32
    np.testing.assert_allclose(field, exact_channels(gp, traces, 40), atol=2e-7)


def test_leading_axes_jit_and_range():
    traces = sato_tate_traces(jax.random.key(0), 600, 20).reshape(2, 300, 20)
    field = jax.jit(lambda t: twist_field(t, 9))(traces)
    assert field.shape == (2, 300, 20, 9, 2)
    assert field.min() >= 0 and field.max() <= 1
    np.testing.assert_allclose(field[1, 7], twist_field(traces[1, 7], 9), atol=1e-7)


def test_any_complex_sequence(strict):
    z = 0.9 * np.exp(1j * np.arange(12))
    twisted = z[:, None] * character_values(12, 8)
    expected = np.stack([1 - twisted.real, 1 - twisted.imag], axis=-1) / 2
    np.testing.assert_allclose(twist_field(z, 8, normalised=True), expected, atol=2e-7)
    np.testing.assert_allclose(twist_field(z * 2 * first_primes(12) ** 0.5, 8), expected, atol=2e-7)


def test_the_twist_image_is_exact_to_the_pixel(gp):
    traces = frobenius_traces([CURVE_11A3], 100)[0]
    image = twist_image(traces, 100)
    assert image.dtype == np.uint8 and (image[..., 1] == 127).all()
    np.testing.assert_array_equal(
        image[..., ::2], exact_channels(gp, traces, 100, "x -> floor(255 * x)")
    )
    assert not jax.config.jax_enable_x64


def test_every_possible_grey_level_is_exact(gp):
    primes = first_primes(168)
    bounds = (2 * primes**0.5).astype(int)
    traces = np.clip(np.arange(-63, 64)[:, None], -bounds, bounds)
    level = gp("(a, p) -> floor(255 * (1/2 - a / (4 * sqrt(p))))")
    expected = [
        [int(level(*pair)) for pair in zip(row, primes.tolist(), strict=True)]
        for row in traces.tolist()
    ]
    assert family_image(traces).tolist() == expected


def test_an_impossible_trace_has_no_colour():
    with pytest.raises(InputError, match=r"a_3 = 4.*Hasse bound of 3"):
        twist_image(np.array([1, 4, 0]), 3)
