"""``traces`` and ``predict``, which print a row of CSV for each row of input."""

import argparse
import csv
import io
import runpy
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from arithjax.curves.traces import frobenius_traces, traces_in_batches
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.readers.curve_files import read_curves
from arithjax.readers.series_files import read_series_file


def traces(args: argparse.Namespace) -> None:
    primes = first_primes(args.num_primes)
    labels, models, holds_curves, *_ = read_curves(args.file)
    if not holds_curves:
        raise InputError(
            f"{args.file} has rows of {models.shape[1]} numbers, which are traces already. A curve "
            "has five coefficients, or two."
        )
    _print_rows([["label", *(f"a_{p}" for p in primes)]])
    bound = int(ELLIPTIC.radii(len(primes))[-1])
    # Each trace's cell, padded with zero bytes, at the trace's own index.
    cells = np.array([f",{a}" for a in (*range(bound + 1), *range(-bound, 0))], bytes)
    for rows, found in traces_in_batches(models, len(primes)):
        for label, row in zip(labels[rows], found, strict=True):
            line = io.StringIO()
            csv.writer(line).writerow([as_text(label)])  # Its line end makes it quote line breaks.
            numbers = cells.take(row).tobytes().translate(None, b"\0").decode()
            print(line.getvalue().removesuffix("\r\n") + numbers)


def predict(args: argparse.Namespace) -> None:
    from arithjax.experiments import prediction  # Loads Flax.
    from arithjax.runs.folder import read_run

    if args.config:
        runpy.run_path(str(args.config))
    run = read_run(args.run_dir)
    if prediction.input_of(run) == "series":
        series = read_series_file(args.file).coefficients
        answers = prediction.predict_weight(args.run_dir, series, args.rows)
        _print_rows([answers[0], *(answer.values() for answer in answers)])
        return
    if args.rows:
        raise InputError(f"--rows is for runs of the weights config, which {args.run_dir} is not.")
    labels, values, holds_curves, *_ = read_curves(args.file)
    traces = frobenius_traces(values, run.settings.num_primes) if holds_curves else values
    columns = prediction.predict_traces(args.run_dir, traces)
    _print_rows([["input" if "label" in columns else "label", *columns]])
    _print_rows(zip(labels, *columns.values(), strict=True))


def as_text(cell: Any) -> Any:
    """The apostrophe keeps a spreadsheet from running a user's text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell


def _print_rows(rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(as_text, row) for row in rows)
