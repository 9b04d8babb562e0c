"""``predict``, which prints a row of CSV for each row of input."""

import argparse
import runpy

from arithjax.commands.csv_output import print_rows
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError
from arithjax.readers.curve_files import read_curves
from arithjax.readers.series_files import read_series_file


def predict(args: argparse.Namespace) -> None:
    from arithjax.experiments import prediction  # Loads Flax.
    from arithjax.runs.folder import read_run

    if args.config:
        runpy.run_path(str(args.config))
    run = read_run(args.run_dir)
    if prediction.input_of(run) == "series":
        series = read_series_file(args.file).coefficients
        answers = prediction.predict_weight(args.run_dir, series, args.rows)
        print_rows([answers[0], *(answer.values() for answer in answers)])
        return
    if args.rows:
        raise InputError(f"--rows is for runs of the weights config, which {args.run_dir} is not.")
    labels, values, holds_curves, *_ = read_curves(args.file)
    traces = frobenius_traces(values, run.settings.num_primes) if holds_curves else values
    columns = prediction.predict_traces(args.run_dir, traces)
    print_rows([["input" if "label" in columns else "label", *columns]])
    print_rows(zip(labels, *columns.values(), strict=True))
