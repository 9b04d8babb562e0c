"""Rows of cells as named columns: one list, or a table with its series down or across."""

import itertools
import re
from typing import NamedTuple

from arithjax.readers.cells import Cell, Entries, Row, split_rows
from arithjax.readers.series_columns import INDEX_NAME, Column, is_index, is_number
from arithjax.readers.text import LineError

# Neither identify-series nor a model can use fewer coefficients, so a side of a table that is
# shorter than this does not hold a series.
_LEAST_TERMS = 6
_LOST_VALUE = re.compile(r"nan|inf(?:inity)?|n/?a|null|none|#.*", re.IGNORECASE)
_WORD = re.compile(r"^[^\W\d]|[^\W\d]{2}|^[0-9]+[A-D]$")  # 2A is a class of the Monster.
_NUMBERED = re.compile(r"(?:[a-zA-Z]+[_^({\[]*)?(-?[0-9][0-9./]*)[)}\]]?")  # 3, a3, c(3), q^3
_ROW_NUMBERS = re.compile(r"|Unnamed: [0-9]+|id|row|no\.?|[#ijkmx]", re.IGNORECASE)
_DOTS = re.compile(r"(?:\.\.\.|…)[ \t]*\Z|(?<=[0-9])\.\Z")


class Listed(NamedTuple):
    """``remarks`` say how the text was read, and name whatever is neither index nor series."""

    columns: list[Column]
    remarks: list[str]


def parse_table(text: str, first_line: int, layout: str) -> Listed:
    text = _DOTS.sub("", text.rstrip())
    rows = [Row(line + first_line - 1, cells) for line, cells in split_rows(text)]
    start = _count_titles(rows)
    titles, rows = rows[:start], rows[start:]
    header = _header(titles.pop(), rows) if titles and rows and _heads(titles[-1], rows) else None
    remarks = [f"line {title.line} is a title" for title in titles]
    if not rows:
        return Listed([], remarks)
    lines = text.split("\n")
    runs_on = all(lines[row.line - first_line].rstrip().endswith((",", ";")) for row in rows[:-1])
    is_table = header or any(_is_word(row.cells[0]) for row in rows[1:])
    has_pairs = len(rows) > 2 and all(len(row.cells) == 2 for row in rows)
    if layout == "list" or (runs_on and not (layout or is_table or has_pairs)):
        entries = [(row.line, cell) for row in rows for cell in row.cells]
        listed = Listed([_labelled(entries)], ["a list"])
    else:
        listed = table_columns(header, rows, layout)
    return Listed(listed.columns, listed.remarks + remarks)


def table_columns(header: Row | None, rows: list[Row], layout: str, usual: str = "") -> Listed:
    """``usual`` is the layout of a table that does not show its own."""
    if not header and _numbers_the_columns(rows):
        header, rows = rows[0], rows[1:]
    direction = layout or _layout(header, rows) or usual
    if direction == "rows":
        return _across(header, rows)
    if direction:
        return _down(header, rows, has_index=not (layout or header) and len(rows[0].cells) == 2)
    raise LineError(
        rows[0].line,
        f"these {len(rows)} rows of numbers can be read in several ways. Add --layout list for one "
        "series that runs on, or --layout rows or --layout columns for a series in each.",
    )


def _layout(header: Row | None, rows: list[Row]) -> str:
    """The direction in which the series run, if the table shows it."""
    names = [str(name) for name in header.cells] if header else []
    firsts, width = [row.cells[0] for row in rows], max(len(row.cells) for row in rows)
    if len(rows[0].cells) == 1 and (len(rows) > 1 or header):
        return "columns"
    if any(map(INDEX_NAME.fullmatch, names)) and not is_index(header.cells[1:] if header else []):
        return "columns"
    has_labels = all(map(_is_word, firsts))
    if not (header or has_labels or is_index(firsts) or len(rows[0].cells) == 2 < len(rows)):
        return ""
    if min(len(rows), width) < _LEAST_TERMS:
        is_numbered = not header or sum(map(bool, map(_NUMBERED.fullmatch, names))) > 2
        return "rows" if width > len(rows) and is_numbered else "columns"
    if header and not any(map(_NUMBERED.fullmatch, names[-2:])):
        return "columns"
    return "rows" if has_labels else ""


