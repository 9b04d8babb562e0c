"""How much memory this process may use, and refusing what the system would kill it for."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import jax
import psutil

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.hosts import processes_on_this_machine
from arithjax.training.launchers import place_on_node

_OWN_GROUPS, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def require_memory(needed: float, subject: str, remedy: str) -> None:
    allowed, whose = allowance()
    if needed > 0.9 * allowed:
        raise InputError(
            f"{subject} needs {needed / 1e9:.1f} GB or more, too much of the {allowed / 1e9:.1f} "
            f"GB {whose}. {remedy}"
        )


def allowance() -> tuple[float, str]:
    """In bytes, and where that limit comes from. The tasks on a node share its limits equally."""
    tasks = _tasks_on_node()
    each = f" each of its {tasks} tasks" if tasks > 1 else ""
    limits = [
        (psutil.virtual_memory().total / tasks, f"that this machine has{each and ' for'}{each}")
    ]
    for limit, file in _control_group_limits():
        is_one_tasks = file.parent.name.startswith("task_")  # As Slurm names a task's own group.
        sharers, to_whom = (1, "") if is_one_tasks else (tasks, each)
        limits.append((limit / sharers, f"that {file} allows{to_whom}"))
    return min(limits)


@contextlib.contextmanager
def naming_lack_of_memory() -> Iterator[None]:
    """Turn a failed allocation, on the host or on a device, into a ``RunStoppedError``."""
    try:
        yield
    except (MemoryError, ValueError, jax.errors.JaxRuntimeError) as error:
        if not isinstance(error, MemoryError) and "RESOURCE_EXHAUSTED" not in str(error):
            raise
        cause = str(error).partition("\n")[0] or "MemoryError"
        raise RunStoppedError(
            f"The run ran out of memory ({cause}). Give it more, and run again to resume, or lower "
            "batch_size, num_primes or data_fraction."
        ) from None


def _tasks_on_node() -> int:
    # Of the tasks of `srun --pty` only the first does anything.
    place = None if "SLURM_PTY_PORT" in os.environ else place_on_node()
    return max(place.tasks if place else 1, processes_on_this_machine())


def _control_group_limits() -> Iterator[tuple[int, Path]]:
    """Those of a container or a batch job: on the process's cgroup, and on each one above it."""
    for line in _text(_OWN_GROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:  # Version 2.
            root, name = _GROUPS, "memory.max"
        elif "memory" in controllers.split(","):
            root, name = _GROUPS / controllers, "memory.limit_in_bytes"
        else:
            continue
        own = Path(group.lstrip("/"))
        for file in (root / folder / name for folder in (own, *own.parents)):
            if (limit := _text(file).strip()).isdecimal():
                yield int(limit), file


def _text(path: Path) -> str:
    """Empty where there is no such file, as on macOS and above a container's own group."""
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""
