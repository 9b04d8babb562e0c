"""The training loop that every experiment uses."""

import contextlib
import dataclasses
import functools
import logging
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from tqdm.contrib.logging import logging_redirect_tqdm

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.checkpoints import Checkpoints, Record
from arithjax.training.devices import compile_for_all_devices, replicate, require_even_shares
from arithjax.training.evaluation import make_predictor
from arithjax.training.interrupts import stop_requests
from arithjax.training.pace import Pace
from arithjax.training.progress import progress_bar
from arithjax.training.step import (
    TrainState,
    calibration_step,
    epoch_order,
    initial_state,
    train_step,
)
from arithjax.training.task import Examples, Task, Variables

logger = logging.getLogger("arithjax")


@dataclasses.dataclass(frozen=True)
class Schedule:
    """How long to train, and in what steps.

    Attributes:
        batch_size: over all devices. Each epoch leaves out a random, incomplete last batch.
        calibration_batches: training batches that refresh the running statistics after each epoch,
            with the parameters held. Those statistics otherwise lag behind the parameters.
    """

    seed: int
    num_epochs: int
    batch_size: int
    checkpoint_seconds: float = 300.0
    calibration_batches: int = 0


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

    ``monitored`` data sets are scored after each epoch, and never affect the training.
    """
    steps_per_epoch = _steps_per_epoch(len(examples.rows), schedule.batch_size)
    last_step = schedule.num_epochs * steps_per_epoch
    with contextlib.closing(Checkpoints(checkpoint_folder)) as checkpoints:
        sample = Examples(examples.rows[:1], examples.labels[:1])
        if checkpoints.latest_step is None:
            state, record = replicate(initial_state(task, sample, schedule.seed)), Record()
        else:
            if checkpoints.latest_step > last_step:
                raise InputError(
                    f"num_epochs is {schedule.num_epochs}, but {checkpoint_folder} has already "
                    f"trained for {checkpoints.latest_step / steps_per_epoch:.4g} epochs. Raise "
                    "num_epochs, or choose another --workdir."
                )
            state, record = checkpoints.restore(initial_state.eval_shape(task, sample, 0))
            logger.info("Resuming from step %s of %s.", f"{int(state.step):,}", f"{last_step:,}")
        if int(state.step) < last_step:
            state = _run(task, replicate(examples), monitored, schedule, state, record, checkpoints)
    return Trained(
        state.variables, record.history, last_step * schedule.batch_size / record.seconds
    )


def trained_variables(task: Task, sample: Examples, checkpoint_folder: Path) -> Variables:
    """The variables of the folder's latest checkpoint. Only the shapes of ``sample`` matter."""
    with contextlib.closing(Checkpoints(checkpoint_folder, read_only=True)) as checkpoints:
        if checkpoints.latest_step is None:
            raise InputError(
                f"{checkpoint_folder} holds no checkpoint yet. Let the run train first."
            )
        return checkpoints.restore(initial_state.eval_shape(task, sample, 0))[0].variables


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
    step_function = functools.partial(train_step, task=task, seed=seed, batch_size=batch_size)
    advance = compile_for_all_devices(step_function, state, examples, order(0), donate=(0,))
    calibrate = _calibrator(task, state, examples, order(0), schedule)
    scorers = {name: _scorer(task, state, data, batch_size) for name, data in monitored.items()}
    pace, saved_at = Pace(), time.monotonic()

    with (
        stop_requests() as stop,
        logging_redirect_tqdm([logger]) if logger.handlers else contextlib.nullcontext(),
        progress_bar("training", last_step * batch_size, step * batch_size) as bar,
    ):
        while step < last_step:
            epoch, position = divmod(step, steps_per_epoch)
            burst = min(pace.burst_length(), steps_per_epoch - position)
            started = time.perf_counter()
            for _ in range(burst):
                state = advance(state, examples, order(epoch))
            loss_sum = float(state.loss_sum)
            seconds = time.perf_counter() - started
            step += burst
            record.seconds += seconds
            bar.update(burst * batch_size)
            _require_finite(loss_sum, "loss", step, checkpoints)
            pace.note(burst, seconds, last_step - step)

            if step % steps_per_epoch == 0:
                state = calibrate(state, order(epoch))
                scores = {name: score(state.variables) for name, score in scorers.items()}
                _require_finite(scores, "held-out loss", step, checkpoints)
                state = _finish_epoch(task, state, steps_per_epoch, scores, record)
            stopping = stop.is_set()
            overdue = time.monotonic() - saved_at >= schedule.checkpoint_seconds
            if stopping or overdue or step == last_step:
                _require_finite(jax.device_get(state), "model", step, checkpoints)
                checkpoints.save(state, record)
                saved_at = time.monotonic()
            if stopping:
                raise RunStoppedError(f"Stopped and saved at step {step:,}. Run again to resume.")
    return state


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
    if not schedule.calibration_batches:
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
    task: Task, state: TrainState, examples: Examples, batch_size: int
) -> Callable[[Variables], dict[str, float]]:
    predictor = make_predictor(task, state.variables, examples.rows, batch_size)

    def score(variables: Variables) -> dict[str, float]:
        outputs, labels = jnp.asarray(predictor(variables)), jnp.asarray(examples.labels)
        loss = float(task.objective.losses(outputs, labels).mean())
        return {"loss": loss} | task.objective.metrics(task.objective.tally(outputs, labels))

    return score


def _finish_epoch(
    task: Task, state: TrainState, steps: int, scores: dict[str, dict[str, float]], record: Record
) -> TrainState:
    on_batches = {"loss": float(state.loss_sum) / steps} | task.objective.metrics(state.tally)
    scores = {"train": on_batches} | scores
    record.history.append({"epoch": len(record.history) + 1} | scores)
    summaries = (
        name + "".join(f" {metric} {value:.4f}" for metric, value in list(values.items())[:2])
        for name, values in scores.items()
    )
    logger.info("Epoch %d: %s.", len(record.history), ", ".join(summaries))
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
