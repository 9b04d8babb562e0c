"""Real processes that are killed, run out of disk, or share a run."""

import json
import os
import shutil
import subprocess
import sys
import time

import jax
import numpy as np
import orbax.checkpoint as ocp
import pytest

from arithjax import InputError, predict_traces, train_and_evaluate
from tests.experiments.small import small_config, small_flags

EPOCHS = 5
SETTINGS = {"num_epochs": EPOCHS, "checkpoint_seconds": 0.0, "max_saliency_curves": 0}
FLAGS = [*small_flags("traces1d"), *(f"--config.{k}={v}" for k, v in SETTINGS.items())]
TRACES = np.array([[-2, -1, 1, -2, 1, 4, -2, 0, -1, 0, 7, 3]])
LIMITED = """import resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
from arithjax.cli import main
sys.exit(main(sys.argv[1:]))"""


def train(folder, **changes):
    settings = SETTINGS | {"checkpoint_seconds": 300.0} | changes
    return train_and_evaluate(small_config("traces1d", **settings), folder)


def steps(folder):
    return sorted(int(p.name) for p in folder.glob("checkpoints/*") if p.name.isdecimal())


def wait_for(condition, process):
    deadline = time.monotonic() + 200
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        assert time.monotonic() < deadline
        time.sleep(0.001)


def assert_same(folder, other):
    first, second = (json.loads((run / "results.json").read_text()) for run in (folder, other))
    assert (first["history"], first["test"]) == (second["history"], second["test"])
    jax.tree.map(np.testing.assert_array_equal, *(arrays(run) for run in (folder, other)))


def arrays(folder):
    return ocp.StandardCheckpointer().restore(folder / f"checkpoints/{steps(folder)[-1]}/state")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train(folder, checkpoint_seconds=0.0)
    return folder


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    """Drawing them takes longer than these runs train, and test_runs.py checks them."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)


def test_sigkill_during_a_save_and_after_one_changes_nothing(python, tmp_path, unbroken):
    (tmp_path / "notes.txt").write_text("mine")
    moments = [
        lambda: steps(tmp_path) and any(tmp_path.glob("checkpoints/*tmp*")),
        lambda: steps(tmp_path)[-1] > reached + 20,
    ]
    for moment in moments:
        reached = max(steps(tmp_path), default=0)
        process = python("-m", "arithjax", "run", "traces1d", *FLAGS, "--workdir", tmp_path)
        wait_for(moment, process)
        process.kill()
        process.communicate()
    assert steps(tmp_path)[-1] < steps(unbroken)[-1]
    train(tmp_path)
    assert_same(tmp_path, unbroken)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not list(tmp_path.glob("checkpoints/*tmp*"))


@pytest.mark.parametrize("pattern", ["state/**/d/*", "record/metadata"])
def test_a_damaged_checkpoint_falls_back_and_says_so(cli, tmp_path, unbroken, pattern):
    copy = shutil.copytree(unbroken, tmp_path / "copy")
    (copy / "results.json").unlink()
    before, latest = steps(copy)
    for path in copy.glob(f"checkpoints/{latest}/{pattern}"):
        path.write_bytes(path.read_bytes().replace(b"1", b"2").replace(b"\x01", b"\x02"))
    code, _, messages = cli("run", "traces1d", *FLAGS, "--workdir", copy)
    assert code == 0 and f"Falling back to the checkpoint of step {before}" in messages
    assert_same(copy, unbroken)


def test_with_no_sound_checkpoint_nothing_is_removed(tmp_path, unbroken):
    copy = shutil.copytree(unbroken, tmp_path / "copy")
    for path in copy.glob("checkpoints/*/record/metadata"):
        path.write_text("")
    with pytest.raises(InputError, match=r"No checkpoint .* can be read"):
        train(copy, num_epochs=EPOCHS + 1)
    assert steps(copy) == steps(unbroken)


def test_a_full_disk_leaves_the_last_checkpoint_whole(python, tmp_path, unbroken):
    train(tmp_path, num_epochs=1)
    kept, logit = steps(tmp_path), predict_traces(tmp_path, TRACES)["logit"]
    process = python("-c", LIMITED, "run", "traces1d", *FLAGS, "--workdir", tmp_path)
    messages = process.communicate()[1]
    assert process.returncode == 1 and f"step {kept[-1]} is whole. Make room" in messages
    assert "Traceback" not in messages and steps(tmp_path) == kept
    assert predict_traces(tmp_path, TRACES)["logit"] == logit
    train(tmp_path)
    assert_same(tmp_path, unbroken)


def test_a_run_outlives_its_reader_and_ignores_the_users_jax_settings(
    cli, tmp_path, unbroken, monkeypatch
):
    """As in `JAX_ENABLE_X64=1 arithjax run ... 2>&1 | head -0`, on a run that had begun."""
    train(tmp_path, num_epochs=1)
    reader, writer = os.pipe()
    os.close(reader)
    with (
        os.fdopen(os.dup(writer), "w") as output,
        os.fdopen(writer, "w", buffering=1) as messages,
        monkeypatch.context() as patch,
        jax.enable_x64(True),
        jax.default_prng_impl("rbg"),
    ):
        patch.setattr(sys, "stdout", output)
        patch.setattr(sys, "stderr", messages)
        flags = [*FLAGS, "--config.checkpoint_seconds=300", "--workdir", tmp_path]
        assert cli("run", "traces1d", *flags)[0] == 0
        logit = predict_traces(tmp_path, TRACES)["logit"]
    assert_same(tmp_path, unbroken)
    assert logit == predict_traces(unbroken, TRACES)["logit"]


def test_a_folder_of_a_later_format_is_refused(tmp_path, unbroken):
    manifest = json.loads((unbroken / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(InputError, match="later arithjax"):
        train(tmp_path)


def test_two_hosts_lose_one_resume_and_compute_what_one_does(
    python, tmp_path, unbroken, free_address
):
    def start(*flags):
        peers = [f"--coordinator={free_address()}", "--num-processes=2"]
        # The second host names another folder, which shows that it never touches the disk.
        return [
            python(
                *("-m", "arithjax", "run", "traces1d", *FLAGS, *peers, f"--process-id={i}"),
                *(*flags, "--config.num_epochs=2", f"--workdir={tmp_path / str(i)}"),
                JAX_PLATFORMS="cpu",
            )
            for i in range(2)
        ]

    first, second = start()
    wait_for(lambda: steps(tmp_path / "0"), first)
    second.kill()
    messages = first.communicate(timeout=100)[1]
    assert first.returncode == 1 and "Another process" in messages and "Traceback" not in messages

    hosts = start("--config.checkpoint_seconds=300")
    (output, messages), (other_output, _) = (host.communicate(timeout=200) for host in hosts)
    assert [host.returncode for host in hosts] == [0, 0] and "Resuming from step" in messages
    assert not other_output and not (tmp_path / "1").exists()
    found, expected = (
        json.loads((run / "results.json").read_text()) for run in (tmp_path / "0", unbroken)
    )
    assert json.loads(output)["test"] == found["test"] and len(found["devices"]) == 2
    for split in ("train", "validation"):  # Later epochs drift apart, from rounding under Adam.
        assert found["history"][0][split] == pytest.approx(expected["history"][0][split], rel=0.01)


def test_a_process_that_cannot_find_the_others_says_what_to_give(tmp_path):
    command = [sys.executable, "-m", "arithjax", "run", "twist2d", "--process-id=0"]
    done = subprocess.run([*command, "--workdir", tmp_path], capture_output=True, text=True)
    assert done.returncode == 2 and "--coordinator HOST:PORT" in done.stderr
