"""The one shape that all data has, whatever its source."""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from arithjax.cache import Arrays
from arithjax.lfunctions.kind import ELLIPTIC, Kind
from arithjax.readers.columns import plain_name


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """Parallel arrays with an entry for each curve or form.

    Attributes:
        rows: the traces or the coefficients, which are all that a model sees.
        names: a label for each row.
        columns: what else is known, by name. Any of it can be a target.
        groups: for each way to split, a name that the rows which must stay together share.
        lines: where each row stands in a user's file, if it came from one.
        kind: has the weight of rows of traces.
    """

    rows: np.ndarray
    names: np.ndarray
    columns: dict[str, np.ndarray]
    groups: dict[str, np.ndarray] = dataclasses.field(default_factory=dict)
    lines: np.ndarray | None = None
    kind: Kind = ELLIPTIC

    def __len__(self) -> int:
        return len(self.names)

    def where(self, selection: np.ndarray) -> Table:
        """The rows of a mask, or at some indices."""
        return Table(
            self.rows[selection],
            self.names[selection],
            {name: values[selection] for name, values in self.columns.items()},
            {name: values[selection] for name, values in self.groups.items()},
            None if self.lines is None else self.lines[selection],
            self.kind,
        )

    def one_for_each(self, group: str) -> Table:
        """The first row of each isogeny class, say."""
        return self.where(np.sort(np.unique(self.groups[group], return_index=True)[1]))

    def with_columns(self, **columns: np.ndarray) -> Table:
        return dataclasses.replace(self, columns=self.columns | columns)

    def has(self, column: str) -> bool:
        return plain_name(column) in map(plain_name, self.columns)

    def __getitem__(self, column: str) -> np.ndarray:
        """The column of that name, or else one whose name differs only in case and punctuation."""
        alike = {plain_name(name): values for name, values in self.columns.items()}
        return self.columns[column] if column in self.columns else alike[plain_name(column)]

    def place(self, row: int) -> str:
        """A row, as a message names it."""
        return str(self.names[row]) if self.lines is None else f"line {self.lines[row]}"

    def shares(self, group: str, others: Iterable[Table]) -> np.ndarray:
        """Whether each row has its class or its family, say, in common with a row of the others."""
        known = {name for other in others for name in other.groups[group]}
        return np.array([name in known for name in self.groups[group]], bool)

    def as_arrays(self) -> Arrays:
        """For the cache. Arrays of Python objects become JSON, since NumPy would pickle them."""
        arrays = [self.rows, self.names, *self.columns.values(), *self.groups.values()]
        arrays += [] if self.lines is None else [self.lines]
        layout = {"layout": _as_json([list(self.columns), list(self.groups), self.kind.weight])}
        return layout | {
            f"{'json' if x.dtype == object else 'array'}{i}": _storable(x)
            for i, x in enumerate(arrays)
        }

    @classmethod
    def from_arrays(cls, stored: Arrays) -> Table:
        columns, groups, weight = json.loads(stored.pop("layout").tobytes())
        arrays = (
            np.array(json.loads(x.tobytes()), object) if key.startswith("json") else x
            for key, x in stored.items()
        )
        return cls(
            rows=next(arrays),
            names=next(arrays),
            columns={name: next(arrays) for name in columns},
            groups={name: next(arrays) for name in groups},
            lines=next(arrays, None),
            kind=Kind(weight),
        )


def _storable(array: np.ndarray) -> np.ndarray:
    return _as_json(array.tolist()) if array.dtype == object else array


def _as_json(value: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)
