"""Output whose reader may leave, as `head` does, without taking the work with it."""

import os
from collections.abc import Callable
from typing import Any, TextIO, cast


def forgiving(stream: TextIO | None, failure: type[OSError] = OSError) -> TextIO:
    """The stream, which drops all further text once a write meets that failure."""
    if isinstance(stream, _Forgiving):
        return stream
    # Python gives None for a stream that was closed before it started.
    return cast(TextIO, _Forgiving(stream or open(os.devnull, "w"), failure))  # noqa: PTH123


def discard(stream: TextIO) -> None:
    """Send it nowhere from now on, so that Python's own flush at the exit cannot fail."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)


class _Forgiving:
    def __init__(self, stream: TextIO, failure: type[OSError]) -> None:
        self._stream, self._failure = stream, failure

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except self._failure:
            discard(self._stream)
