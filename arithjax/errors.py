"""Errors whose message is all that a user needs; the command line prints them without a trace."""

import numbers


class InputError(ValueError):
    """An argument, config or file is unusable. The message names the cause and the remedy."""


class RunStoppedError(RuntimeError):
    """Training ended early. The message says why, and what was kept."""


def check_count(name: str, value: int, minimum: int, maximum: int) -> None:
    """Refuse ``value`` unless it is a whole number in the closed range."""
    if not isinstance(value, numbers.Integral) or not minimum <= value <= maximum:
        raise InputError(
            f"{name} must be a whole number from {minimum:,} to {maximum:,}, not {value!r}."
        )
