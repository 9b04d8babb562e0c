"""Reading a file of curves or of traces, once for every command."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arithjax.curves.cremona import MAX_CONDUCTOR, models_by_label
from arithjax.curves.weierstrass import as_models, invariants
from arithjax.errors import InputError
from arithjax.lfunctions.kind import checked_traces
from arithjax.readers.cells import split_rows
from arithjax.readers.layouts import Entry, as_text, interpret
from arithjax.readers.text import LineError, naming, read_text


class CurveFile(NamedTuple):
    """A label for each row, and as ``values`` either models (rows, 5) or traces (rows, primes)."""

    labels: list[str]
    values: np.ndarray
    holds_curves: bool


def read_curve_file(source: str) -> CurveFile:
    """The contents of a path, or of standard input for "-"."""
    with naming(source):
        return _read_array(source) if source.endswith(".npy") else parse_curves(read_text(source))


def read_curves(source: str) -> CurveFile:
    """A command's argument: a path, "-", one label or one bracketed list."""
    is_file = source == "-" or (not source.startswith("[") and Path(source).exists())
    return read_curve_file(source) if is_file else parse_argument(source)


def parse_argument(text: str) -> CurveFile:
    """One label or one bracketed list, as typed on the command line."""
    if not re.fullmatch(r"[0-9]+\.?[a-zA-Z]+[0-9]*|\[.*\]", text):
        raise InputError(
            f"{text} is no file, nor a label such as 11a1 or a list such as [0,-1,1,0,0]."
        )
    try:
        return parse_curves(text)
    except InputError as error:
        raise InputError(str(error).removeprefix("line 1: ")) from None


def parse_curves(text: str) -> CurveFile:
    entries = interpret(split_rows(text))
    if not entries:
        raise InputError("which holds no curves or traces. docs/files.md shows the layouts.")
    first, holds_curves = entries[0], entries[0].kind != "traces"
    for entry in entries:
        if (entry.kind != "traces") != holds_curves or (
            not holds_curves and len(entry.values) != len(first.values)
        ):
            raise LineError(
                entry.line,
                f"this row has {_describe(entry)}, but line {first.line} has {_describe(first)}. "
                "Give curves only, or the same number of traces in every row.",
            )

    def place(row: int) -> str:
        return f"line {entries[row].line}"

    if not holds_curves:
        traces = checked_traces(np.array([entry.values for entry in entries], object), place)
        return CurveFile([e.label or str(row) for row, e in enumerate(entries, 1)], traces, False)
    models = _models(entries)
    invariants(models, place)
    return CurveFile([e.label or as_text(e.values) for e in entries], models, True)


def _describe(entry: Entry) -> str:
    return f"{len(entry.values)} traces" if entry.kind == "traces" else "a curve"


def _models(entries: list[Entry]) -> np.ndarray:
    known = models_by_label(entry.label for entry in entries if entry.kind == "label")
    for entry in entries:
        if entry.kind == "label" and entry.label not in known:
            raise LineError(
                entry.line,
                f"Cremona's tables, which reach conductor {MAX_CONDUCTOR:,}, have no curve "
                f"{entry.label}. Check the label, or give the coefficients.",
            )
    return np.array([entry.values or known[entry.label] for entry in entries], object)


def _read_array(path: str) -> CurveFile:
    try:
        array = np.atleast_2d(np.lib.format.open_memmap(Path(path), mode="r"))
    except ValueError as error:
        raise InputError(f"which is not a NumPy array of numbers: {error}") from None
    labels = [str(row) for row in range(1, len(array) + 1)]
    if array.shape[1:] == (5,):
        models = as_models(array)
        invariants(models, lambda row: f"row {row + 1}")
        return CurveFile(labels, models, True)
    return CurveFile(labels, checked_traces(array, lambda row: f"row {row + 1}"), False)
