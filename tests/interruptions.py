import itertools

from arithjax.errors import RunStoppedError
from arithjax.training.checkpoints import Checkpoints


def stop_after_saving(monkeypatch, saves):
    """End the next run once it has written that many checkpoints."""
    save, count = Checkpoints.save, itertools.count(1)

    def save_and_stop(*arguments):
        save(*arguments)
        if next(count) == saves:
            raise RunStoppedError("Interrupted.")

    monkeypatch.setattr(Checkpoints, "save", save_and_stop)
