"""The training state, and the pure step that advances it. All randomness is folded from it."""

import functools
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax import lax

from arithjax.training.devices import DEVICE_AXIS, from_first_device, own_positions
from arithjax.training.task import Examples, Task, Variables

_INITIALISATION, _ORDER, _DROPOUT = range(3)


class TrainState(NamedTuple):
    """``loss_sum`` and ``tally`` cover the batches of the current epoch."""

    step: jax.Array
    variables: Variables
    optimiser_state: Any
    loss_sum: jax.Array
    tally: jax.Array


@functools.partial(jax.jit, static_argnames=("task", "seed"))
def initial_state(task: Task, sample: Examples, seed: int) -> TrainState:
    """The state before the first step. Only the shapes of ``sample`` matter."""
    inputs = task.make_inputs(sample.rows)
    outputs, variables = task.model.init_with_output(
        _key(seed, _INITIALISATION), inputs, train=False
    )
    return TrainState(
        step=jnp.int32(0),
        variables=dict(variables),
        optimiser_state=task.optimiser.init(variables["params"]),
        loss_sum=jnp.float32(0),
        tally=jnp.zeros_like(task.objective.tally(outputs, sample.labels)),
    )


@functools.partial(jax.jit, static_argnames=("seed", "count"))
def epoch_order(seed: int, epoch: int, count: int) -> jax.Array:
    """The order in which an epoch visits the examples."""
    return jax.random.permutation(jax.random.fold_in(_key(seed, _ORDER), epoch), count)


def train_step(
    state: TrainState,
    examples: Examples,
    order: jax.Array,
    *,
    task: Task,
    seed: int,
    batch_size: int,
    follow_first_device: bool = False,
) -> TrainState:
    """One update from the next batch of ``order``, on every device at once.

    Each device finds the update from the same gradients. Where the optimiser amplifies rounding,
    as SOAP's eigenvectors do, unlike hosts must ``follow_first_device`` to keep one model.
    """
    batch = _batch(examples, order, state.step, batch_size)

    def mean_loss(params: Any) -> tuple[jax.Array, tuple[jax.Array, Variables]]:
        outputs, statistics = _forward(
            task, state.variables | {"params": params}, batch, seed, state.step
        )
        return task.objective.losses(outputs, batch.labels).mean(), (outputs, statistics)

    params = state.variables["params"]
    (loss, (outputs, statistics)), grads = jax.value_and_grad(mean_loss, has_aux=True)(params)
    loss, grads = lax.pmean((loss, grads), DEVICE_AXIS)
    updates, optimiser_state = task.optimiser.update(grads, state.optimiser_state, params)
    if follow_first_device:
        updates = from_first_device(updates)
    return TrainState(
        step=state.step + 1,
        variables=state.variables | statistics | {"params": optax.apply_updates(params, updates)},
        optimiser_state=optimiser_state,
        loss_sum=state.loss_sum + loss,
        tally=state.tally + lax.psum(task.objective.tally(outputs, batch.labels), DEVICE_AXIS),
    )


def calibration_step(
    variables: Variables,
    step: jax.Array,
    examples: Examples,
    order: jax.Array,
    *,
    task: Task,
    seed: int,
    batch_size: int,
) -> tuple[Variables, jax.Array]:
    """Move the running statistics towards those of one more batch, with the parameters held."""
    batch = _batch(examples, order, step, batch_size)
    return variables | _forward(task, variables, batch, seed, step)[1], step + 1


def _batch(examples: Examples, order: jax.Array, step: jax.Array, batch_size: int) -> Examples:
    chosen = order[step % (len(order) // batch_size) * batch_size + own_positions(batch_size)]
    return Examples(examples.rows[chosen], examples.labels[chosen])


def _forward(
    task: Task, variables: Variables, batch: Examples, seed: int, step: jax.Array
) -> tuple[jax.Array, Variables]:
    step_key = jax.random.fold_in(_key(seed, _DROPOUT), step)
    rngs = {"dropout": jax.random.fold_in(step_key, lax.axis_index(DEVICE_AXIS))}
    outputs, statistics = task.model.apply(
        variables, task.make_inputs(batch.rows), train=True, rngs=rngs, mutable=["batch_stats"]
    )
    return outputs, lax.pmean(dict(statistics), DEVICE_AXIS)


def _key(seed: int, purpose: int) -> jax.Array:
    return jax.random.fold_in(jax.random.key(seed), purpose)
