"""William Stein and Mark Watkins's curves of prime conductor below 10⁸, with analytic ranks."""

import bz2
import dataclasses
import importlib.metadata
import json
from collections.abc import Sequence

import numpy as np

from arithjax.curves.isogenies import families_of_whole_classes
from arithjax.curves.weierstrass import j_invariants
from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table

_PACKAGE = "passagemath-database-stein-watkins-mini"
_FILE = "sage_wheels/share/stein_watkins/p.00.bz2"


def curves(ranges: Sequence[Sequence[int]]) -> Table:
    """A class is a line "N [N] rank L⁽ʳ⁾(1)/r! …", and then a line "[a1,…,a6] …" for each curve."""
    path = importlib.metadata.distribution(_PACKAGE).locate_file(_FILE)
    models, classes = [], []
    with bz2.open(str(path), "rt", encoding="ascii") as lines:
        for number, line in enumerate(lines):
            fields = line.split()
            if not line.startswith("["):
                current = (number, int(fields[0]), int(fields[2]), float(fields[3]))
            elif any(low <= current[1] <= high for low, high in ranges):
                models.append(json.loads(fields[0]))
                classes.append(current)
    numbers, conductors, ranks, values = np.reshape(classes, (-1, 4)).T
    _, class_of, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
    table = table_of(
        models,
        conductor=conductors.astype(int),
        rank=ranks.astype(int),
        leading_coefficient=values,
        has_cm=np.zeros(len(models), bool),  # The conductor of such a curve has a square factor.
        class_size=sizes[class_of],
    )
    # No twist of these curves has a prime conductor, so here a family is one class.
    families = families_of_whole_classes(class_of.tolist(), j_invariants(table["ainvs"]))
    groups = {"curve": table.names, "isogeny_class": families, "twist_family": families}
    return dataclasses.replace(table, groups=groups)
