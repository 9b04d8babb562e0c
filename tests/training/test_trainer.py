import dataclasses
import itertools
import logging
import os
import signal

import flax.linen as nn
import jax
import numpy as np
import optax
import psutil
import pytest

from arithjax.errors import InputError, RunStoppedError
from arithjax.models.affine_field import as_array
from arithjax.training import trainer
from arithjax.training.checkpoints import Checkpoints
from arithjax.training.pace import Pace
from arithjax.training.schedule import Schedule
from arithjax.training.step import epoch_order
from tests.training.toy import BATCH, TASK, TRAIN, everything, fit, toy_examples, toy_task


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return fit(tmp_path_factory.mktemp("unbroken"), 3)


def assert_same_run(found, expected):
    jax.tree.map(np.testing.assert_array_equal, found.variables, expected.variables)
    assert found.history == expected.history


def saved_steps(folder):
    return sorted(int(path.name) for path in folder.iterdir())


def test_it_learns(unbroken):
    first, last = unbroken.history[0], unbroken.history[-1]
    assert last["train"]["loss"] < first["train"]["loss"]
    assert last["train"]["f1"] > 0.85
    assert [entry["epoch"] for entry in unbroken.history] == [1, 2, 3]


def test_bfloat16_learns_alike_with_float32_parameters(tmp_path, unbroken):
    trained = fit(tmp_path, 3, toy_task(dtype="bfloat16"))
    assert {leaf.dtype for leaf in jax.tree.leaves(trained.variables)} == {np.dtype("float32")}
    losses = [run.history[0]["train"]["loss"] for run in (trained, unbroken)]
    assert losses[0] != losses[1]
    assert losses[0] == pytest.approx(losses[1], rel=0.05)


