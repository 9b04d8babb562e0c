"""PARI on each of many curves, with a limit on the time for each.

PARI cannot be stopped safely in the middle of a call. So the calls run in a second process, which
the operating system ends when one of them has used up its time, and which is then replaced. The
limit counts processor time, so that a busy machine gives the answers of a quiet one.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from arithjax.errors import InputError
from arithjax.pari import pari

_MAX_STACK_BYTES = 2**30
_MAX_SECONDS = 10**8  # The timer takes no infinity.

# The minimal model of a model. PARI would factor gcd(c4, c6) to find it, so a scale u with large
# prime factors, which leaves a power of u in that gcd, is divided out first.
_MINIMAL_CURVE = """model -> my(E = ellinit(model), c4 = E.c4, c6 = E.c6, common = gcd(c4, c6));
    if(common > 10^40, foreach(factor(common, 10^5)[, 1], u, ispower(u, , &u);
        while(u > 3 && c4 % u^4 == 0 && c6 % u^6 == 0, c4 /= u^4; c6 /= u^6));
        E = ellinit([-27 * c4, -54 * c6]));
    ellminimalmodel(E)"""


def each_within(function: str, models: list[list[int]], seconds: float) -> list[list[int] | None]:
    """A GP function, from a curve in its minimal model to a vector of integers, on each model.

    The answer is None where the time or PARI's stack ran out, or PARI failed in another way. Random
    choices start afresh for each curve, so no answer depends on the other curves.
    """
    if not seconds >= 0:
        raise InputError(f"The time for each curve must be 0 seconds or more, not {seconds!r}.")
    found: list[list[int] | None] = [] if seconds else [None] * len(models)
    while len(found) < len(models):
        with _worker() as (requests, answers):
            try:
                for row in range(len(found), len(models)):
                    _send(requests, (function, models[row], min(seconds, _MAX_SECONDS)))
                    found.append(pickle.load(answers))
            except EOFError, BrokenPipeError:
                found.append(None)
    return found


@contextlib.contextmanager
def _worker() -> Iterator[tuple[Any, Any]]:
    """The pipes to and from a process that runs ``_serve``, and ends with the block."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        process_group=0,  # Ctrl-C comes to us alone.
    ) as process:
        assert process.stdin and process.stdout
        try:
            if not process.stdout.readline():
                raise RuntimeError("The process for PARI did not start. Its message is above.")
            yield process.stdin, process.stdout
        finally:
            process.kill()
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()


def _send(pipe: Any, value: Any) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def _serve() -> None:
    gp = pari()
    from cypari2 import PariError

    gp.default("nbthreads", 1)
    gp.default("factor_proven", 0)  # As in GP, a factor that passes the BPSW test counts as prime.
    gp.default("parisizemax", _MAX_STACK_BYTES)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # By default this signal ends the process.
    # PARI frees what a curve has cached only if a variable holds the curve.
    on_minimal_curve = gp(f"(f, model) -> my(E = ({_MINIMAL_CURVE})(model)); f(E)")
    print("ready", flush=True)
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            function, model, seconds = pickle.load(sys.stdin.buffer)
            gp.setrand(1)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                answer = [int(value) for value in on_minimal_curve(gp(function), model)]
            except PariError:
                answer = None
            signal.setitimer(signal.ITIMER_PROF, 0)
            _send(sys.stdout.buffer, answer)


if __name__ == "__main__":
    _serve()
