"""Text as rows of cells: delimited lines, or one bracketed list of rows."""

import functools
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from arithjax.rationals import MAX_DIGITS
from arithjax.readers.text import MAX_NESTING, LineError, cleaned, line_at

LIST_OF_ROWS = re.compile(r"\s*\[(?=\s*[\[\"'])")

_DELIMITERS = "\t;,|"
_SAMPLED_LINES = 200
_QUOTED = r'"(?:[^"]++|"")*+"'
_OPEN_QUOTE = re.compile(r'(?:^|[\t;,|]) *"')
_CLOSED_QUOTE = re.compile(rf"{_QUOTED} *(?:[\t;,|]|\Z)")
_ENCLOSED = re.compile(rf"{_QUOTED}|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]")
_WORD = re.compile(r"[^\s;,]+")
_INTEGER = re.compile(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}")
_FLAT_LIST = re.compile(rf"\[{_INTEGER.pattern}(?:, ?{_INTEGER.pattern})*+\]")
_TOKEN = re.compile(rf"{_FLAT_LIST.pattern}|{_QUOTED}|'[^'\n]*'|[\[\]\n,;]|[^\s\[\],;\\]+")
# 1.000 is left out, since it may be a thousand.
_DECIMAL = re.compile(r"[+-]?[0-9]{1,16}(?!\.[0-9]{3}$)(?:\.[0-9]{0,20})?(?:[eE][+-]?[0-9]{1,2})?")
_SMALL: dict[str, Cell] = {str(n): n for n in range(-999, 1000)}  # Most traces, parsed already.

Cell = int | str | list[Any]
Entries = list[tuple[int, Cell]]  # Those of a list, each with its line.


class Rounded(int):
    """A whole number that was printed with a point. Among decimals, its digits are a precision."""

    printed: Decimal


class Row(NamedTuple):
    line: int
    cells: list[Cell]


def split_rows(text: str) -> list[Row]:
    """The rows that are neither blank nor comments. Whole numbers become integers."""
    text = cleaned(text)
    if start := LIST_OF_ROWS.match(text):
        return rows_of(only_list(text, start.end()))
    return _without_empty_columns([Row(*row) for row in delimited_rows(text)])


def rows_of(entries: Entries) -> list[Row]:
    return [Row(line, cell if isinstance(cell, list) else [cell]) for line, cell in entries]


def only_list(text: str, start: int) -> Entries:
    """The entries of the list that opens just before ``start``, and must end the text."""
    entries, end = list_at(text, start, line := line_at(text, start))
    if text[end:].strip("; \t\n"):
        raise LineError(line, "there is more text after the list that starts here.")
    return entries


def list_at(text: str, start: int, line: int) -> tuple[Entries, int]:
    """The entries of the list that opens just before ``start``, and the position after it."""
    entries, _, end = _parse_list(_TOKEN.finditer(text, start), line, depth=1)
    return entries, end


def delimited_rows(text: str) -> Iterator[tuple[int, list[Cell]]]:
    """The line and the cells of each row. A row runs on while a bracket or a quote is open."""
    lines = text.split("\n")
    # Most lines' delimiter goes first, so that a cell of text may hold one of the others.
    found = (_delimiter(_hidden(line), _DELIMITERS) for line in lines[:_SAMPLED_LINES])
    marks = _commonest([mark for mark in found if mark]) + _DELIMITERS
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        hidden = line
        if '"' in line or "[" in line:
            hidden = _hidden(line)
            if "[" in hidden or ('"' in hidden and _OPEN_QUOTE.search(hidden)):
                line = _completed(line, hidden, number, numbered)
                hidden = _hidden(line)
        if cells := _split_line(line, hidden, number, marks):
            yield number, cells


