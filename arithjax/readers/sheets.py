"""The one shape that every file of curves or traces takes first: columns, each with a title."""

import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arithjax.errors import InputError
from arithjax.readers.cells import Cell
from arithjax.readers.columns import (
    WHOLE,
    is_number,
    is_unknown,
    plain_name,
)
from arithjax.readers.text import LineError

Rows = Iterable[tuple[int, list[Cell]]]

SAMPLED_ROWS = 100
_MOST_PADDING = 10**7  # Cells, of 8 bytes each.
_WIDE_NAMES = ("ainvs", "ap", "an", "other")


class Sheet(NamedTuple):
    """``cells`` is (rows, columns), with "" for an empty cell. A title may be empty too.

    Attributes:
        notes: what was left aside, for the line that says how the file was read.
        is_bracketed: whether each row was a list of its own.
        is_down: whether ``--columns`` says that each curve's traces run down the page.
        of_any_weight: whether traces may be of any size, decimal or unknown.
    """

    titles: list[str]
    cells: np.ndarray
    lines: Sequence[int]
    notes: tuple[str, ...] = ()
    is_bracketed: bool = False
    is_down: bool = False
    of_any_weight: bool = False

    def first_row(self) -> list[Any]:
        """It shows what each column holds. So where a trace may be unknown, 1 stands for it."""
        first = self.cells[0].tolist()
        if not self.of_any_weight or not any(map(is_unknown, first)):
            return first
        top = self.cells[:SAMPLED_ROWS]
        has_numbers = any(map(is_number, top.flat))
        for i in [i for i, cell in enumerate(first) if is_unknown(cell)]:
            may_be_traces = has_numbers and plain_name(self.titles[i]) in ("", *WHOLE)
            known = (cell for cell in top[:, i] if not is_unknown(cell))
            first[i] = 1 if is_number(next(known, 1 if may_be_traces else "")) else first[i]
        return first

    def part(self, rows: slice) -> Sheet:
        return self._replace(cells=self.cells[rows], lines=self.lines[rows])

    def below_header(self) -> Sheet:
        """Without its first row, which was taken for data."""
        notes = (*self.notes, f"line {self.lines[0]} is the header")
        return self.part(slice(1, None))._replace(notes=notes)


def sheet_of(rows: Rows, titles: Sequence[str] = (), least_width: int = 0) -> Sheet:
    """Short rows are padded. The titles are dropped unless there is one for each column."""
    flat: list[Cell] = []
    lines, widths = array.array("q"), array.array("q")
    for line, cells in rows:
        flat += cells
        lines.append(line)
        widths.append(len(cells))
    if not flat:
        raise InputError(
            "which holds no curves or traces, only titles or a header if anything. docs/files.md "
            "shows the layouts."
        )
    width, table = max(max(widths), least_width), np.fromiter(flat, object, len(flat))
    if width * len(lines) > len(flat) + _MOST_PADDING:
        raise LineError(lines[np.argmin(widths)], f"this row has far fewer than {width:,} cells.")
    if min(widths) < width:
        table, filled = np.full((len(lines), width), "", object), table
        table[np.arange(width) < np.array(widths)[:, None]] = filled
    kept = list(titles) if len(titles) == width else [""] * width
    return Sheet(kept, table.reshape(-1, width), lines)


def renamed(sheet: Sheet, columns: str) -> Sheet:
    """With the titles of ``--columns``, of which one may stand for all the spare columns."""
    names = [name.strip() for name in columns.split(",")]
    if names[0] == "header":
        names, sheet = names[1:], sheet.below_header()
    if names[:1] == ["down"]:
        names, sheet = names[1:], sheet._replace(is_down=True)
    spare = len(sheet.titles) - len(names)
    wide = [i for i, name in enumerate(names) if plain_name(name) in _WIDE_NAMES]
    if spare < 0 or (spare and not wide) or not len(sheet.lines):
        raise InputError(
            f"which has {len(sheet.titles):,} columns, but --columns names {len(names)}. Name each "
            f"one. One of {', '.join(_WIDE_NAMES)} may stand for several."
        )
    if spare:
        names[wide[0] : wide[0]] = [names[wide[0]]] * spare
    return sheet._replace(titles=names)
