"""``rank``."""

from pathlib import Path

from arithjax.commands.flags import Command
from arithjax.commands.flags.curves import FILE_HELP, add_columns
from arithjax.ranks.limits import METHODS, USUAL_PRIMES, USUAL_SECONDS


def add(command: Command) -> None:
    rank = command("rank", "rank", "Find the ranks of curves, and print CSV.")
    rank.add_argument("file", metavar="FILE_OR_LABEL", help=f"{FILE_HELP}; or one curve")
    rank.add_argument(
        "--method", choices=METHODS, default="auto", help="default: the surest that fits the time"
    )
    rank.add_argument(
        "--num-primes",
        type=int,
        metavar="N",
        help=f"the traces that the learned model sees (default: {USUAL_PRIMES}, or a file's own)",
    )
    rank.add_argument(
        "--seconds",
        type=float,
        default=USUAL_SECONDS,
        metavar="S",
        help=f"processor time for each step on each curve (default: {USUAL_SECONDS:g})",
    )
    rank.add_argument(
        "--model", type=Path, metavar="FILE", help="a model from configs/learned_rank.py"
    )
    add_columns(rank)
