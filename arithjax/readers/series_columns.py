"""Named columns of coefficients, which every list and table becomes, and their terms."""

import itertools
import re
from fractions import Fraction
from typing import NamedTuple

from arithjax.rationals import FLOAT, MAX_COEFFICIENTS
from arithjax.readers.cells import Cell, Entries
from arithjax.readers.series_terms import Terms, coefficient, exponent, no_coefficient
from arithjax.readers.text import LineError

INDEX_NAME = re.compile(
    r"n|index|exponents?|powers?|order|degree|discriminant|(?-i:D)", re.IGNORECASE
)


class Column(NamedTuple):
    """Without ``indices``, the exponents count from ``first``."""

    name: str
    entries: Entries
    indices: Entries | None = None
    first: int = 0


def with_named_index(columns: list[Column]) -> list[Column]:
    """A list named n or exponent is the index of the others."""
    index = next((c for c in columns if INDEX_NAME.fullmatch(c.name) and not c.indices), None)
    if not index:
        return columns
    if len(columns) == 1:
        raise LineError(
            index.entries[0][0], f"the index {index.name} has no coefficients beside it."
        )
    return [c._replace(indices=c.indices or index.entries) for c in columns if c is not index]


def column_terms(column: Column, *, exact: bool) -> Terms:
    """Empty cells at the end are where a shorter series stops."""
    entries = list(itertools.dropwhile(lambda entry: entry[1] == "", column.entries[::-1]))[::-1]
    if len(entries) > MAX_COEFFICIENTS:
        raise LineError(
            entries[MAX_COEFFICIENTS][0],
            f"the series spans over {MAX_COEFFICIENTS:,} coefficients. Keep the first ones.",
        )
    if column.indices is None:
        exponents = [Fraction(column.first + n) for n in range(len(entries))]
    elif len(column.indices) < len(entries):
        raise LineError(
            entries[len(column.indices)][0], "there are more coefficients than indices."
        )
    else:
        exponents = _evenly_spaced(column.indices[: len(entries)])
    values = {e: _value(*entry, exact) for e, entry in zip(exponents, entries, strict=True)}
    step = abs(exponents[1] - exponents[0]) if len(exponents) > 1 else 1
    return Terms(values, max(exponents, default=0) + Fraction(step))


def is_number(cell: Cell) -> bool:
    return isinstance(cell, int) or bool(FLOAT.fullmatch(str(cell).replace("/", "", 1)))


def is_index(cells: list[Cell]) -> bool:
    """Whether these are numbers in even steps. Any two are."""
    if all(isinstance(cell, int) for cell in cells):  # The usual case, without fractions.
        steps = {b - a for a, b in itertools.pairwise(cells)}  # type: ignore[operator]
        return len(cells) > 2 and len(steps) == 1 and steps != {0}
    try:
        return len(cells) > 2 and bool(_evenly_spaced([(0, cell) for cell in cells]))
    except LineError:
        return False


def _evenly_spaced(index: Entries) -> list[Fraction]:
    exponents: list[Fraction] = []
    for line, cell in index:
        if (value := Fraction(cell) if isinstance(cell, int) else exponent(str(cell))) is None:
            raise LineError(line, f"{str(cell)[:40]!r} stands where an index or exponent belongs.")
        exponents.append(value)
        if len(exponents) > 1 and not 0 != value - exponents[-2] == exponents[1] - exponents[0]:
            raise LineError(
                line,
                f"the index goes from {exponents[-2]} to {value}, which breaks its step. Give a "
                "row for each coefficient, with 0 for the zeros. If a table has no index, add "
                "--layout columns.",
            )
    return exponents


def _value(line: int, cell: Cell, exact: bool) -> Fraction:
    value = Fraction(cell) if isinstance(cell, int) else coefficient(str(cell), exact=exact)
    if value is None:
        raise LineError(line, no_coefficient(str(cell)))
    return value
