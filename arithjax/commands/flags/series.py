"""``identify-series``."""

from arithjax.commands.flags import Command


def add(command: Command) -> None:
    of_series = command("identify-series", "identify_series", "Find the weight of a q-series.")
    of_series.add_argument("file", metavar="FILE", help="one series, or - for standard input")
    of_series.add_argument(
        "--leading-exponent", metavar="X", help="of the first coefficient given, such as -1/24"
    )
    of_series.add_argument("--json", action="store_true", help="print a JSON object a line")
