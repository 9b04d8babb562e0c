"""Orbax checkpoints: the arrays of a training state, and the record of the run so far."""

import dataclasses
from pathlib import Path
from typing import Any

import jax
import orbax.checkpoint as ocp

from arithjax.training.devices import sharding
from arithjax.training.step import TrainState

_KEPT = 2


@dataclasses.dataclass
class Record:
    """An entry for each finished epoch, and the time spent inside training steps."""

    history: list[dict[str, Any]] = dataclasses.field(default_factory=list)
    seconds: float = 0.0


class Checkpoints:
    """The latest checkpoints in one folder. Orbax makes each appear whole or not at all."""

    def __init__(self, folder: Path, *, read_only: bool = False) -> None:
        options = ocp.CheckpointManagerOptions(
            max_to_keep=None if read_only else _KEPT,
            create=not read_only,
            cleanup_tmp_directories=not read_only,
            enable_async_checkpointing=False,
        )
        self._manager = ocp.CheckpointManager(folder.resolve(), options=options)

    @property
    def latest_step(self) -> int | None:
        return self._manager.latest_step()

    def save(self, state: TrainState, record: Record) -> None:
        items = ocp.args.Composite(
            state=ocp.args.StandardSave(state),
            record=ocp.args.JsonSave(dataclasses.asdict(record)),
        )
        self._manager.save(int(state.step), args=items)

    def restore(self, like: TrainState) -> tuple[TrainState, Record]:
        """The latest checkpoint, shaped as ``like``, on every device, wherever it was saved."""
        shapes = jax.tree.map(
            lambda leaf: jax.ShapeDtypeStruct(leaf.shape, leaf.dtype, sharding=sharding()), like
        )
        items = ocp.args.Composite(
            state=ocp.args.StandardRestore(shapes),
            record=ocp.args.JsonRestore(),
        )
        restored = self._manager.restore(self.latest_step, args=items)
        return restored["state"], Record(**restored["record"])

    def close(self) -> None:
        self._manager.close()
