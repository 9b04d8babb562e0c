"""What ``predict`` answers from traces alone, on curves that a compact model never saw.

    python -m benchmarks.compact RUN_DIR

The run is one of ``compact`` or ``compact_rank``. Each line counts the answers on a set of curves.
"""

import collections
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

import jax
import numpy as np

import arithjax
from arithjax.curves.families import FAMILIES, draw_curves
from arithjax.data.sources import cremona, stein_watkins
from arithjax.experiments.registry import experiment_of
from arithjax.runs.folder import Run, read_run

_SEED = 2027  # Training draws its curves with the seed 0.
_CURVES, _FAKES = 500, 20_000
_WINDOW_STARTS = (20_000, 50_000, 150_000, 250_000, 350_000, 450_000, 499_750)
_WINDOW = 250

Sets = Iterator[tuple[str, list[list[int]], np.ndarray | None]]  # With the ranks, if known.


def windows(run: Run) -> Sets:
    """Without the twist families of the training and validation splits."""
    splits = experiment_of(run.settings).prepare(run.settings).splits
    for low, high in [(1, 200), *((start, start + _WINDOW - 1) for start in _WINDOW_STARTS)]:
        table = cremona.curves([(low, high)]).one_for_each("isogeny_class")
        if low == 1:
            yield "1-200, seen or not", table["ainvs"].tolist(), table["rank"]
        table = table.where(~table.shares("twist_family", [splits["train"], splits["validation"]]))
        yield f"{low}-{high}", table["ainvs"].tolist(), table["rank"]


def beyond_the_tables() -> Sets:
    for family in FAMILIES:
        yield family, list(itertools.islice(draw_curves(family, 8, 30, _SEED), _CURVES)), None
    yield "height 1e100", list(itertools.islice(draw_curves("by_height", 99, 100, 1), 100)), None
    parameters = range(10_000, 10_000 + _CURVES)
    yield "square discriminant", [[0, t, 0, -t - 3, 1] for t in parameters], None
    cubes = (t**3 for t in parameters)
    yield "j a cube", [[0, 0, 0, 3 * j * (1728 - j), 2 * j * (1728 - j) ** 2] for j in cubes], None
    table = stein_watkins.curves([(500_000, 10**8)]).one_for_each("isogeny_class")
    is_first = np.arange(len(table)) < _CURVES
    for name, rows in [("prime, just beyond", is_first), ("rank 4 and 5", table["rank"] >= 4)]:
        yield name, table["ainvs"][rows].tolist(), table["rank"][rows]


def main(folder: str) -> None:
    run = read_run(Path(folder))
    size, target = run.settings.num_primes, run.settings.target
    sets = [*windows(run), *beyond_the_tables()]
    traces = arithjax.frobenius_traces([model for _, models, _ in sets for model in models], size)
    answers = iter(arithjax.predict_traces(folder, traces)[target or "prediction"].tolist())
    for name, models, ranks in sets:
        found = list(itertools.islice(answers, len(models)))
        if target and ranks is not None:
            pairs = zip(found, ranks.tolist(), strict=True)
            found = [a if a == "unknown" else "right" if a == r else "wrong" for a, r in pairs]
        print(name, dict(collections.Counter(found)))
    if not target:
        fakes = arithjax.sato_tate_traces(jax.random.key(_SEED), _FAKES, size)
        found = arithjax.predict_traces(folder, fakes)["prediction"].tolist()
        print("fakes", dict(collections.Counter(found)))


if __name__ == "__main__":
    main(*sys.argv[1:])
