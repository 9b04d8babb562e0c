"""Reading a file of curves or of traces, once for every command.

A file becomes a sheet of columns. Each way to read that sheet is tried, and one must remain.
"""

import itertools
import logging
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arithjax.curves.weierstrass import SINGULAR, are_singular
from arithjax.errors import InputError
from arithjax.readers import columns as names
from arithjax.readers.cells import Cell, as_cell, as_text
from arithjax.readers.choice import chosen, doubts
from arithjax.readers.documents import read_sheet
from arithjax.readers.entries import refuse_parted_thousands
from arithjax.readers.layouts import fit_five_traces, readings
from arithjax.readers.reading import (
    Reading,
    contents,
    flag_for,
    imperfections,
    listed,
    place_of,
    title_at,
)
from arithjax.readers.sequences import traces_in, turned
from arithjax.readers.sheets import Sheet, renamed
from arithjax.readers.text import LineError, naming, read_text
from arithjax.readers.values import models_in

logger = logging.getLogger("arithjax")

_SUMMARIES = {"total", "sum", "mean", "average"}


class CurveFile(NamedTuple):
    """A label for each row, and as ``values`` either models (rows, 5) or traces (rows, primes).

    Attributes:
        columns: the cells of every other column, by its title.
        singular: the label of each singular curve, with its place among all the file's rows. It
            has no row in the other fields.
        reading: how the file was read, in words.
    """

    labels: list[str]
    values: np.ndarray
    holds_curves: bool
    lines: list[int]
    columns: dict[str, list[Cell]]
    singular: tuple[tuple[int, str], ...] = ()
    reading: str = ""

    def with_singular[Answer](
        self, answers: Iterable[Answer], marked: Callable[[str], Answer]
    ) -> Iterator[Answer]:
        """An answer for each row, and ``marked(label)`` for each singular curve, in file order."""
        remaining, singular = iter(answers), dict(self.singular)
        for place in range(len(self.labels) + len(singular)):
            yield marked(singular[place]) if place in singular else next(remaining)


def read_curves(source: str | Path, columns: str = "", *, of_any_weight: bool = False) -> CurveFile:
    """The curves or traces of a path, of "-" for standard input, or of one typed curve.

    ``columns``, such as "label,a4,a6" or "index,ap", names the file's columns, as ``--columns``
    does. With ``of_any_weight``, traces that are not all a curve's come as an object array of
    int, of Decimal as printed, and of None for an unknown one.

    >>> read_curves("y^2 + y = x^3 - x").values.tolist()
    [[0, 0, 1, -1, 0]]
    """
    if not isinstance(source, str | Path) or not isinstance(columns, str):
        raise InputError('read_curves takes a path, and its columns as text such as "a4,a6".')
    if isinstance(source, Path) or source == "-" or os.path.exists(source):  # noqa: PTH110 (It takes any length.)
        found = read_curve_file(str(source), (), columns, of_any_weight=of_any_weight)
        logger.info("Read %s as %s", "standard input" if source == "-" else source, found.reading)
        return found
    return parse_argument(source, columns, of_any_weight)


def read_curve_file(
    source: str, wanted: Collection[str] = (), columns: str = "", *, of_any_weight: bool = False
) -> CurveFile:
    """The contents of a path, or of standard input for "-". No ``wanted`` column is a trace."""
    with naming(source):
        try:
            is_array = source.lower().endswith(".npy")
            given = _read_array(source, of_any_weight) if is_array else read_text(source)
        except OSError as error:
            raise InputError(f"which cannot be opened: {error.strerror}.") from None
        if isinstance(given, Sheet):
            return _interpreted(given, wanted, columns)
        return parse_curves(given, wanted, columns, of_any_weight=of_any_weight)


def parse_argument(text: str, columns: str = "", of_any_weight: bool = False) -> CurveFile:
    """One label, bracketed list or equation, as typed on the command line."""
    if not re.fullmatch(r"[0-9]+\.?[a-zA-Z]+[0-9]*|[\[(].*[\])]|.*[yY] *(?:\^|\*\*|²).*", text):
        raise InputError(
            f"{text} is no file, nor a label such as 11a1, a list such as [0,-1,1,0,0] or an "
            "equation."
        )
    try:
        return parse_curves(text, (), columns, of_any_weight=of_any_weight)
    except InputError as error:
        raise InputError(str(error).removeprefix("line 1: ")) from None


