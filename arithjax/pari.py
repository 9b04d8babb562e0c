"""The process's one PARI instance, started on first use."""

import functools
import signal
import sys
import threading
from typing import Any

_MAX_STACK_BYTES = 2**32
_SIGNALS_TAKEN_BY_CYSIGNALS = (signal.SIGINT, signal.SIGHUP, signal.SIGALRM)


def pari() -> Any:
    """The ``cypari2.Pari`` instance. Keep each call short: Ctrl-C waits for it to return."""
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError(
            "PARI crashes outside the main thread. Load curves and compute traces in the main "
            "thread, or use processes."
        )
    return _start()


@functools.cache
def _start() -> Any:
    # Importing cypari2 replaces signal handlers, which would undo `nohup`, for one.
    taken = () if "cysignals" in sys.modules else _SIGNALS_TAKEN_BY_CYSIGNALS
    handlers = {number: signal.getsignal(number) for number in taken}
    try:
        import cypari2
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    instance = cypari2.Pari(sizemax=_MAX_STACK_BYTES)
    instance.default("debugmem", 0)
    return instance
