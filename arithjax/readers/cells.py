"""Text as rows of cells: delimited lines, or one bracketed list of rows."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from arithjax.rationals import MAX_DIGITS
from arithjax.readers.text import MAX_NESTING, LineError, cleaned, line_at

_DELIMITERS = "\t;,"
_SAMPLED_LINES = 200
_QUOTED = r'"(?:[^"]|"")*"'
_LIST_START = re.compile(r"\A\s*\[(?=\s*[\[\"'])|^(?:data\s*:?=\s*\{?\s*)\[", re.MULTILINE)
_TOKEN = re.compile(rf"{_QUOTED}|'[^'\n]*'|[\[\]\n,;]|[^\s\[\],;\\]+")
_INTEGER = re.compile(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}")
_FLAT_LIST = re.compile(rf"\[{_INTEGER.pattern}(?:, ?{_INTEGER.pattern})*\]")
# 1.000 is left out, since it may be a thousand.
_DECIMAL = re.compile(r"[+-]?[0-9]{1,16}(?!\.[0-9]{3}$)(?:\.[0-9]{0,20})?(?:[eE][+-]?[0-9]{1,2})?")
_SMALL: dict[str, "Cell"] = {str(n): n for n in range(-999, 1000)}  # Most traces, parsed already.

Cell = int | str | list[Any]


class Row(NamedTuple):
    line: int
    cells: list[Cell]


def split_rows(text: str) -> list[Row]:
    """The rows that are neither blank nor comments. Whole numbers become integers."""
    text = cleaned(text)
    if start := _LIST_START.search(text):
        first_line = line_at(text, start.end())
        tokens = (match[0] for match in _TOKEN.finditer(text, start.end()))
        entries = _parse_list(tokens, first_line, depth=1)[0]
        if not start[0].startswith("data") and any(token.strip(";\n") for token in tokens):
            raise LineError(first_line, "there is more text after the list that starts here.")
        return [Row(line, cell if isinstance(cell, list) else [cell]) for line, cell in entries]
    lines = text.split("\n")
    # Most lines' delimiter goes first, so that a cell of text may hold one of the others.
    found = (_delimiter(_hidden(line), _DELIMITERS) for line in lines[:_SAMPLED_LINES])
    marks = _commonest([mark for mark in found if mark]) + _DELIMITERS
    split = (Row(number, _split_line(line, number, marks)) for number, line in enumerate(lines, 1))
    return _without_empty_columns([row for row in split if row.cells])


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    """Without a header only leading columns go, since an inner one may be a lost trace."""
    if not any("" in row.cells for row in rows):
        return rows
    width = max(len(row.cells) for row in rows)
    table = [row for row in rows if len(row.cells) > 1]
    filled = {i for row in table for i, cell in enumerate(row.cells) if cell != ""}
    has_header = any(
        len(cells) == width and all(isinstance(c, str) for c in cells) for _, cells in table
    )
    kept = filled if has_header else range(min(filled), width)
    return [
        Row(line, [cell for i, cell in enumerate(cells) if i in kept or len(cells) == 1])
        for line, cells in rows
    ]


def _commonest(marks: list[str]) -> str:
    """The mark of most lines. A tie, as between a title and one row, decides nothing."""
    return next((mark for mark in _DELIMITERS if 2 * marks.count(mark) > len(marks)), "")


def _hidden(line: str) -> str:
    """Delimiters inside quotes and brackets are hidden while a line is cut."""
    return re.sub(rf"{_QUOTED}|\[(?:[^\[\]]|\[[^\[\]]*\])*\]", lambda m: "_" * len(m[0]), line)


def _delimiter(hidden: str, marks: str) -> str | None:
    return next((mark for mark in marks if mark in hidden.rstrip(" \t;,")), None)


def _split_line(line: str, number: int, marks: str) -> list[Cell]:
    hidden = _hidden(line)
    if delimiter := _delimiter(hidden, marks):
        piece = f"(?:^|(?<={delimiter}))[^{delimiter}]*"
    else:
        piece = r"[^\s;,]+"
    if hidden == line:
        texts = re.findall(piece, line)
    else:
        texts = [line[match.start() : match.end()] for match in re.finditer(piece, hidden)]
    cells = [_SMALL[text] if text in _SMALL else _cell(text, number, depth=0) for text in texts]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def _cell(text: str, line: int, depth: int) -> Cell:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1].replace('""', '"').strip()
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLAT_LIST.fullmatch(text) and depth < MAX_NESTING:  # The usual case, in one step.
        return list(map(int, text[1:-1].split(",")))
    if text.startswith("["):
        tokens = (match[0] for match in _TOKEN.finditer(text, 1))
        entries = _parse_list(tokens, line, depth + 1)[0]
        if next(tokens, None) is not None:
            raise LineError(line, "there is text right after a closing bracket.")
        return [cell for _, cell in entries]
    if _DECIMAL.fullmatch(text):
        value = Decimal(text)
        has_every_digit = int(value.as_tuple().exponent) <= 0 and abs(value) < 2**53
        if has_every_digit and value == int(value):
            return int(value)
    return text


def _parse_list(tokens: Iterator[str], line: int, depth: int) -> tuple[list[tuple[int, Cell]], int]:
    """The entries up to the closing bracket, each with its line, and that bracket's line."""
    if depth > MAX_NESTING:
        raise LineError(line, f"brackets are nested more than {MAX_NESTING} deep.")
    entries: list[tuple[int, Cell]] = []
    first_line, awaits_entry = line, True
    for token in tokens:
        if token == "]":
            return entries, line
        if token == "\n":
            line += 1
        elif token in ",;":
            if awaits_entry:
                raise LineError(line, "a list has an empty entry.")
            awaits_entry = True
        elif token == "[":
            inner, end = _parse_list(tokens, line, depth + 1)
            entries.append((line, [cell for _, cell in inner]))
            line, awaits_entry = end, False
        else:
            entries.append((line, _cell(token, line, depth)))
            awaits_entry = False
    raise LineError(first_line, "a bracket is never closed.")