@pytest.mark.parametrize("hosts", [1, 2])
def test_four_devices_compute_what_one_does(python, tmp_path, free_address, hosts):
    devices = {"JAX_NUM_CPU_DEVICES": str(4 // hosts), "JAX_PLATFORMS": "cpu"}
    peers = [[]] if hosts == 1 else [[address, i] for address in [free_address()] for i in (0, 1)]
    processes = [python("-m", "tests.training.toy", tmp_path, *own, **devices) for own in peers]
    on_one = everything(tmp_path / "one", TASK)
    for process in processes:
        assert process.wait(300) == 0, process.communicate()[1]
    for tuned, host in itertools.product((True, False), range(hosts)):
        on_four = np.load(tmp_path / f"4 devices, host {host}, tuned={tuned}.npz").values()
        for found, expected in zip(on_four, on_one, strict=True):
            np.testing.assert_allclose(found, expected, rtol=1e-3, atol=2e-5)

    # What four devices saved, one resumes.
    resumed, direct = fit(tmp_path / "tuned=True", 3), fit(tmp_path / "one", 3)
    assert resumed.history[2]["test"] == pytest.approx(direct.history[2]["test"], rel=1e-3)


def test_more_epochs_continue_bit_for_bit_and_fewer_are_refused(tmp_path, unbroken):
    fit(tmp_path, 1)
    assert_same_run(fit(tmp_path, 3), unbroken)
    with pytest.raises(InputError, match=r"num_epochs is 2, .* already trained for 3 epochs"):
        fit(tmp_path, 2)
    assert_same_run(fit(tmp_path, 3), unbroken)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_mid_epoch_and_the_run_resumes_exactly(
    tmp_path, unbroken, monkeypatch, number
):
    handler = signal.getsignal(number)
    with monkeypatch.context() as patch:
        patch.setattr(Pace, "note", lambda *_: os.kill(os.getpid(), number))
        with pytest.raises(RunStoppedError, match="saved at step 1"):
            fit(tmp_path, 3)
    assert signal.getsignal(number) == handler
    assert_same_run(fit(tmp_path, 3), unbroken)


def test_checkpoints_come_by_elapsed_time_and_at_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(Pace, "burst_length", lambda _: 1)
    fit(tmp_path / "often", 1, checkpoint_seconds=0)
    fit(tmp_path / "seldom", 1, checkpoint_seconds=1e6)
    assert saved_steps(tmp_path / "often") == [3, 4]
    assert saved_steps(tmp_path / "seldom") == [4]


@pytest.mark.parametrize("fault", ["loss", "model"])
def test_a_non_finite_value_stops_the_run_and_keeps_the_last_good_checkpoint(
    tmp_path, monkeypatch, fault
):
    monkeypatch.setattr(Pace, "burst_length", lambda _: 1)
    task, examples = TASK, TRAIN._replace(rows=TRAIN.rows.copy())
    if fault == "loss":
        examples.rows[epoch_order(0, 0, 70)[2 * BATCH]] = np.nan
    else:  # The third step's loss is finite, and its update is not.
        task = dataclasses.replace(TASK, optimiser=optax.sgd(lambda step: 0.01 / (step - 2) ** 2))
    with pytest.raises(
        RunStoppedError, match=f"{fault} became non-finite by step 3.*of step 2, is kept"
    ):
        fit(tmp_path, 2, task, examples, checkpoint_seconds=0)
    assert Checkpoints(tmp_path).latest_step == 2
    variables = trainer.trained_variables(task, TRAIN, Schedule(0, 2, BATCH), tmp_path)
    assert all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(variables))


def test_calibration_brings_the_statistics_to_those_of_the_final_parameters(tmp_path, unbroken):
    calibrated = fit(tmp_path, 3, calibration_batches=80).variables
    jax.tree.map(np.testing.assert_array_equal, calibrated["params"], unbroken.variables["params"])
    inputs = as_array(TASK.make_inputs(TRAIN.rows))
    y = nn.Conv(8, (3, 3)).apply({"params": calibrated["params"]["block1"]["conv"]}, inputs)
    errors = [
        abs(variables["batch_stats"]["block1"]["norm"]["var"] / y.var((0, 1, 2)) - 1).max()
        for variables in (calibrated, unbroken.variables)
    ]
    assert errors[0] < 0.06 and errors[1] > 0.3


def test_order_and_randomness_come_from_the_seed(tmp_path, unbroken):
    orders = [epoch_order(seed, epoch, 70).tolist() for seed, epoch in [(0, 0), (0, 1), (1, 0)]]
    assert all(sorted(order) == list(range(70)) for order in orders)
    assert len(set(map(tuple, orders))) == 3
    assert fit(tmp_path, 1, seed=1).history[0] != unbroken.history[0]


def test_many_fits_do_not_pile_up_compiled_programs(tmp_path, monkeypatch):
    monkeypatch.setattr("arithjax.training.devices._MOST_PROGRAMS", 0)
    counts = []
    for seed in range(2):
        fit(tmp_path / str(seed), 1, seed=seed)
        counts.append(len(jax.devices()[0].client.live_executables()))
    assert counts[1] <= counts[0]


def test_steps_take_nothing_from_the_host(tmp_path, monkeypatch):
    compile_step, calls = trainer.compile_for_all_devices, []

    def guarded(*args, **kwargs):
        step = compile_step(*args, **kwargs)

        def call(*values):
            calls.append(1)
            with jax.transfer_guard("disallow_explicit"):
                return step(*values)

        return call

    monkeypatch.setattr(trainer, "compile_for_all_devices", guarded)
    fit(tmp_path, 2)
    assert len(calls) == 8


@pytest.mark.parametrize(("steps_left", "warnings"), [(100_000, 1), (100, 0)])
def test_a_run_of_hours_is_announced_once(monkeypatch, steps_left, warnings):
    messages = []
    monkeypatch.setattr(
        logging.getLogger("arithjax"), "warning", lambda text, *a: messages.append(text % a)
    )
    pace = Pace()
    for seconds in (9, 7, 1.8, 1.8, 1.8):
        pace.note(1, seconds, steps_left)
    assert len(messages) == warnings
    assert all("50.0 more hours" in message and ":quick" in message for message in messages)


def test_a_batch_larger_than_the_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="exceeds the 10 training examples"):
        fit(tmp_path, 1, examples=toy_examples(10, 0))


def test_a_batch_larger_than_memory_is_refused_on_the_cpu(tmp_path, monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "cpu")
    memory = psutil.virtual_memory()
    monkeypatch.setattr("psutil.virtual_memory", lambda: memory._replace(total=1000))
    with pytest.raises(InputError, match="Lower batch_size"):
        fit(tmp_path, 1)
