"""Delimited rows as a sheet: which lines are titles, which is the header, and which are data."""

import itertools
import re
from collections.abc import Collection

import numpy as np

from arithjax.primes import first_primes
from arithjax.readers.cells import Cell, delimited_rows
from arithjax.readers.columns import (
    CREMONA_LABEL,
    KNOWN,
    LEAST_TRACES,
    is_label,
    is_number,
    is_text,
    is_unknown,
    plain_name,
    title_of,
)
from arithjax.readers.equations import is_equation
from arithjax.readers.sheets import Rows, Sheet, sheet_of
from arithjax.readers.text import LineError

_MOST_TITLES = 50
_LISTED_NAMES = re.compile(r"\s*\[([A-Za-z][^\[\]]*)\]\s*")
_COMMENT = re.compile(r'"?(?:#|\\\\|//)(.*)')
_HASHED_ROW = re.compile(r'^"?#(?![A-Z/0]+[!?]|N/A)[^\s#].*', re.MULTILINE)
_NAMES_OF_TERMS = ("ap", "a_p", "a(p)", "a_n", "a(n)")  # A title may have the word "an".


def table_in(rows: Rows, source: str, wanted: Collection[str], of_any_weight: bool) -> Sheet:
    """The rows below any title and header. ``source`` is the text with its comments."""
    rows = iter(rows)
    top = list(itertools.islice(rows, _MOST_TITLES))
    shapes = [cells for _, cells in top]
    shapes = (
        list(map(_as_if_known, shapes, [[], *shapes], strict=False)) if of_any_weight else shapes
    )
    start = _first_data(shapes, wanted)
    above, top = top[:start], top[start:]
    first = top[0][1] if top else []
    if of_any_weight and above and first:
        # Its last cells may be empty. Then the rows below are wider, or the header lists primes.
        widths = {len(cells) for _, cells in top}
        if len(above[-1][1]) in widths or _is_numbering(above[-1][1]):
            first = shapes[start]
    if any(is_equation(str(cell)) for cell in first):
        _require_no_equation(above)
    line, header = above.pop() if above and _heads(above[-1][1], first, wanted) else (0, [])
    notes = [f"line {above[0][0]} is a title"] if above else []
    notes = [f"lines {above[0][0]} to {above[-1][0]} are titles"] if above[1:] else notes
    if header:
        notes.append(f"line {line} is the header")
        header = ["", *header] if _lacks_index(header, [cells for _, cells in top]) else header
    data: Rows = itertools.chain(top, rows)
    if not first or is_text(first[0]):
        hashed = [row for row in _hashed_rows(source, len(header or first)) if row[0] > line]
        data = sorted([*data, *hashed]) if hashed else data
    sheet = sheet_of(_under(header, data), (), len(header))
    titles = [title_of(cell) for cell in header] or noted_titles(source, sheet)
    sheet = sheet._replace(titles=titles, notes=tuple(notes))
    filled = [cell for row in shapes[start : start + 1] for cell in row if cell != ""]
    may_lack_a2 = len(filled) >= LEAST_TRACES and all(map(is_number, filled)) and not any(titles)
    return sheet if of_any_weight and may_lack_a2 else _without_empty_columns(sheet)


def _as_if_known(cells: list[Cell], above: list[Cell]) -> list[Cell]:
    """With -1 for each unknown trace, and for the empty cells that end a row below a header."""
    known = [-1 if cell and is_unknown(cell) and len(cells) > 1 else cell for cell in cells]
    is_below_header = _is_numbering(above) or any(plain_name(c) in KNOWN for c in above[:9])
    return known + [-1] * (
        len(above) - len(cells) if is_below_header and is_number(known[-1]) else 0
    )


def _require_no_equation(titles: Rows) -> None:
    """A mistyped first equation must not pass for a title."""
    for line, cells in titles:
        if re.search(r"y.*=|=.*y\W", str(cells)) and "HYPERLINK" not in str(cells):
            problem = (
                "this equation has letters other than x and y. Correct it, or put # before it."
            )
            raise LineError(line, problem)


def _lacks_index(header: list[Cell], rows: list[list[Cell]]) -> bool:
    """R and pandas may print no title for the index, which counts the rows or has their labels."""
    index = [row[0] for row in rows]
    is_index = all(map(is_text, index)) or index in (
        [*range(len(rows))],
        [*range(1, len(rows) + 1)],
    )
    return {len(row) for row in rows} == {len(header) + 1} and is_index


def _under(header: list[Cell], rows: Rows) -> Rows:
    """Files that were joined repeat their header."""
    for line, cells in rows:
        if len(cells) > len(header) > 0:
            raise LineError(
                line,
                f"there are {len(cells)} cells, but the header has {len(header)}. Put quotes about "
                "any cell that holds a comma, a tab or a line break.",
            )
        if cells != header:
            yield line, cells


def _first_data(rows: list[list[Cell]], wanted: Collection[str]) -> int:
    """A header beyond doubt decides, however much text the rows below it hold."""
    data = (i for i, row in enumerate(rows) if _is_data(row))
    labelled = (i for i, row in enumerate(rows) if any(map(is_label, row)))
    start = next(itertools.chain(data, labelled), len(rows))
    pairs = list(enumerate(itertools.pairwise(rows[: start + 2]), 1))
    named = [i for i, (row, below) in pairs if _names_columns(row, below, wanted)]
    return (named or [i for i, pair in pairs if _is_text_over_numbers(*pair)] or [start])[-1]


