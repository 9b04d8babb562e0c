"""``traces``, which prints a row of CSV for each curve."""

import argparse
import csv
import io

import numpy as np

from arithjax.commands.csv_output import as_text, print_rows
from arithjax.curves.traces import traces_in_batches
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.primes import first_primes
from arithjax.readers.curve_files import read_curves


def traces(args: argparse.Namespace) -> None:
    primes = first_primes(args.num_primes)
    labels, models, holds_curves, *_ = read_curves(args.file, args.columns)
    if not holds_curves:
        raise InputError(
            f"{args.file} has rows of {models.shape[1]} numbers, which are traces already. A curve "
            "has five coefficients, or two."
        )
    print_rows([["label", *(f"a_{p}" for p in primes)]])
    bound = int(ELLIPTIC.radii(len(primes))[-1])
    # Each trace's cell, padded with zero bytes, at the trace's own index.
    cells = np.array([f",{a}" for a in (*range(bound + 1), *range(-bound, 0))], bytes)
    for rows, found in traces_in_batches(models, len(primes)):
        for label, row in zip(labels[rows], found, strict=True):
            line = io.StringIO()
            csv.writer(line).writerow([as_text(label)])  # Its line end makes it quote line breaks.
            numbers = cells.take(row).tobytes().translate(None, b"\0").decode()
            print(line.getvalue().removesuffix("\r\n") + numbers)
