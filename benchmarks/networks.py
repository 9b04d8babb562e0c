"""Our networks, through the trainer's own step and evaluators. They start from the traces."""

import functools
from typing import Any

import jax
import numpy as np
import optax

from arithjax.configs import traces1d, twist2d
from arithjax.lfunctions.sato_tate import sato_tate_traces
from arithjax.models import mlp
from arithjax.runs.models import curve_learner
from arithjax.runs.settings import Settings
from arithjax.training.classification import BinaryClassification
from arithjax.training.devices import replicate
from arithjax.training.evaluation import make_predictor, make_saliency
from arithjax.training.regression import SquaredError
from arithjax.training.schedule import Schedule
from arithjax.training.step import TrainState, epoch_order, initial_state
from arithjax.training.task import Examples, Task
from arithjax.training.trainer import make_stepper
from benchmarks.measure import Work


def cnn_task(dimensions: int, size: int, dtype: str, tuned: bool = True) -> Task:
    config = (twist2d if dimensions == 2 else traces1d).get_config()
    config.update(num_primes=size, dtype=dtype, tuned=tuned)
    objective = BinaryClassification(config.positive_weight)
    return curve_learner(Settings.of(config.to_dict()), 1, objective, config.batch_size).task


def random_examples(count: int, size: int) -> Examples:
    return Examples(sato_tate_traces(jax.random.key(0), count, size), np.arange(count) % 2)


def first_state(task: Task, examples: Examples) -> TrainState:
    return initial_state(task, Examples(examples.rows[:1], examples.labels[:1]), 0)


def cnn(
    activity: str, dimensions: int, size: int, dtype: str, batch: int, steps: int, tuned: bool
) -> Work:
    task, examples = cnn_task(dimensions, size, dtype, tuned), random_examples(batch * steps, size)
    if activity == "training":
        return training(task, examples, Schedule(0, 1, batch), steps)
    variables = first_state(task, examples).variables
    if activity == "inference":
        return functools.partial(make_predictor(task, examples.rows, batch), variables)
    everything = np.ones((batch * steps, 1), bool)
    return functools.partial(make_saliency(task, examples.rows, batch, everything), variables)


def perceptron(name: str, batch: int, steps: int) -> Work:
    task = Task(mlp.PaperMLP(getattr(mlp, name)), lambda x: x, SquaredError(), optax.adam(1e-3))
    rows = np.random.default_rng(0).normal(size=(batch * steps, 30)).astype(np.float32)
    schedule = Schedule(0, 1, batch, small_model=True)
    return training(task, Examples(rows, rows.sum(1)), schedule, steps)


def training(task: Task, examples: Examples, schedule: Schedule, steps: int) -> Work:
    state = first_state(task, examples)
    state, examples, order = replicate((state, examples, epoch_order(0, 0, len(examples.rows))))
    advance: Any = None

    def work() -> TrainState:
        nonlocal state, advance
        advance = advance or make_stepper(task, schedule, state, examples, order)
        with jax.transfer_guard_host_to_device("allow" if schedule.small_model else "disallow"):
            state = jax.block_until_ready(advance(state, order, steps))
        return state

    return work
