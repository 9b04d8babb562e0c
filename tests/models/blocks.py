"""Comparing a tuned block with the plain one."""

import jax
import numpy as np

from arithjax.models.affine_field import AffineField
from arithjax.models.cnn import PlainBlock
from arithjax.models.tuned_block import TunedBlock

KEY = jax.random.key(0)


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def relative_error(found, expected):
    found, expected = (np.asarray(x, np.float64) for x in (found, expected))
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def trained_looking(block, x):
    """Variables away from their start, with scales of both signs."""
    shapes = jax.eval_shape(lambda: block.init(KEY, x, train=False))
    seeds = iter(range(100))
    variables = jax.tree.map(lambda leaf: 0.3 * normal(*leaf.shape, seed=next(seeds)), shapes)
    variables["batch_stats"]["norm"]["var"] = abs(variables["batch_stats"]["norm"]["var"]) + 0.5
    return variables


def outputs_statistics_and_gradients(block, variables, x, train):
    """An affine field has no gradient of its own."""
    is_field = isinstance(x, AffineField)

    def loss(params, values):
        inputs = AffineField(values, x.slopes, x.offsets) if is_field else values
        y, statistics = block.apply(
            variables | {"params": params}, inputs, train=train, mutable="batch_stats"
        )
        return (y * normal(*y.shape)).sum(), (y, statistics)

    differentiate = jax.jit(jax.grad(loss, (0,) if is_field else (0, 1), has_aux=True))
    gradients, (y, statistics) = differentiate(variables["params"], x.z if is_field else x)
    by_name = dict(zip(("params", "inputs"), gradients, strict=False))
    return {"outputs": y, "statistics": statistics} | by_name


def assert_equals_plain_block(x, train):
    variables = trained_looking(PlainBlock(12), x)
    plain, tuned = (
        outputs_statistics_and_gradients(block(12), variables, x, train)
        for block in (PlainBlock, TunedBlock)
    )
    if train:  # The normalisation cancels the bias, so its gradient is 0 up to rounding.
        for result in (plain, tuned):
            assert abs(result["params"]["conv"].pop("bias")).max() < 1e-4
    errors = jax.tree.map(relative_error, tuned, plain)
    assert max(jax.tree.leaves(errors)) < 1e-4, errors
