"""``predict``, which prints a row of CSV for each row of input."""

import argparse
import math
import runpy

from arithjax.commands.csv_output import print_rows
from arithjax.curves.weierstrass import SINGULAR
from arithjax.errors import InputError
from arithjax.lfunctions.kind import checked_traces
from arithjax.lfunctions.trace_sizes import require_whole
from arithjax.readers.curve_files import read_curves
from arithjax.readers.series_files import read_series
from arithjax.readers.text import naming


def predict(args: argparse.Namespace) -> None:
    from arithjax.experiments import prediction  # Loads Flax.
    from arithjax.runs.folder import read_run

    if args.config:
        runpy.run_path(str(args.config))
    run = read_run(args.run_dir)
    if prediction.input_of(run) == "series":
        _predict_series(args)
        return
    if flag := next((name for name in ("rows", "layout", "series") if getattr(args, name)), None):
        raise InputError(f"--{flag} is for runs of the weights config, and not {args.run_dir}.")
    kind = run.settings.kind
    file = read_curves(args.file, args.columns, of_any_weight=kind.weight != 2)
    if kind.weight != 2 and not file.holds_curves:
        with naming(args.file):  # Here a wrong row can be named by its line.
            require_whole(file.values, lambda row: f"line {file.lines[row]}")
            checked_traces(file.values, lambda row: f"line {file.lines[row]}", kind)
    apply = prediction.predict_curves if file.holds_curves else prediction.predict_traces
    columns = apply(args.run_dir, file.values, extrapolate=args.extrapolate)
    rows = zip(file.labels, *columns.values(), strict=True)
    marks = (SINGULAR, *[math.nan] * (len(columns) - 1))
    print_rows([["input" if "label" in columns else "label", *columns]])
    print_rows(file.with_singular(rows, lambda label: (label, *marks)))


def _predict_series(args: argparse.Namespace) -> None:
    """Where a file has several series, a first column names each."""
    from arithjax.experiments.prediction import predict_weights

    if args.columns:
        raise InputError("--columns is for curves. For series, use --layout or --series.")
    if args.extrapolate:
        raise InputError("--extrapolate is for curves. Leave it out for series.")
    every = read_series(args.file, args.layout, args.series, exact=False)
    rows = predict_weights(args.run_dir, [(name, terms) for name, terms, *_ in every], args.rows)
    print_rows([rows[0], *(row.values() for row in rows)])
