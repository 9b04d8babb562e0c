"""A jitted function of rows, over more rows than one call should hold."""

from collections.abc import Callable

import jax
import numpy as np

from arithjax.training.progress import progress_bar


def in_calls_of(
    size: int, function: Callable[[np.ndarray], jax.Array], rows: np.ndarray
) -> np.ndarray:
    """The last call is padded, so that one compiled shape serves all."""
    shape = jax.eval_shape(function, jax.ShapeDtypeStruct((size, rows.shape[1]), rows.dtype))
    results = np.empty((len(rows), *shape.shape[1:]), shape.dtype)
    with progress_bar("features", len(rows), transient=True) as bar:
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            padded = np.pad(part, [(0, size - len(part)), (0, 0)])
            results[start : start + size] = np.asarray(function(padded))[: len(part)]
            bar.update(len(part))
    return results
