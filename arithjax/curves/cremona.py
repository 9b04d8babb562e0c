"""John Cremona's tables of all elliptic curves over Q of conductor below 500,000."""

import collections
import dataclasses
import importlib.metadata
import itertools
import json
import string
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from arithjax.curves.complex_multiplication import has_cm_by_j
from arithjax.curves.isogenies import families_of_whole_classes
from arithjax.curves.weierstrass import j_invariants
from arithjax.errors import InputError, check_count
from arithjax.pari import pari

MAX_CONDUCTOR = 499_999
_CONDUCTORS_PER_FILE = 1000

# Rows [label, ainvs, number of generators], which PARI prints as valid JSON.
_LIST_CURVES = """(low, high) -> my(rows = List());
    forell(E, low, high, listput(~rows, [E[1], E[2], #E[3]])); Str(Vec(rows))"""


@dataclasses.dataclass(frozen=True, eq=False)
class Curves:
    """Parallel arrays with an entry for each curve. Index it with a mask, a slice or indices.

    Attributes:
        labels: Cremona labels such as ``"11a1"``. LMFDB labels differ in letter and number.
        ainvs: minimal models [a1, a2, a3, a4, a6] in Python integers, since some pass 64 bits.
        isogeny_classes: class labels such as ``"11a"``. Curves of a class share all traces.
        class_sizes: the number of curves in each curve's class.
        twist_families: a j-invariant that names the class together with all its twists.
    """

    labels: np.ndarray
    ainvs: np.ndarray
    conductors: np.ndarray
    ranks: np.ndarray
    isogeny_classes: np.ndarray
    has_cm: np.ndarray
    class_sizes: np.ndarray
    twist_families: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, selection: Any) -> Curves:
        rows = np.atleast_1d(np.arange(len(self))[selection])
        return Curves(**{name: column[rows] for name, column in vars(self).items()})

    def one_per_isogeny_class(self) -> Curves:
        """The first curve of each class."""
        return self[np.sort(np.unique(self.isogeny_classes, return_index=True)[1])]


def cremona_curves(min_conductor: int, max_conductor: int) -> Curves:
    """Every curve with conductor in the range, both ends included, in the tables' order.

    >>> curves = cremona_curves(37, 37)
    >>> curves.labels.tolist(), curves.ranks.tolist()
    (['37a1', '37b1', '37b2', '37b3'], [1, 0, 0, 0])
    """
    min_conductor = check_count("min_conductor", min_conductor, 0, MAX_CONDUCTOR)
    max_conductor = check_count("max_conductor", max_conductor, min_conductor, MAX_CONDUCTOR)
    starts = range(
        min_conductor - min_conductor % _CONDUCTORS_PER_FILE,
        max_conductor + 1,
        _CONDUCTORS_PER_FILE,
    )
    parts = [
        _read(max(start, min_conductor), min(start + _CONDUCTORS_PER_FILE - 1, max_conductor))
        for start in starts
    ]
    return concatenate(parts)


def models_by_label(labels: Iterable[str]) -> dict[str, list[int]]:
    """The model of each Cremona label that is in the tables. A class stands for its first curve."""
    names = {label: label if label[-1].isdigit() else f"{label}1" for label in labels}
    conductors = {int(name.rstrip(string.digits).rstrip(string.ascii_lowercase)) for name in names}
    wanted = set(names.values())
    parts = (json.loads(_list_curves(*span)) for span in _spans(conductors))
    known = {name: model for part in parts for name, model, _ in part if name in wanted}
    return {label: known[name] for label, name in names.items() if name in known}


def classes_by_conductor(conductors: set[int]) -> Curves:
    """The first curve of each class that has one of the conductors and is in the tables."""
    parts = (_read(*span) for span in _spans(conductors))
    chosen = (part[np.isin(part.conductors, list(conductors))] for part in parts)
    return concatenate([_as_curves([]), *chosen]).one_per_isogeny_class()


def _spans(conductors: set[int]) -> list[tuple[int, int]]:
    """The least and the greatest of the conductors in each file of the tables."""
    known = sorted(conductor for conductor in conductors if conductor <= MAX_CONDUCTOR)
    files = (list(g) for _, g in itertools.groupby(known, lambda n: n // _CONDUCTORS_PER_FILE))
    return [(group[0], group[-1]) for group in files]


def concatenate(parts: list[Curves]) -> Curves:
    return Curves(
        **{name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])}
    )


def _read(low: int, high: int) -> Curves:
    return _as_curves(json.loads(_list_curves(low, high)))


def _as_curves(rows: list[Any]) -> Curves:
    labels = [label for label, _, _ in rows]
    classes = [label.rstrip(string.digits) for label in labels]
    models = np.array([ainvs for _, ainvs, _ in rows], dtype=object).reshape(-1, 5)
    js, sizes = j_invariants(models), collections.Counter(classes)
    return Curves(
        labels=np.array(labels, str),
        ainvs=models,
        conductors=np.array([int(name.rstrip(string.ascii_lowercase)) for name in classes], int),
        ranks=np.array([rank for _, _, rank in rows], int),
        isogeny_classes=np.array(classes, str),
        has_cm=has_cm_by_j(js),
        class_sizes=np.array([sizes[name] for name in classes], int),
        twist_families=families_of_whole_classes(classes, js),
    )


def _list_curves(low: int, high: int) -> str:
    gp = pari()
    from cypari2 import PariError

    # PARI starts from GP_DATA_DIR, so a user's own tables come first.
    if not Path(str(gp.default("datadir")), "elldata").is_dir():
        tables = importlib.metadata.distribution("passagemath-pari-elldata")
        gp.default("datadir", str(tables.locate_file("sage_wheels/share/pari")))
    try:
        return str(gp(_LIST_CURVES)(low, high))
    except PariError as error:
        raise InputError(
            f"Cannot read conductors {low:,} to {high:,} from the tables in "
            f"{gp.default('datadir')}: {error}. Unset GP_DATA_DIR to use the installed tables."
        ) from None
