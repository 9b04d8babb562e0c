"""Real traces beside the fakes of a null model."""

import dataclasses
import zlib

import jax
import numpy as np

from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.lfunctions.null_models import NULL_MODELS
from arithjax.training.task import Examples


@dataclasses.dataclass(frozen=True)
class Fakes:
    """Its fields are those of the config."""

    null_model: str
    fakes_per_curve: float
    seed: int
    kind: Kind = ELLIPTIC

    def beside(self, real: np.ndarray, name: str) -> Examples:
        """The real traces, labelled 1, and then fakes, labelled 0, which are new for each name."""
        count = max(round(self.fakes_per_curve * len(real)), 1)
        key = jax.random.fold_in(jax.random.key(self.seed), zlib.crc32(name.encode()))
        fakes = NULL_MODELS[self.null_model](key, count, real, self.kind.weight)
        labels = np.repeat(np.array([1, 0], np.int8), [len(real), count])
        return Examples(np.concatenate([real, fakes]), labels)
