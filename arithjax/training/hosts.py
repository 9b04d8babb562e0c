"""Several processes as one run. All compute the same, and the first alone touches the disk."""

import collections
import contextlib
import json
import os
import re
import socket
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import jax
import numpy as np
from jax.experimental import multihost_utils

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.launchers import own_gpus

_HEARTBEAT_SECONDS = 60
_LEAST_PIECE, _MOST_PIECE = 2**12, 2**22  # Bytes in one broadcast.

_processes_on_this_machine = 1


def join_hosts(
    coordinator: str | None = None, num_processes: int | None = None, process_id: int | None = None
) -> None:
    """Start ``jax.distributed``, which finds what is not given from Slurm or Open MPI.

    Call it in every process, before any other use of JAX.
    """
    global _processes_on_this_machine
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):  # A proxy would hang the start.
        os.environ.pop(name, None)
        os.environ.pop(name.upper(), None)
    jax.config.update("jax_enable_preemption_service", False)  # The trainer serves SIGTERM itself.
    if coordinator and not re.fullmatch(r".+:\d+", coordinator):
        raise InputError(f"--coordinator takes HOST:PORT, as in node1:29500, not {coordinator}.")
    try:
        jax.distributed.initialize(
            *(coordinator, num_processes, process_id),
            local_device_ids=own_gpus(),
            heartbeat_timeout_seconds=_HEARTBEAT_SECONDS,
        )
    except ValueError as error:
        raise InputError(
            f"Cannot join the other processes: {error} Start them with srun, or give "
            "--coordinator HOST:PORT, --num-processes and --process-id."
        ) from None
    counts = sorted(set(collections.Counter(d.process_index for d in jax.devices()).values()))
    if len(counts) > 1:
        raise InputError(
            f"The processes have from {counts[0]} to {counts[-1]} devices, but all need the same "
            "number. Give every node as many tasks and GPUs as the others."
        )
    machines = from_all_hosts(_digest(socket.gethostname().encode()))[:, 0]
    _processes_on_this_machine = int((machines == machines[jax.process_index()]).sum())


def processes_on_this_machine() -> int:
    """Of those that have joined this run."""
    return _processes_on_this_machine


@contextlib.contextmanager
def naming_lost_hosts() -> Iterator[None]:
    """Turn the failure of an exchange between processes into a ``RunStoppedError``."""
    try:
        yield
    except (ValueError, jax.errors.JaxRuntimeError) as error:
        is_of_exchange = re.search("gloo|nccl|coordination", str(error), re.IGNORECASE)
        if isinstance(error, InputError) or not is_of_exchange:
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


def from_first_host[T](arrays: T) -> T:
    """The first process's arrays, bit for bit. The others pass arrays of the same shapes.

    Hosts with other processors or libraries round differently. Checksums find the arrays that
    differ, and only those are sent.
    """
    if jax.process_count() == 1:
        return arrays
    leaves, structure = jax.tree.flatten(arrays)
    leaves = [np.asarray(leaf, order="C") for leaf in leaves]
    layouts = from_all_hosts(_digest(repr([(x.shape, x.dtype) for x in leaves]).encode()))
    if (layouts != layouts[0]).any():
        raise InputError(
            "The processes hold data of different sizes. Give them all the same command, the same "
            "files and the same version of arithjax."
        )
    digests = from_all_hosts(0, *(_digest(_bytes_of(leaf).data) for leaf in leaves))[:, 1:]
    for index in np.flatnonzero((digests != digests[0]).any(0)):
        own = leaves[index]
        leaves[index] = _broadcast(_bytes_of(own)).view(own.dtype).reshape(own.shape)
    return jax.tree.unflatten(structure, leaves)


def on_first_host[T](action: Callable[[], T]) -> T:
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
    length = int(from_all_hosts(len(text))[0, 0])
    return json.loads(_broadcast(text if is_first_host() else np.zeros(length, np.uint8)).tobytes())


def _broadcast(own: np.ndarray) -> np.ndarray:
    """The first process's bytes. Pieces bound the memory, and their few sizes the compilation."""
    size = min(max(1 << len(own).bit_length(), _LEAST_PIECE), _MOST_PIECE)
    first = np.empty_like(own)
    for start in range(0, len(own), size):
        piece = own[start : start + size]
        padded = np.pad(piece, (0, size - len(piece)))
        first[start : start + size] = multihost_utils.broadcast_one_to_all(padded)[: len(piece)]
    return first


def _bytes_of(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1).view(np.uint8)


def _digest(data: bytes | memoryview) -> int:
    return zlib.crc32(data) - 2**31  # As an int32.
