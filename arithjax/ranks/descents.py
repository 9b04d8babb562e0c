"""Descents on many curves, on every core."""

import math
import os
from multiprocessing.pool import ThreadPool

import numpy as np

from arithjax.curves.descent import RankBounds, rank_bounds
from arithjax.training.progress import progress_bar

_MOST_PROCESSES = 16
# Each job starts a process, which costs as much as some ten descents.
_LEAST_CURVES_PER_JOB, _MOST_CURVES_PER_JOB = 10, 400


def descents(models: np.ndarray, seconds: float) -> RankBounds:
    """``rank_bounds``, with threads that each wait for one process."""
    threads = min(os.cpu_count() or 1, _MOST_PROCESSES)
    size = np.clip(len(models) / (4 * threads), _LEAST_CURVES_PER_JOB, _MOST_CURVES_PER_JOB)
    jobs, found = np.array_split(models, math.ceil(len(models) / size) or 1), []
    with ThreadPool(threads) as pool, progress_bar("descents", len(models), transient=True) as bar:
        for bounds in pool.imap(lambda job: rank_bounds(job, seconds), jobs):
            found.append(bounds)
            bar.update(len(bounds.lower))
    return RankBounds(*np.concatenate(found, axis=1))
