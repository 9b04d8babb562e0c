"""Each form of text as a sheet: a table, a list, assignments in a script, JSON, or ecdata."""

import json
import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any

from arithjax.errors import InputError
from arithjax.primes import first_primes
from arithjax.readers import cells
from arithjax.readers.cells import Cell, Entries
from arithjax.readers.columns import (
    CREMONA_LABEL,
    KNOWN,
    LEAST_TRACES,
    NEWFORM_LABEL,
    WHOLE,
    is_number,
    is_text,
    is_unknown,
    plain_name,
)
from arithjax.readers.notation import plain_notation
from arithjax.readers.series_files import parse_series
from arithjax.readers.sheets import Rows, Sheet, sheet_of
from arithjax.readers.tables import noted_titles, table_in
from arithjax.readers.text import MAX_NESTING, LineError, cleaned, line_at

_JSON = re.compile(r'\s*+\[?\s*+\{\s*"[^"\n]*"\s*:')
_Q_EXPANSION = re.compile(r"\s*+(?:[^\s=]++ *= *)?q *[-+]")
_DECIMAL = re.compile(r"(?<![0-9])[0-9]{1,99}\.[0-9]{1,999}(?:[eE][+-]?[0-9]{1,2})?")
_ASSIGNMENT = re.compile(r"^ *(\w+) *:?= *(?:Any)?\[", re.MULTILINE)
_NEWFORM_TRACES = re.compile(r"^[ \t]*(?:aps_data|raw_aps) *:?= *\[", re.MULTILINE)
_WEIGHT = re.compile(r'^[ \t]*"?weight *:?= *([0-9]+)', re.MULTILINE)
_RUNNING_ON = re.compile(r"\s*+(?:[-+0-9, ]++(?<=[, ])\n)++[-+0-9, ]*[0-9]\s*")
_DECIMALS_RUNNING_ON = re.compile(r"\s*+(?:[-+0-9.?eENAan, ]++(?<=[, ])\n)++[-+0-9.?eENAan, ]*+\s*")
_EMPTY_LAST_CELL = re.compile(r"[,;\t] *$", re.MULTILINE)
_ALLCURVES = ["label", "conductor", "ainvs", "rank", "torsion_order"]


def read_sheet(source: str, wanted: Collection[str], columns: str, of_any_weight: bool) -> Sheet:
    """``columns`` replaces any titles, so the rows then stay as they are."""
    sheet = _as_written(source, wanted, of_any_weight)._replace(of_any_weight=of_any_weight)
    sheet = sheet if columns or any(sheet.titles) else _without_header(sheet, source)
    return sheet._replace(of_any_weight=of_any_weight)


def _as_written(source: str, wanted: Collection[str], of_any_weight: bool) -> Sheet:
    if _JSON.match(text := cleaned(source)):
        return _of_json(text)
    if start := _Q_EXPANSION.match(text):
        return _of_q_expansion(source, line_at(text, start.end()), of_any_weight)
    text = plain_notation(source, of_any_weight)
    if "aps" in text and (start := _NEWFORM_TRACES.search(text)):
        return _of_newform(text, start.end(), of_any_weight)
    if "=" in text and _ASSIGNMENT.search(text):
        return _of_script(text, source)
    if (start := cells.LIST_OF_ROWS.match(text)) and not _has_a_list_a_line(text):
        return _of_list(cells.only_list(text, start.end()), source)
    if (_DECIMALS_RUNNING_ON if of_any_weight else _RUNNING_ON).fullmatch(text) and _runs_on(
        text, of_any_weight
    ):
        text = f"[{text}]"
    sheet = table_in(cells.delimited_rows(text), source, wanted, of_any_weight)
    if form := re.search(rf"Trace form for ({NEWFORM_LABEL.pattern})", source[:1000]):
        return sheet_of([(sheet.lines[0], [form[1], *sheet.cells.flat])], ["label", "an"])
    return sheet


