"""A user's file of curves, or of traces of one weight, with whatever other columns it has."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np

from arithjax.data.columns import whole_if_exact
from arithjax.data.sources.equations import no_traces
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.lfunctions.trace_sizes import kind_of, require_whole
from arithjax.readers.cells import Cell, as_text
from arithjax.readers.curve_files import read_curve_file
from arithjax.readers.text import naming

# How spreadsheets, pandas, R and databases write a missing value.
_MISSING = {"", "?", "NA", "N/A", "n/a", "nan", "NaN", "NULL"}
_MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
_MISSING_NUMBER = _MISSING | {"None", "null", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity"}
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False)
_NUMBER = re.compile(
    r"[+-]?(?:[0-9]+/[1-9][0-9]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
)


def path_and_columns(data: str) -> tuple[str, str]:
    """FILE:columns=NAMES is to a config what ``--columns NAMES`` is to a command."""
    path, _, columns = data.partition(":columns=")
    return path, columns


def curves(data: str, wanted: Sequence[str]) -> tuple[Table, str]:
    """The table, and how it was read. The ``wanted`` columns are never taken for traces."""
    path, titles = path_and_columns(data)
    try:
        found = read_curve_file(path, wanted, titles, of_any_weight=True)
    except InputError as error:
        hint = f" In a config, --columns NAMES is written data={path}:columns=NAMES."
        raise InputError(f"{error}{hint if '--columns' in str(error) else ''}") from None
    columns = {name: _typed(cells) for name, cells in found.columns.items()}
    names, lines = np.array(found.labels, object), np.array(found.lines)
    if found.holds_curves:
        columns["ainvs"] = found.values
        return Table(no_traces(len(names)), names, columns, lines=lines), found.reading
    table = Table(found.values, names, columns, lines=lines)
    with naming(path):
        table = _with_kind(table, path)
    return table, found.reading


def _with_kind(table: Table, path: str) -> Table:
    require_whole(table.rows, table.place)
    try:
        kind = kind_of(table.rows, table.place)
    except InputError as error:
        raise InputError(
            f"{error} If other columns stand among them, name all as {path}:columns=NAMES."
        ) from None
    if kind.weight != 2 and table.has("level") and not table.has("conductor"):
        table = table.with_columns(conductor=table["level"])
    traces = table.rows.astype(kind.storage_type(table.rows.shape[1]))
    return dataclasses.replace(table, rows=traces, kind=kind)


def are_true(table: Table, column: str) -> np.ndarray:
    """A column of yes and no, in any of their usual spellings."""
    values, inverse = np.unique(table[column].astype(str), return_inverse=True)
    answers = [_YES_OR_NO.get(value.lower()) for value in values]
    if None in answers:
        row = int(np.argmax(inverse == answers.index(None)))
        raise InputError(
            f"{table.place(row)}: {column} is {str(table[column][row])!r}. Write yes or no there, "
            "or remove the column, which is then computed."
        )
    return np.array(answers, bool)[inverse]


def is_number(text: str) -> bool:
    return text in _MISSING_NUMBER or bool(_NUMBER.fullmatch(text))


def _typed(cells: Sequence[Cell]) -> np.ndarray:
    """Integers, or floats with NaN for a missing one, or else text with "" for a missing one."""
    if all(type(cell) is int and abs(cell) < 2**53 for cell in cells):
        return np.array(cells, np.int64)
    texts = [as_text(cell) for cell in cells]
    if all(map(is_number, texts)):
        return whole_if_exact(np.array([_value(text) for text in texts]))
    return np.array(["" if text in _MISSING else text for text in texts], object)


def _value(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    return np.nan if text in _MISSING_NUMBER else float(numerator) / float(denominator or 1)
