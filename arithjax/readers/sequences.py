"""A sheet's traces or coefficients a_n, across the page or down it, as a row of a_p a curve."""

import collections
import contextlib
from collections.abc import Sequence

import numpy as np

from arithjax.errors import InputError
from arithjax.lfunctions import hecke
from arithjax.lfunctions.kind import ELLIPTIC, checked_traces
from arithjax.primes import MAX_PRIMES, first_primes
from arithjax.readers.cells import as_text
from arithjax.readers.columns import DIMENSIONS, NEWFORM_LABEL, is_label, plain_name
from arithjax.readers.entries import entries_in
from arithjax.readers.reading import Reading, are_primes
from arithjax.readers.sheets import Sheet, sheet_of
from arithjax.readers.text import LineError
from arithjax.readers.values import numbers_in, shown

_MOST_TRACES = 5 * 10**7  # With the unknown ones. Each takes 8 bytes.
_SHOWN_BY_THE_LMFDB = 4  # Its searches list a_2, a_3, a_5 and a_7 as the "traces".


def by_values(sheet: Sheet, reading: Reading) -> list[Reading]:
    """As a_n if the first curve's numbers are multiplicative, and else as a_p."""
    as_traces, as_coefficients = (reading._replace(meaning=name) for name in ("ap", "an"))
    if reading.index_at is not None and are_primes(sheet, reading.index_at):
        return [as_traces]
    cells = sheet.cells[:, reading.values[0]] if reading.is_down else sheet.cells[0, reading.values]
    texts = (cell for cell in sheet.cells[0] if isinstance(cell, str))
    if reading.meaning == "traces" and any(map(NEWFORM_LABEL.fullmatch, texts)):
        is_search = isinstance(cells[0], list) and len(cells[0]) == _SHOWN_BY_THE_LMFDB
        # Anywhere else that is the LMFDB's word for the a_n of a newform.
        return [as_traces if is_search and sheet.of_any_weight else as_coefficients]
    found = [as_traces]
    with contextlib.suppress(InputError):  # It is named when the cells are read.
        terms = numbers_in(cells[None], sheet.lines[:1])[0]
        if hecke.look_like_coefficients(terms):
            if hecke.from_first_term(terms[None]).size >= hecke.TERMS_TO_BE_SURE:
                return [as_coefficients]
            found.append(as_coefficients)
    with contextlib.suppress(InputError):
        if sheet.of_any_weight:
            terms = entries_in(cells[None], sheet.lines[:1])[0]
            if (bits := hecke.evidence_of_coefficients(terms)) >= hecke.BITS_TO_BE_SURE:
                return [as_coefficients]
            # Fewer terms have one relation, which a tenth of all curves' traces obey.
            if bits and (len(terms) >= hecke.TERMS_TO_BE_SURE or not _fit_a_curve(terms)):
                return [as_traces, as_coefficients]
    return found


def _fit_a_curve(terms: np.ndarray) -> bool:
    pairs = zip(terms, ELLIPTIC.bounds(len(terms)).tolist(), strict=True)
    return all(isinstance(a, int) and abs(a) <= bound for a, bound in pairs)


def prime_places(count: int) -> dict[int, int]:
    """The place of each prime that a table of so many may hold, if most of the others are out."""
    primes = first_primes(min(10 * count + 100, MAX_PRIMES)).tolist()
    return {p: place for place, p in enumerate(primes)}


def turned(sheet: Sheet, reading: Reading, label: int | None) -> tuple[Sheet, Reading]:
    """Traces that run down the page, with a row for each curve: its label and then one list.

    There is a curve for each column of values and each label. Any other column becomes a list, or
    one value if it is constant.
    """
    rows_of = collections.defaultdict(list)
    for row in range(len(sheet.lines)):
        rows_of["" if label is None else as_text(sheet.cells[row, label])].append(row)
    kept = sorted({*range(len(sheet.titles))} - {*reading.values, reading.index_at, label})
    curves, uses = [], collections.Counter(sheet.titles)
    for name, rows in rows_of.items():
        rows, primes = (rows, []) if reading.index_at is None else _in_order(sheet, rows, reading)
        lines, block = [sheet.lines[row] for row in rows], sheet.cells[np.ix_(rows, reading.values)]
        if sheet.of_any_weight:
            numbers = _at_their_primes(entries_in(block, lines, is_down=True), primes)
        else:
            numbers = numbers_in(block, lines, are_lists=False).T
        others = [sheet.cells[rows, i].tolist() for i in kept]
        others = [cells[0] if cells.count(cells[0]) == len(rows) else cells for cells in others]
        for i, column in zip(reading.values, numbers.tolist(), strict=True):
            title = sheet.titles[i]
            is_name = is_label(title) or uses[title] == 1 < len(reading.values)
            own = " ".join(filter(None, [name, title if is_name else ""]))
            curves.append((lines[0], [own, column, *others]))
    titles = ["label", reading.meaning, *(sheet.titles[i] or f"column {i + 1}" for i in kept)]
    across = sheet_of(curves, titles)._replace(of_any_weight=sheet.of_any_weight)
    return across, Reading(reading.meaning, [1])


