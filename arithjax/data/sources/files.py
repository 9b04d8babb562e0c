"""A user's file of curves or traces, with whatever other columns it has."""

import re
from collections.abc import Sequence

import numpy as np

from arithjax.data.columns import whole_if_exact
from arithjax.data.sources.equations import no_traces
from arithjax.data.table import Table
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.readers.cells import Cell, as_text
from arithjax.readers.curve_files import read_curve_file

# How spreadsheets, pandas, R and databases write a missing value.
_MISSING = {"", "?", "NA", "N/A", "n/a", "nan", "NaN", "NULL"}
_MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
_MISSING_NUMBER = _MISSING | {"None", "null", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity"}
_NUMBER = re.compile(
    r"[+-]?(?:[0-9]+/[1-9][0-9]*|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
)


def curves(path: str, wanted: Sequence[str]) -> Table:
    """The ``wanted`` columns are never taken for traces."""
    found = read_curve_file(path, wanted)
    columns = {name: _typed(cells) for name, cells in found.columns.items()}
    names, lines = np.array(found.labels, object), np.array(found.lines)
    if found.holds_curves:
        return Table(no_traces(len(names)), names, columns | {"ainvs": found.values}, lines=lines)
    traces = found.values.astype(ELLIPTIC.storage_type(found.values.shape[1]))
    return Table(traces, names, columns, lines=lines)


def is_number(text: str) -> bool:
    return text in _MISSING_NUMBER or bool(_NUMBER.fullmatch(text))


def _typed(cells: Sequence[Cell]) -> np.ndarray:
    """Integers, or floats with NaN for a missing one, or else text with "" for a missing one."""
    texts = [as_text(cell) for cell in cells]
    if all(map(is_number, texts)):
        return whole_if_exact(np.array([_value(text) for text in texts]))
    return np.array(["" if text in _MISSING else text for text in texts], object)


def _value(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    return np.nan if text in _MISSING_NUMBER else float(numerator) / float(denominator or 1)
