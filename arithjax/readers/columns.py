"""What a header says about the columns below it."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from arithjax.primes import first_primes
from arithjax.readers.cells import Cell, Row
from arithjax.readers.text import LineError

Kind = Literal["label", "curve", "traces"]
Others = dict[str, list[Cell]]

# These are plain names.
_LABELS = ("label", "cremonalabel", "clabel", "lmfdblabel", "name", "id", "index", "")
_MODELS = (["a1", "a2", "a3", "a4", "a6"], ["w1", "w2", "w3", "w4", "w6"], ["a4", "a6"], ["a", "b"])
_LISTS: dict[str, Kind] = {
    "ainvs": "curve",
    "ainvariants": "curve",
    "weierstrassequation": "curve",
    "ap": "traces",
    "aplist": "traces",
    "traces": "traces",
}
_INVARIANTS = {
    *("conductor", "n", "rank", "analyticrank", "rootnumber", "sha", "regulator", "cm"),
    *("torsion", "torsionorder", "class", "isogenyclass", "lmfdbiso"),
}
_KNOWN = {*_LABELS, *_LISTS, *_INVARIANTS}
_NOTED = re.compile(
    r"^(?:#|\\\\|//|columns[ \t]*:?=)[ \t]*\[([\"']?[A-Za-z][^\[\]\n]*)\];?[ \t]*$", re.MULTILINE
)
_NUMBERED = re.compile(r"(?:ap?|p)?([0-9]{1,9})")


class Columns(NamedTuple):
    """The positions of the label and of the values. ``kind`` is None where the names do not say."""

    label: int | None
    values: list[int]
    kind: Kind | None


def is_header(row: Row, first_data: Row) -> bool:
    """A title is narrower than the data, or wider and with no column name that we know."""
    surplus = len(row.cells) - len(first_data.cells)
    names = {plain_name(cell) for cell in row.cells} - {""}
    return surplus == 0 or (surplus > 0 and bool(names & {*_KNOWN, "a2", "a4"}))


def names_a_model(header: Row) -> bool:
    return any(set(model) == set(map(plain_name, header.cells)) for model in _MODELS)


def names_columns(row: Row, wanted: Collection[str]) -> bool:
    """Whether the row is a header beyond doubt, however much text the rows below it hold."""
    names = {plain_name(cell) for cell in row.cells if isinstance(cell, str)}
    return len(row.cells) > 1 and (
        any(set(model) <= names for model in _MODELS[:3])
        or bool(names & {"ainvs", *map(plain_name, wanted)})
    )


def choose_columns(header: Row, first_data: Row, wanted: Collection[str] = ()) -> Columns:
    """Coefficients are preferred to traces, since they give any number of those.

    A ``wanted`` column is never taken for a trace.
    """
    names = [plain_name(cell) for cell in header.cells]
    first_is_text = 0 if isinstance(first_data.cells[0], str) else None
    label = next((names.index(name) for name in _LABELS if name in names), first_is_text)
    targets = set(map(plain_name, wanted))
    numbered = {
        i: int(match[1])
        for i, name in enumerate(names)
        if (match := _NUMBERED.fullmatch(name)) and name not in targets
    }
    numbers = list(numbered.values())
    for model in _MODELS:
        if set(model) <= set(names) and len(numbered) <= len(model):
            return Columns(label, [names.index(name) for name in model], "curve")
    for name, kind in _LISTS.items():
        if name in names:
            return Columns(label, [names.index(name)], kind)
    if not numbers:
        others = _KNOWN | targets
        values = [i for i, name in enumerate(names) if name not in others and i != label]
        return Columns(label, values, None)
    if sorted(numbers) == first_primes(len(numbers)).tolist():
        return Columns(label, sorted(numbered, key=numbered.__getitem__), "traces")
    if numbers == list(range(len(numbers))):
        return Columns(label, list(numbered), None)
    raise LineError(
        header.line,
        "the header's numbered columns are not a1, a2, a3, a4, a6, and not the primes 2, 3, 5, … "
        "without a gap. Traces need a column for each prime, the bad ones included.",
    )


def other_columns(
    header: Row, rows: list[Row], used: Collection[int], wanted: Collection[str]
) -> Others:
    """The cells of each named column that holds neither the coefficients nor the traces."""
    others: Others = {}
    for i, cell in enumerate(header.cells):
        title, name = title_of(cell), plain_name(cell)
        if title in others and name in map(plain_name, wanted):
            raise LineError(header.line, f"two columns are named {title}. Rename one of them.")
        if name and i not in used and name not in _LISTS and title not in others:
            others[title] = [row.cells[i] if i < len(row.cells) else "" for row in rows]
    return others


def noted_names(text: str) -> list[str]:
    """The LMFDB's downloads list their columns in a comment, or assign them to a variable."""
    found = _NOTED.search(text)
    return [name.strip(" \"'") for name in found[1].split(",")] if found else []


def title_of(cell: Cell) -> str:
    """A header cell's text. In the LMFDB's headers that is the text of a link."""
    text = str(cell)
    return text.rpartition(",")[2].strip(' ")') if text.startswith("=HYPERLINK(") else text


def plain_name(cell: Cell) -> str:
    """In lower case, with letters and digits only."""
    return re.sub(r"[\W_]", "", title_of(cell).lower())