def _down(header: Row | None, rows: list[Row], has_index: bool) -> Listed:
    """A series in each column. ``has_index`` says that the first is the index, even if damaged."""
    line, first = header or rows[0]
    for row in rows:
        if len(row.cells) > len(first):
            raise LineError(
                row.line,
                f"this row has {len(row.cells)} cells, but line {line} has {len(first)}. Remove "
                "any separators from the numbers, or add --layout list if one list runs on.",
            )
    if not header and first == [0, 1] and not (has_index or is_index([r.cells[0] for r in rows])):
        raise LineError(line, "0,1 may be pandas' header or a row. Give the columns names.")
    names = [str(name) for name in first] if header else [""] * len(first)
    columns = [
        Column(name or f"column {i + 1}", [(line, (cells[i:] or [""])[0]) for line, cells in rows])
        for i, name in enumerate(names)
    ]
    texts = [c for c in columns if not any(is_number(cell) for _, cell in c.entries)]
    indices = [
        column
        for i, (name, column) in enumerate(zip(names, columns, strict=True))
        if len(columns) > 1
        and (i == 0 or (header and _ROW_NUMBERS.fullmatch(name)))
        and (is_index([cell for _, cell in column.entries]) or (has_index and i == 0))
    ] + [column for column in columns if INDEX_NAME.fullmatch(column.name)]
    others = [column for column in columns if column not in indices]
    if not any(cell != "" for column in others for _, cell in column.entries):
        raise LineError(rows[0].line, f"the index {names[0]} has no coefficients beside it.")
    series = [column for column in others if column not in texts] or others
    remarks = ["a table with a series in each column" if len(columns) > 1 else "a list"]
    if indices:
        series = [column._replace(indices=indices[-1].entries) for column in series]
        remarks.append(f"{indices[-1].name} gives the exponents")
    remarks += [f"{c.name} numbers the rows" for c in indices[:-1] if c is not indices[-1]]
    return Listed(series, remarks + [f"{c.name} holds no numbers" for c in texts])


def _across(header: Row | None, rows: list[Row]) -> Listed:
    """A series in each row. Columns that the header does not number make up its name."""
    remarks = ["a table with a series in each row"]
    numbers = [_NUMBERED.fullmatch(str(name)) for name in header.cells] if header else []
    if not header or not any(numbers):
        listed = [_labelled([(line, cell) for cell in cells]) for line, cells in rows]
        return Listed(listed, remarks + ([f"line {header.line} is a title"] if header else []))
    index: Entries = [(header.line, number[1]) for number in numbers if number]
    columns = []
    for line, cells in rows:
        pairs = list(itertools.zip_longest(cells, numbers[: len(cells)], fillvalue=True))
        name = " ".join(str(cell) for cell, number in pairs if not number)
        columns.append(Column(name, [(line, cell) for cell, number in pairs if number], index))
    return Listed(columns, [*remarks, f"line {header.line} gives the exponents"])


def _labelled(entries: Entries) -> Column:
    line, first = entries[0]
    if not _is_word(first):
        return Column("", entries)
    if re.search(r"[\s=:]-?[0-9]+$", str(first)):
        raise LineError(line, f"{first!r} may end in a coefficient. Write NAME = before a list.")
    return Column(str(first), entries[1:])


def _heads(title: Row, rows: list[Row]) -> bool:
    """Whether a line of words names the columns below it. pandas prints no name over its index."""
    width = max(len(row.cells) for row in rows)
    if INDEX_NAME.fullmatch(str(title.cells[0])):
        return True
    if rows[0].cells[0] == "" and is_index([row.cells[0] for row in rows[1:]]):
        return False  # pandas' header follows.
    is_short = len(title.cells) == width - 1 and is_index([row.cells[0] for row in rows])
    return is_short or len(title.cells) == width


def _header(title: Row, rows: list[Row]) -> Row:
    is_short = len(title.cells) < len(rows[0].cells) and not INDEX_NAME.fullmatch(
        str(title.cells[0])
    )
    return Row(title.line, ["", *title.cells]) if is_short else title


def _numbers_the_columns(rows: list[Row]) -> bool:
    """Whether the first row is an index that runs across, such as pandas' header 0, 1, 2."""
    (corner, *rest), firsts = rows[0].cells, [row.cells[0] for row in rows]
    if len(rows) < 2 or not rest:
        return False
    if corner == "" or INDEX_NAME.fullmatch(str(corner)):
        return True
    if is_index(firsts):
        return False
    counts = rows[0].cells == list(range(len(rest) + 1))
    return is_index(rows[0].cells) or (counts and is_index(firsts[1:]))


def _is_word(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_WORD.search(cell)) and not _LOST_VALUE.fullmatch(cell)


def _count_titles(rows: list[Row]) -> int:
    """They are at least half words. Below a table's header, any number makes a row data."""
    is_below_header = False
    for index, (_, cells) in enumerate(rows):
        words, filled = sum(map(_is_word, cells)), sum(cell not in ("", "=") for cell in cells)
        fits_table = len(cells) == len(rows[-1].cells)
        is_damaged = fits_table and words < filled and (is_below_header or not _is_word(cells[0]))
        if 2 * words < filled or is_damaged:
            return index
        is_below_header = fits_table and words == filled
    return len(rows)
