"""``identify-series``."""

import argparse

from arithjax.commands.flags import Command


def add_series_layout(parser: argparse.ArgumentParser) -> None:
    """For every command that reads series. Pass both flags on to ``read_series``."""
    parser.add_argument(
        "--layout",
        choices=("list", "rows", "columns"),
        default="",
        help="for rows of bare numbers: one series that runs on, or one in each row or column",
    )
    parser.add_argument(
        "--series", default="", metavar="NAME", help="read only this one of a file's series"
    )


def add(command: Command) -> None:
    of_series = command("identify-series", "identify_series", "Find the weight of a q-series.")
    of_series.add_argument("file", metavar="FILE", help="series, or - for standard input")
    of_series.add_argument(
        "--leading-exponent", metavar="X", help="of the first coefficient given, such as -1/24"
    )
    add_series_layout(of_series)
    of_series.add_argument("--json", action="store_true", help="print a JSON object a line")