def parse_one_curve(text: str) -> np.ndarray:
    """A label, a list of coefficients or an equation, as a model (1, 5)."""
    found = parse_argument(text)
    if not found.holds_curves or len(found.values) > 1:
        raise InputError(f"{text} is not one curve. Give a label or five coefficients.")
    return found.values


def parse_curves(
    text: str, wanted: Collection[str] = (), columns: str = "", *, of_any_weight: bool = False
) -> CurveFile:
    sheet = read_sheet(text, wanted, columns, of_any_weight)
    found = _interpreted(sheet, wanted, columns)
    if not found.holds_curves and found.values.dtype == object:
        refuse_parted_thousands(text)
    return found


def _interpreted(sheet: Sheet, wanted: Collection[str], columns: str) -> CurveFile:
    sheet = renamed(sheet, columns) if columns else sheet
    reading = chosen(sheet, readings(sheet, wanted), lambda part, way: _read(part, way, ()).values)
    found = _read(sheet, reading, wanted)
    notes = [] if found.holds_curves else doubts(sheet, reading, found.values, found.lines)
    return found._replace(reading="; ".join([found.reading, *notes]) + ".")


def _read(sheet: Sheet, reading: Reading, wanted: Collection[str]) -> CurveFile:
    sheet = sheet.below_header() if reading.has_header else sheet
    words, notes = [f"from {place_of(sheet, reading)}"], list(sheet.notes)
    if (label := _label_column(sheet, reading)) is not None:
        words.append(f"labelled by {title_at(sheet, label)}")
    if sheet.of_any_weight and reading.is_down and reading.index_at is None:
        notes += _about_skipped_lines(sheet)
    if reading.is_down:
        sheet, reading = turned(sheet, reading, label)
        label = 0
    labels = [""] * len(sheet.lines) if label is None else _labels(sheet, label)
    if reading.holds_curves:
        values, own = models_in(sheet.cells[:, reading.values], sheet.lines, reading.meaning)
        is_singular = are_singular(values)
        if reading.meaning == "ainvs" and len(reading.values) == 5 and fit_five_traces(values):
            as_traces = flag_for(sheet, reading._replace(meaning="ap"))
            notes += [f"five traces would look the same, and need {as_traces}"]
    else:  # `arithjax traces` marks a singular curve so.
        is_singular = np.array([a == SINGULAR for a in sheet.cells[:, reading.values[0]].tolist()])
        own = list(map(str, range(1, len(labels) + 1)))
    labels = [given or default for given, default in zip(labels, own, strict=True)]
    singular = tuple((row, labels[row]) for row in np.flatnonzero(is_singular).tolist())
    if singular:
        notes.append(_about_singular(sheet, is_singular))
        labels = list(itertools.compress(labels, ~is_singular))
        sheet = sheet._replace(
            cells=sheet.cells[~is_singular], lines=np.array(sheet.lines)[~is_singular].tolist()
        )
    values = values[~is_singular] if reading.holds_curves else traces_in(sheet, reading, labels)
    if not reading.holds_curves:
        notes += imperfections(values)
    others = _other_columns(sheet, reading, label, wanted)
    used = {sheet.titles[i] for i in (*reading.values[:1], label) if i is not None}
    if kept := [title for title in others if title not in used]:
        words.append(f"keeping {listed(kept)} as data")
    summary = "; ".join([f"{contents(values, reading)} {', '.join(words)}", *notes])
    return CurveFile(
        labels, values, reading.holds_curves, list(sheet.lines), others, singular, summary
    )


def _about_skipped_lines(sheet: Sheet) -> list[str]:
    """In one column, an empty cell is a blank line."""
    skipped = (a + 1 for a, b in itertools.pairwise(sheet.lines) if b > a + 1)
    line = next(skipped, None)
    return [f"line {line} is skipped, so write ? there if it is an unknown trace"] if line else []