def _completed(line: str, hidden: str, number: int, rest: Iterator[tuple[int, str]]) -> str:
    """The line, with those that it takes to close its quote or its brackets."""
    is_quoted = bool(_OPEN_QUOTE.search(hidden))
    parts, quotes, depth = [line], 1, hidden.count("[") - hidden.count("]")
    while quotes % 2 if is_quoted else depth > 0:
        if (following := next(rest, None)) is None:
            mark = "a quote" if is_quoted else "a bracket"
            raise LineError(number, f"{mark} is never closed.")
        parts.append(part := following[1])
        quotes, depth = quotes + part.count('"'), depth + part.count("[") - part.count("]")
    whole = "\n".join(parts)
    if is_quoted and not _CLOSED_QUOTE.match(whole, hidden.index('"')):
        raise LineError(number, "a quote is still open at the line break. Close or remove it.")
    return whole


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
    return _ENCLOSED.sub(lambda match: "_" * len(match[0]), line)


def _delimiter(hidden: str, marks: str) -> str | None:
    hidden = hidden.rstrip(" \t;,")
    for mark in marks:
        if mark in hidden:
            return mark
    return None


def _split_line(line: str, hidden: str, number: int, marks: str) -> list[Cell]:
    if delimiter := _delimiter(hidden, marks):
        texts = hidden.split(delimiter)
        if hidden is not line:
            end = -1
            texts = [line[end + 1 : (end := end + 1 + len(text))] for text in texts]
    elif hidden is line:
        texts = _WORD.findall(line)
    else:
        texts = [line[match.start() : match.end()] for match in _WORD.finditer(hidden)]
    cells = [_SMALL[text] if text in _SMALL else as_cell(text, number) for text in texts]
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def as_cell(text: str, line: int, depth: int = 0) -> Cell:
    """A whole number, a list, or else the text without its quotes."""
    if _INTEGER.fullmatch(text):
        return int(text)
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1].replace('""', '"').strip()
    if text.startswith("["):
        if _FLAT_LIST.fullmatch(text) and depth < MAX_NESTING:  # The usual case, in one step.
            return list(map(int, text[1:-1].split(",")))
        entries, _, end = _parse_list(_TOKEN.finditer(text, 1), line, depth + 1)
        if end < len(text):
            raise LineError(line, "there is text right after a closing bracket.")
        return [cell for _, cell in entries]
    if _INTEGER.fullmatch(text):
        return int(text)
    return _whole_or_text(text) if _DECIMAL.fullmatch(text) else text


@functools.lru_cache(maxsize=2**16)  # So a table of 2.0 and the like holds few objects.
def _whole_or_text(text: str) -> Cell:
    if not is_exact(value := Decimal(text)):
        return text
    whole = Rounded(value)
    whole.printed = value
    return whole


def is_exact(value: Decimal) -> bool:
    """Whether it is a whole number that has every digit, and that a float could hold."""
    return value == int(value) and int(value.as_tuple().exponent) <= 0 and abs(value) < 2**53


def as_text(cell: Cell) -> str:
    return str(cell).replace(" ", "") if isinstance(cell, list) else str(cell)


def _parse_list(tokens: Iterator[re.Match[str]], line: int, depth: int) -> tuple[Entries, int, int]:
    """The entries up to the closing bracket, that bracket's line, and the position after it."""
    if depth > MAX_NESTING:
        raise LineError(line, f"brackets are nested more than {MAX_NESTING} deep.")
    entries: Entries = []
    first_line, awaits_entry = line, True
    for match in tokens:
        token = match[0]
        if token == "]":
            return entries, line, match.end()
        if token == "\n":
            line += 1
        elif token in ",;":
            if awaits_entry:
                raise LineError(line, "a list has an empty entry.")
            awaits_entry = True
        elif token == "[":
            inner, end, _ = _parse_list(tokens, line, depth + 1)
            entries.append((line, [cell for _, cell in inner]))
            line, awaits_entry = end, False
        else:
            entries.append(
                (line, _SMALL[token] if token in _SMALL else as_cell(token, line, depth))
            )
            awaits_entry = False
    raise LineError(first_line, "a bracket is never closed.")
