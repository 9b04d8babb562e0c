"""``identify-traces``, ``traces``, ``image`` and ``murmuration``."""

import argparse
from pathlib import Path

from arithjax.commands.flags import Command

FILE_HELP = "a file of labels, Weierstrass coefficients or traces, or - for standard input"


def add_columns(parser: argparse.ArgumentParser) -> None:
    """``--columns``, for every command that reads curves. Pass it on to ``read_curves``."""
    parser.add_argument(
        "--columns",
        default="",
        metavar="NAMES",
        help="what the file's columns are, such as label,a4,a6 or index,ap, where it does not say",
    )


def add(command: Command) -> None:
    of_traces = command(
        "identify-traces", "identify_traces", "Test traces for a functional equation."
    )
    of_traces.add_argument("file", metavar="FILE", help=FILE_HELP)
    of_traces.add_argument(
        "--max-conductor", type=int, metavar="N", help="default: the most that the traces decide"
    )
    of_traces.add_argument("--weight", type=int, metavar="K", help="default: any from 1 to 24")
    of_traces.add_argument(
        "--no-tables", action="store_true", help="find a curve's equation from its traces alone"
    )
    add_columns(of_traces)
    of_traces.add_argument("--json", action="store_true", help="print a JSON object a line")

    traces = command("traces", "traces", "Print the Frobenius traces of curves, as CSV.")
    traces.add_argument("file", metavar="FILE_OR_LABEL", help="curves: a file, -, or one label")
    traces.add_argument("--num-primes", type=int, default=100, metavar="N", help="default: 100")
    add_columns(traces)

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
    add_columns(means)
    means.add_argument("--group-by", metavar="COLUMN", help="default: rank, or else root_number")
    means.add_argument("--against", choices=("p", "p/N"), default="p", help="default: p")
    means.add_argument("--bins", type=int, default=100, metavar="N", help="default: 100")
    means.add_argument(
        "--num-primes", type=int, metavar="N", help="default: 1000, or a file's traces"
    )
    means.add_argument(
        "--output", type=Path, required=True, metavar="FILE", help="png, pdf, svg or csv"
    )
