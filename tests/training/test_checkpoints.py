import errno
from pathlib import Path

import jax
import numpy as np
import pytest

from arithjax.errors import InputError
from arithjax.training import checkpoints
from arithjax.training.checkpoints import Checkpoints, Record
from arithjax.training.step import TrainState


def state(step, dtype=np.float32, size=3):
    fields = dict.fromkeys(TrainState._fields, np.ones((), dtype))
    variables = {"params": np.full(size, step / 3, dtype)}
    return TrainState(**fields | {"step": np.array(step, np.int32), "variables": variables})


def save_two(folder, dtype=np.float32):
    for step in (1, 2):
        Checkpoints(folder).save(state(step, dtype), Record())


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(("saved", "wanted"), [("float32", "float64"), ("float64", "float32")])
def test_another_precision_is_no_damage(tmp_path, saved, wanted):
    save_two(tmp_path, saved)
    with jax.enable_x64(wanted == "float64"):
        params = Checkpoints(tmp_path).restore(state(0, wanted))[0].variables["params"]
    assert params.dtype == wanted and params.tolist() == pytest.approx([2 / 3] * 3)
    assert names(tmp_path) == ["1", "2"]


def test_another_model_is_no_damage(tmp_path):
    save_two(tmp_path)
    with pytest.raises(InputError, match="layers or its optimiser have changed"):
        Checkpoints(tmp_path).restore(state(0, size=4))
    assert names(tmp_path) == ["1", "2"]


def test_a_file_that_the_system_withholds_is_no_damage(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    save_two(tmp_path)
    monkeypatch.setattr(type(checkpoints._checkpointer()), "restore", refuse)
    monkeypatch.setattr(Path, "read_bytes", refuse)
    with pytest.raises(PermissionError):
        Checkpoints(tmp_path).restore(state(0))
    assert names(tmp_path) == ["1", "2"]
