"""How long to train, and in what steps."""

import dataclasses
from collections.abc import Sequence
from typing import Any

_SMALL_MODEL_SCORING_BATCH = 4096


@dataclasses.dataclass(frozen=True)
class Schedule:
    """The length and the rhythm of training.

    Attributes:
        batch_size: over all devices. Each epoch leaves out a random, incomplete last batch.
        calibration_batches: training batches that refresh the running statistics after each epoch,
            with the parameters held. Those statistics otherwise lag behind the parameters.
        patience: if set, training stops after this many epochs without a new lowest loss on the
            data monitored as "validation", and gives the parameters that had the lowest.
        small_model: its steps run many to a compiled call, since dispatch would outweigh them, and
            its many epochs are not logged. On the CPU such a loop slows convolutions down.
    """

    seed: int
    num_epochs: int
    batch_size: int
    checkpoint_seconds: float = 300.0
    calibration_batches: int = 0
    patience: int = 0
    small_model: bool = False

    @property
    def scoring_batch(self) -> int:
        return _SMALL_MODEL_SCORING_BATCH if self.small_model else self.batch_size

    def is_out_of_patience(self, history: Sequence[dict[str, Any]]) -> bool:
        return bool(self.patience and history) and epochs_since_best(history) >= self.patience


def epochs_since_best(history: Sequence[dict[str, Any]]) -> int:
    losses = [entry["validation"]["loss"] for entry in history]
    return len(losses) - 1 - losses.index(min(losses))
