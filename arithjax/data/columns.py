"""The columns that a run names: found in the table, or else computed from the equations."""

import difflib
from collections.abc import Iterable

import numpy as np

from arithjax.curves.invariants import INVARIANTS, MOST_DIGITS, invariant
from arithjax.data.splits import seeded_uniform
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.readers.columns import plain_name

_COMPUTED = {plain_name(name): name for name in INVARIANTS}
# A report plots scores against the conductors of a sample, and leaves out those that are slow.
_SAMPLED_CONDUCTORS, _QUICK_DIGITS = 50_000, 30


def require_columns(table: Table, names: Iterable[str]) -> None:
    """Refuse a name that ``with_columns`` could not supply."""
    computed = list(INVARIANTS) if table.has("ainvs") else []
    known = [name for name in dict.fromkeys([*table.columns, *computed]) if name != "ainvs"]
    for name in names:
        if plain_name(name) not in map(plain_name, known):
            closest = difflib.get_close_matches(name, known, 1)
            hint = f" Did you mean {closest[0]}?" if closest else ""
            raise InputError(
                f"there is no column {name}.{hint} The columns are: {', '.join(known) or 'none'}."
            )


def with_columns(table: Table, names: Iterable[str]) -> Table:
    """The table with each named column, and a value in every row of it."""
    for name in names:
        remedy = "Fill it in, or remove the row."
        if not table.has(name):
            values = np.array(invariant(_COMPUTED[plain_name(name)], table["ainvs"]), float)
            table = table.with_columns(**{name: whole_if_exact(values)})
            remedy = (
                f"It needs the factors of a number of over {MOST_DIGITS} digits. Give the column "
                "yourself, or remove the row."
            )
        if empty := np.flatnonzero(is_empty(table[name])).tolist():
            others = f", nor in {len(empty) - 1:,} more rows" if len(empty) > 1 else ""
            raise InputError(f"{table.place(empty[0])}: {name} has no value here{others}. {remedy}")
    return table


def with_some_conductors(table: Table) -> Table:
    """The table with a column of conductors, which may be NaN, if it has equations."""
    if table.has("conductor") or not table.has("ainvs"):
        return table
    sample = np.argsort(seeded_uniform(np.arange(len(table)), 0, "conductors"))[
        :_SAMPLED_CONDUCTORS
    ]
    conductors = np.full(len(table), np.nan)
    conductors[sample] = invariant("conductor", table["ainvs"][sample], _QUICK_DIGITS)
    return table.with_columns(conductor=conductors)


def whole_if_exact(values: np.ndarray) -> np.ndarray:
    is_whole = (abs(values) < 2**53) & (values == values.round())
    return values.astype(np.int64) if is_whole.all() else values


def is_empty(values: np.ndarray) -> np.ndarray:
    return ~np.isfinite(values) if values.dtype.kind == "f" else values.astype(object) == ""
