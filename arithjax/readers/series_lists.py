"""Coefficients in brackets, as Python, PARI, Mathematica and JSON write them, or from the OEIS."""

import itertools
import re
from collections.abc import Iterator

from arithjax.readers.cells import Entries, Row, split_rows
from arithjax.readers.series_columns import Column
from arithjax.readers.series_tables import Listed, table_columns
from arithjax.readers.text import LineError, line_at

# Round brackets and braces after a word are part of a name, such as M(6,7).
_OPENING = re.compile(
    r"(?:^[ \t]*|[\[{(]\s{0,99}|(?=\[)(?<!\w))([\[{(])\s*[\"']?[-+.0-9][^\s,\[\]{}()]*\s*[,\s\]})]",
    re.MULTILINE,
)
_LISTS = {"[": r"\[([^\[\]]*)\]", "{": r"\{([^{}]*)\}", "(": r"\(([^()]*)\)"}
_AROUND_A_NAME = re.compile(r"^[\s\[\]{}(),;\"']+|(?:[\w.]+\()?[\s\[{(,;:=\"']*$")
_PAIR = re.compile(r"[\"']?(-?[0-9][0-9./]*)[\"']?[ \t]*(?::|->)\s*([^\s,{}]+)")  # 2: 324
_DOTS = re.compile(r",?\s{0,9}(?:\.\.\.|…)\s*\Z")
_OEIS_FIELD = re.compile(r"^[ \t]*%([A-Za-z])(?: (A[0-9]{6,7}))?(?: (.*))?$", re.MULTILINE)
_OEIS_PAGE = re.compile(r"^[ \t]*((?:-?[0-9]+,\s*)+-?[0-9]+)(\s*(?:\(list;|OFFSET))?", re.MULTILINE)
_OEIS_JSON = re.compile(r'"data": ?"([-0-9, ]+)(")')
_OEIS_OFFSET = re.compile(r'(?:OFFSET\s+|"offset": ?")(-?[0-9]{1,9})')


def bracketed_lists(text: str, first_line: int) -> list[Column]:
    """Each innermost list, named by the text before it. Any other number is refused."""
    if re.match(r"\s*(?:<\||\{)\s*" + _PAIR.pattern, text):
        text = _PAIR.sub(r"[\1, \2]", text)
    if not (opening := _OPENING.search(text)):
        return []
    columns, line, end = [], first_line, 0
    for match in re.finditer(_LISTS[opening[1]], text):
        if not re.match(r"[^\n\w]*[0-9]|.*[0-9]\s*,", match[1].lstrip()[:200]):
            continue  # A bracket within a name.
        before = text[end : match.start()]
        name = _AROUND_A_NAME.sub("", " ".join(before.replace('"', "").split())[-200:])
        line += before.count("\n")
        if re.search(r"[0-9],\s*-?[0-9]+(?![\w)])|^-?[0-9/]+$", name) and '"' not in before:
            raise LineError(line, f"{name[-20:]!r} stands outside the list that starts here.")
        for part in match[1].split(";") if "," in match[1] else [match[1]]:  # PARI's matrix.
            columns.append(Column(name, list_entries(part, line)))
            line += part.count("\n")
        end = match.end()
    if not columns or re.search(r"[0-9]", re.sub(r"dtype=[\w.'<]+", "", text[end:])):
        raise LineError(
            line, "a list is never closed, or numbers follow it. End it with a bracket."
        )
    return columns


def as_table(lists: list[Column], layout: str) -> Listed:
    """Lists without names are the rows of a table: each is a series, or a pair [n, c]."""
    if len(lists) == 1 or any(column.name for column in lists):
        return Listed(lists, ["a list in brackets"])
    if layout == "list":
        return Listed([Column("", [e for column in lists for e in column.entries])], ["a list"])
    rows = [Row(c.entries[0][0], [cell for _, cell in c.entries]) for c in lists if c.entries]
    return table_columns(None, rows, layout, usual="rows")


def list_entries(text: str, first_line: int) -> Entries:
    """The cells of a list that may run over several lines."""
    rows = split_rows(re.sub(r"(?m)^[ \t]*,", "", _DOTS.sub("", text)))
    return [(first_line + line - 1, cell) for line, cells in rows for cell in cells]


def oeis_entries(text: str) -> Listed:
    """The terms of each entry in the internal format, on a copied page or in JSON, if any."""
    columns = list(_internal_format(text))
    if not columns and re.search(r'OFFSET|\(list; |"offset"', text):
        found = [m for pattern in (_OEIS_PAGE, _OEIS_JSON) for m in pattern.finditer(text) if m[2]]
        for match in found:
            offset = _OEIS_OFFSET.search(text, match.end(1))
            entries = list_entries(match[1], line_at(text, match.start(1)))
            columns.append(Column("", entries, first=int(offset[1]) if offset else 0))
    return Listed(columns, ["the terms and the offset of an OEIS entry"])


def _internal_format(text: str) -> Iterator[Column]:
    """%S, %T and %U hold the terms. Old entries repeat them with their signs in %V, %W and %X."""
    entries: list[dict[str, tuple[int, str, str]]] = [{}]
    for line, match in zip(itertools.count(1), map(_OEIS_FIELD.match, text.split("\n"))):
        if match and match[1] in "STUVWXO":
            if match[1] == "S" and entries[-1]:
                entries.append({})
            entries[-1][match[1]] = line, match[2] or "", match[3] or ""
    for fields in entries:
        if parts := [fields[key] for key in ("VWX" if "V" in fields else "STU") if key in fields]:
            terms = [entry for line, _, part in parts for entry in list_entries(part, line)]
            offset = re.match("-?[0-9]{1,9}", fields["O"][2]) if "O" in fields else None
            yield Column(parts[0][1], terms, first=int(offset[0]) if offset else 0)