def _of_q_expansion(source: str, line: int, of_any_weight: bool) -> Sheet:
    (series, *more), _ = parse_series(source, exact=not of_any_weight)
    if more or series.step != 1:
        raise InputError("which must hold one q-expansion, in whole powers of q.")
    # A series has fractions, so each decimal is looked up as it was printed.
    printed = {Fraction(text): text for text in _DECIMAL.findall(source) if of_any_weight}
    terms = [
        cells.as_cell(f"{'-' if c < 0 else ''}{printed.get(abs(c), abs(c))}", line)
        for c in series.coefficients
    ]
    return sheet_of([(line, [terms])], ["an"])


def _has_a_list_a_line(text: str) -> bool:
    first, _, rest = text.strip().partition("\n")
    return bool(rest) and first.count("[") == first.count("]")


def _runs_on(text: str, of_any_weight: bool) -> bool:
    """Whether the lines are one list without brackets: they end in commas and differ in length."""
    lines = text.strip().split("\n")
    if of_any_weight and len({line.count(",") for line in lines}) == 1:
        return False  # They are a table's rows, and end in empty cells.
    is_open = all(line.rstrip().endswith(",") for line in lines[:-1])
    return is_open and len({line.strip(", ").count(",") for line in lines}) > 1


def _of_list(entries: Entries, source: str, titles: Collection[Cell] = ()) -> Sheet:
    if all(is_number(cell) for _, cell in entries):  # One row, and not a column.
        entries = [(line, [[cell for _, cell in entries]]) for line, _ in entries[:1]]
    rows = ((line, cell if isinstance(cell, list) else [cell]) for line, cell in entries)
    sheet = sheet_of(rows, [str(title) for title in titles])._replace(is_bracketed=True)
    return sheet if any(sheet.titles) else sheet._replace(titles=noted_titles(source, sheet))


def _of_script(text: str, source: str) -> Sheet:
    """The LMFDB assigns its table to ``data``, among functions. Any other script is all lists."""
    lists: list[tuple[str, int, Entries]] = []
    end, line = 0, 1
    is_download = bool(re.search(r"^data *:?=", text, re.MULTILINE))
    while match := _ASSIGNMENT.search(text, end):
        if not is_download:
            _require_blank(text, end, match.start())
        line += text.count("\n", end, match.end())
        end = match.end()
        if not (is_download and match[0].startswith(" ")):  # That is inside a function.
            entries, end = cells.list_at(text, match.end(), line)
            lists.append((match[1], line, entries))
            line += text.count("\n", match.end(), end)
    if not is_download:
        _require_blank(text, end, len(text))
    if is_download or (len(lists) == 1 and plain_name(lists[0][0]) not in WHOLE):
        return _of_download(lists, source)
    values = [(name, [cell for _, cell in entries]) for name, _, entries in lists]
    if any(plain_name(name) in KNOWN for name, _ in values):
        return _of_record(values, [line for line, _ in lists[-1][2]])
    return sheet_of((line, [name, [cell for _, cell in found]]) for name, line, found in lists)


def _require_blank(text: str, start: int, end: int) -> None:
    if found := re.search(r"[^\s;]", text[start:end]):
        problem = "other lines assign lists to names, and this one does not. Write all alike."
        raise LineError(line_at(text, start + found.start()), problem)


def _of_download(lists: list[tuple[str, int, Entries]], source: str) -> Sheet:
    """Any list beside ``data`` and ``columns``, such as ``labels``, is one more column."""
    named = {name: entries for name, _, entries in lists}
    if len(named) < len(lists):
        raise LineError(lists[-1][1], "a name is assigned twice. Give one download in a file.")
    data = named.pop("data" if "data" in named else lists[0][0])
    sheet = _of_list(data, source, [cell for _, cell in named.pop("columns", [])])
    for name, entries in named.items():
        if len(entries) != len(sheet.lines):
            raise InputError(f"whose list {name} does not have one entry for each row of data.")
        pairs = zip(sheet.lines, sheet.cells.tolist(), entries, strict=True)
        rows = ((line, [cell, *row]) for line, row, (_, cell) in pairs)
        sheet = sheet_of(rows, [name, *sheet.titles])._replace(is_bracketed=True)
    return sheet


