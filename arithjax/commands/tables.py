"""``traces`` and ``predict``, which print a row of CSV for each row of input."""

import argparse
import csv
import io
import runpy
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

from arithjax.curves.traces import frobenius_traces
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.readers.curve_files import read_curves
from arithjax.readers.series_files import read_series_file

_TRACES_PER_BATCH = 2**25


def traces(args: argparse.Namespace) -> None:
    primes = first_primes(args.num_primes)
    labels, models, holds_curves = read_curves(args.file)
    if not holds_curves:
        raise InputError(
            f"{args.file} has rows of {models.shape[1]} numbers, which are traces already. A curve "
            "has five coefficients, or two."
        )
    _print_rows(["label"], [[f"a_{p}" for p in primes]])
    size, bound = _TRACES_PER_BATCH // len(primes), int(ELLIPTIC.bounds(len(primes))[-1])
    # Each trace's cell, padded with zero bytes, at the trace's own index.
    cells = np.array([f",{a}" for a in (*range(bound + 1), *range(-bound, 0))], bytes)
    for start in range(0, len(labels), size):
        found = frobenius_traces(models[start : start + size], len(primes))
        for label, row in zip(labels[start : start + size], found, strict=True):
            line = io.StringIO()
            csv.writer(line).writerow([_as_text(label)])  # Its line end makes it quote line breaks.
            numbers = cells.take(row).tobytes().translate(None, b"\0").decode()
            print(line.getvalue().removesuffix("\r\n") + numbers)


def predict(args: argparse.Namespace) -> None:
    from arithjax.experiments import prediction  # Loads Flax and Orbax.

    if args.config:
        runpy.run_path(str(args.config))
    config = prediction.model_config(args.run_dir)
    if config.experiment == "weights":
        _predict_weight(args)
        return
    if args.rows:
        raise InputError(f"--rows is for runs of the weights config, which {args.run_dir} is not.")
    labels, values, holds_curves = read_curves(args.file)
    columns = prediction.predict_traces(
        args.run_dir, frobenius_traces(values, config.num_primes) if holds_curves else values
    )
    _print_rows(["label"], [columns])
    _print_rows(labels, zip(*columns.values(), strict=True))


def _predict_weight(args: argparse.Namespace) -> None:
    from arithjax.experiments.weights.prediction import predict_weight

    answers = predict_weight(args.run_dir, read_series_file(args.file).coefficients, args.rows)
    writer = csv.DictWriter(sys.stdout, answers[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(answers)


def _print_rows(labels: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for label, row in zip(labels, rows, strict=True):
        writer.writerow([_as_text(label), *row])


def _as_text(label: str) -> str:
    """The apostrophe keeps a spreadsheet from running a label as a formula."""
    return f"'{label}" if label.startswith(tuple("=+-@")) else label
