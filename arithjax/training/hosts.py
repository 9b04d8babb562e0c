"""Several processes as one run. All compute the same, and the first alone touches the disk."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import jax
import numpy as np
from jax.experimental import multihost_utils

from arithjax.errors import InputError, RunStoppedError

T = TypeVar("T")

_HEARTBEAT_SECONDS = 60


def join_hosts(
    coordinator: str | None = None, num_processes: int | None = None, process_id: int | None = None
) -> None:
    """Start ``jax.distributed``, which finds what is not given from Slurm or Open MPI.

    Call it in every process, before any other use of JAX.
    """
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):  # A proxy would hang the start.
        os.environ.pop(name, None)
        os.environ.pop(name.upper(), None)
    jax.config.update("jax_enable_preemption_service", False)  # The trainer serves SIGTERM itself.
    try:
        jax.distributed.initialize(
            coordinator, num_processes, process_id, heartbeat_timeout_seconds=_HEARTBEAT_SECONDS
        )
    except ValueError as error:
        raise InputError(
            f"Cannot join the other processes: {error} Start them with srun, or give "
            "--coordinator HOST:PORT, --num-processes and --process-id."
        ) from None


@contextlib.contextmanager
def naming_lost_hosts() -> Iterator[None]:
    """Turn the failure of an exchange between processes into a ``RunStoppedError``."""
    try:
        yield
    except (ValueError, jax.errors.JaxRuntimeError) as error:
        if not re.search("gloo|nccl|coordination", str(error), re.IGNORECASE):
            raise
        raise RunStoppedError(
            "Another process has died or cannot be reached. Start all of them again to resume from "
            f"the last checkpoint. ({str(error).splitlines()[0]})"
        ) from None


def is_first_host() -> bool:
    return jax.process_index() == 0


def from_all_hosts(*values: int) -> np.ndarray:
    """Every process's values, as (processes, values)."""
    own = np.array(values, np.int32)
    return multihost_utils.process_allgather(own) if jax.process_count() > 1 else own[None]


def from_first_host(arrays: T) -> T:
    """The first process's arrays. The others pass arrays of the same shapes."""
    return multihost_utils.broadcast_one_to_all(arrays) if jax.process_count() > 1 else arrays


def on_first_host(action: Callable[[], T]) -> T:
    """Act in the first process, and give every process the result, as JSON, or the error."""
    if jax.process_count() == 1:
        return action()
    if not is_first_host():
        result, error = _share(None)
        if error:
            raise RunStoppedError(f"The first process stopped: {error}")
        return result
    try:
        result = action()
    except Exception as error:
        _share([None, str(error) or repr(error)])
        raise
    return _share([result, None])[0]


def _share(value: Any) -> Any:
    text = np.frombuffer(json.dumps(value).encode(), np.uint8)
    length = int(from_first_host(np.int32(len(text))))
    padded = np.zeros(1 << length.bit_length(), np.uint8)  # Few shapes, so little compilation.
    padded[: len(text)] = text
    return json.loads(np.asarray(from_first_host(padded), np.uint8)[:length].tobytes())
