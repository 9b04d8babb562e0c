"""The training loop that every experiment uses."""

import contextlib
import functools
import logging
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from tqdm.contrib.logging import logging_redirect_tqdm

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.checkpoints import Checkpoints, Record
from arithjax.training.devices import (
    compile_for_all_devices,
    forget_old_programs,
    replicate,
    require_even_shares,
)
from arithjax.training.evaluation import make_predictor
from arithjax.training.hosts import from_all_hosts, on_first_host
from arithjax.training.interrupts import stop_requests
from arithjax.training.pace import Pace
from arithjax.training.progress import progress_bar
from arithjax.training.schedule import Schedule, epochs_since_best
from arithjax.training.step import (
    TrainState,
    calibration_step,
    epoch_order,
    initial_state,
    train_step,
)
from arithjax.training.task import Examples, Objective, Task, Variables

logger = logging.getLogger("arithjax")

_BEST = "best"  # With patience, this collection holds the variables of the best epoch.


class Trained(NamedTuple):
    """``history`` has the loss and metrics of each epoch, under "train" and each monitored name."""

    variables: Variables
    history: list[dict[str, Any]]
    examples_per_second: float


def train(
    task: Task,
    examples: Examples,
    monitored: Mapping[str, Examples],
    schedule: Schedule,
    checkpoint_folder: Path,
) -> Trained:
    """Train on all devices, from the folder's latest checkpoint if it has one.

    ``monitored`` data sets are scored after each epoch, and never affect the steps taken.
    """
    forget_old_programs()
    steps_per_epoch = _steps_per_epoch(len(examples.rows), schedule.batch_size)
    last_step = schedule.num_epochs * steps_per_epoch
    checkpoints = Checkpoints(checkpoint_folder)
    start = functools.partial(_initial_state, task, examples, schedule)
    if (saved_step := checkpoints.latest_step) is None:
        state, record = replicate(start()), Record()
    elif saved_step > last_step:
        raise InputError(
            f"num_epochs is {schedule.num_epochs}, but {checkpoint_folder} has already trained for "
            f"{saved_step / steps_per_epoch:.4g} epochs. Raise num_epochs, or choose another "
            "--workdir."
        )
    else:
        state, record = checkpoints.restore(jax.eval_shape(start))
        logger.info("Resuming from step %s of %s.", f"{int(state.step):,}", f"{last_step:,}")
    if int(state.step) < last_step and not schedule.is_out_of_patience(record.history):
        state = _run(task, replicate(examples), monitored, schedule, state, record, checkpoints)
    speed = int(state.step) * schedule.batch_size / record.seconds
    return Trained(_chosen_variables(state), record.history, speed)


def trained_variables(
    task: Task, sample: Examples, schedule: Schedule, checkpoint_folder: Path
) -> Variables:
    """The variables of the folder's latest checkpoint. Only the shapes of ``sample`` matter."""
    checkpoints = Checkpoints(checkpoint_folder, read_only=True)
    if checkpoints.latest_step is None:
        raise InputError(f"{checkpoint_folder} holds no checkpoint yet. Let the run train first.")
    like = jax.eval_shape(lambda: _initial_state(task, sample, schedule))
    return _chosen_variables(checkpoints.restore(like)[0])


def _initial_state(task: Task, examples: Examples, schedule: Schedule) -> TrainState:
    state = initial_state(task, Examples(examples.rows[:1], examples.labels[:1]), schedule.seed)
    return _remember_as_best(state) if schedule.patience else state


def _remember_as_best(state: TrainState) -> TrainState:
    current = {name: tree for name, tree in state.variables.items() if name != _BEST}
    return state._replace(variables=current | {_BEST: _copy(current)})


@jax.jit
def _copy(tree: Any) -> Any:
    return jax.tree.map(jnp.copy, tree)


def _chosen_variables(state: TrainState) -> Variables:
    return state.variables.get(_BEST, state.variables)


def _run(
    task: Task,
    examples: Examples,
    monitored: Mapping[str, Examples],
    schedule: Schedule,
    state: TrainState,
    record: Record,
    checkpoints: Checkpoints,
) -> TrainState:
    seed, batch_size, count = schedule.seed, schedule.batch_size, len(examples.rows)
    steps_per_epoch = count // batch_size
    step, last_step = int(state.step), schedule.num_epochs * steps_per_epoch
    order = functools.lru_cache(1)(lambda epoch: replicate(epoch_order(seed, epoch, count)))
    advance = make_stepper(task, schedule, state, examples, order(0))
    calibrate = _calibrator(task, state, examples, order(0), schedule)
    scorers = {name: _scorer(task, data, schedule) for name, data in monitored.items()}
    pace, saved_at, burst = Pace(), time.monotonic(), 1

    with (
        stop_requests() as stop,
        logging_redirect_tqdm([logger]) if logger.handlers else contextlib.nullcontext(),
        progress_bar(
            "training", last_step * batch_size, step * batch_size, transient=schedule.small_model
        ) as bar,
    ):
        while step < last_step:
            epoch, position = divmod(step, steps_per_epoch)
            burst = min(burst, steps_per_epoch - position)
            started = time.perf_counter()
            state = advance(state, order(epoch), burst)
            loss_sum = float(state.loss_sum)
            seconds = time.perf_counter() - started
            step += burst
            record.seconds += seconds
            bar.update(burst * batch_size)
            _require_finite(loss_sum, "loss", step, checkpoints)
            pace.note(burst, seconds, last_step - step)

            if step % steps_per_epoch == 0:
                state = _as_on_first_host(calibrate(state, order(epoch)))
                scores = {name: score(state.variables) for name, score in scorers.items()}
                _require_finite(scores, "held-out loss", step, checkpoints)
                state = _finish_epoch(task, schedule, state, steps_per_epoch, scores, record)
                if schedule.is_out_of_patience(record.history):
                    last_step = step
            # Clocks and signals differ between hosts, which must all take the same steps.
            overdue = time.monotonic() - saved_at >= schedule.checkpoint_seconds
            votes = from_all_hosts(stop.is_set(), overdue, pace.burst_length())
            stopping, overdue, burst = votes.max(0).tolist()
            if stopping or overdue or step == last_step:
                _require_finite(jax.device_get(state), "model", step, checkpoints)
                checkpoints.save(state, record)
                saved_at = time.monotonic()
                stopping = from_all_hosts(stop.is_set()).any()
            if stopping:
                raise RunStoppedError(f"Stopped and saved at step {step:,}. Run again to resume.")
    if stop.is_set():  # Since the last vote.
        raise RunStoppedError(f"Stopped and saved at step {step:,}. Run again to resume.")
    return state


