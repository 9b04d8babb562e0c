"""What every encoder is."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

import jax
import numpy as np


def unchanged(rows: Any) -> Any:
    return rows


@dataclasses.dataclass(frozen=True, eq=False)
class Encoder:
    """A table's rows become a model's input in two stages, either of which may do nothing.

    Attributes:
        encode: runs once for all rows, and its result stays on the device.
        model_inputs: a pure function of a batch of that result. It runs inside each step.
        groups: named ranges of the encoded columns, if the model's reliance on each is of interest.
        cache_key: if ``encode`` is slow, its settings and the files of the package that define it.
            A run's own splits then go through the cache.
        saliency_basis: the matrix that turns a gradient by the input into one by what users know.
    """

    encode: Callable[[np.ndarray], np.ndarray] = unchanged
    model_inputs: Callable[[jax.Array], Any] = unchanged
    groups: Mapping[str, slice] = dataclasses.field(default_factory=dict)
    cache_key: tuple[str, tuple[str, ...]] | None = None
    saliency_basis: np.ndarray | None = None
