"""A series given as its coefficients: a list, or a table with an index such as an OEIS b-file."""

import itertools
import logging
import re
from fractions import Fraction

from arithjax.errors import InputError
from arithjax.rationals import as_rational
from arithjax.readers.cells import Cell, Row, split_rows
from arithjax.readers.series_sums import EXACT_NUMBER, Terms, inexact
from arithjax.readers.text import LineError, line_at

logger = logging.getLogger("arithjax")

_COEFFICIENT = re.compile(rf"[+-]?(?:{EXACT_NUMBER}|[0-9]+/0*[1-9][0-9]*)")
_COEFFICIENT_COLUMN = re.compile(r"coef\w*|values?|terms?|[a-d](?:[_(\[]?n[)\]]?)?", re.IGNORECASE)
_INDEX_COLUMN = re.compile(r"n|index|exponent|power", re.IGNORECASE)
_LOST_VALUE = re.compile(r"nan|inf(?:inity)?|n/?a|null|none|#.*", re.IGNORECASE)
_OPENING = re.compile(r"^[ \t]*(?:(?:np\.)?array\()?[\[{(](?=\s*[-+\"'0-9])", re.MULTILINE)
_CLOSING = re.compile(r"[\]})]\)?[~;,.]?\Z")
_DOTS = re.compile(r"(?:\.\.\.|…)[ \t]*\Z|(?<=[0-9])\.\Z")
_WORD = re.compile(r"^[^\W\d]|[^\W\d]{2}")


def parse_list(text: str) -> Terms:
    """The exponents are the table's index, or else count from 0."""
    opening, text = _OPENING.search(text), text.rstrip()
    if opening:
        text, is_closed = _CLOSING.subn("", text[: opening.start()] + text[opening.end() :])
        if not is_closed:
            raise LineError(line_at(text, opening.start()), "the file must end with this list.")
    text = _DOTS.sub("", text)
    if re.search(r"[0-9], +-?[0-9]", text) and (mark := re.search(r"[0-9],[0-9]{3}\b", text)):
        problem = "a comma may part thousands here. Remove it, or put a space after it."
        raise LineError(line_at(text, mark.start()), problem)
    rows = split_rows(text)
    start = _count_titles(rows)
    titles, rows = rows[:start], rows[start:]
    if not rows:
        raise InputError("which holds no series. docs/series.md shows the layouts.")
    names = titles[-1].cells if titles and len(rows[0].cells) == 1 else []
    if 0 < len(names) <= 2 and _INDEX_COLUMN.fullmatch(str(names[0])):
        raise LineError(rows[0].line, f"the index {names[0]} has no coefficients beside it.")
    header = titles.pop().cells if titles and len(titles[-1].cells) == len(rows[0].cells) else []
    for title in titles:
        logger.info("Line %d is taken as a title.", title.line)
    lines = text.split("\n")
    runs_on = [lines[row.line - 1].rstrip().endswith((",", ";")) for row in rows[:-1]]
    has_pairs = len(rows) > 2 and all(len(row.cells) == 2 for row in rows)
    if opening or (all(runs_on) and not has_pairs and not (header and len(rows) > 1)):
        entries = [(row.line, cell) for row in rows for cell in row.cells]
        return _counted(entries[_is_word(entries[0][1]) :])
    return _table(rows, header)


def _table(rows: list[Row], header: list[Cell]) -> Terms:
    width = len(rows[0].cells)
    for row in rows:
        if len(row.cells) != width:
            raise LineError(
                row.line,
                f"this row has {len(row.cells)} cells, but line {rows[0].line} has {width}. Remove "
                "any separators from the numbers, and put a list that runs on in brackets.",
            )
    named, indices = (
        [i for i, name in enumerate(header) if pattern.fullmatch(str(name))]
        for pattern in (_COEFFICIENT_COLUMN, _INDEX_COLUMN)
    )
    columns = [[(row.line, row.cells[i]) for row in rows] for i in range(width)]
    if len(rows) == 2 < width and not header:  # The index runs along the first row.
        columns = [[(line, cell) for cell in cells[_is_word(cells[0]) :]] for line, cells in rows]
    elif len(named) == 1:  # An index with no name, if any, is in the first column.
        columns = [columns[i] for i in dict.fromkeys([*(indices[:1] or [0]), *named])]
    elif indices and width == 2:
        columns = [columns[indices[0]], columns[1 - indices[0]]]
    if len(columns) > 2 or len(columns[0]) != len(columns[-1]):
        raise LineError(
            rows[0].line,
            f"this table has {width} columns. Give one series: a list in brackets, or a column "
            "headed 'coefficient'.",
        )
    return _counted(columns[0]) if len(columns) == 1 else _indexed(*columns)


def _counted(entries: list[tuple[int, Cell]]) -> Terms:
    values = {Fraction(n): _number(*entry) for n, entry in enumerate(entries)}
    return Terms(values, Fraction(len(values)))


def _indexed(index: list[tuple[int, Cell]], entries: list[tuple[int, Cell]]) -> Terms:
    exponents = [_number(*entry) for entry in index]
    gaps = [after - before for before, after in itertools.pairwise(exponents)] or [Fraction(1)]
    for (line, _), exponent, gap in zip(index[1:], exponents[1:], gaps, strict=False):
        if gap != gaps[0] or not gap:
            raise LineError(
                line,
                f"the index goes from {exponent - gap} to {exponent}, which breaks its step. Give "
                "one series, with a row for each coefficient and 0 for the zeros.",
            )
    values = dict(zip(exponents, itertools.starmap(_number, entries), strict=True))
    return Terms(values, max(exponents) + abs(gaps[0]))


def _number(line: int, cell: Cell) -> Fraction:
    try:
        if isinstance(cell, int) or _COEFFICIENT.fullmatch(str(cell)):
            return as_rational(cell)
    except InputError:  # It has too many digits.
        pass
    raise LineError(line, inexact(str(cell)))


def _is_word(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_WORD.search(cell)) and not _LOST_VALUE.fullmatch(cell)


def _count_titles(rows: list[Row]) -> int:
    """They are at least half words. Below a table's header, any number makes a row data."""
    is_below_header = False
    for index, (_, cells) in enumerate(rows):
        words, filled = sum(map(_is_word, cells)), sum(cell != "" for cell in cells)
        fits_table = len(cells) == len(rows[-1].cells)
        is_damaged = fits_table and words < filled and (is_below_header or not _is_word(cells[0]))
        if 2 * words < filled or is_damaged:
            return index
        is_below_header = fits_table and words == filled
    return len(rows)