def _about_singular(sheet: Sheet, is_singular: np.ndarray) -> str:
    line, more = sheet.lines[int(is_singular.argmax())], is_singular.sum() - 1
    if is_singular.all():
        raise LineError(
            line,
            "the curve is singular. Its discriminant is 0, so it is not an elliptic curve. Check "
            "its coefficients.",
        )
    others = f", and {more:,} more," if more else ""
    return f"the curve on line {line}{others} {'are' if more else 'is'} singular and not used"


def _label_column(sheet: Sheet, reading: Reading) -> int | None:
    """One that is named so, or that holds the tables' labels, or else the first if it is spare."""
    first, used = sheet.cells[0].tolist(), {*reading.values, reading.index_at}
    spare = {i: names.plain_name(t) for i, t in enumerate(sheet.titles) if i not in used}
    named = [i for label in names.LABELS for i, name in spare.items() if name == label]
    found = [*named, *(i for i in spare if names.is_label(first[i]))]
    if reading.is_down:  # There a label parts the rows of several curves.
        texts = [i for i in found if names.is_text(first[i]) or names.is_label(first[i])]
        index = [] if reading.index_at is None else sheet.cells[:, reading.index_at].tolist()
        has_repeats = len(set(map(str, index))) < len(index)
        return next(iter([*found, *spare] if has_repeats else texts), None)
    if names.is_label(first[reading.values[0]]):
        found = [i for i in named if names.is_text(first[i])]
    elif 0 in spare and (spare[0] in names.INDICES or names.is_text(first[0])):
        found.append(0)
    return next(iter(found), None)


def _labels(sheet: Sheet, column: int) -> list[str]:
    labels = list(map(as_text, sheet.cells[:, column].tolist()))
    for line, label in zip(sheet.lines, labels, strict=True):
        if label.lower() in _SUMMARIES:
            problem = f"the row {label!r} looks like a summary of the others. Remove it."
            raise LineError(line, problem)
    return labels


def _other_columns(
    sheet: Sheet, reading: Reading, label: int | None, wanted: Collection[str]
) -> dict[str, list[Cell]]:
    """A column of curves' labels is kept too, since it may serve to group them."""
    others: dict[str, list[Cell]] = {}
    used = set() if names.is_label(sheet.cells[0, reading.values[0]]) else set(reading.values)
    for i, title in enumerate(sheet.titles):
        if i in used or (not title and (i == label or i in reading.values)):
            continue
        if title in others and names.plain_name(title) in map(names.plain_name, wanted):
            raise InputError(f"in which two columns are named {title}. Rename one of them.")
        others[title if title and title not in others else f"column {i + 1}"] = sheet.cells[
            :, i
        ].tolist()
    return others


def _read_array(path: str, of_any_weight: bool) -> Sheet:
    try:
        array = np.atleast_2d(np.lib.format.open_memmap(Path(path), mode="r"))
    except ValueError as error:
        raise InputError(f"which is not a NumPy array of numbers: {error}") from None
    if array.ndim > 2 or not array.size or array.dtype.kind not in "iuf":
        raise InputError(
            f"which must be rows of numbers, not {array.dtype} of shape {array.shape}."
        )
    if array.dtype.kind == "f":
        is_exact = (array == array.round()) & (
            abs(array) < 2.0 ** (np.finfo(array.dtype).nmant + 1)
        )
        if not is_exact.all() and not of_any_weight:
            row, column = np.argwhere(~is_exact)[0].tolist()
            raise LineError(row + 1, f"{array[row, column]} is no exact whole number.")
        array = array.astype(np.int64) if is_exact.all() else _as_printed(array)
    cells = np.asarray(array, object if array.shape[1] <= 6 else None)
    lines = range(1, len(array) + 1)
    return Sheet([""] * array.shape[1], cells, lines, of_any_weight=of_any_weight)


def _as_printed(array: np.ndarray) -> np.ndarray:
    """Each float in the fewest digits that give it back. A large one keeps only those it holds."""
    info = np.finfo(array.dtype)
    texts = (
        f"{a:.{info.precision}e}" if abs(a) >= 2 ** (info.nmant + 1) else str(a) for a in array.flat
    )
    return np.fromiter((as_cell(text, 1) for text in texts), object).reshape(array.shape)
