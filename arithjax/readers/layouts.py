"""What rows of cells mean: labels, Weierstrass coefficients or traces."""

import itertools
import logging
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from arithjax.primes import first_primes
from arithjax.rationals import MAX_DIGITS
from arithjax.readers.cells import Cell, Row
from arithjax.readers.columns import (
    Columns,
    Kind,
    Others,
    choose_columns,
    is_header,
    names_a_model,
    names_columns,
    other_columns,
)
from arithjax.readers.text import LineError

logger = logging.getLogger("arithjax")

_CREMONA_LABEL = re.compile(r"[1-9][0-9]{0,8}[a-z]{1,4}[0-9]{0,2}")
_LMFDB_LABEL = re.compile(r"[0-9]+\.[a-z]+[0-9]*")
_MOST_TITLES = 50
_ALLCURVES = ["conductor", "", "", "", "rank", "torsion_order"]  # The columns of ecdata's file.
_TORSION_PAIRS = ([2, 2], [2, 4], [2, 6], [2, 8])
_NUMBER_LIKE = re.compile(r"[+-]?[0-9][0-9.,/ ]*(?:[eE][+-]?[0-9]+)?")


class Entry(NamedTuple):
    """One row. A "label" entry has no values, and the label of any other may be empty."""

    line: int
    kind: Kind
    label: str
    values: list[int]


def interpret(
    rows: list[Row], wanted: Collection[str] = (), noted_names: Sequence[str] = ()
) -> tuple[list[Entry], Others]:
    """An entry for each row of data, after any title and header, and the other columns by name.

    ``noted_names`` are those that a comment gives the columns of a file with no header.
    """
    start = _first_data(rows, wanted)
    titles, rows = rows[:start], rows[start:]
    if not rows:
        return [], {}
    header = None
    if titles and (is_header(titles[-1], rows[0]) or _heads(titles[-1], rows[0], wanted)):
        header = titles.pop()
    for title in titles:
        logger.info("Line %d is taken as a title.", title.line)
    if not (header and names_a_model(header)) and (column := _one_sequence(rows)) is not None:
        return [Entry(rows[0].line, "traces", "", column)], {}
    if not header:
        return [_entry(row) for row in rows], _others_without_header(rows, noted_names)
    columns = choose_columns(header, rows[0], wanted)
    if not columns.kind:
        logger.info("Line %d is taken as a header.", header.line)
    entries = [_entry_under_header(row, len(header.cells), columns) for row in rows]
    used = () if not columns.kind and entries[0].kind != "traces" else columns.values
    return entries, other_columns(header, rows, used, wanted)


def _first_data(rows: list[Row], wanted: Collection[str]) -> int:
    start = next((i for i, row in enumerate(rows) if _is_data(row.cells)), len(rows))
    pairs = enumerate(itertools.pairwise(rows[: min(start, _MOST_TITLES) + 1]), 1)
    return max((i for i, (row, below) in pairs if _heads(row, below, wanted)), default=start)


def _heads(row: Row, below: Row, wanted: Collection[str]) -> bool:
    return names_columns(row, wanted) and len(row.cells) >= len(below.cells) > 1


def _others_without_header(rows: list[Row], noted_names: Sequence[str]) -> Others:
    match rows[0].cells:
        case cells if len(cells) == len(noted_names):
            names = list(noted_names)
        case [int(), str(), int(), list(), int(), int()]:
            names = _ALLCURVES
        case [int(), str(letters), *traces] if len(traces) > 5 and letters.isalpha():
            names = ["conductor"]
        case _:
            return {}
    return other_columns(Row(rows[0].line, list(names)), rows, (), ())


def _is_data(cells: list[Cell]) -> bool:
    numbers = [cell for cell in cells if isinstance(cell, int)]
    count = len(numbers)
    if count > 5 and (numbers == list(range(count)) or set(numbers) == set(first_primes(count))):
        return False  # A header of column numbers, or of primes.
    texts = [cell.lower() for cell in cells if isinstance(cell, str) and cell]
    # A lone word that starts with a digit is a mistyped label, which must not pass for a title.
    has_label = any(_is_label(t) or (len(cells) == 1 and t[0].isdigit()) for t in texts[:1])
    numeric = sum(bool(_NUMBER_LIKE.fullmatch(text) or text in "+-") for text in texts)
    has_list = any(isinstance(cell, list) for cell in cells)
    return has_label or has_list or count + numeric > len(texts) - numeric


def _is_label(text: str) -> bool:
    return bool(_CREMONA_LABEL.fullmatch(text.lower()) or _LMFDB_LABEL.fullmatch(text))


def as_text(cell: Cell) -> str:
    return str(cell).replace(" ", "") if isinstance(cell, list) else str(cell)


def _one_sequence(rows: list[Row]) -> list[int] | None:
    """The traces of a file with a line for each prime, as "a_p" or as "p, a_p"."""
    if len(rows) < 3 or any(
        len(row.cells) > 2 or not isinstance(row.cells[0], int) for row in rows
    ):
        return None
    is_bare = all(len(row.cells) == 1 for row in rows)
    if not is_bare:
        if [row.cells[0] for row in rows[:2]] not in ([2, 3], [2, 5], [3, 5]):
            return None
        for row, p in zip(rows, first_primes(len(rows)).tolist(), strict=True):
            if row.cells[0] != p or len(row.cells) < 2:
                raise LineError(
                    row.line,
                    f"expected the prime {p} and its trace. If these pairs are curves, write each "
                    "as [a4, a6].",
                )
    return [_integers(row.cells[-1:], row.line)[0] for row in rows]


