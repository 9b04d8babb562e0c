"""Errors whose message is all that a user needs; the command line prints them without a trace."""


class InputError(ValueError):
    """An argument, config or file is unusable. The message names the cause and the remedy."""


class RunStoppedError(RuntimeError):
    """Training ended early. The message says why, and what was kept."""
