import itertools

import jax
import numpy as np
import pytest

from arithjax import sato_tate_traces
from arithjax.lfunctions import trace_laws


def test_class_numbers_are_paris(gp):
    expected = [float(gp.qfbhclassno(n)) for n in range(1, 401)]
    np.testing.assert_allclose(trace_laws.hurwitz_class_numbers(400)[1:], expected)


@pytest.mark.parametrize("p", [5, 7, 13])
def test_the_laws_are_those_of_all_equations_modulo_p(p):
    models = np.array([[0, 0, 0, a, b] for a, b in itertools.product(range(p), repeat=2)])
    x, y = np.indices((p, p))
    traces = np.array([p - ((x**3 + a * x + b - y * y) % p == 0).sum() for *_, a, b in models])
    a = np.arange(traces.min(), traces.max() + 1)
    numbers = trace_laws.hurwitz_class_numbers(4 * p)
    shares = (traces[:, None] == a).mean(0)
    np.testing.assert_allclose(trace_laws.generic(p, a, numbers), shares, atol=1e-12)
    discriminants = -16 * (4 * models[:, 3] ** 3 + 27 * models[:, 4] ** 2) % p
    for power, law in ((2, trace_laws.square_discriminant), (3, trace_laws.cube_discriminant)):
        good = traces[np.isin(discriminants, np.arange(1, p) ** power % p), None] == a
        bad = traces[discriminants == 0, None] == a
        shares = (1 - 1 / p) * good.mean(0) + bad.mean(0) / p
        np.testing.assert_allclose(law(p, a, numbers), shares, atol=1e-12)


def test_the_law_of_the_fakes_is_that_of_their_sampler():
    traces, a = np.array(sato_tate_traces(jax.random.key(0), 20_000, 3))[:, 2], np.arange(-4, 5)
    np.testing.assert_allclose(
        (traces[:, None] == a).mean(0), trace_laws.sato_tate(5, a), atol=0.01
    )