def _of_record(fields: list[tuple[str, Any]], lines: list[int]) -> Sheet:
    """Lists of one length are columns. Anything else describes one curve."""
    titles, values = [name for name, _ in fields], [value for _, value in fields]
    lengths = {len(value) if isinstance(value, list) else 0 for value in values}
    is_one_curve = any(
        WHOLE.get(plain_name(name)) == "ainvs" and all(map(is_number, value))
        for name, value in fields
        if isinstance(value, list)
    )
    if len(lengths) > 1 or 0 in lengths or is_one_curve:
        return sheet_of([((lines or [1])[0], values)], titles)
    rows = map(list, zip(*values, strict=True))
    return sheet_of(zip(lines, rows, strict=False), titles)


def _of_newform(text: str, start: int, of_any_weight: bool) -> Sheet:
    """The LMFDB gives each a_p in a basis of the form's field, so a rational one as [a_p]."""
    entries = cells.list_at(text, start, line := line_at(text, start))[0]
    weight = _WEIGHT.search(text)
    traces = [cell[0] for _, cell in entries if isinstance(cell, list) and len(cell) == 1]
    if of_any_weight and len(traces) < len(entries):
        raise LineError(line, "this newform's a_p are not rational. Give one embedding's decimals.")
    if (weight and weight[1] != "2" and not of_any_weight) or len(traces) < len(entries):
        raise LineError(line, "this newform is no curve's, which has weight 2 and dimension 1.")
    return sheet_of([(line, [traces])], ["ap"])


def _of_json(text: str) -> Sheet:
    """A record for each curve, in a list, one on each line, or under "data" as in an API."""
    records: list[tuple[int, Any]] = []
    position, line, decoder = 0, 1, json.JSONDecoder()
    while found := re.compile(r"\S").search(text, position):
        line += text.count("\n", position, found.start())
        try:
            value, position = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"which is not valid JSON: {error}.") from None
        value = value.get("data", value) if isinstance(value, dict) else value
        records += [(line, each) for each in (value if isinstance(value, list) else [value])]
        line += text.count("\n", found.start(), position)
    if not all(isinstance(record, dict) for _, record in records):
        raise InputError("whose JSON must have an object with named fields for each curve.")
    titles = list(dict.fromkeys(name for _, record in records for name in record))
    if len(records) == 1:
        line, record = records[0]
        fields = [(name, _json_cell(record[name], line, 0)) for name in titles]
        return _of_record(fields, [line] * len(text))
    rows = ((n, [_json_cell(r.get(name), n, 0) for name in titles]) for n, r in records)
    return sheet_of(rows, titles)


def _json_cell(value: Any, line: int, depth: int) -> Cell:
    if isinstance(value, list | dict) and depth < MAX_NESTING:
        entries = value.values() if isinstance(value, dict) else value
        return [_json_cell(entry, line, depth + 1) for entry in entries]
    return "" if value is None else cells.as_cell(str(value), line)


