import functools
import math
import re

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import PartitionSpec

from arithjax import sato_tate_traces, twist_field
from arithjax.configs import traces1d, twist2d
from arithjax.encoders import twist_field as encoders
from arithjax.lfunctions import twists
from arithjax.models.affine_field import AffineField, as_array
from arithjax.models.cnn import PlainBlock
from arithjax.models.tuned_block import TunedBlock
from arithjax.runs.models import curve_learner
from arithjax.runs.settings import Settings
from arithjax.training.classification import BinaryClassification
from arithjax.training.devices import sharding
from arithjax.training.step import initial_state, train_step
from arithjax.training.task import Examples
from tests.models.blocks import (
    KEY,
    assert_equals_plain_block,
    normal,
    outputs_statistics_and_gradients,
    relative_error,
    trained_looking,
)


def task_of(config, **fields):
    settings = Settings.of(config.get_config().to_dict() | fields)
    return curve_learner(settings, 1, BinaryClassification(), 1000).task


def random_field(batch, *shape):
    return AffineField(normal(batch, shape[0]), normal(*shape, seed=1), normal(*shape, seed=2))


def twists_with_ties():
    """Zero traces give equal pixels."""
    traces = np.array([[0, 0, 0, 0, 0, 0, 1, -2, 3], [1, 2, 0, 0, 0, 0, 0, 0, 0]])
    return task_of(twist2d, num_primes=9).make_inputs(traces)


FIELDS = {
    "even": lambda: random_field(16, 6, 8, 2),
    "odd": lambda: random_field(37, 7, 5, 3),
    "1d": lambda: random_field(1, 25, 1),
    "ties": twists_with_ties,
}


@pytest.mark.parametrize(("name", "train"), [*((name, True) for name in FIELDS), ("odd", False)])
def test_the_folded_block_equals_the_plain_one(backend, name, train):
    assert_equals_plain_block(FIELDS[name](), train)


def test_in_bfloat16_it_is_as_accurate_as_the_plain_one(backend):
    x = task_of(twist2d, num_primes=20).make_inputs(sato_tate_traces(KEY, 16, 20))
    variables = trained_looking(PlainBlock(16), x)
    exact, *rounded = (
        outputs_statistics_and_gradients(block, variables, x, True)
        for block in (PlainBlock(16), PlainBlock(16, jnp.bfloat16), TunedBlock(16, jnp.bfloat16))
    )
    plain, folded = (jax.tree.map(relative_error, found, exact) for found in rounded)
    assert rounded[1]["outputs"].dtype == jnp.bfloat16
    assert folded["outputs"] < plain["outputs"] < 1e-2
    assert folded["params"]["conv"]["kernel"] < 1.2 * plain["params"]["conv"]["kernel"]


@pytest.mark.parametrize("config", [twist2d, traces1d])
def test_the_folded_input_is_the_twist_field(strict, config):
    traces = sato_tate_traces(KEY, 5, 33, within_hasse_bound=False)
    inputs = task_of(config, num_primes=33).make_inputs(traces)
    expected = twist_field(traces, 33) if config is twist2d else twist_field(traces, 1)[..., 0]
    assert isinstance(inputs, AffineField)
    np.testing.assert_allclose(as_array(inputs), expected, atol=2e-7)


@pytest.mark.parametrize(
    ("edited", "is_affine"),
    [
        (lambda z, chi: 3 * twists.twist(z, chi**2) - 1, True),
        (lambda z, chi: twists.twist(z + 1e-3 * z**3, chi), False),
        (lambda z, chi: twists.twist(jnp.clip(z, -1, 1), chi), False),
        (lambda z, chi: twists.twist(jnp.roll(z, 1, axis=-1), chi), False),
        (lambda z, chi: twists.twist(z, chi)[:, 1:], False),
    ],
    ids=["affine", "cubic", "clipped", "mixing rows", "fewer rows"],
)
def test_an_edited_twist_reaches_the_model(monkeypatch, edited, is_affine):
    monkeypatch.setattr(encoders, "twist", edited)
    traces = sato_tate_traces(KEY, 5, 33, within_hasse_bound=False)
    inputs = task_of(twist2d, num_primes=33).make_inputs(traces)
    expected = edited(twists.ELLIPTIC.normalise(traces), twists.character_values(33, 33))
    assert isinstance(inputs, AffineField) == is_affine
    np.testing.assert_allclose(as_array(inputs), expected, atol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_the_full_size_step_lowers_for_cuda_without_the_first_activation(monkeypatch, dtype):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    task = task_of(twist2d, dtype=dtype)
    examples = Examples(np.zeros((256, 100), np.int16), np.zeros(256, np.int8))
    step = jax.shard_map(
        functools.partial(train_step, task=task, seed=0, batch_size=256),
        mesh=sharding().mesh,
        in_specs=PartitionSpec(),
        out_specs=PartitionSpec(),
        check_vma=False,
    )
    state = jax.eval_shape(lambda: initial_state(task, examples, 0))
    traced = jax.jit(step).trace(state, examples, np.arange(256, dtype=np.int32))
    text = traced.lower(lowering_platforms=("cuda",)).as_text()
    sizes = {math.prod(map(int, s.split("x"))) for s in re.findall(r"tensor<([\dx]+)x\w", text)}
    assert max(sizes) == 256 // jax.device_count() * 50 * 50 * 128  # The second block's.
    assert text.count("stablehlo.convolution") == 3 * 4
    assert "callback" not in text
