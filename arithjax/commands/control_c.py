"""A Ctrl-C that always ends the command.

Python raises ``KeyboardInterrupt`` in whatever code is running. A callback of the garbage collector
(JAX has one) can only drop it, and a C extension that is loading turns it into another error, or
aborts.
"""

import contextlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType
from typing import Any

MESSAGE, EXIT_CODE = "arithjax: interrupted.", 130
_SECONDS_TO_UNWIND = 2


@contextlib.contextmanager
def never_swallowed() -> Iterator[None]:
    """After a Ctrl-C the block raises ``KeyboardInterrupt``, or else the process exits."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    deadline, report = threading.Timer(_SECONDS_TO_UNWIND, _exit), sys.unraisablehook

    def interrupt(_: int, frame: FrameType | None) -> None:
        files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
        if deadline.is_alive() or "<frozen importlib._bootstrap>" in files:
            _exit()
        deadline.start()
        raise KeyboardInterrupt

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            _exit()
        report(dropped)

    previous, sys.unraisablehook = signal.signal(signal.SIGINT, interrupt), on_dropped
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        sys.unraisablehook = report
        if deadline.is_alive():
            deadline.cancel()
            raise KeyboardInterrupt


@contextlib.contextmanager
def left_to_the_system() -> Iterator[None]:
    """For a long wait inside a C library, during which no handler of Python's can run."""
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _exit() -> None:
    """Every file is written whole or not at all, so nothing needs closing."""
    with contextlib.suppress(OSError):
        os.write(2, f"{MESSAGE}\n".encode())
    os._exit(EXIT_CODE)