def _in_order(sheet: Sheet, rows: list[int], reading: Reading) -> tuple[list[int], list[int]]:
    """The rows, and their primes if any are left out. An index that counts may have no gap."""
    lines = [sheet.lines[row] for row in rows]
    index = sheet.cells[rows, reading.index_at]
    for line, n in zip(lines, index.tolist(), strict=True):
        if not isinstance(n, int):
            raise LineError(line, f"{shown(n)} stands where the row's prime or index belongs.")
    start, is_of_primes = min(index), reading.meaning == "ap" and min(index) > 1
    counting = range(0 if start == 0 else 1, len(rows) + 1)
    expected = first_primes(len(rows)).tolist() if is_of_primes else counting
    order = np.argsort(index, kind="stable").tolist()
    if sheet.of_any_weight and is_of_primes and (primes := index[order].tolist()) != expected:
        allowed = prime_places(len(rows))
        for place, p, before in zip(order, primes, [0, *primes], strict=False):
            if p == before or p not in allowed:
                problem = "is given twice" if p == before else "is no prime, or far beyond the rest"
                raise LineError(lines[place], f"{p} {problem}. Give each prime once at most.")
        return [rows[place] for place in order], primes
    for place, n in zip(order, expected, strict=False):
        if index[place] != n:
            raise LineError(
                lines[place],
                f"expected {'the prime' if is_of_primes else 'the index'} {n}, but found "
                f"{index[place]}. Give each one once and with no gap, the bad primes included.",
            )
    return [rows[place] for place in order], []


def _at_their_primes(traces: np.ndarray, primes: Sequence[int]) -> np.ndarray:
    """With None at each prime that is left out."""
    if not primes:
        return traces
    places = list(map(prime_places(len(primes)).__getitem__, primes))
    if len(traces) * places[-1] > max(_MOST_TRACES, 2 * traces.size):
        raise InputError("which leaves out too many primes. Keep only the first ones.")
    spread = np.full((len(traces), places[-1] + 1), None, object)
    spread[:, places] = traces
    return spread


def traces_in(sheet: Sheet, reading: Reading, labels: Sequence[str]) -> np.ndarray:
    """(rows, primes), as int32 if they are all that a curve's could be, and else as objects."""
    if not sheet.of_any_weight:
        return _curves_traces(sheet, reading, labels)
    _require_dimension_one(sheet, labels)
    if not reading.primes or reading.primes[-1] == first_primes(len(reading.primes))[-1]:
        with contextlib.suppress(InputError):
            return _curves_traces(sheet, reading, labels)
    entries = entries_in(sheet.cells[:, reading.values], sheet.lines)
    if reading.meaning == "ap":
        return _at_their_primes(entries, reading.primes)
    a = _from_a1(entries, sheet.lines, "newform")
    for line, row in zip(sheet.lines, a, strict=True):
        if broken := hecke.broken_product(row):
            m, n = broken
            raise LineError(
                line,
                f"these are read as a_n, but a_{m * n} is {row[m * n - 1]} where a_{m}·a_{n} is "
                f"{row[m - 1] * row[n - 1]}. Correct it. If they are the a_p, name them ap with "
                "--columns.",
            )
    return _at_primes(a)


def _require_dimension_one(sheet: Sheet, labels: Sequence[str]) -> None:
    """The LMFDB lists the sum of the a_p over a newform's conjugates, which is no form's a_p."""
    for i in (i for i, title in enumerate(sheet.titles) if plain_name(title) in DIMENSIONS):
        for line, label, dimension in zip(sheet.lines, labels, sheet.cells[:, i], strict=True):
            if dimension != 1 and NEWFORM_LABEL.fullmatch(label):
                problem = f"{label} has dimension {dimension}. Give newforms of dimension 1 only."
                raise LineError(line, problem)


def _from_a1(numbers: np.ndarray, lines: Sequence[int], subject: str) -> np.ndarray:
    a = hecke.from_first_term(numbers)
    row = int(np.argmax(a[:, 0] != 1)) if subject == "newform" else 0
    if a.shape[1] < 2 or a[row, 0] != 1:
        first = "?" if a[row, 0] is None else a[row, 0]
        raise LineError(
            lines[row],
            f"a {subject}'s a_n start with a_1 = 1 and a_2, but these with {first}. A newform "
            "must have dimension 1. If they are the a_p, name them ap with --columns.",
        )
    return a


def _at_primes(a: np.ndarray) -> np.ndarray:
    primes = first_primes(a.shape[1])
    return a[:, primes[primes <= a.shape[1]] - 1]


def _curves_traces(sheet: Sheet, reading: Reading, labels: Sequence[str]) -> np.ndarray:
    for line, label in zip(sheet.lines, labels, strict=True):
        if (form := NEWFORM_LABEL.fullmatch(label)) and form.groups() != ("2", "a"):
            problem = f"the newform {label} is no curve's, which has weight 2 and no character."
            raise LineError(line, problem)
    numbers = numbers_in(sheet.cells[:, reading.values], sheet.lines)
    a = _from_a1(numbers, sheet.lines, "curve") if reading.meaning == "an" else None
    numbers = numbers if a is None else _at_primes(a)
    try:
        traces = checked_traces(numbers, lambda row: f"line {sheet.lines[row]}")
    except InputError as error:
        raise InputError(f"{error} If other columns stand among them, give --columns.") from None
    if a is not None:
        _require_multiplicative(a, sheet.lines)
    return traces


def _require_multiplicative(a: np.ndarray, lines: Sequence[int]) -> None:
    small = np.clip(a, -(2**30), 2**30).astype(np.int64)  # No a_n is near it, and products fit.
    implied = hecke.implied_coefficients(small)
    if (wrong := np.argwhere(implied != small)).size:
        row, column = wrong[0].tolist()
        raise LineError(
            lines[row],
            f"these are read as a_n, but a_{column + 1} is {a[row, column]} where the earlier "
            f"terms of a curve give {implied[row, column]}. Correct it. If they are the a_p, name "
            "them ap with --columns.",
        )
