"""``traces`` and ``predict``, which print a row of CSV for each row of input."""

import argparse
import csv
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from arithjax.curves.primes import first_primes
from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError
from arithjax.readers.curve_files import CurveFile, parse_argument, read_curve_file

_TRACES_PER_BATCH = 2**25


def traces(args: argparse.Namespace) -> None:
    primes = first_primes(args.num_primes)
    labels, models, holds_curves = _read(args.file)
    if not holds_curves:
        raise InputError(
            f"{args.file} has rows of {models.shape[1]} numbers, which are traces already. A curve "
            "has five coefficients, or two."
        )
    _print_rows(["label"], [[f"a_{p}" for p in primes]])
    size = _TRACES_PER_BATCH // len(primes)
    for start in range(0, len(labels), size):
        found = frobenius_traces(models[start : start + size], len(primes))
        _print_rows(labels[start : start + size], (row.tolist() for row in found))


def predict(args: argparse.Namespace) -> None:
    from arithjax.experiments.prediction import (
        model_config,
        predict_traces,
    )  # Loads Flax and Orbax.

    num_primes = model_config(args.run_dir).num_primes
    labels, values, holds_curves = _read(args.file)
    columns = predict_traces(
        args.run_dir, frobenius_traces(values, num_primes) if holds_curves else values
    )
    _print_rows(["label"], [columns])
    _print_rows(labels, zip(*columns.values(), strict=True))


def _read(source: str) -> CurveFile:
    is_file = source == "-" or (not source.startswith("[") and Path(source).exists())
    return read_curve_file(source) if is_file else parse_argument(source)


def _print_rows(labels: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for label, row in zip(labels, rows, strict=True):
        # The apostrophe keeps a spreadsheet from running a label as a formula.
        writer.writerow([f"'{label}" if label.startswith(tuple("=+-@")) else label, *row])
