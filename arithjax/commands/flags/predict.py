"""``predict``."""

from pathlib import Path

from arithjax.commands.flags import Command
from arithjax.commands.flags.curves import FILE_HELP, add_columns
from arithjax.commands.flags.series import add_series_layout


def add(command: Command) -> None:
    predict = command("predict", "predict", "Apply a run's model to a file, and print CSV.")
    predict.add_argument("run_dir", type=Path, metavar="RUN_DIR")
    predict.add_argument("file", metavar="FILE", help=f"{FILE_HELP}; or series")
    add_columns(predict)
    add_series_layout(predict)
    predict.add_argument(
        "--extrapolate", action="store_true", help="for curves: the raw answer in place of unknown"
    )
    predict.add_argument("--rows", metavar="T1,T3.2", help="for a weights run: which rows' models")
    predict.add_argument("--config", type=Path, metavar="FILE", help="it registers your own model")
