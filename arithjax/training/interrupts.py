"""Turning Ctrl-C, SIGTERM and a closed terminal into a request that is served between steps."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """An event that the first signal sets. A second signal acts as usual."""
    requested = threading.Event()
    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGINT, signal.SIGTERM] if in_main_thread else []
    if in_main_thread and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
        numbers.append(signal.SIGHUP)
    previous = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in previous.items():
            signal.signal(number, handler)

    def request_stop(*_: Any) -> None:
        requested.set()
        restore()

    for number in numbers:
        signal.signal(number, request_stop)
    try:
        yield requested
    finally:
        restore()
