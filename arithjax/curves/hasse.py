"""The Hasse bound |a_p| ≤ 2√p, equation 2.6."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arithjax.curves.primes import first_primes
from arithjax.errors import InputError


def hasse_bounds(num_primes: int) -> np.ndarray:
    """⌊2√p⌋, the largest |a_p|, at each of the first primes."""
    return np.floor(2 * np.sqrt(first_primes(num_primes))).astype(np.int32)


def checked_traces(traces: Any, place: Callable[[int], str] = "Row {}".format) -> np.ndarray:
    """Whole numbers (rows, primes) inside the bound, as int32. ``place`` names a row in errors."""
    traces = np.asarray(traces)
    if traces.ndim != 2 or not traces.size or traces.dtype.kind not in "iufO":
        raise InputError(
            f"Expected numbers of shape (rows, primes), not {traces.dtype} of shape {traces.shape}."
        )
    bounds = hasse_bounds(traces.shape[1])
    is_inside = (-bounds <= traces) & (traces <= bounds)
    whole = np.where(is_inside, traces, 0).astype(np.int32)
    if (wrong := np.argwhere(whole != traces)).size:
        row, column = wrong[0]
        p = first_primes(column + 1)[-1]
        raise InputError(
            f"{place(row)}: a_{p} = {traces[row, column]}, but a trace at {p} is a whole number "
            f"inside the Hasse bound of {bounds[column]}. Give unnormalised traces, one for each "
            "prime from 2 on, the bad primes included."
        )
    return whole
