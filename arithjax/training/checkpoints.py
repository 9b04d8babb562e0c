"""Orbax checkpoints: the arrays of a training state, and the record of the run so far."""

import contextlib
import dataclasses
import functools
import json
import logging
import os
import shutil
import tempfile
import uuid
import zlib
from pathlib import Path
from typing import Any

import jax
import numpy as np

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.devices import replicate
from arithjax.training.hosts import on_first_host
from arithjax.training.step import TrainState

logger = logging.getLogger("arithjax")

_KEPT = 2
_SPARE_BYTES = 2**20
_UNFINISHED = "*.orbax-checkpoint-tmp*"


@dataclasses.dataclass
class Record:
    """An entry for each finished epoch, and the time spent inside training steps."""

    history: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    seconds: float = 0.0


@dataclasses.dataclass
class Checkpoints:
    """A subfolder for each saved step. Orbax makes each appear whole or not at all."""

    folder: Path
    read_only: bool = False

    @property
    def latest_step(self) -> int | None:
        return on_first_host(lambda: max(self._steps(), default=None))

    def save(self, state: TrainState, record: Record) -> None:
        arrays = jax.device_get(state)
        on_first_host(lambda: self._write(arrays, dataclasses.asdict(record)))

    def restore(self, like: TrainState) -> tuple[TrainState, Record]:
        """The latest sound checkpoint, shaped as ``like``, on every device."""
        state = jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), like)

        def read_latest() -> dict[str, Any]:
            nonlocal state
            state, record = self._read_latest(state)
            return record

        record = on_first_host(read_latest)
        return replicate(state), Record(**record)

    def _steps(self) -> list[int]:
        return sorted(int(path.name) for path in self.folder.glob("*") if path.name.isdecimal())

    def _path(self, step: int) -> Path:
        return self.folder.resolve() / str(step)

    def _write(self, state: TrainState, record: dict[str, Any]) -> None:
        import orbax.checkpoint as ocp

        items = ocp.args.Composite(
            state=ocp.args.StandardSave(state),
            record=ocp.args.JsonSave(record | {"checksum": _checksum(state, record)}),
        )
        try:
            self._discard_unfinished()
            self.folder.mkdir(parents=True, exist_ok=True)
            # TensorStore buries a lack of room in tracebacks from its threads, so try for it first.
            with tempfile.TemporaryFile(dir=self.folder) as trial:
                trial.write(bytes(_SPARE_BYTES + sum(x.nbytes for x in jax.tree.leaves(state))))
            _checkpointer().save(self._path(int(state.step)), args=items)
        except (OSError, ValueError) as error:  # TensorStore reports a full disk as the second.
            self._discard_unfinished()
            steps = self._steps()
            kept = f"The checkpoint of step {steps[-1]:,} is whole. " if steps else ""
            cause = str(error).partition(" [")[0]
            raise RunStoppedError(
                f"Cannot save to {self.folder}, whose disk may be full: {cause}. {kept}"
                "Make room, and run again to resume."
            ) from None
        for step in self._steps()[:-_KEPT]:
            shutil.rmtree(self._path(step))

    def _discard_unfinished(self) -> None:
        for path in self.folder.glob(_UNFINISHED):
            shutil.rmtree(path, ignore_errors=True)

    def _read_latest(self, like: TrainState) -> tuple[TrainState, dict[str, Any]]:
        failures: dict[Path, Exception] = {}
        for path in map(self._path, reversed(self._steps())):
            try:
                found = _read_twice_if_need_be(path, like)
            except (_DamagedError, _OtherModelError) as error:
                failures[path] = error
                continue
            # All of a folder's checkpoints are of one model, so one with other layers is damaged.
            for damaged, cause in failures.items():
                logger.warning("The checkpoint %s is damaged: %.200s", damaged, cause)
                if not self.read_only:
                    name = f"damaged-{damaged.name}-{uuid.uuid4().hex[:8]}"
                    damaged.rename(damaged.with_name(name))
            if failures:
                logger.warning("Falling back to the checkpoint of step %s.", f"{int(path.name):,}")
            return found
        if any(isinstance(error, _OtherModelError) for error in failures.values()):
            raise InputError(
                f"The model's layers or its optimiser have changed since the checkpoints in "
                f"{self.folder} were saved. Train again in another --workdir, or undo the change."
            )
        causes = " ".join(f"Step {path.name}: {error!s:.200}" for path, error in failures.items())
        raise InputError(
            f"No checkpoint in {self.folder} can be read. {causes} Restore that folder from a "
            "copy, or train from the start in another --workdir."
        )


class _DamagedError(Exception):
    """The system gives a checkpoint's files, and they are not what was saved."""


class _OtherModelError(Exception):
    """A checkpoint holds other arrays than the model has."""


def _read_twice_if_need_be(path: Path, like: TrainState) -> tuple[TrainState, dict[str, Any]]:
    """Orbax reports damage, a lack of permission and a passing fault of the network alike."""
    with contextlib.suppress(_DamagedError):
        return _read(path, like)
    for folder, _, names in os.walk(path, onerror=_raise):
        for name in names:
            Path(folder, name).read_bytes()  # An OSError from here names the true cause.
    return _read(path, like)


def _raise(error: OSError) -> None:
    raise error


def _read(path: Path, like: TrainState) -> tuple[TrainState, dict[str, Any]]:
    """The checksum is that of the arrays as they were saved, in 32 or 64 bits, so casts follow."""
    import orbax.checkpoint as ocp

    items = ocp.args.Composite(state=ocp.args.StandardRestore(), record=ocp.args.JsonRestore())
    checkpointer = _checkpointer()
    try:
        restored = checkpointer.restore(path, args=items)
        saved, record = _by_name(restored["state"]), dict(restored["record"])
    except MemoryError, ImportError:
        raise
    except Exception as error:  # Damage takes many forms.
        raise _DamagedError(error) from None
    wanted = _by_name(like)
    if jax.tree.map(np.shape, saved) != jax.tree.map(np.shape, wanted):
        raise _OtherModelError("its arrays are not the model's.")
    state = jax.tree.unflatten(jax.tree.structure(like), [saved[name] for name in wanted])
    if record.pop("checksum", None) not in (None, _checksum(state, record)):
        raise _DamagedError("its checksum is wrong.")
    return jax.tree.map(lambda x, model: np.asarray(x, model.dtype), state, like), record


def _by_name(tree: Any) -> dict[str, Any]:
    """Without a target Orbax gives dicts for named tuples, so only the names can be matched."""
    leaves = jax.tree.leaves_with_path(tree)
    return {jax.tree_util.keystr(path, simple=True, separator="/"): leaf for path, leaf in leaves}


def _checksum(state: TrainState, record: dict[str, Any]) -> int:
    checksum = zlib.crc32(json.dumps(record, sort_keys=True).encode())
    for leaf in jax.tree.leaves(state):
        checksum = zlib.crc32(np.asarray(leaf).tobytes(), checksum)
    return checksum


@functools.cache
def _checkpointer() -> Any:
    import orbax.checkpoint as ocp  # Its import takes seconds, which a run's start need not wait.

    alone = ocp.options.MultiprocessingOptions(active_processes={0})
    handler = ocp.CompositeCheckpointHandler(
        composite_options=ocp.CompositeOptions(multiprocessing_options=alone),
        state=ocp.StandardCheckpointHandler(multiprocessing_options=alone),
        record=ocp.JsonCheckpointHandler(multiprocessing_options=alone),
    )
    return ocp.Checkpointer(handler, multiprocessing_options=alone)
