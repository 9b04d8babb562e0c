"""The command line: flags in, one call, a clear error out. JAX loads only when needed."""

import argparse
import contextlib
import errno
import importlib
import logging
import os
import sys
import time
from collections.abc import Sequence

from arithjax.commands import control_c
from arithjax.commands.flags import curves, predict, rank, runs, series
from arithjax.errors import InputError, RunStoppedError
from arithjax.training.allocator import keep_freed_memory
from arithjax.training.streams import discard, forgiving

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SECONDS_FOR_OTHER_HOSTS_TO_REPORT = 1


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 on success, 2 for bad input, and 1 if the work stopped early."""
    parser = _parser()
    arguments = _joined_to_values(sys.argv[1:] if argv is None else argv)
    overrides = [argument for argument in arguments if argument.startswith("--config.")]
    args, unknown = parser.parse_known_args([a for a in arguments if a not in overrides])
    if args.command in ("run", "prepare"):
        args.overrides = overrides + unknown
    elif overrides or unknown:
        parser.error(f"unrecognized arguments: {' '.join(overrides + unknown)}")
    keep_freed_memory()
    with (
        contextlib.redirect_stdout(sys.stdout or forgiving(None)),
        contextlib.redirect_stderr(forgiving(sys.stderr)),
    ):
        _log_to_standard_error()
        code = _carry_out(args)
    if code and getattr(args, "has_joined_hosts", False):
        # At a normal exit JAX would wait minutes for processes that may be gone, and then abort.
        time.sleep(_SECONDS_FOR_OTHER_HOSTS_TO_REPORT)
        os._exit(code)
    return code


def _carry_out(args: argparse.Namespace) -> int:
    try:
        with control_c.never_swallowed():
            module = importlib.import_module(f"arithjax.commands.{args.module}")
            getattr(module, args.command.replace("-", "_"))(args)
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        discard(sys.stdout)
    except (InputError, OSError, RunStoppedError) as error:
        is_full = getattr(error, "errno", None) in _DISK_FULL
        remedy = ". Make room, and run the command again." if is_full else ""
        print(f"arithjax: {error}{remedy}", file=sys.stderr)
        forgiving(sys.stdout).flush()  # It may be what failed.
        return 1 if is_full or isinstance(error, RunStoppedError) else 2
    except KeyboardInterrupt:
        print(control_c.MESSAGE, file=sys.stderr)
        return control_c.EXIT_CODE
    return 0


def _joined_to_values(argv: Sequence[str]) -> list[str]:
    """As FLAG=VALUE where argparse would misread FLAG VALUE: it takes -1/24 for a flag."""
    arguments: list[str] = []
    for argument in argv:
        flag = arguments[-1] if arguments else ""
        awaits_value = flag.startswith(("--config.", "--leading-exponent")) and "=" not in flag
        if awaits_value and not argument.startswith("--"):
            arguments[-1] += f"={argument}"
        else:
            arguments.append(argument)
    return arguments


def _log_to_standard_error() -> None:
    logger = logging.getLogger("arithjax")
    logger.handlers, logger.propagate = [logging.StreamHandler()], False
    logger.setLevel(logging.INFO)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("arithjax", description="Machine learning on arithmetic data.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        subparser.set_defaults(module=module)
        return subparser

    for flags in (runs, predict, rank, curves, series):
        flags.add(command)
    return parser
