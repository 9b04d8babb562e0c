"""One way to read a sheet, and the words and the flag that say it."""

import collections
import itertools
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from arithjax.primes import factorise
from arithjax.readers import columns
from arithjax.readers.columns import is_label, is_text, plain_name
from arithjax.readers.sheets import SAMPLED_ROWS, Sheet


class Reading(NamedTuple):
    """The columns at ``values`` hold what ``meaning`` names, in the words of ``--columns``.

    Attributes:
        is_down: whether each curve's traces run down the page.
        index_at: the column that then gives each row's p or n, if there is one.
        has_header: whether the sheet's first row is a header after all.
        primes: the prime of each column, if the header gives them.
    """

    meaning: str
    values: list[int]
    is_down: bool = False
    index_at: int | None = None
    has_header: bool = False
    primes: tuple[int, ...] = ()

    @property
    def holds_curves(self) -> bool:
        return self.meaning not in ("ap", "an")


def are_primes(sheet: Sheet, position: int) -> bool:
    """Whether the column starts with small primes in order. A gap is named when it is read."""
    top = sheet.cells[:SAMPLED_ROWS, position].tolist()
    # A table without the bad primes starts at 13 or below, for every level under 30,030.
    start, end = (13, 10_000) if sheet.of_any_weight and len(top) > 5 else (5, 1000)
    if not all(isinstance(n, int) and 1 < n < end for n in top) or top[0] > start:
        return False
    return all(factorise(n) == {n: 1} for n in top) and top == sorted(set(top))


def listed(titles: list[str]) -> str:
    shown = [title[:30] or "(no name)" for title in titles]
    return ", ".join(shown if len(shown) <= 8 else [*shown[:3], "…", shown[-1]])


def flag_for(sheet: Sheet, reading: Reading) -> str:
    """The flag that chooses this reading."""
    first = sheet.cells[0].tolist()
    names = [plain_name(title) or "other" for title in sheet.titles]
    names = [name if name in columns.KNOWN or any(sheet.titles) else "other" for name in names]
    if not sheet.titles[0]:
        names[0] = "label" if is_text(first[0]) else "index"
    words = reading.meaning.split(",")
    for i, word in zip(reading.values, itertools.cycle(words)):
        names[i] = word
    if reading.index_at is not None:
        names[reading.index_at] = "p" if are_primes(sheet, reading.index_at) else "n"
    short = [name for name, _ in itertools.groupby(names)]
    if sheet.of_any_weight and "other" in names and len(reading.values) > len(names) / 2 > 4:
        spare = set(reading.values[1:])  # Only one name may stand for several columns.
        short = [n.replace("other", "data") for i, n in enumerate(names) if i not in spare]
    is_clear = sum(name in ("ainvs", "ap", "an", "other") for name in short) == 1
    if reading.meaning == "ainvs" and is_label(first[reading.values[0]]):
        short[short.index("ainvs")], is_clear = "label", "other" in short
    header = ["header"] if reading.has_header else []
    down = ["down"] if reading.is_down and reading.index_at is None and reading.values[1:] else []
    return f"--columns {','.join([*header, *down, *(short if is_clear else names)])}"


def contents(values: np.ndarray, reading: Reading) -> str:
    count, plural = f"{len(values):,}", "" if len(values) == 1 else "s"
    if reading.holds_curves:
        return f"{count} curve{plural}"
    converted = ", converted from a_n," if reading.meaning == "an" else ""
    return f"{count} row{plural} of {values.shape[1]:,} traces a_p{converted}"


def imperfections(traces: np.ndarray) -> list[str]:
    """How many traces are unknown, and how many are decimals."""
    types = collections.Counter(map(type, traces.flat) if traces.dtype == object else ())
    kinds = ((type(None), "is unknown", "are unknown"), (Decimal, "is a decimal", "are decimals"))
    return [
        f"{types[kind]:,} {f'traces {several}' if types[kind] > 1 else f'trace {one}'}"
        for kind, one, several in kinds
        if types[kind]
    ]


def title_at(sheet: Sheet, column: int) -> str:
    return sheet.titles[column][:30] or f"column {column + 1}"


def place_of(sheet: Sheet, reading: Reading) -> str:
    """Where the values are, and for a curve's columns with no names, what each is taken for."""
    titles = [sheet.titles[i] for i in reading.values]
    first, last = reading.values[0] + 1, reading.values[-1] + 1
    place = f"column {first}" if first == last else f"columns {first} to {last:,}"
    if len(set(titles)) == len(titles) and all(titles):
        place = f"the column{'s' if titles[1:] else ''} {listed(titles)}"
    model = {2: "a4,a6", 5: "a1,a2,a3,a4,a6"}.get(len(titles))
    if reading.holds_curves and model and ",".join(titles) not in columns.MODELS:
        place += f" as {model if reading.meaning == 'ainvs' else reading.meaning}"
    if reading.is_down:
        place += ", down the page"
    return place + (
        f" below line {sheet.lines[0]}" if reading.has_header and not sheet.notes else ""
    )