def _as_on_first_host(state: TrainState) -> TrainState:
    """Unlike processors round differently, so their copies of the state would drift apart."""
    return replicate(jax.device_get(state)) if jax.process_count() > 1 else state


def make_stepper(
    task: Task, schedule: Schedule, state: TrainState, examples: Examples, order: jax.Array
) -> Callable[[TrainState, jax.Array, int], TrainState]:
    """Compile a function that takes a number of steps from a state, which it uses up."""
    step = functools.partial(
        train_step,
        task=task,
        seed=schedule.seed,
        batch_size=schedule.batch_size,
        follow_first_device=schedule.small_model and jax.process_count() > 1,
    )
    if schedule.small_model:

        def loop(state: TrainState, examples: Examples, order: jax.Array, count: jax.Array) -> Any:
            return lax.fori_loop(0, count, lambda _, state: step(state, examples, order), state)

        counts = functools.lru_cache(8)(lambda count: replicate(np.int32(count)))
        many = compile_for_all_devices(loop, state, examples, order, counts(1), donate=(0,))
        return lambda state, order, count: many(state, examples, order, counts(count))

    one = compile_for_all_devices(step, state, examples, order, donate=(0,))

    def advance(state: TrainState, order: jax.Array, count: int) -> TrainState:
        for _ in range(count):
            state = one(state, examples, order)
        return state

    return advance


def _steps_per_epoch(count: int, batch_size: int) -> int:
    require_even_shares(batch_size)
    if batch_size > count:
        raise InputError(
            f"batch_size {batch_size:,} exceeds the {count:,} training examples. Lower it, or use "
            "more data."
        )
    return count // batch_size


def _calibrator(
    task: Task, state: TrainState, examples: Examples, order: jax.Array, schedule: Schedule
) -> Callable[[TrainState, jax.Array], TrainState]:
    if not schedule.calibration_batches or "batch_stats" not in state.variables:
        return lambda state, _: state
    function = functools.partial(
        calibration_step, task=task, seed=schedule.seed, batch_size=schedule.batch_size
    )
    refresh = compile_for_all_devices(function, state.variables, state.step, examples, order)

    def calibrate(state: TrainState, order: jax.Array) -> TrainState:
        variables, step = state.variables, state.step
        for _ in range(schedule.calibration_batches):
            variables, step = refresh(variables, step, examples, order)
        return state._replace(variables=variables)

    return calibrate


def _scorer(
    task: Task, examples: Examples, schedule: Schedule
) -> Callable[[Variables], dict[str, float]]:
    predictor = make_predictor(task, examples.rows, schedule.scoring_batch)

    def score(variables: Variables) -> dict[str, float]:
        loss, tally = _loss_and_tally(task.objective, predictor(variables), examples.labels)
        own = {"loss": float(loss)} | task.objective.metrics(tally)
        return on_first_host(lambda: own)  # Its last bit can decide whether training goes on.

    return score


@functools.partial(jax.jit, static_argnums=0)
def _loss_and_tally(objective: Objective, outputs: Any, labels: Any) -> tuple[jax.Array, jax.Array]:
    return objective.losses(outputs, labels).mean(), objective.tally(outputs, labels)


def _finish_epoch(
    task: Task,
    schedule: Schedule,
    state: TrainState,
    steps: int,
    scores: dict[str, dict[str, float]],
    record: Record,
) -> TrainState:
    on_batches = {"loss": float(state.loss_sum) / steps} | task.objective.metrics(state.tally)
    scores = {"train": on_batches} | scores
    record.history.append({"epoch": len(record.history) + 1} | scores)
    if not schedule.small_model:
        summaries = (
            name + "".join(f" {metric} {value:.4f}" for metric, value in list(values.items())[:2])
            for name, values in scores.items()
        )
        logger.info("Epoch %d: %s.", len(record.history), ", ".join(summaries))
    if schedule.patience and not epochs_since_best(record.history):
        state = _remember_as_best(state)
    loss_sum, tally = replicate(jax.tree.map(np.zeros_like, (state.loss_sum, state.tally)))
    return state._replace(loss_sum=loss_sum, tally=tally)


def _require_finite(values: Any, name: str, step: int, checkpoints: Checkpoints) -> None:
    if all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(values)):
        return
    latest = checkpoints.latest_step
    kept = (
        "No checkpoint was saved yet."
        if latest is None
        else (f"The last good checkpoint, of step {latest:,}, is kept.")
    )
    raise RunStoppedError(
        f"The {name} became non-finite by step {step:,}, so training stopped. {kept} "
        "Try a lower learning_rate or dtype float32, in another --workdir."
    )
