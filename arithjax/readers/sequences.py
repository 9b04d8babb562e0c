"""A sheet's traces or coefficients a_n, across the page or down it, as a row of a_p a curve."""

import collections
from collections.abc import Sequence

import numpy as np

from arithjax.errors import InputError
from arithjax.lfunctions import hecke
from arithjax.lfunctions.kind import checked_traces
from arithjax.primes import first_primes
from arithjax.readers.cells import as_text
from arithjax.readers.columns import NEWFORM_LABEL, is_label
from arithjax.readers.reading import Reading
from arithjax.readers.sheets import Sheet, sheet_of
from arithjax.readers.text import LineError
from arithjax.readers.values import numbers_in


def turned(sheet: Sheet, reading: Reading, label: int | None) -> tuple[Sheet, Reading]:
    """Traces that run down the page, with a row for each curve: its label and then one list.

    There is a curve for each column of values and each label. Any other column becomes a list, or
    one value if it is constant.
    """
    rows_of = collections.defaultdict(list)
    for row in range(len(sheet.lines)):
        rows_of["" if label is None else as_text(sheet.cells[row, label])].append(row)
    kept = sorted({*range(len(sheet.titles))} - {*reading.values, reading.index_at, label})
    curves, uses = [], collections.Counter(sheet.titles)
    for name, rows in rows_of.items():
        if reading.index_at is not None:
            rows = _in_order(sheet, rows, reading)
        lines = [sheet.lines[row] for row in rows]
        numbers = numbers_in(sheet.cells[np.ix_(rows, reading.values)], lines, are_lists=False)
        others = [sheet.cells[rows, i].tolist() for i in kept]
        others = [cells[0] if cells.count(cells[0]) == len(rows) else cells for cells in others]
        for i, column in zip(reading.values, numbers.T.tolist(), strict=True):
            title = sheet.titles[i]
            is_name = is_label(title) or uses[title] == 1 < len(reading.values)
            own = " ".join(filter(None, [name, title if is_name else ""]))
            curves.append((lines[0], [own, column, *others]))
    titles = ["label", reading.meaning, *(sheet.titles[i] or f"column {i + 1}" for i in kept)]
    return sheet_of(curves, titles), Reading(reading.meaning, [1])


def _in_order(sheet: Sheet, rows: list[int], reading: Reading) -> list[int]:
    """The index must be the primes, or count from 0 or 1, and have no gap."""
    lines = [sheet.lines[row] for row in rows]
    index = numbers_in(sheet.cells[rows, reading.index_at][:, None], lines, are_lists=False)[:, 0]
    start, is_of_primes = min(index), reading.meaning == "ap" and min(index) > 1
    counting = range(0 if start == 0 else 1, len(rows) + 1)
    expected = first_primes(len(rows)).tolist() if is_of_primes else counting
    order = np.argsort(index, kind="stable").tolist()
    for place, n in zip(order, expected, strict=False):
        if index[place] != n:
            raise LineError(
                lines[place],
                f"expected {'the prime' if is_of_primes else 'the index'} {n}, but found "
                f"{index[place]}. Give each one once and with no gap, the bad primes included.",
            )
    return [rows[place] for place in order]


def traces_in(sheet: Sheet, reading: Reading, labels: Sequence[str]) -> np.ndarray:
    """As int32 (curves, primes)."""
    for line, label in zip(sheet.lines, labels, strict=True):
        if (form := NEWFORM_LABEL.fullmatch(label)) and form.groups() != ("2", "a"):
            problem = f"the newform {label} is no curve's, which has weight 2 and no character."
            raise LineError(line, problem)
    numbers = numbers_in(sheet.cells[:, reading.values], sheet.lines)
    a = hecke.from_first_term(numbers) if reading.meaning == "an" else None
    if a is not None:
        if a.shape[1] < 2 or a[0, 0] != 1:
            raise LineError(
                sheet.lines[0],
                f"a curve's a_n start with a_1 = 1 and a_2, but these with {a[0, 0]}. A newform "
                "must have dimension 1. If they are the a_p, name them ap with --columns.",
            )
        primes = first_primes(a.shape[1])
        numbers = a[:, primes[primes <= a.shape[1]] - 1]
    try:
        traces = checked_traces(numbers, lambda row: f"line {sheet.lines[row]}")
    except InputError as error:
        raise InputError(f"{error} If other columns stand among them, give --columns.") from None
    if a is not None:
        _require_multiplicative(a, sheet.lines)
    return traces


def _require_multiplicative(a: np.ndarray, lines: Sequence[int]) -> None:
    small = np.clip(a, -(2**30), 2**30).astype(np.int64)  # No a_n is near it, and products fit.
    implied = hecke.implied_coefficients(small)
    if (wrong := np.argwhere(implied != small)).size:
        row, column = wrong[0].tolist()
        raise LineError(
            lines[row],
            f"these are read as a_n, but a_{column + 1} is {a[row, column]} where the earlier "
            f"terms of a curve give {implied[row, column]}. Correct it. If they are the a_p, name "
            "them ap with --columns.",
        )