def _without_header(sheet: Sheet, source: str) -> Sheet:
    """ecdata's files have known columns. Rows of several shapes become a label and a curve."""
    rows = _filled(sheet)
    match sheet.cells[0].tolist():
        case [int(), str(letters), int(), list(), *rest] if letters.isalpha():
            titles = _ALLCURVES if [*map(type, rest)] == [int, int] else _ALLCURVES[:3]
            titles = titles + [""] * (len(rest) + 3 - len(titles))
            rows = ((n, [f"{c[0]}{''.join(map(str, c[1:3]))}", c[0], *c[3:]]) for n, c in rows)
        case [int(), str(letters), *rest] if len(rest) > 5 and is_text(letters):
            titles, rows = ["label", "conductor", "ap"], _aplist_rows(rows)
        case row if len(sheet.lines) == 1 < len(row) and all(map(_is_a_curve, row)):
            titles, rows = [], ((sheet.lines[0], [cell]) for cell in row)
        case _ if (
            sheet.cells.shape[1] > 1 and _has_mixed_rows(sheet) and not _has_gaps(sheet, source)
        ):
            titles, rows = [], ((line, _gathered(line, row)) for line, row in rows)
        case _:
            return sheet
    return sheet_of(rows, titles)._replace(notes=sheet.notes, is_bracketed=True)


def _is_a_curve(cell: Cell) -> bool:
    return len(cell) == 5 if isinstance(cell, list) else bool(CREMONA_LABEL.fullmatch(str(cell)))


def _filled(sheet: Sheet) -> Rows:
    for line, row in zip(sheet.lines, map(list, sheet.cells), strict=True):
        while row and row[-1] == "":
            row.pop()
        yield line, row


def _has_mixed_rows(sheet: Sheet) -> bool:
    """Whether they differ in length, or only some start with a label or end with a list."""
    first, last = sheet.cells[:, 0].tolist(), sheet.cells[:, -1].tolist()
    mixed = (end for end in (first, last) if len(set(map(type, end))) > 1)
    return "" in last or any(len(set(map(is_number, end))) > 1 for end in mixed)


def _has_gaps(sheet: Sheet, source: str) -> bool:
    """Whether rows that seem mixed are one table of traces, some of which are unknown."""
    if not sheet.of_any_weight:
        return False
    block = sheet.cells[:, int(all(map(is_text, sheet.cells[:, 0]))) :]
    if not all(isinstance(c, int) or is_number(c) or is_unknown(c) for c in block.flat):
        return False
    # Narrow rows of several lengths may be curves, or have spaces between their thousands.
    is_even = "" not in block[:, -1].tolist() or bool(_EMPTY_LAST_CELL.search(source))
    has_index = block.shape == sheet.cells.shape and all(isinstance(c, int) for c in block[:, 0])
    is_down = has_index and block[:, 0].tolist() == sorted(set(block[:, 0])) and len(block) > 5
    return block.shape[1] >= LEAST_TRACES or (is_down and (is_even or block.shape[1] == 2))


def _gathered(line: int, row: list[Cell]) -> list[Cell]:
    """A label, which may be empty, and then the row's numbers as one list."""
    label, rest = (row[0], row[1:]) if len(row) > 1 and is_text(row[0]) else ("", row)
    if len(rest) < 2 or any(isinstance(cell, list) or "=" in str(cell) for cell in rest):
        return [label, *rest]
    if label and len(rest) < 5:
        raise LineError(
            line,
            "the numbers after this label may be coefficients or other invariants. Put "
            "coefficients in brackets, or add a header.",
        )
    return [label, rest]


def _aplist_rows(rows: Rows) -> Iterator[tuple[int, list[Cell]]]:
    """A bad prime has its Atkin–Lehner sign, and any above 100 comes last."""
    primes: list[int] = []
    for line, (conductor, *rest) in rows:
        if not isinstance(conductor, int) or not rest:
            raise LineError(line, "a row of an aplist starts with a conductor and a class.")
        signs = [cell for cell in rest[1:] if not re.fullmatch(r"[+-]\([0-9]+\)", str(cell))]
        primes = primes if len(primes) >= len(signs) else first_primes(len(signs)).tolist()
        traces = [
            (0 if conductor % p**2 == 0 else -int(f"{cell}1")) if cell in ("+", "-") else cell
            for cell, p in zip(signs, primes, strict=False)
        ]
        yield line, [f"{conductor}{rest[0]}", conductor, traces]
