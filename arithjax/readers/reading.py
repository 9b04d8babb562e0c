"""One way to read a sheet, and the words and the flag that say it."""

import itertools
from typing import NamedTuple

import numpy as np

from arithjax.primes import factorise
from arithjax.readers import columns
from arithjax.readers.columns import is_label, is_text, plain_name
from arithjax.readers.sheets import Sheet

SAMPLED_ROWS = 100


class Reading(NamedTuple):
    """The columns at ``values`` hold what ``meaning`` names, in the words of ``--columns``.

    Attributes:
        is_down: whether each curve's traces run down the page.
        index_at: the column that then gives each row's p or n, if there is one.
        has_header: whether the sheet's first row is a header after all.
    """

    meaning: str
    values: list[int]
    is_down: bool = False
    index_at: int | None = None
    has_header: bool = False

    @property
    def holds_curves(self) -> bool:
        return self.meaning not in ("ap", "an")


def are_primes(sheet: Sheet, position: int) -> bool:
    """Whether the column starts with small primes in order. A gap is named when it is read."""
    top = sheet.cells[:SAMPLED_ROWS, position].tolist()
    if not all(isinstance(n, int) and 1 < n < 1000 for n in top) or top[0] > 5:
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
