"""From the name of a source or a file to a table of curves with their traces, through the cache."""

import dataclasses
import functools
import hashlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.cache import cached
from arithjax.curves.traces import traces_in_batches
from arithjax.data import columns
from arithjax.data.relatives import with_relatives
from arithjax.data.sources import SOURCES, Ranges, files, options_of, source_of
from arithjax.data.splits import seeded_uniform
from arithjax.data.table import Table
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC, Kind, of_weight
from arithjax.lfunctions.trace_sizes import require_kind
from arithjax.readers.text import naming
from arithjax.training.memory import require_memory

logger = logging.getLogger("arithjax")

CODE = (
    "primes.py",
    "curves/*.py",
    "readers/*.py",
    "data/*.py",
    "data/sources/*.py",
    "lfunctions/kind.py",
    "lfunctions/newforms.py",
    "lfunctions/trace_sizes.py",
)
_DERIVED = ("has_cm", "class_size")


@dataclasses.dataclass(frozen=True)
class Selection:
    """Which curves to use. All but ``ranges`` and ``wanted`` come from a config.

    Attributes:
        ranges: of conductors, for a source that is listed by them.
        wanted: the columns that must have a value in every row.
    """

    data: str
    num_primes: int
    include_cm: bool
    one_curve_per_class: bool
    data_fraction: float
    seed: int
    ranges: Ranges
    wanted: tuple[str, ...] = ()
    kind: Kind = ELLIPTIC


def load_curves(selection: Selection) -> Table:
    if selection.data_fraction == 1:  # Then every seed shares one entry of the cache.
        selection = dataclasses.replace(selection, seed=0)
    recipe = [vars(selection) | {"data": identity(selection.data)}]
    return Table.from_arrays(cached("curves", recipe, CODE, lambda: _build(selection).as_arrays()))


def list_curves(data: str, ranges: Ranges, wanted: Sequence[str]) -> Table:
    """Every curve of the data with its relatives, and with no traces but those of a file."""
    if source := source_of(data):
        arguments = [ranges] if source.reach else []
        return _checked(data, source.curves(*arguments, **options_of(data)), wanted)

    def build() -> dict[str, np.ndarray]:
        table, reading = files.curves(data, wanted)
        _say_once(data, reading)
        logger.info("Finding its isogenous curves and twists.")
        return _checked(data, table, wanted).as_arrays() | {"reading": np.array(reading)}

    stored = cached("file", [identity(data), wanted], CODE, build)
    _say_once(data, str(stored.pop("reading")))
    return Table.from_arrays(stored)


def kind_and_primes(data: str, wanted: Sequence[str]) -> tuple[Kind, int]:
    """The data's weight, and how many traces its rows have, which is 0 for equations."""
    if not (source := source_of(data)):
        table = list_curves(data, (), wanted)
        return table.kind, table.rows.shape[1]
    options = options_of(data)
    return (of_weight(options["weight"]), options["primes"]) if source.of_forms else (ELLIPTIC, 0)


@functools.lru_cache(maxsize=1)
def _say_once(data: str, reading: str) -> None:
    """A run lists its file more than once."""
    logger.info("Read %s as %s", data, reading)


def _checked(data: str, table: Table, wanted: Sequence[str]) -> Table:
    """What is quick to refuse comes before the search for relatives."""
    if not len(table):
        raise InputError(f"There are no curves to use in {data} with those conductors. Widen them.")
    with naming(data):
        columns.require_columns(table, [name for name in wanted if name not in _DERIVED])
        columns.with_columns(table, filter(table.has, wanted))
        table = with_relatives(table)
        columns.require_columns(table, wanted)
    return table


def identity(data: str) -> Any:
    """What decides the data's contents, apart from our code."""
    tables = os.environ.get("GP_DATA_DIR")
    if source_of(data):
        return [data.partition(":")[0], options_of(data), tables]
    path, names = files.path_and_columns(data)
    if not Path(path).is_file():
        raise InputError(
            f"The data {data} is not a file, nor one of the sources {', '.join(SOURCES)}."
        )
    with Path(path).open("rb") as file:
        return [hashlib.file_digest(file, "sha256").hexdigest(), tables, *filter(None, [names])]


def _build(selection: Selection) -> Table:
    table = list_curves(selection.data, selection.ranges, selection.wanted)
    if table.kind != selection.kind:  # Few traces may fit more than one weight.
        try:
            require_kind(table.rows, selection.kind, table.place)
        except InputError as error:
            raise InputError(f"{selection.data}, {error} Or set weight to 0.") from None
        table = dataclasses.replace(table, kind=selection.kind)
    table = _admitted(table, selection)
    with naming(selection.data):
        table = columns.with_some_conductors(columns.with_columns(table, selection.wanted))
        return dataclasses.replace(table, rows=traces_of(table, selection.num_primes))


def _admitted(table: Table, selection: Selection) -> Table:
    listed = len(table)
    if not selection.include_cm:
        with naming(selection.data):
            table = table.where(~files.are_true(table, "has_cm"))
    if selection.one_curve_per_class:
        table = table.one_for_each("isogeny_class")
    if selection.data_fraction < 1:  # Whole families, so that twins stay just as common.
        draws = seeded_uniform(table.groups["twist_family"], selection.seed, "sample")
        table = table.where(draws < selection.data_fraction)
    fields = "include_cm, one_curve_per_class and the fraction"
    if not len(table):
        hint = " Every rational newform of odd weight has CM, and needs include_cm=True."
        hint = hint if table.kind.weight % 2 and not selection.include_cm else ""
        raise InputError(f"There are no curves to use: {fields} leave none of {listed:,}.{hint}")
    if len(table) < listed:
        logger.info("Of %s curves, %s leave %s.", f"{listed:,}", fields, f"{len(table):,}")
    return table


def traces_of(table: Table, num_primes: int) -> np.ndarray:
    dtype = table.kind.storage_type(num_primes)
    if not table.has("ainvs"):
        if (given := table.rows.shape[1]) < num_primes:
            raise InputError(f"which has {given} traces a row. Lower num_primes from {num_primes}.")
        return table.rows[:, :num_primes].astype(dtype, copy=False)
    needed = 2 * len(table) * num_primes * dtype.itemsize  # The splits are a second copy.
    require_memory(needed, "its table of traces", "Lower num_primes or data_fraction.")
    traces = np.empty((len(table), num_primes), dtype)
    for rows, found in traces_in_batches(table["ainvs"], num_primes):
        traces[rows] = found
    return traces
