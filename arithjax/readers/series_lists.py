"""Coefficients in brackets, as Python, PARI, Mathematica and JSON write them, or from the OEIS."""

import itertools
import re
from collections.abc import Iterator
from fractions import Fraction

from arithjax.readers.cells import Row, split_rows
from arithjax.readers.series_columns import Column, Entries
from arithjax.readers.series_tables import Listed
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
_SERIES_DATA = re.compile(
    r"SeriesData\[[^,{]{1,200},\s*0,\s*\{([^{}]*)\}"
    r",\s*(-?[0-9]{1,9}),\s*(-?[0-9]{1,9}),\s*([1-9][0-9]{0,8})\s*\]"
)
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
        name = _AROUND_A_NAME.sub("", " ".join(before.split())[-200:])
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


def list_entries(text: str, first_line: int) -> Entries:
    """The cells of a list that may run over several lines."""
    rows: list[Row] = split_rows(re.sub(r"(?m)^[ \t]*,", "", _DOTS.sub("", text)))
    return [(first_line + line - 1, cell) for line, cells in rows for cell in cells]


def series_data(text: str, first_line: int) -> Iterator[tuple[Column, Fraction]]:
    """Each of Mathematica's SeriesData[q, 0, {…}, first, order, denominator], with its order."""
    matches = list(_SERIES_DATA.finditer(text))
    if not matches or re.search(r"[^\s{},;]", _SERIES_DATA.sub("", text)):
        raise LineError(first_line, "expected SeriesData[q, 0, {…}, …] and nothing beside it.")
    for match in matches:
        line = first_line + line_at(text, match.start(1)) - 1
        first, order, denominator = map(int, match.groups()[1:])
        entries = list_entries(match[1], line)
        index: Entries = [(line, f"{first + n}/{denominator}") for n in range(len(entries))]
        yield Column("", entries, index), Fraction(order, denominator)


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
