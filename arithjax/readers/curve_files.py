"""Reading a file of curves or of traces, once for every command."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from arithjax.curves.cremona import MAX_CONDUCTOR, models_by_label
from arithjax.curves.weierstrass import as_models, invariants
from arithjax.errors import InputError
from arithjax.lfunctions.kind import checked_traces
from arithjax.readers.cells import Row, split_rows
from arithjax.readers.columns import Others, noted_names
from arithjax.readers.layouts import Entry, as_text, interpret
from arithjax.readers.text import LineError, naming, read_text

Answer = TypeVar("Answer")


class CurveFile(NamedTuple):
    """A label for each row, and as ``values`` either models (rows, 5) or traces (rows, primes).

    A singular curve has no row. It is in ``singular``, with its place among all the file's rows.
    """

    labels: list[str]
    values: np.ndarray
    holds_curves: bool
    lines: list[int]
    columns: Others
    singular: tuple[tuple[int, str], ...] = ()

    def with_singular(
        self, answers: Iterable[Answer], marked: Callable[[str], Answer]
    ) -> Iterator[Answer]:
        """An answer for each row, and ``marked(label)`` for each singular curve, in file order."""
        remaining, singular = iter(answers), dict(self.singular)
        for place in range(len(self.labels) + len(singular)):
            yield marked(singular[place]) if place in singular else next(remaining)


def read_curve_file(source: str, wanted: Collection[str] = (), columns: str = "") -> CurveFile:
    """The contents of a path, or of standard input for "-". No ``wanted`` column is a trace."""
    with naming(source):
        if source.endswith(".npy"):
            return _read_array(source)
        return parse_curves(read_text(source), wanted, columns)


def read_curves(source: str, columns: str = "") -> CurveFile:
    """A command's argument: a path, "-", one label or one bracketed list.

    ``columns`` is the flag ``--columns``.
    """
    is_file = source == "-" or (not source.startswith("[") and Path(source).exists())
    return read_curve_file(source, (), columns) if is_file else parse_argument(source)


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


def parse_one_curve(text: str) -> np.ndarray:
    """A label or a list of coefficients, as a model (1, 5)."""
    found = parse_argument(text)
    if not found.holds_curves or len(found.values) > 1:
        raise InputError(f"{text} is not one curve. Give a label or five coefficients.")
    return found.values


def parse_curves(text: str, wanted: Collection[str] = (), columns: str = "") -> CurveFile:
    header = [Row(0, list(columns.split(",")))] if columns else []
    entries, others = interpret(header + split_rows(text), wanted, noted_names(text))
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

    lines = [entry.line for entry in entries]

    def place(row: int) -> str:
        return f"line {lines[row]}"

    if not holds_curves:
        traces = checked_traces(np.array([entry.values for entry in entries], object), place)
        labels = [entry.label or str(row) for row, entry in enumerate(entries, 1)]
        return CurveFile(labels, traces, False, lines, others)
    models = _models(entries)
    invariants(models, place)
    return CurveFile([e.label or as_text(e.values) for e in entries], models, True, lines, others)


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
    rows = list(range(1, len(array) + 1))
    labels = list(map(str, rows))
    if array.shape[1:] == (5,):
        models = as_models(array)
        invariants(models, lambda row: f"row {row + 1}")
        return CurveFile(labels, models, True, rows, {})
    return CurveFile(labels, checked_traces(array, lambda row: f"row {row + 1}"), False, rows, {})
