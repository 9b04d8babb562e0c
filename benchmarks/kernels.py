"""Where the time of compiled work goes, from JAX's profiler."""

import collections
import tempfile
from pathlib import Path

import jax

from benchmarks.measure import Work
from benchmarks.table import duration, header, row

_LONGEST_NAME = 48


def kernel_seconds(work: Work) -> collections.Counter[str]:
    """The time in each of XLA's operations, with the name of its kernel where that differs."""
    with tempfile.TemporaryDirectory() as folder:
        with jax.profiler.trace(folder):
            work()
        (path,) = Path(folder).rglob("*.xplane.pb")
        profile = jax.profiler.ProfileData.from_file(str(path))
    where = "/host:CPU" if jax.default_backend() == "cpu" else "/device:GPU:0"
    nanoseconds: collections.Counter[str] = collections.Counter()
    for line in profile.find_plane_with_name(where).lines:
        for event in line.events:
            if operation := dict(event.stats).get("hlo_op"):
                is_same = event.name.replace(".", "_") == operation.replace(".", "_")
                name = operation if is_same else f"{operation}: {event.name[:_LONGEST_NAME]}"
                nanoseconds[name] += event.duration_ns
    return collections.Counter({name: time / 1e9 for name, time in nanoseconds.items()})


def print_costliest(title: str, work: Work, steps: int, count: int = 10) -> None:
    seconds = kernel_seconds(work)
    costliest, total = seconds.most_common(count), seconds.total()
    rest = total - sum(time for _, time in costliest)
    header(title, "a step", "share")
    for name, time in [*costliest, (f"the other {len(seconds) - count}", rest)]:
        row(name, duration(time / steps), f"{time / total:.1%}")
