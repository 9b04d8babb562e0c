"""``arithjax rank``: its time from start to exit, and the shipped model on newly drawn curves."""

import itertools
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import arithjax
from arithjax.curves.classical_families import CLASSICAL_FAMILIES
from arithjax.curves.families import FAMILIES, draw_curves
from arithjax.ranks.limits import SURE
from benchmarks.analytic import curves_of_discriminant_near
from benchmarks.measure import run_process
from benchmarks.table import duration, header, megabytes, row

_MOST_SECONDS_TO_REPEAT = 30
_SEED, _CURVES_PER_FAMILY = 2027, 400  # Training draws its curves with seeds below 100.


def rank() -> None:
    header("method", "curves", "discriminant near", "cold", "warm", "peak MB")
    for method, count, digits in [
        ("auto", 1, 4),
        ("auto", 1, 12),
        ("auto", 1_000, 8),
        ("auto", 1_000, 12),
        ("learned", 1, 12),
        ("learned", 1_000, 12),
        ("learned", 30_000, 25),
        ("learned", 10**6, 12),
    ]:
        models = curves_of_discriminant_near(10**digits, count, np.random.default_rng(0))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "curves.csv")
            np.savetxt(path, models, "%s", ",", header="a1,a2,a3,a4,a6", comments="")
            command = ["-m", "arithjax", "rank", path, "--method", method]
            cold, peak = run_process(command, subprocess.DEVNULL, folder)
            warm = ""
            if cold < _MOST_SECONDS_TO_REPEAT:
                warm = duration(run_process(command, subprocess.DEVNULL, folder)[0])
        row(method, f"{count:,}", f"1e{digits}", duration(cold), warm, megabytes(peak))


def rank_verdicts() -> None:
    """Curves of about 10⁹ to 10¹⁴, scored where a descent settles the rank."""
    header("family", "curves", "settled", "right", "sure", "sure and wrong")
    families = {**FAMILIES, **CLASSICAL_FAMILIES}
    for family in families:
        drawn = itertools.islice(draw_curves(family, 9, 14, _SEED, families), _CURVES_PER_FAMILY)
        models = [list(model) for model in dict.fromkeys(map(tuple, drawn))]
        truth, found = (arithjax.rank(models, method) for method in ("descent", "learned"))
        is_settled = np.array([rank != "unknown" for rank in truth["rank"]])
        is_right = np.array(truth["rank"], object) == np.array(found["rank"], object)
        is_sure = is_settled & (np.array(found["probability"], float) >= SURE)
        counts = len(models), is_settled.sum(), f"{is_right[is_settled].mean():.1%}"
        row(family, *counts, is_sure.sum(), (is_sure & ~is_right).sum())
