"""The cells of a sheet's chosen columns as models of curves, or as traces."""

import itertools
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from arithjax.curves.cremona import MAX_CONDUCTOR, models_by_label
from arithjax.curves.weierstrass import integral_model
from arithjax.errors import InputError
from arithjax.rationals import MAX_DIGITS, as_rational
from arithjax.readers.cells import Cell, Rounded, as_cell, as_text
from arithjax.readers.columns import CREMONA_LABEL, LMFDB_LABEL, is_text
from arithjax.readers.equations import coefficients_of
from arithjax.readers.text import LineError

_FRACTION = re.compile(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}/(?!0+$)[0-9]{{1,{MAX_DIGITS}}}")
_NUMBERS = re.compile(r"[-+0-9/]+(?:[\s,;]+[-+0-9/]+){4,}")
_WHOLE = {int, Rounded}
_PLACES = {"a2,a4,a6": [1, 3, 4], "a4,a6": [3, 4], "c4,c6": [3, 4]}
_TOO_LARGE = 10 ** (MAX_DIGITS + 200)  # Python prints no integer of over 4,300 digits.


def models_in(
    block: np.ndarray, lines: Sequence[int], meaning: str
) -> tuple[np.ndarray, list[str]]:
    """Integral models (rows, 5), and each curve's name, which is the curve as it was given."""
    names: list[str] = []
    if block.shape[1] == 1:
        flat = itertools.chain.from_iterable(_each_curve(block[:, 0].tolist(), lines, names))
        models = np.fromiter(flat, object, 5 * len(block)).reshape(-1, 5)
    else:
        models = np.zeros((len(block), 5), object)
        models[:, _PLACES.get(meaning) or _places(block.shape[1], lines[0])] = block
        form = "c4={3} c6={4}" if meaning == "c4,c6" else "[{},{},{},{},{}]"
        names = list(map(form.format, *models.T, strict=True))
    types = set(map(type, models.flat))
    if Rounded in types:
        models = np.frompyfunc(lambda a: int(a) if isinstance(a, int) else a, 1, 1)(models)
    rows = [] if types <= _WHOLE else np.flatnonzero(~_are_whole(models).all(1)).tolist()
    for row in rows:
        models[row] = [_rational(cell, lines[row]) for cell in models[row]]
    if meaning == "c4,c6":
        models[:, 3:] *= np.array([-27, -54], object)
    for row in rows:
        models[row] = integral_model(models[row])
        if max(map(abs, models[row])) > _TOO_LARGE:
            problem = f"without its denominators this curve has over {MAX_DIGITS:,} digits."
            raise LineError(lines[row], problem)
    return models, names


def _places(count: int, line: int) -> slice:
    if count not in (2, 5):
        raise LineError(
            line,
            f"{count} numbers are not a curve, which takes 5 or 2. Correct the row, or say what "
            "the columns are with --columns.",
        )
    return slice(5 - count, 5)


def _each_curve(cells: list[Cell], lines: Sequence[int], names: list[str]) -> Iterator[list[Any]]:
    """Five coefficients for each list, equation or label. Its name is added to ``names``."""
    labels = (c.lower() for c in cells if isinstance(c, str) and CREMONA_LABEL.fullmatch(c))
    known = models_by_label(labels)
    for line, given in zip(lines, cells, strict=True):
        cell = given if isinstance(given, list) else as_list(given, line)
        if isinstance(cell, list):
            model = cell if len(cell) == 5 else [0] * _places(len(cell), line).start + cell
            names.append("[{},{},{},{},{}]".format(*model))
            yield model
        elif "=" in (text := str(cell)):
            names.append(text)
            try:
                yield coefficients_of(text)
            except InputError as error:
                raise LineError(line, str(error)) from None
        else:
            names.append(text.lower())
            if text.lower() not in known:
                raise LineError(line, _why_no_label(text))
            yield known[text.lower()]


def _why_no_label(text: str) -> str:
    if LMFDB_LABEL.fullmatch(text):
        return (
            f"{text} is an LMFDB label, and the tables use Cremona's, which differ in letter and "
            "number. Give the Cremona label or the coefficients."
        )
    if CREMONA_LABEL.fullmatch(text):
        return (
            f"Cremona's tables, which reach conductor {MAX_CONDUCTOR:,}, have no curve {text}. "
            "Check the label, or give the coefficients."
        )
    return (
        f"{shown(text)} is not a Cremona label such as 11a1, a list [a1,a2,a3,a4,a6], an equation "
        "or a row of traces."
    )


def as_list(cell: Cell, line: int) -> Cell:
    """A list that lacks its brackets, in a cell of its own."""
    is_list = isinstance(cell, str) and _NUMBERS.fullmatch(cell)
    return as_cell(f"[{cell}]", line) if is_list else cell


def numbers_in(block: np.ndarray, lines: Sequence[int], are_lists: bool = True) -> np.ndarray:
    """Whole numbers (rows, columns). One column of lists is spread out."""
    if block.dtype != object:
        return block
    if (
        are_lists
        and block.shape[1] == 1
        and isinstance(first := as_list(block[0, 0], lines[0]), list)
    ):
        rows = [as_list(cell, line) for cell, line in zip(block[:, 0], lines, strict=True)]
        for line, row in zip(lines, rows, strict=True):
            if not isinstance(row, list) or len(row) != len(first) or not row:
                found = f"{len(row)} numbers" if isinstance(row, list) else shown(row)
                raise LineError(
                    line,
                    f"this row has {found}, but line {lines[0]} has {len(first)} traces. Give "
                    "curves only, or the same number of traces in every row.",
                )
        flat = itertools.chain.from_iterable(rows)  # type: ignore[arg-type]
        block = np.fromiter(flat, object, len(rows) * len(first)).reshape(len(rows), -1)
    if not set(map(type, block.flat)) <= _WHOLE:
        row, column = np.argwhere(~_are_whole(block))[0].tolist()
        cell = block[row, column]
        is_lost = isinstance(cell, str) and not is_text(cell) and not re.search("[0-9]", cell)
        raise LineError(
            lines[row],
            f"{shown(cell)} stands where a whole number belongs. "
            + (
                "Every prime needs its trace, which at a bad prime is 1, −1 or 0."
                if is_lost
                else "Give the traces of a curve, in full and not divided by √p."
            ),
        )
    return block


def _are_whole(block: np.ndarray) -> np.ndarray:
    return np.frompyfunc(lambda cell: type(cell) in _WHOLE, 1, 1)(block).astype(bool)


def _rational(cell: Cell | Fraction, line: int) -> int | Fraction:
    if isinstance(cell, int | Fraction):
        return cell
    if isinstance(cell, str) and _FRACTION.fullmatch(cell):
        return as_rational(cell)
    raise LineError(
        line,
        f"{shown(cell)} stands where a whole number or a fraction such as 1/4 belongs. Write it "
        f"in full, in at most {MAX_DIGITS:,} digits with no separators.",
    )


def shown(cell: Cell) -> str:
    text = as_text(cell)
    marks = [name for mark, name in (("\n", "line break"), ("\t", "tab")) if mark in text]
    if marks:
        return f"{text[:40]!r}, which has a quoted {marks[0]},"
    return repr(text[:40]) if text else "an empty cell"
