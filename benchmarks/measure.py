"""Timing in a fresh process, so that no case inherits compiled code, caches or memory."""

import hashlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arithjax.training.allocator import keep_freed_memory

Work = Callable[[], Any]

_WARM_SECONDS = 4
_MIN_REPEATS, _MAX_REPEATS = 5, 50
_SLOW_SECONDS = 15  # Work that takes longer again is repeated only once.


class Case(NamedTuple):
    """``function(*arguments)`` prepares the inputs, and returns the work to time."""

    function: str  # As "module.name", within this package.
    arguments: tuple[Any, ...] = ()
    keeps_memory: bool = True


class Timing(NamedTuple):
    """Seconds for the first call and for the best later one. Only exact results have a digest."""

    cold: float
    warm: float
    peak_bytes: int
    digest: str | None = None


def time_case(case: Case) -> Timing:
    with tempfile.TemporaryFile() as output:
        _, peak = run_process(["-m", "benchmarks.measure", json.dumps(case)], output)
        output.seek(0)
        cold, warm, digest = json.loads(output.readlines()[-1])
    return Timing(cold, warm, peak, digest)


def run_process(arguments: Sequence[object], output: Any, cache: str = "") -> tuple[float, int]:
    """The seconds and the peak memory of a Python process, which must succeed."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | ({"ARITHJAX_CACHE_DIR": cache} if cache else {})
    with tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=messages, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - start, status
        if status:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read()}")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _timed(work: Work) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _digest(result: Any) -> str | None:
    if isinstance(result, list):
        return hashlib.sha256(repr(result).encode()).hexdigest()
    if isinstance(result, np.ndarray) and result.dtype.kind == "i":
        return hashlib.sha256(np.ascontiguousarray(result).data).hexdigest()
    return None


def _time_here(case: Case) -> tuple[float, float, str | None]:
    if case.keeps_memory:
        keep_freed_memory()
    module, name = case.function.split(".")
    work = getattr(importlib.import_module(f"benchmarks.{module}"), name)(*case.arguments)
    cold, result = _timed(work)
    digest = _digest(result)
    del result
    repeats = [_timed(work)[0]]
    wanted = np.clip(_WARM_SECONDS // repeats[0], _MIN_REPEATS, _MAX_REPEATS)
    if repeats[0] < _SLOW_SECONDS:
        repeats += [_timed(work)[0] for _ in range(int(wanted) - 1)]
    return cold, min(repeats), digest


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    print(json.dumps(_time_here(Case(*json.loads(sys.argv[1])))))
