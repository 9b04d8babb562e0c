"""Reading a file of q-series, once for every command.

Each sum, list or column is a named series, an index, or text that the logged line names. Anything
else is refused, and so is a table that can be read in two ways.
"""

import collections
import functools
import itertools
import logging
import math
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from arithjax.errors import InputError
from arithjax.rationals import MAX_COEFFICIENTS
from arithjax.readers import series_lists, series_text
from arithjax.readers.series_columns import Column, column_terms, with_named_index
from arithjax.readers.series_sums import MAX_EXPONENT, parse_sum, split_sums
from arithjax.readers.series_tables import parse_table
from arithjax.readers.series_terms import Terms
from arithjax.readers.text import naming, read_text

logger = logging.getLogger("arithjax")

# In a whole file. Indices and denominators count, and so do the zeros that sums leave out.
_MAX_NUMBERS = 20 * MAX_COEFFICIENTS
_SHOWN = 4  # Names, remarks or coefficients in the logged line.


class Series(NamedTuple):
    """Σ coefficients[n]·q^(offset + n·step). Files often leave out a factor such as q^(1/24)."""

    name: str
    coefficients: list[Fraction]
    offset: Fraction
    step: Fraction


class _Contents(NamedTuple):
    sums: list[tuple[str, Callable[[], Terms]]]
    columns: list[Column]
    remarks: list[str]


def read_series(source: str, layout: str = "", name: str = "", exact: bool = True) -> list[Series]:
    """The series at a path, or on standard input for "-". One logged line says how it was read."""
    with naming(source):
        found, reading = parse_series(read_text(source), layout, name, exact)
    logger.info("%s: %s", "standard input" if source == "-" else source, reading)
    return found


def parse_series(
    text: str, layout: str = "", name: str = "", exact: bool = True
) -> tuple[list[Series], str]:
    """The series, and a sentence on how they were read.

    Args:
        layout: "list", "rows" or "columns", for a table that does not show which it is.
        name: the name of the only series to read. One that has none goes by its place, from 1.
        exact: whether to refuse floats that have lost digits.
    """
    if next(itertools.islice(re.finditer("[0-9]+", text), _MAX_NUMBERS, None), None):
        raise _too_large()
    contents = _contents(text, layout, exact)
    if not (every := _every_series(contents, exact)):
        raise InputError("which holds no series. docs/series.md shows the layouts.")
    names = _some(list(every))
    if name and name not in every:
        raise InputError(f"which has no series {name!r}. --series takes one of {names}.")
    found, total = [], 0
    for given in [name] if name else every:
        try:
            found.append(_in_steps(given, every[given]()))
        except InputError as error:
            others = f" This is the series {given}; --series NAME reads one of {names} alone."
            raise InputError(f"{error}{others if len(every) > 1 else ''}") from None
        if (total := total + len(found[-1].coefficients)) > _MAX_NUMBERS:
            raise _too_large()
    return found, _describe(found, len(every), names, contents.remarks)


def _contents(text: str, layout: str, exact: bool) -> _Contents:
    columns, remarks = series_lists.oeis_entries(text)
    if columns:
        return _Contents([], columns, remarks)
    contents, lists, titles = _Contents([], [], []), list[Column](), list[int]()
    for name, line, whole in series_text.statements(series_text.plain_text(text)):
        body, places = series_text.without_titles(whole)
        if series_text.is_sum(body):
            contents.remarks.append("a sum of powers")
            for start, part in split_sums(body, line):
                contents.sums.append((name, functools.partial(parse_sum, part, start, exact)))
        else:
            series_text.refuse_separators(body, line)
            if found := series_lists.bracketed_lists(body, line):
                lists += _named(found, name)
            else:  # A table tells its header from its titles.
                (found, remarks), places = parse_table(whole, line, layout), []
                contents.columns.extend(_named(found, name))
                contents.remarks.extend(remarks)
        titles += [line + place for place in places]
    if lists:
        columns, remarks = series_lists.as_table(lists, layout)
        contents.columns.extend(columns)
        contents.remarks[:0] = remarks
    contents.remarks.extend(f"line {line} is a title" for line in titles)
    return contents


def _named(columns: list[Column], name: str) -> list[Column]:
    return [column._replace(name=column.name or name) for column in columns]


def _every_series(contents: _Contents, exact: bool) -> dict[str, Callable[[], Terms]]:
    """Each is parsed only if it is chosen. One without a name of its own goes by its place."""
    columns = with_named_index(contents.columns)
    every = contents.sums + [
        (column.name, functools.partial(column_terms, column, exact=exact)) for column in columns
    ]
    counts = collections.Counter(name for name, _ in every)
    names = [name if name and counts[name] == 1 else str(n) for n, (name, _) in enumerate(every, 1)]
    if len(set(names)) < len(names):  # A name is another's place.
        names = [str(n) for n in range(1, len(every) + 1)]
    return {name: parse for name, (_, parse) in zip(names, every, strict=True)}


def _in_steps(name: str, terms: Terms) -> Series:
    """Steps are of 1, or of the unit fraction that the non-zero terms need."""
    known = {e: c for e, c in terms.coefficients.items() if terms.order is None or e < terms.order}
    if not known:
        raise InputError("which holds no terms of a series. docs/series.md shows the layouts.")
    first, parts = min(known), 1
    for exponent in (e for e, c in known.items() if c):
        if (parts := math.lcm(parts, (exponent - first).denominator)) > MAX_EXPONENT:
            raise _too_long()
    end = max(known) + Fraction(1, parts) if terms.order is None else terms.order
    if (count := math.ceil((end - first) * parts)) > MAX_COEFFICIENTS:
        raise _too_long()
    coefficients = [known.get(first + Fraction(n, parts), Fraction(0)) for n in range(count)]
    return Series(name, coefficients, first, Fraction(1, parts))


def _describe(found: list[Series], count: int, names: str, remarks: list[str]) -> str:
    name, coefficients, offset, step = found[0]
    start = _some([_briefly(c) for c in coefficients[: _SHOWN + 1]])
    subject = f"{count:,} series ({names}), of which {name} has" if count > 1 else "one series of"
    steps = "" if step == 1 else f" in steps of {step}"
    return (
        f"read as {_some(list(dict.fromkeys(remarks)), '; ', 2 * _SHOWN)}. It holds {subject} "
        f"{len(coefficients):,} coefficients from the exponent {offset}{steps}: {start}"
    )


def _briefly(value: Fraction) -> str:
    is_short = abs(value.numerator) * value.denominator < 10**12
    return str(value) if is_short else f"{Decimal(value.numerator) / value.denominator:.4g}"


def _some(texts: list[str], separator: str = ", ", count: int = _SHOWN) -> str:
    return separator.join(texts[:count] + (["…"] if len(texts) > count else []))


def _too_long() -> InputError:
    return InputError(
        f"which spans over {MAX_COEFFICIENTS:,} coefficients, zeros included. Keep the first ones."
    )


def _too_large() -> InputError:
    return InputError(f"which holds over {_MAX_NUMBERS:,} numbers. Split it, or keep fewer terms.")