def _names_columns(row: list[Cell], below: list[Cell], wanted: Collection[str]) -> bool:
    names = {plain_name(cell) for cell in row if isinstance(cell, str)}
    is_known = bool(names & {"ainvs", "a4", *map(plain_name, wanted)}) or names <= KNOWN
    is_text_only = all(isinstance(cell, str) for cell in row) or "a4" in names
    if is_text_only and any(str(cell).lower() in _NAMES_OF_TERMS for cell in row):
        is_alone = len(row) == 1 and any(map(is_number, below))
        return is_alone or len(row) == len(below) or (is_known and len(row) > len(below) > 1)
    return is_known and is_text_only and len(row) >= len(below) > 1


def _is_text_over_numbers(row: list[Cell], below: list[Cell]) -> bool:
    is_all_text = all(cell == "" or is_text(cell) for cell in row) and not is_equation(str(row[0]))
    return is_all_text and len(row) == len(below) and all(map(is_number, below))


def _heads(row: list[Cell], below: list[Cell], wanted: Collection[str]) -> bool:
    """A title is of another width than the data, and has no column name that we know."""
    surplus = len(row) - len(below)
    known = [cell for cell in row if plain_name(cell) in {*KNOWN, *map(plain_name, wanted)}]
    if surplus > 0:  # Above one column, a title such as "Rank 1 curves" is likelier.
        return bool(known) and (len(below) != 1 or known == row)
    return surplus == 0 or (surplus == -1 and len(row) > 1 and (bool(known) or _is_numbering(row)))


def _is_data(cells: list[Cell]) -> bool:
    if _is_numbering(cells):
        return False
    texts = [cell for cell in cells if isinstance(cell, str) and cell and not is_number(cell)]
    # A lone word that starts with a digit is a mistyped label, which must not pass for a title.
    has_label = any(is_label(t) or (len(cells) == 1 and t[0].isdigit()) for t in texts[:1])
    has_curve = any(isinstance(cell, list) for cell in cells) or any(map(is_equation, texts))
    is_lost = bool(texts) and not any(map(is_text, texts))
    return has_label or has_curve or is_lost or sum(map(is_number, cells)) > len(texts)


def _is_numbering(cells: list[Cell]) -> bool:
    """Whether the row's numbers are those of its columns, or the primes. 1,2,3,4,5 is a curve."""
    numbers = [cell for cell in cells if isinstance(cell, int)]
    count = len(numbers)
    if any(isinstance(cell, str) and "." in cell and is_number(cell) for cell in cells):
        return False
    if cells[:1] == [""] and numbers in ([0], [0, 1]):
        return True
    return count > 2 and (
        numbers == list(range(count))
        or (count > 5 and numbers == list(range(1, count + 1)))
        or (min(numbers) == 2 and sorted(numbers) == first_primes(count).tolist())
        or (
            count > 5 and max(numbers) > 11 and set(numbers) < set(first_primes(2 * count).tolist())
        )
    )


def _cells_of(line: str) -> list[Cell]:
    """Those of a comment, which need not be well formed."""
    try:
        return next((cells for _, cells in delimited_rows(line)), [])
    except LineError:
        return []


def _hashed_rows(source: str, width: int) -> list[tuple[int, list[Cell]]]:
    """Rows labelled #1, #2, … are no comments, in a table whose rows start with a label."""
    if width < 2 or "#" not in source:
        return []
    rows, line, position = [], 1, 0
    for match in _HASHED_ROW.finditer(source):
        line, position = line + source.count("\n", position, match.start()), match.start()
        cells = _cells_of(match[0])
        has_values = any(is_number(cell) or isinstance(cell, list) for cell in cells[1:])
        if len(cells) != width or not has_values:
            continue
        if (name := str(cells[0])[1:]).isdigit() or match[0].startswith('"'):
            rows.append((line, cells))
        elif not CREMONA_LABEL.fullmatch(name):
            raise LineError(
                line,
                f"this may be a comment, or a row labelled #{name[:40]}. Put a space after the # "
                "of a comment, or quotes about a label.",
            )
    return rows


def noted_titles(source: str, sheet: Sheet) -> list[str]:
    """The LMFDB and NumPy name the columns in a comment above them."""
    above = source.split("\n", sheet.lines[0] - 1)[:-1][-_MOST_TITLES:]
    for match in filter(None, map(_COMMENT.match, reversed(above))):
        listed = _LISTED_NAMES.fullmatch(match[1])
        cells = list(listed[1].split(",")) if listed else _cells_of(match[1])
        known = [cell for cell in cells if plain_name(cell) in KNOWN]
        # A sentence may have as many words as there are columns, but few of them are names.
        is_header = listed or _is_numbering(cells) or _are_names(cells, len(known))
        if len(cells) == len(sheet.titles) and is_header:
            return [title_of(cell) for cell in cells]
    return sheet.titles


def _are_names(cells: list[Cell], known: int) -> bool:
    numbered = sum(bool(re.fullmatch("[a-z]+[0-9]+", plain_name(cell))) for cell in cells)
    return known > 0 and (known == len(cells) or 2 * numbered > len(cells))


def _without_empty_columns(sheet: Sheet) -> Sheet:
    """Without a header only leading columns go, since an inner one may be a lost trace."""
    kept = np.ones(len(sheet.titles), bool)
    for i, title in enumerate(sheet.titles):
        kept[i] = bool(title) or any(cell != "" for cell in sheet.cells[:, i])
        if kept[i] and not any(sheet.titles):
            break
    if kept.all():
        return sheet
    titles = list(itertools.compress(sheet.titles, kept))
    return sheet._replace(titles=titles, cells=sheet.cells[:, kept])
