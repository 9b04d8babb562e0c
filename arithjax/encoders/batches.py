"""A jitted function of rows, over more rows than one call should hold."""

from collections.abc import Callable
from typing import Any

import jax
import numpy as np

from arithjax.encoders.encoder import unchanged
from arithjax.training.progress import progress_bar


def in_calls_of(
    size: int,
    function: Callable[[Any], jax.Array],
    rows: np.ndarray,
    prepare: Callable[[np.ndarray], Any] = unchanged,
) -> np.ndarray:
    """The last call is padded, so that one compiled shape serves all.

    ``prepare`` turns a call's rows into the function's argument, on the host.
    """
    shape = jax.eval_shape(function, prepare(np.zeros((size, rows.shape[1]), rows.dtype)))
    results = np.empty((len(rows), *shape.shape[1:]), shape.dtype)
    with progress_bar("features", len(rows), transient=True) as bar:
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            padded = np.concatenate([part, np.zeros((size - len(part), part.shape[1]), part.dtype)])
            results[start : start + size] = np.asarray(function(prepare(padded)))[: len(part)]
            bar.update(len(part))
    return results
