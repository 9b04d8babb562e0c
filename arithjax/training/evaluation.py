"""A trained model over a whole data set: its outputs and its saliency, each row exactly once."""

import math
import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from arithjax.models.affine_field import as_array
from arithjax.training.devices import (
    DEVICE_AXIS,
    compile_for_all_devices,
    own_positions,
    replicate,
)
from arithjax.training.pace import Pace
from arithjax.training.progress import progress_bar
from arithjax.training.task import Task, Variables

# Takes the total so far, the variables, a batch of rows and their positions, which run past the
# end for padding. Returns the new total.
_Accumulate = Callable[[jax.Array, Variables, jax.Array, jax.Array], jax.Array]


def make_predictor(task: Task, rows: Any, batch_size: int) -> Callable[[Variables], np.ndarray]:
    """A function from variables to the outputs on all ``rows``. It compiles on its first call."""

    def outputs(variables: Variables, batch: jax.Array) -> jax.Array:
        return task.outputs(variables, task.make_inputs(batch))

    def fill_in(
        total: jax.Array, variables: Variables, batch: jax.Array, positions: jax.Array
    ) -> jax.Array:
        found = outputs(variables, batch)
        positions, found = lax.all_gather((positions, found), DEVICE_AXIS, tiled=True)
        return total.at[positions].set(found.astype(total.dtype), mode="drop")

    def shape(variables: Variables) -> tuple[int, ...]:
        return (len(rows), *jax.eval_shape(outputs, variables, rows[:1]).shape[1:])

    return _over_batches(fill_in, shape, rows, batch_size, "predicting")


def predict(task: Task, variables: Variables, rows: Any, batch_size: int) -> np.ndarray:
    """The model's outputs, (rows, outputs)."""
    return make_predictor(task, rows, batch_size)(variables)


def make_saliency(
    task: Task, rows: Any, batch_size: int, subsets: np.ndarray, basis: np.ndarray | None = None
) -> Callable[[Variables], np.ndarray]:
    """A function from variables to the mean of |∂f/∂input| over each subset of the rows.

    ``subsets`` is a mask (rows, subsets), and the result is (subsets, *shape of one input).
    f is the logit, before the sigmoid. A model with several logits gives its largest, which is
    that of the class it predicts. A ``basis`` multiplies each gradient before its size is taken.
    """

    def in_basis(slopes: jax.Array) -> jax.Array:
        if basis is None:
            return slopes
        return jnp.matmul(slopes, basis.astype(slopes.dtype), precision="highest")

    def inputs(batch: jax.Array) -> jax.Array:
        return as_array(task.make_inputs(batch))

    def add_sums(
        total: jax.Array, variables: Variables, batch: jax.Array, positions: jax.Array
    ) -> jax.Array:
        # Outside training the examples do not interact, so the sum's gradient holds each one's.
        slopes = jax.grad(lambda x: task.outputs(variables, x).max(-1).sum())(inputs(batch))
        weights = jnp.asarray(subsets, slopes.dtype).at[positions].get(mode="fill", fill_value=0)
        sums = jnp.tensordot(weights.T, abs(in_basis(slopes)), 1, precision="highest")
        return total + lax.psum(sums, DEVICE_AXIS)

    shape = (subsets.shape[1], *jax.eval_shape(lambda x: in_basis(inputs(x)), rows[:1]).shape[1:])
    sums = _over_batches(add_sums, lambda _: shape, rows, batch_size, "saliency")
    return lambda variables: (sums(variables).T / subsets.sum(0)).T


def _over_batches(
    accumulate: _Accumulate,
    total_shape: Callable[[Variables], tuple[int, ...]],
    rows: Any,
    batch_size: int,
    activity: str,
) -> Callable[[Variables], np.ndarray]:
    """The place in the data and the total stay on the devices until the last batch is done."""
    count, devices = len(rows), jax.device_count()
    batch_size = math.ceil(min(batch_size, count) / devices) * devices
    rows, pace = replicate(rows), Pace()

    def on_batch(start: jax.Array, total: jax.Array, variables: Variables, rows: jax.Array) -> Any:
        positions = start + own_positions(batch_size)
        batch = rows[jnp.minimum(positions, count - 1)]
        return start + batch_size, accumulate(total, variables, batch, positions)

    shape = compiled = None

    def evaluate(variables: Variables) -> np.ndarray:
        nonlocal shape, compiled
        shape = shape or total_shape(variables)
        carried, variables = replicate(((np.int32(0), np.zeros(shape, np.float32)), variables))
        compiled = compiled or compile_for_all_devices(
            on_batch, *carried, variables, rows, donate=(0, 1)
        )
        done = 0
        with progress_bar(activity, count, transient=True) as bar:
            while done < count:
                burst = min(pace.burst_length(), math.ceil((count - done) / batch_size))
                started = time.perf_counter()
                for _ in range(burst):
                    carried = compiled(*carried, variables, rows)
                jax.block_until_ready(carried)
                pace.note(burst, time.perf_counter() - started, steps_left=0)
                bar.update(min(burst * batch_size, count - done))
                done += burst * batch_size
        return np.array(carried[1])

    return evaluate
