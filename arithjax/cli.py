"""The command line: flags in, one call, a clear error out. JAX loads only when needed."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.allocator import keep_freed_memory

_FILE_HELP = "a file of labels, Weierstrass coefficients or traces, or - for standard input"


def main(argv: Sequence[str] | None = None) -> int:
    """Exit with 0 on success, 2 for bad input, and 1 if the work stopped early."""
    parser = _parser()
    arguments, overrides = _set_aside_overrides(sys.argv[1:] if argv is None else argv)
    args, unknown = parser.parse_known_args(arguments)
    if args.command == "run":
        args.overrides = overrides + unknown
    elif overrides or unknown:
        parser.error(f"unrecognized arguments: {' '.join(overrides + unknown)}")
    keep_freed_memory()
    _log_to_standard_error()
    try:
        module = importlib.import_module(f"arithjax.commands.{args.module}")
        getattr(module, args.command)(args)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, RunStoppedError) as error:
        print(f"arithjax: {error}", file=sys.stderr)
        return 1 if isinstance(error, RunStoppedError) else 2
    except KeyboardInterrupt:
        print("arithjax: interrupted.", file=sys.stderr)
        return 130
    return 0


def _set_aside_overrides(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Part off each --config.FIELD=VALUE or --config.FIELD VALUE, which argparse would misread."""
    arguments: list[str] = []
    overrides: list[str] = []
    awaits_value = False
    for argument in argv:
        if awaits_value and not argument.startswith("--"):
            overrides[-1] += f"={argument}"
        else:
            (overrides if argument.startswith("--config.") else arguments).append(argument)
        awaits_value = argument.startswith("--config.") and "=" not in argument
    return arguments, overrides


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

    run = command("run", "runs", "Run or resume an experiment. --config.FIELD=VALUE sets a field.")
    config = run.add_mutually_exclusive_group(required=True)
    config.add_argument("name", nargs="?", metavar="NAME[:VARIANT]", help="such as twist2d:quick")
    config.add_argument("--config", metavar="FILE[:VARIANT]", help="a config file")
    run.add_argument("--workdir", type=Path, help="the run's folder (default: runs/NAME[-VARIANT])")
    run.add_argument(
        "--sweep", metavar="FIELD=A,B,...", help="a run for each value, and one report"
    )

    compare = command("compare", "runs", "Overlay finished runs in one report.")
    compare.add_argument("run_dirs", nargs="+", type=Path, metavar="RUN_DIR")
    compare.add_argument("--output", type=Path, required=True, metavar="DIR")

    predict = command("predict", "tables", "Apply a run's model to curves or traces, as CSV.")
    predict.add_argument("run_dir", type=Path, metavar="RUN_DIR")
    predict.add_argument("file", metavar="FILE", help=f"{_FILE_HELP}; or one label")

    traces = command("traces", "tables", "Print the Frobenius traces of curves, as CSV.")
    traces.add_argument("file", metavar="FILE_OR_LABEL", help="curves: a file, -, or one label")
    traces.add_argument("--num-primes", type=int, default=100, metavar="N", help="default: 100")

    image = command("image", "pictures", "Draw a curve's twist image, or a family in grey.")
    subject = image.add_mutually_exclusive_group(required=True)
    subject.add_argument("curve", nargs="?", metavar="LABEL", help="such as 11a3, or [0,-1,1,0,0]")
    subject.add_argument("--conductors", nargs=2, type=int, metavar=("LOW", "HIGH"))
    image.add_argument("--size", type=int, default=100, metavar="N", help="primes (default: 100)")

    murmuration = command("murmuration", "pictures", "Plot a family's mean a_p by rank.")
    murmuration.add_argument(
        "--conductors", nargs=2, type=int, metavar=("LOW", "HIGH"), required=True
    )
    murmuration.add_argument(
        "--num-primes", type=int, default=1000, metavar="N", help="default: 1000"
    )

    for picture in (image, murmuration):
        picture.add_argument("--ranks", nargs="+", type=int, default=(0, 1), help="default: 0 1")
        picture.add_argument("--output", type=Path, required=True, metavar="FILE.png")
    return parser
