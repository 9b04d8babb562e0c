"""What a header says about the columns below it."""

import re
from typing import Literal, NamedTuple

from arithjax.primes import first_primes
from arithjax.readers.cells import Cell, Row
from arithjax.readers.text import LineError

Kind = Literal["label", "curve", "traces"]

# Names are compared in lower case, with letters and digits only.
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
_INVARIANTS = {"conductor", "n", "rank", "torsion", "cm", "class", "isogenyclass", "lmfdbiso"}
_KNOWN = {*_LABELS, *_LISTS, *_INVARIANTS}
_NUMBERED = re.compile(r"(?:ap?|p)?([0-9]{1,9})")


class Columns(NamedTuple):
    """The positions of the label and of the values. ``kind`` is None where the names do not say."""

    label: int | None
    values: list[int]
    kind: Kind | None


def is_header(row: Row, first_data: Row) -> bool:
    """A title is narrower than the data, or wider and with no column name that we know."""
    surplus = len(row.cells) - len(first_data.cells)
    names = {_name(cell) for cell in row.cells} - {""}
    return surplus == 0 or (surplus > 0 and bool(names & {*_KNOWN, "a2", "a4"}))


def names_a_model(header: Row) -> bool:
    return any(set(model) == set(map(_name, header.cells)) for model in _MODELS)


def choose_columns(header: Row, first_data: Row) -> Columns:
    """Coefficients are preferred to traces, since they give any number of those."""
    names = [_name(cell) for cell in header.cells]
    first_is_text = 0 if isinstance(first_data.cells[0], str) else None
    label = next((names.index(name) for name in _LABELS if name in names), first_is_text)
    numbered = {i: int(m[1]) for i, name in enumerate(names) if (m := _NUMBERED.fullmatch(name))}
    numbers = list(numbered.values())
    for model in _MODELS:
        if set(model) <= set(names) and len(numbered) <= len(model):
            return Columns(label, [names.index(name) for name in model], "curve")
    for name, kind in _LISTS.items():
        if name in names:
            return Columns(label, [names.index(name)], kind)
    if not numbers:
        return Columns(
            label, [i for i, n in enumerate(names) if n not in _KNOWN and i != label], None
        )
    if sorted(numbers) == first_primes(len(numbers)).tolist():
        return Columns(label, sorted(numbered, key=numbered.__getitem__), "traces")
    if numbers == list(range(len(numbers))):
        return Columns(label, list(numbered), None)
    raise LineError(
        header.line,
        "the header's numbered columns are not a1, a2, a3, a4, a6, and not the primes 2, 3, 5, … "
        "without a gap. Traces need a column for each prime, the bad ones included.",
    )


def _name(cell: Cell) -> str:
    name = str(cell)
    if name.startswith("=HYPERLINK("):  # In the LMFDB's headers the name is a link's text.
        name = name.rpartition(",")[2]
    return re.sub(r"[^a-z0-9]", "", name.lower())
