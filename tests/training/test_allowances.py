"""A task's share of its node: the GPUs and the memory."""

import os

import psutil
import pytest

from arithjax.errors import InputError, RunStoppedError
from arithjax.training import memory
from arithjax.training.launchers import own_gpus

GB = 10**9


def slurm(tasks, task=0, node=0, visible="0,1,2,3", **others):
    return {
        "SLURM_STEP_NODELIST": "node[1-3]",
        "SLURM_STEP_TASKS_PER_NODE": str(tasks),
        "SLURM_LOCALID": str(task),
        "SLURM_NODEID": str(node),
        "CUDA_VISIBLE_DEVICES": visible,
    } | others


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Of 100 GB, with the given cgroups and their limits."""

    def set_up(groups, limits, variables=()):
        for name, limit in limits.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{limit}\n")
        (tmp_path / "cgroup").write_text(groups)
        monkeypatch.setattr(os, "environ", dict(variables))

    whole = psutil.virtual_memory()._replace(total=100 * GB)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: whole)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    return set_up


@pytest.mark.parametrize(
    ("variables", "gpus"),
    [
        ({}, None),
        (slurm("1(x3)", node=2), [0, 1, 2, 3]),
        (slurm("2(x3)", task=1), [2, 3]),
        (slurm("4(x3)", task=3), [3]),
        (slurm("4(x2),2", task=1, node=2), [2, 3]),
        (slurm(4, task=3, visible="3"), [0]),
        (slurm(2, task=1, visible="2,3", SLURM_GPUS_ON_NODE="4"), [0, 1]),
        (slurm(2, task=1, visible="0,1", SLURM_GPUS_PER_TASK="a100:2"), [0, 1]),
        (slurm(2, task=1, visible=""), None),
        (slurm(1, JAX_LOCAL_DEVICE_IDS="2"), None),
        ({"OMPI_COMM_WORLD_LOCAL_SIZE": "1", "OMPI_COMM_WORLD_LOCAL_RANK": "0"}, []),
    ],
)
def test_the_tasks_of_a_node_use_all_its_gpus(machine, variables, gpus):
    machine("", {}, variables)
    assert own_gpus() == gpus


@pytest.mark.parametrize(
    ("groups", "limits", "variables", "allowed"),
    [
        ("", {}, {}, 100),
        ("0::/", {"memory.max": "max"}, {}, 100),
        ("0::/", {"memory.max": 4 * GB}, {}, 4),
        ("0::/job/step", {"job/memory.max": 8 * GB, "job/step/memory.max": "max"}, {}, 8),
        ("3:cpu:/a\n2:memory:/docker/id", {"memory/memory.limit_in_bytes": 2 * GB}, {}, 2),
        ("2:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, {}, 100),
        ("", {}, slurm(4), 25),
        ("0::/job/task_0", {"job/memory.max": 40 * GB}, slurm(4), 10),
        ("0::/job/task_0", {"job/task_0/memory.max": 20 * GB}, slurm(4), 20),
        ("", {}, {"SLURM_LOCALID": "0", "SLURM_TASKS_PER_NODE": "4"}, 100),  # A batch script.
    ],
)
def test_memory_is_the_least_that_any_limit_leaves(machine, groups, limits, variables, allowed):
    machine(groups, limits, variables)
    memory.require_memory(0.8 * allowed * GB, "The data", "Use less.")
    with pytest.raises(InputError, match=rf"too much of the {allowed}\.0 GB that"):
        memory.require_memory(allowed * GB, "The data", "Use less.")


def test_a_failed_allocation_says_what_to_lower():
    with pytest.raises(RunStoppedError, match="lower batch_size"), memory.naming_lack_of_memory():
        bytearray(2**60)
