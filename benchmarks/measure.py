"""Timing in a fresh process, so that no case inherits compiled code, caches or memory."""

import hashlib
import importlib
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from arithjax.training.allocator import keep_freed_memory

Work = Callable[[], Any]

_TURNS = 7
_TURN_SECONDS = 0.1  # Quicker work is repeated within a turn.
_SLOW_SECONDS = 15  # Work that takes longer again gets only one turn.


class Case(NamedTuple):
    """``function(*arguments)`` prepares the inputs, and returns the work to time."""

    function: str  # As "module.name", within this package.
    arguments: tuple[Any, ...] = ()
    keeps_memory: bool = True


class Race(NamedTuple):
    """The seconds of each turn, which the two sides take alternately."""

    ours: list[float]
    theirs: list[float]

    @property
    def ratios(self) -> np.ndarray:
        return np.divide(self.theirs, self.ours)


def race(ours: Callable[[], float], theirs: Callable[[], float]) -> Race:
    """Each argument takes a turn. By alternating, both meet the same load on the machine."""
    turns = [(ours(), theirs())]
    if max(turns[0]) < _SLOW_SECONDS:
        turns += [(ours(), theirs()) for _ in range(_TURNS - 1)]
    return Race(*map(list, zip(*turns, strict=True)))


def take_turn(work: Work) -> float:
    """The median seconds of the calls that fill one turn."""
    seconds = [_timed(work)[0]]
    while sum(seconds) < _TURN_SECONDS:
        seconds.append(_timed(work)[0])
    return statistics.median(seconds)


class Worker:
    """A case in its own process, which works only when asked: first ``prepare``, then ``cold``."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._messages = tempfile.TemporaryFile("w+")  # noqa: SIM115 (It closes on exit.)
        self._process = subprocess.Popen(
            [sys.executable, "-m", "benchmarks.measure", json.dumps(case)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._messages,
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()
        self._messages.close()

    def prepare(self) -> None:
        self._ask("prepare")

    def cold(self) -> tuple[float, str | None]:
        """The seconds of the first call, and a digest of its result if that is exact."""
        return tuple(self._ask("cold"))

    def turn(self) -> float:
        return self._ask("turn")

    def peak_bytes(self) -> int:
        return self._ask("peak")

    def _ask(self, request: str) -> Any:
        assert self._process.stdin and self._process.stdout
        if self._process.poll() is None:
            print(request, file=self._process.stdin, flush=True)
        if answer := self._process.stdout.readline():
            return json.loads(answer)
        self._messages.seek(0)
        sys.exit(f"{self._case} failed:\n{self._messages.read()}")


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
    return seconds, _peak_bytes(usage)


def _peak_bytes(usage: Any) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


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


def _serve(case: Case) -> None:
    """The other end of a ``Worker``."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Libraries print too.
    if case.keeps_memory:
        keep_freed_memory()
    module, name = case.function.split(".")
    function = getattr(importlib.import_module(f"benchmarks.{module}"), name)
    for request in sys.stdin:
        answer: Any = None
        match request.strip():
            case "prepare":
                work = function(*case.arguments)
            case "cold":
                seconds, result = _timed(work)
                answer = seconds, _digest(result)
                del result
            case "turn":
                answer = take_turn(work)
            case "peak":
                answer = _peak_bytes(resource.getrusage(resource.RUSAGE_SELF))
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    _serve(Case(*json.loads(sys.argv[1])))
