"""Which curves are related by isogenies and twists, from their equations."""

import json
from collections.abc import Hashable, Sequence

import numpy as np

from arithjax.curves.weierstrass import j_invariants
from arithjax.pari import pari

_CURVES_PER_CALL = 1000
# Any other two curves with the same j are quadratic twists, and one search serves both.
_WITH_HIGHER_TWISTS = ((0, 1), (1728, 1))
# For each model, the size of its class and the class's least j as [numerator, denominator].
_CLASSES = """models -> Str(vector(#models, i,
    my(js = [ellinit(curve).j | curve <- ellisomat(ellinit(models[i]), , 1)[1]]);
    my(least = vecsort([[numerator(j), denominator(j)] | j <- js])[1]);
    [#js, Str(least[1], "/", least[2])]))"""


def families_and_class_sizes(models: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The name of each curve's twist family, and the number of curves isogenous to it.

    Twisting carries a class to a class with the same j-invariants, so the least one names both.
    """
    first_with: dict[tuple[int, int], int] = {}
    firsts = [
        row if j in _WITH_HIGHER_TWISTS else first_with.setdefault(j, row)
        for row, j in enumerate(j_invariants(models))
    ]
    distinct, inverse = np.unique(firsts, return_inverse=True)
    classes, found = pari()(_CLASSES), []
    for start in range(0, len(distinct), _CURVES_PER_CALL):
        batch = models[distinct[start : start + _CURVES_PER_CALL]]
        found += json.loads(str(classes(batch.tolist())))
    sizes, families = np.array(found, object)[inverse].T
    return families, sizes.astype(int)


def families_of_whole_classes(
    classes: Sequence[Hashable], js: Sequence[tuple[int, int]]
) -> np.ndarray:
    """The same names with no search for isogenies, where every curve of each class is listed."""
    least: dict[Hashable, tuple[int, int]] = {}
    for name, j in zip(classes, js, strict=True):
        least[name] = min(least.get(name, j), j)
    return np.array(["{}/{}".format(*least[name]) for name in classes], object)
