from fractions import Fraction

import jax
import numpy as np
import pytest

import arithjax
from arithjax import InputError, frobenius_traces

MODELS = [[0, 0, 1, -1, 0], [0, 1, 1, 0, 0]]


def test_curves_vectors_matrices_and_fractions_are_models(gp):
    curves, expected = [gp.ellinit(model) for model in MODELS], frobenius_traces(MODELS, 9)
    for given in (
        curves,
        gp(curves),
        gp(MODELS),
        [gp(MODELS[0]), [gp(a) for a in MODELS[1]]],
        gp("[0, 0, 1, -1, 0; 0, 1, 1, 0, 0]"),
        [gp.ellinit(gp("[-1, 1/4]")), [0, 1, 0, 0, Fraction(1, 4)]],
    ):
        np.testing.assert_array_equal(frobenius_traces(given, gp(9)), expected)
    np.testing.assert_array_equal(frobenius_traces(curves[0], 9), expected[:1])
    assert arithjax.identify_traces(curves[0], gp(100))[0].label == "37a"


def test_paris_numbers_and_vectors_give_what_pythons_give(gp):
    traces, key = frobenius_traces(MODELS, 25).tolist(), jax.random.key(0)
    for function, arguments in [
        (arithjax.first_primes, [7]),
        (arithjax.character_values, [7, 3]),
        (lambda *bounds: arithjax.cremona_curves(*bounds).labels, [11, 14]),
        (lambda *shape: arithjax.sato_tate_traces(key, *shape), [2, 3]),
        (arithjax.twist_field, [traces, 3]),
        (arithjax.twist_image, [traces[0], 3]),
        (arithjax.family_image, [traces]),
        (lambda *given: [r.label for r in arithjax.identify_traces(*given)], [traces, 100]),
    ]:
        np.testing.assert_array_equal(function(*map(gp, arguments)), function(*arguments))


@pytest.mark.parametrize(
    "function",
    [
        lambda given: frobenius_traces(given, 5),
        lambda given: arithjax.twist_field(given, 2),
        lambda given: arithjax.twist_image(given, 2),
        arithjax.family_image,
        arithjax.identify_traces,
        arithjax.identify_curves,
        arithjax.first_primes,
        arithjax.read_curves,
    ],
)
def test_all_bad_input_is_an_input_error(gp, function):
    over_a_finite_field = gp.ellinit(MODELS[0], 5)
    ragged = [[1, 2], [1]], [np.zeros((2, 2)), np.zeros((2, 3))]
    texts = "text", [["1"] * 5], {1: 2}
    for given in (None, [[None] * 5], 1.5, gp("x"), over_a_finite_field, *ragged, *texts):
        with pytest.raises(InputError):
            function(given)
