"""Errors whose message is all that a user needs; the command line prints them without a trace."""

import contextlib
import operator


class InputError(ValueError):
    """An argument, config or file is unusable. The message names the cause and the remedy."""


class RunStoppedError(RuntimeError):
    """Training ended early. The message says why, and what was kept."""


def check_count(name: str, value: int, minimum: int, maximum: int) -> int:
    """``value``, which may be NumPy's or PARI's, if it is a whole number in the closed range."""
    with contextlib.suppress(TypeError):
        if minimum <= (count := operator.index(value)) <= maximum:
            return count
    raise InputError(
        f"{name} must be a whole number from {minimum:,} to {maximum:,}, not {value!r}."
    )
