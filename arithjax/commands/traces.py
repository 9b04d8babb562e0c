"""``traces``, which prints a row of CSV for each curve."""

import argparse
import csv
import io
from collections.abc import Iterator

import numpy as np

from arithjax.commands.csv_output import as_text, print_rows
from arithjax.curves.traces import traces_in_batches
from arithjax.curves.weierstrass import SINGULAR
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.readers.curve_files import read_curves


def traces(args: argparse.Namespace) -> None:
    primes = first_primes(args.num_primes)
    file = read_curves(args.file, args.columns)
    if not file.holds_curves:
        raise InputError(
            f"{args.file} has rows of {file.values.shape[1]} numbers, which are traces already. A "
            "curve has five coefficients, or two."
        )
    print_rows([["label", *(f"a_{p}" for p in primes)]])
    rows = zip(file.labels, _cells(file.values, len(primes)), strict=True)
    marks = f",{SINGULAR}" * len(primes)
    for label, cells in file.with_singular(rows, lambda label: (label, marks)):
        line = io.StringIO()
        csv.writer(line).writerow([as_text(label)])  # Its line end makes it quote line breaks.
        print(line.getvalue().removesuffix("\r\n") + cells)


def _cells(models: np.ndarray, num_primes: int) -> Iterator[str]:
    """Each curve's traces, with a comma before each."""
    bound = int(ELLIPTIC.radii(num_primes)[-1])
    # Each trace's cell, padded with zero bytes, at the trace's own index.
    cells = np.array([f",{a}" for a in (*range(bound + 1), *range(-bound, 0))], bytes)
    for _, found in traces_in_batches(models, num_primes):
        for row in found:
            yield cells.take(row).tobytes().translate(None, b"\0").decode()
