"""A trained model over a whole data set: its outputs and its saliency, each row exactly once."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.training.devices import (
    DEVICE_AXIS,
    compile_for_all_devices,
    own_positions,
    replicate,
)
from arithjax.training.progress import progress_bar
from arithjax.training.task import Task, Variables

# Takes the variables, a batch of rows and their positions, which run past the end for padding.
_BatchFunction = Callable[[Variables, jax.Array, jax.Array], jax.Array]


def make_predictor(task: Task, rows: Any, batch_size: int) -> Callable[[Variables], np.ndarray]:
    """A function from variables to the outputs on all ``rows``. It compiles on its first call."""

    def batch_outputs(variables: Variables, batch: jax.Array, _: jax.Array) -> jax.Array:
        outputs = task.outputs(variables, task.make_inputs(batch))
        return lax.all_gather(outputs, DEVICE_AXIS, tiled=True)

    batches = _over_batches(batch_outputs, rows, batch_size, "predicting")
    return lambda variables: np.concatenate(list(batches(variables)))[: len(rows)]


def predict(task: Task, variables: Variables, rows: Any, batch_size: int) -> np.ndarray:
    """The model's outputs, (rows, outputs)."""
    return make_predictor(task, rows, batch_size)(variables)


def make_saliency(
    task: Task, rows: Any, batch_size: int, subsets: np.ndarray
) -> Callable[[Variables], np.ndarray]:
    """A function from variables to the mean of |∂f/∂input| over each subset of the rows.

    ``subsets`` is a mask (rows, subsets), and the result is (subsets, *shape of one input).
    f is the logit, before the sigmoid. A model with several logits gives its largest, which is
    that of the class it predicts.
    """

    def batch_sums(variables: Variables, batch: jax.Array, positions: jax.Array) -> jax.Array:
        # Outside training the examples do not interact, so the sum's gradient holds each one's.
        slopes = jax.grad(lambda x: task.outputs(variables, x).max(-1).sum())(
            task.make_inputs(batch)
        )
        weights = jnp.asarray(subsets, slopes.dtype).at[positions].get(mode="fill", fill_value=0)
        return lax.psum(jnp.tensordot(weights.T, abs(slopes), 1, precision="highest"), DEVICE_AXIS)

    batches = _over_batches(batch_sums, rows, batch_size, "saliency")

    def means(variables: Variables) -> np.ndarray:
        sums = np.asarray(sum(part.astype(np.float64) for part in batches(variables)))
        return (sums.T / subsets.sum(0)).T

    return means


def _over_batches(
    function: _BatchFunction, rows: Any, batch_size: int, activity: str
) -> Callable[[Variables], Iterator[np.ndarray]]:
    count, devices = len(rows), jax.device_count()
    batch_size = math.ceil(min(batch_size, count) / devices) * devices
    rows = replicate(rows)

    def on_batch(variables: Variables, rows: jax.Array, start: jax.Array) -> jax.Array:
        positions = start + own_positions(batch_size)
        return function(variables, rows[jnp.minimum(positions, count - 1)], positions)

    compiled = None

    def batches(variables: Variables) -> Iterator[np.ndarray]:
        nonlocal compiled
        variables = replicate(variables)
        compiled = compiled or compile_for_all_devices(
            on_batch, variables, rows, replicate(np.int32(0))
        )
        with progress_bar(activity, count, transient=True) as bar:
            for start in range(0, count, batch_size):
                yield np.asarray(compiled(variables, rows, replicate(np.int32(start))))
                bar.update(min(batch_size, count - start))

    return batches
