"""The command line: flags in, one call, a clear error out. JAX loads only when needed."""

import argparse
import errno
import importlib
import logging
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from arithjax.errors import InputError, RunStoppedError
from arithjax.training.allocator import keep_freed_memory

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SECONDS_FOR_OTHER_HOSTS_TO_REPORT = 1
_FILE_HELP = "a file of labels, Weierstrass coefficients or traces, or - for standard input"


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
    _log_to_standard_error()
    code = _carry_out(args)
    if code and getattr(args, "has_joined_hosts", False):
        # At a normal exit JAX would wait minutes for processes that may be gone, and then abort.
        time.sleep(_SECONDS_FOR_OTHER_HOSTS_TO_REPORT)
        os._exit(code)
    return code


def _carry_out(args: argparse.Namespace) -> int:
    try:
        module = importlib.import_module(f"arithjax.commands.{args.module}")
        getattr(module, args.command.replace("-", "_"))(args)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError, RunStoppedError) as error:
        is_full = getattr(error, "errno", None) in _DISK_FULL
        remedy = ". Make room, and run the command again." if is_full else ""
        print(f"arithjax: {error}{remedy}", file=sys.stderr)
        return 1 if is_full or isinstance(error, RunStoppedError) else 2
    except KeyboardInterrupt:
        print("arithjax: interrupted.", file=sys.stderr)
        return 130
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

    run = command("run", "runs", "Run or resume an experiment. --config.FIELD=VALUE sets a field.")
    prepare = command("prepare", "runs", "Fill the data cache for a config, without training.")
    for subparser in (run, prepare):
        config = subparser.add_mutually_exclusive_group(required=True)
        config.add_argument("name", nargs="?", metavar="NAME[:VARIANT]", help="as twist2d:quick")
        config.add_argument("--config", metavar="FILE[:VARIANT]", help="a config file")
    run.add_argument("--workdir", type=Path, help="the run's folder (default: runs/NAME[-VARIANT])")
    run.add_argument(
        "--sweep", metavar="FIELD=A,B,...", help="a run for each value, and one report"
    )
    hosts = run.add_argument_group("several hosts", "Start the same command in every process.")
    hosts.add_argument("--distributed", action="store_true", help="as Slurm or Open MPI says")
    hosts.add_argument("--coordinator", metavar="HOST:PORT", help="or name the first process")
    hosts.add_argument("--num-processes", type=int, metavar="N")
    hosts.add_argument("--process-id", type=int, metavar="I", help="from 0 to N − 1")

    compare = command("compare", "runs", "Overlay finished runs in one report.")
    compare.add_argument("run_dirs", nargs="+", type=Path, metavar="RUN_DIR")
    compare.add_argument("--output", type=Path, required=True, metavar="DIR")

    predict = command("predict", "tables", "Apply a run's model to a file, and print CSV.")
    predict.add_argument("run_dir", type=Path, metavar="RUN_DIR")
    predict.add_argument("file", metavar="FILE", help=f"{_FILE_HELP}; or a series")
    predict.add_argument("--rows", metavar="T1,T3.2", help="for a weights run: which rows' models")
    predict.add_argument("--config", type=Path, metavar="FILE", help="it registers your own model")

    of_traces = command("identify-traces", "identify", "Test traces for a functional equation.")
    of_traces.add_argument("file", metavar="FILE", help=_FILE_HELP)
    of_traces.add_argument(
        "--max-conductor", type=int, metavar="N", help="default: the most that the traces decide"
    )
    of_series = command("identify-series", "identify", "Find the weight of a q-series.")
    of_series.add_argument("file", metavar="FILE", help="one series, or - for standard input")
    of_series.add_argument(
        "--leading-exponent", metavar="X", help="of the first coefficient given, such as -1/24"
    )
    for subparser in (of_traces, of_series):
        subparser.add_argument("--json", action="store_true", help="print a JSON object a line")

    dataset = command("build-dataset", "datasets", "Build a TFDS data set, without TensorFlow.")
    dataset.add_argument("name", metavar="NAME[/CONFIG]", help="such as curve_traces")
    dataset.add_argument("--data-dir", type=Path, metavar="DIR", help="default: that of TFDS")

    traces = command("traces", "tables", "Print the Frobenius traces of curves, as CSV.")
    traces.add_argument("file", metavar="FILE_OR_LABEL", help="curves: a file, -, or one label")
    traces.add_argument("--num-primes", type=int, default=100, metavar="N", help="default: 100")

    image = command("image", "pictures", "Draw a curve's twist image, or a family in grey.")
    subject = image.add_mutually_exclusive_group(required=True)
    subject.add_argument("curve", nargs="?", metavar="LABEL", help="such as 11a3, or [0,-1,1,0,0]")
    subject.add_argument("--conductors", nargs=2, type=int, metavar=("LOW", "HIGH"))
    image.add_argument("--size", type=int, default=100, metavar="N", help="primes (default: 100)")

    image.add_argument("--ranks", nargs="+", type=int, default=(0, 1), help="default: 0 1")
    image.add_argument("--output", type=Path, required=True, metavar="FILE.png")

    means = command("murmuration", "murmuration", "Plot the mean of a_p over groups of curves.")
    means.add_argument(
        "data", nargs="?", default="cremona", metavar="FILE_OR_SOURCE", help="default: cremona"
    )
    means.add_argument("--conductors", nargs=2, type=int, metavar=("LOW", "HIGH"))
    means.add_argument(
        "--ranks", nargs="+", type=int, help="default: all, or 0 1 for cremona by rank"
    )
    means.add_argument("--group-by", metavar="COLUMN", help="default: rank, or else root_number")
    means.add_argument("--against", choices=("p", "p/N"), default="p", help="default: p")
    means.add_argument("--bins", type=int, default=100, metavar="N", help="default: 100")
    means.add_argument(
        "--num-primes", type=int, metavar="N", help="default: 1000, or a file's traces"
    )
    means.add_argument(
        "--output", type=Path, required=True, metavar="FILE", help="png, pdf, svg or csv"
    )
    return parser
