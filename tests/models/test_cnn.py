import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import signal

from arithjax import twist_field
from arithjax.models.cnn import ConvNet, PlainBlock
from arithjax.models.dropout import GlobalDropout
from arithjax.models.pooling import max_pool
from arithjax.models.tiles import Tiling, from_points, to_points
from arithjax.models.tuned_block import TunedBlock
from arithjax.models.winograd import winograd_convolve
from tests.models.blocks import (
    KEY,
    assert_equals_plain_block,
    normal,
    outputs_statistics_and_gradients,
    relative_error,
    trained_looking,
)

# Rows of zero traces give equal pixels, and so ties in the pooling.
FIELD_WITH_TIES = twist_field(np.array([[0, 0, 0, 0, 0, 0, 1, -2], [1, 2, 0, 0, 0, 0, 0, 0]]), 9)


@pytest.mark.parametrize("train", [True, False])
@pytest.mark.parametrize(
    "x", [normal(3, 13, 25, 8), normal(4, 25, 16), FIELD_WITH_TIES], ids=["2d", "1d", "ties"]
)
def test_the_tuned_block_equals_the_plain_one(backend, x, train):
    assert_equals_plain_block(x, train)


def test_a_large_batch_goes_through_winograd_in_parts(monkeypatch):
    monkeypatch.setattr("arithjax.models.winograd._MOST_OUTPUTS", 1000)
    x = normal(6, 7, 5, 8)
    program = jax.make_jaxpr(lambda x: winograd_convolve(x, normal(3, 3, 8, 12), (7, 5)))(x)
    assert "scan" in str(program)
    assert_equals_plain_block(x, train=True)


def test_the_tuned_block_in_bfloat16_is_as_accurate_as_the_plain_one(backend):
    x = normal(8, 12, 12, 16)
    variables = trained_looking(PlainBlock(16), x)
    exact, plain, tuned = (
        outputs_statistics_and_gradients(block, variables, x, True)
        for block in (PlainBlock(16), PlainBlock(16, jnp.bfloat16), TunedBlock(16, jnp.bfloat16))
    )
    assert tuned["outputs"].dtype == jnp.bfloat16
    assert relative_error(tuned["outputs"], plain["outputs"]) < 1e-2
    assert (
        max(jax.tree.leaves(jax.tree.map(relative_error, tuned["statistics"], plain["statistics"])))
        < 1e-2
    )
    # Rounding changes some poolings' winners, so gradients differ by more in either block.
    assert relative_error(tuned["inputs"], exact["inputs"]) < 1.2 * relative_error(
        plain["inputs"], exact["inputs"]
    )


def test_both_networks_start_from_the_same_variables_and_agree():
    x = normal(4, 9, 9, 2)
    plain, tuned = (ConvNet(channels=(8, 8), tuned=tuned) for tuned in (False, True))
    variables, others = (jax.jit(lambda m=m: m.init(KEY, x, train=True))() for m in (plain, tuned))
    jax.tree.map(np.testing.assert_array_equal, variables, others)
    kernel = variables["params"]["block2"]["conv"]["kernel"]
    assert abs(kernel).max() == pytest.approx(72**-0.5, rel=0.01)
    found, expected = (
        jax.jit(lambda m=m: m.apply(variables, x, train=False))() for m in (tuned, plain)
    )
    assert relative_error(found, expected) < 1e-5


@pytest.mark.parametrize(("shape", "taps"), [((1, 100, 100, 2), 9), ((1, 100, 1), 3)])
def test_the_architecture_is_that_of_the_papers_tables(shape, taps):
    def run(x):
        return ConvNet().init_with_output(
            KEY, x, train=False, mutable=True, capture_intermediates=True
        )

    logits, variables = jax.eval_shape(run, jnp.zeros(shape))
    widths, rank = [shape[-1], 64, 128, 256, 512, 512], len(shape) - 2
    for i in range(1, 6):
        (output,) = variables["intermediates"][f"block{i}"]["__call__"]
        assert output.shape == (1, *[100 // 2**i] * rank, widths[i])
    convolutions = sum((taps * widths[i] + 3) * widths[i + 1] for i in range(5))
    head = (512 + 3) * 256 + 257
    assert sum(leaf.size for leaf in jax.tree.leaves(variables["params"])) == convolutions + head
    assert (logits.shape, logits.dtype) == ((1, 1), jnp.float32)


@pytest.mark.parametrize("even", [False, True])
@pytest.mark.parametrize("space", [(2, 3), (4, 5), (6, 18), (7, 50), (37,)])
def test_winograd_equals_direct_correlation(strict, space, even):
    x, kernel = normal(1, *space, 3), normal(*[3] * len(space), 3, 1, seed=1)
    kept = [size - size % 2 if even else size for size in space]
    expected = sum(
        signal.correlate(x[0, ..., c].astype(float), kernel[..., c, 0], "same") for c in range(3)
    )
    found = jax.jit(lambda x: winograd_convolve(x, kernel, kept))(x)[0, ..., 0]
    assert relative_error(found, expected[*map(slice, kept)]) < 1e-5


def test_the_maps_to_and_from_points_are_transposes(strict):
    tilings = [
        Tiling(np.array(normal(5, 4)), size=7, num_tiles=4, stride=2, margin=1),
        Tiling(np.array(normal(2, 7, seed=1)), size=9, num_tiles=2, stride=3),
    ]
    x, values = normal(2, 7, 9, 3, seed=2), normal(5, 2, 2, 4, 2, 3, seed=3)
    assert np.vdot(to_points(tilings, x), values) == pytest.approx(
        np.vdot(x, from_points(tilings, values)), rel=1e-4
    )


def test_pooling_breaks_ties_as_flax_does(strict):
    x = normal(2, 7, 6, 3).round()
    expected, expected_vjp = jax.vjp(lambda x: nn.max_pool(x, (2, 2), (2, 2)), x)
    found, found_vjp = jax.vjp(max_pool, x)
    np.testing.assert_array_equal(found, expected)
    np.testing.assert_array_equal(found_vjp(expected)[0], expected_vjp(expected)[0])


def test_dropout_keeps_the_mean_and_is_off_outside_training():
    x, dropout = jnp.ones((200, 100)), GlobalDropout(0.25)
    y = dropout.apply({}, x, train=True, rngs={"dropout": KEY})
    assert (y == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)
    np.testing.assert_array_equal(dropout.apply({}, x, train=False), x)
