"""About equally many isogeny classes from each decade of conductors.

As far as John Cremona's tables reach, they are whole windows of them. Beyond, they are random.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from arithjax.curves.cremona import MAX_CONDUCTOR
from arithjax.curves.families import draw_curves
from arithjax.curves.invariants import invariant
from arithjax.curves.weierstrass import as_models
from arithjax.data.relatives import with_relatives
from arithjax.data.sources import cremona
from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table
from arithjax.errors import check_count

_MOST_CLASSES = 10**6
_WINDOW = 100  # Conductors, which have about 430 classes.
# Half are drawn by height, since those have no congruences to give them away.
_FAMILIES = {"by_height": 1 / 2, "short": 1 / 6, "twists": 1 / 6, "with_torsion": 1 / 6}


def curves(ranges: Sequence[Sequence[int]], classes: int = 5000, seed: int = 0) -> Table:
    """``classes`` is the number in a decade. There are ranks only if no curve is random."""
    check_count("classes", classes, 1, _MOST_CLASSES)
    tables: list[Table] = []
    for low, high in ranges:
        for first, last in _decades(low, min(high, MAX_CONDUCTOR)):
            tables += _windows(first, last, classes, seed)
        if high > MAX_CONDUCTOR:
            tables.append(_random(max(low, MAX_CONDUCTOR + 1), high, classes, seed))
    return _joined([table for table in tables if len(table)] or tables[:1])


def _decades(low: int, high: int) -> Iterator[tuple[int, int]]:
    while low <= high:
        end = 10 ** len(str(low))
        yield low, min(end - 1, high)
        low = end


def _windows(low: int, high: int, classes: int, seed: int) -> Iterator[Table]:
    """In a random order, until they hold enough classes."""
    starts = list(range(low, high + 1, _WINDOW))
    Random(seed).shuffle(starts)
    while starts and classes > 0:
        start = starts.pop()
        table = cremona.curves([(start, min(start + _WINDOW - 1, high))])
        classes -= len(set(table.groups["isogeny_class"]))
        yield table


def _random(low: int, high: int, classes: int, seed: int) -> Table:
    """A family aims at a conductor only roughly, so the draws reach a decade further each way."""
    least, most = math.log10(low) - 1, math.log10(high) + 1
    draws = (
        itertools.islice(
            draw_curves(family, least, most, seed), math.ceil(share * classes * (most - least))
        )
        for family, share in _FAMILIES.items()
    )
    models = as_models(list(itertools.chain(*draws)))
    conductors = np.array([n or 0 for n in invariant("conductor", models)], object)
    is_inside = (low <= conductors) & (conductors <= high)
    table = table_of(models).where(is_inside)
    table = table.with_columns(conductor=conductors[is_inside].astype(np.int64))
    return with_relatives(table).one_for_each("curve") if len(table) else table


def _joined(tables: Sequence[Table]) -> Table:
    """With the columns that all have. Groups are named by text in some and numbers in others."""
    first = tables[0]
    shared = [name for name in first.columns if all(name in table.columns for table in tables)]
    return Table(
        np.concatenate([table.rows for table in tables]),
        np.concatenate([table.names for table in tables]),
        {name: np.concatenate([table.columns[name] for table in tables]) for name in shared},
        {
            name: np.array([str(x) for table in tables for x in table.groups[name]], object)
            for name in first.groups
        },
    )
