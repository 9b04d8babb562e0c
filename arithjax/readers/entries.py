"""Cells as the traces of a form of any weight: whole numbers, decimals as printed, or unknown."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from arithjax.rationals import MAX_DIGITS
from arithjax.readers.cells import Rounded, is_exact
from arithjax.readers.columns import LEAST_TRACES, is_unknown
from arithjax.readers.text import LineError, cleaned, line_at
from arithjax.readers.values import as_list, shown

Entry = int | Decimal | None

# An exponent needs a point or a sign, since 106e1 is a label.
_DECIMAL = re.compile(
    r"[+-]?(?:(?:[0-9]++[.,][0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]{1,3})?|[0-9]++[eE][+-][0-9]{1,3})"
)
_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# As in "252, 4,830" and "1 073", which would pass for more traces.
_PARTED_THOUSANDS = re.compile(
    r"(?<=[0-9], )-?[0-9]{1,3},[0-9]{3}(?![0-9.])|(?<![\w.])[0-9]{1,3}[ ,]0[0-9]{2}(?![\w.])"
)
_IN_FULL = "Write whole numbers without separators"


def entries_in(block: np.ndarray, lines: Sequence[int], is_down: bool = False) -> np.ndarray:
    """An object array (forms, terms), from a row for each form, a list for each, or a column.

    A row that is shorter than the others ends in unknown terms.

    >>> entries_in(np.array([[-2, "?", "1.50"]], object), [1]).tolist()
    [[-2, None, Decimal('1.50')]]
    """
    rows = (block.T if is_down else block).tolist()
    if not is_down and block.shape[1] == 1 and isinstance(as_list(rows[0][0], lines[0]), list):
        rows = [as_list(cell, line) for (cell,), line in zip(rows, lines, strict=True)]
        rows = [row if isinstance(row, list) else [row] for row in rows]
    entries = np.full((len(rows), max(map(len, rows))), None, object)
    for i, row in enumerate(rows):
        places = lines if is_down else [lines[i]] * max(len(row), 1)
        entries[i, : len(row)] = row if set(map(type, row)) == {int} else _row(row, places)
        # Five numbers or two, among rows of traces, are likelier a curve.
        least = 0 if is_down or entries.shape[1] < LEAST_TRACES else LEAST_TRACES - 1
        if all(cell in ("", None) for cell in row[least:]) or all(a is None for a in entries[i]):
            raise LineError(
                places[0],
                f"this {'column' if is_down else 'row'} has too few traces to be a form's. Give "
                "curves only, or traces only, with ? for each one that is unknown.",
            )
    return entries


def _row(cells: list[Any], lines: Sequence[int]) -> list[Entry]:
    """2.0 is a whole number among whole numbers, and among decimals it is as rough as they are."""
    row = [c if type(c) is int else _entry(c, line) for c, line in zip(cells, lines, strict=False)]
    places = [i for i, entry in enumerate(row) if isinstance(entry, Decimal)]
    # Numbers that pass a thousand have smaller ones before them, which are written with no mark.
    if (
        places
        and all(isinstance(cells[i], str) and _MAY_BE_THOUSANDS.fullmatch(cells[i]) for i in places)
        and any(type(cell) is int and abs(cell) >= 10 for cell in cells)
    ):
        raise LineError(
            lines[places[0]],
            f"{shown(cells[places[0]])} may be a decimal, or have a mark between its thousands. "
            f"{_IN_FULL}, or decimals to more than three places.",
        )
    if all(is_exact(entry) for entry in row if isinstance(entry, Decimal)):
        return [entry if entry is None else int(entry) for entry in row]
    return row


def _entry(cell: Any, line: int) -> Entry:
    if isinstance(cell, Rounded):
        return cell.printed
    if isinstance(cell, Decimal):
        return cell
    if cell is None or is_unknown(cell):
        return None
    if isinstance(cell, str) and len(cell) <= MAX_DIGITS and _DECIMAL.fullmatch(cell):
        return Decimal(cell.replace(",", "."))
    raise LineError(
        line,
        f"{shown(cell)} stands where a trace belongs. Write a whole number of at most "
        f"{MAX_DIGITS:,} digits with no separators, a real decimal, or ? if it is unknown.",
    )


def refuse_parted_thousands(text: str) -> None:
    """Only traces of a higher weight are large enough to be written so."""
    if mark := _PARTED_THOUSANDS.search(text := cleaned(text)):
        problem = f"{mark[0]!r} may be one number or two. {_IN_FULL}."
        raise LineError(line_at(text, mark.start()), problem)