def _entry_under_header(row: Row, width: int, columns: Columns) -> Entry:
    if len(row.cells) > width:
        raise LineError(row.line, f"there are {len(row.cells)} cells, but the header has {width}.")
    cells = row.cells + [""] * (width - len(row.cells))
    label = "" if columns.label is None else as_text(cells[columns.label])
    values = [cells[i] for i in columns.values]
    lists = [value for value in values if isinstance(value, list)]
    if columns.kind:
        return _values_entry(row.line, label, lists[0] if lists else values, columns.kind)
    if lists:
        return _entry(Row(row.line, [label, *lists] if _is_label(label) else [*lists]))._replace(
            label=label
        )
    # A few unknown columns beside a curve's label are more likely invariants than coefficients.
    if not values or (len(values) <= 5 and _is_label(label)):
        return _label_entry(row.line, label)
    return _values_entry(row.line, label, values)


def _entry(row: Row) -> Entry:
    line, cells = row
    match cells:
        case [int(conductor), str(letters), int(number), list(model), *_]:  # ecdata's allcurves
            return _values_entry(line, f"{conductor}{letters}{number}", model)
        case [int(conductor), str(letters), *traces] if len(traces) > 5 and letters.isalpha():
            return _aplist_entry(line, conductor, letters, traces)

    has_label = isinstance(cells[0], str) and not _NUMBER_LIKE.fullmatch(cells[0])
    label, rest = (str(cells[0]), cells[1:]) if has_label else ("", cells)
    lists = [cell for cell in rest if isinstance(cell, list)]
    if lists:
        # A pair may be the torsion subgroup, unless it stands alone and cannot be.
        is_alone = len(rest) == 1 and not (_is_label(label) and rest[0] in _TORSION_PAIRS)
        candidates = lists if is_alone else [cell for cell in lists if len(cell) >= 5]
        if len(candidates) != 1:
            raise LineError(line, "no single list holds the curve. Add a header with 'ainvs'.")
        return _values_entry(line, label, candidates[0])
    if not rest:
        return _label_entry(line, label)
    if label and (len(rest) == 2 or (len(rest) == 5 and not _is_reduced(rest))):
        raise LineError(
            line,
            "the numbers after this label may be coefficients or other invariants. Put "
            "coefficients in brackets, or add a header such as label,a1,a2,a3,a4,a6.",
        )
    return _values_entry(line, label, rest)


def _is_reduced(model: list[Cell]) -> bool:
    """Whether a1, a2 and a3 are as in the tables' models."""
    return model[0] in (0, 1) and model[1] in (-1, 0, 1) and model[2] in (0, 1)


def _label_entry(line: int, label: str) -> Entry:
    if _LMFDB_LABEL.fullmatch(label):
        raise LineError(
            line,
            f"{label} is an LMFDB label, and the tables use Cremona's, which differ in letter and "
            "number. Give the Cremona label or the coefficients.",
        )
    if not _CREMONA_LABEL.fullmatch(label.lower()):
        raise LineError(
            line,
            f"{label[:40]!r} is not a Cremona label such as 11a1, a list [a1,a2,a3,a4,a6] or a row "
            "of traces.",
        )
    return Entry(line, "label", label.lower(), [])


def _values_entry(line: int, label: str, cells: list[Cell], kind: Kind | None = None) -> Entry:
    if label.lower() in ("total", "sum", "mean", "average"):
        raise LineError(line, f"the row {label!r} looks like a summary of the others. Remove it.")
    values = _integers(cells, line)
    if kind == "traces" or (kind is None and len(values) > 5):
        return Entry(line, "traces", label, values)
    if len(values) not in (2, 5):
        raise LineError(line, f"{len(values)} numbers are not a curve, which takes 5 or 2.")
    return Entry(line, "curve", label, [0] * (5 - len(values)) + values)


def _aplist_entry(line: int, conductor: int, letters: str, cells: list[Cell]) -> Entry:
    """In ecdata's aplist a bad prime has its Atkin–Lehner sign, and any above 100 comes last."""
    cells = [cell for cell in cells if not re.fullmatch(r"[+-]\([0-9]+\)", str(cell))]
    traces: list[Cell] = [
        (0 if conductor % p**2 == 0 else -int(f"{cell}1")) if cell in ("+", "-") else cell
        for cell, p in zip(cells, first_primes(max(len(cells), 1)).tolist(), strict=False)
    ]
    return Entry(line, "traces", f"{conductor}{letters}", _integers(traces, line))


def _integers(cells: list[Cell], line: int) -> list[int]:
    for cell in cells:
        if not isinstance(cell, int):
            found = "an empty cell" if cell == "" else repr(str(cell)[:40])
            raise LineError(
                line,
                f"{found} stands where a whole number belongs. Write it in full, in at most "
                f"{MAX_DIGITS:,} digits with no separators.",
            )
    return [cell for cell in cells if isinstance(cell, int)]
