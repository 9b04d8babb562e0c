"""Random curves of conductor up to 10³⁰, with ranks from the functional equation or a descent."""

import itertools
import logging
import math
from typing import Any, NamedTuple

import numpy as np

from arithjax.cache import cached
from arithjax.curves.classical_families import CLASSICAL_FAMILIES
from arithjax.curves.descent import UNFINISHED, RankBounds
from arithjax.curves.families import FAMILIES, Families, Model, draw_curves
from arithjax.curves.invariants import conductors_and_root_numbers
from arithjax.curves.small_points import small_points
from arithjax.data.relatives import with_relatives
from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table
from arithjax.ranks.analytic import UNDECIDED, analytic_ranks
from arithjax.ranks.descents import descents
from arithjax.ranks.limits import ANALYTIC_FIRST

logger = logging.getLogger("arithjax")


class Recipe(NamedTuple):
    """In each round, a band of conductors has its size times each family's share of curves.

    A band is a range of the conductor's digits. Higher ones are smaller, since a descent takes
    about 0.02 s at 10¹², and 2 s at 10³⁰.
    """

    families: Families
    shares: dict[str, int]
    sizes: dict[tuple[int, int], int]


FOR_TRAINING = Recipe(
    FAMILIES,
    {"by_height": 8, "short": 3, "twists": 3, "with_torsion": 3, "with_cm": 1, "through_points": 7},
    {(1, 9): 240, (9, 15): 160, (15, 20): 24, (20, 25): 6, (25, 30): 3},
)
NEVER_TRAINED_ON = Recipe(
    CLASSICAL_FAMILIES, dict.fromkeys(CLASSICAL_FAMILIES, 1), {(6, 14): 30, (14, 20): 8}
)

# Below this the functional equation is tried where the descent's bounds differ.
ANALYTIC_AT_LAST = 10**10
_SPARE_DIGITS = 1  # A curve that overshoots its band by more is dropped, for its cost.
_SECONDS = 120.0  # So long that the machine's speed hardly matters.


def ranked_curves(recipe: Recipe, rounds: int, fraction: float, max_conductor: int) -> Table:
    """One curve for each isogeny class drawn. ``fraction`` shrinks each round.

    The columns are ainvs, family, conductor, root_number, small_points, a descent's lower_bound
    and upper_bound, and rank, which is ``UNDECIDED`` where nothing settled it.
    """
    tables = []
    for seed in range(rounds):
        logger.info("Drawing curves and finding their ranks: round %s of %s.", seed + 1, rounds)
        for band, size in recipe.sizes.items():
            if 10 ** band[0] < max_conductor:
                drawn = _drawn(recipe, band, math.ceil(size * fraction), seed)
                most = min(max_conductor, 10 ** (band[1] + _SPARE_DIGITS))
                tables.append(_with_descents(drawn.where(drawn["conductor"] <= most)))
    columns = {name: np.concatenate([t[name] for t in tables]) for name in tables[0].columns}
    curves = with_relatives(table_of(**columns)).one_for_each("isogeny_class")
    curves = curves.with_columns(small_points=small_points(curves["ainvs"], _SECONDS))
    return with_analytic_ranks(curves, ANALYTIC_AT_LAST)


def with_analytic_ranks(curves: Table, max_conductor: int) -> Table:
    """The functional equation decides those up to that conductor which are still undecided."""
    ranks = curves["rank"].copy()
    rows = np.flatnonzero((ranks == UNDECIDED) & (curves["conductor"] <= max_conductor))
    left = curves.where(rows)
    ranks[rows] = analytic_ranks(left["ainvs"], left["conductor"], left["root_number"]).ranks
    return curves.with_columns(rank=ranks)


def drawn_ranks(curves: Table, random: np.random.RandomState) -> np.ndarray:
    """Each curve's rank or, if that is undecided, one at random of those that its bounds allow.

    Leaving such curves out would make a model too sure of rank 0, since many of them have rank 2
    and large generators. With these labels it stays as unsure of them as we are.
    """
    ranks, is_open = curves["rank"].copy(), curves["rank"] == UNDECIDED
    if is_open.any():
        lower, upper = curves["lower_bound"][is_open], curves["upper_bound"][is_open]
        ranks[is_open] = lower + 2 * random.randint((upper - lower) // 2 + 1)
    return ranks


def undecided(models: Any, **columns: Any) -> Table:
    """The models whose discriminant can be factored, with conductor and root number but no rank."""
    conductors, signs = conductors_and_root_numbers(models, _SECONDS)
    ranks = np.full(len(conductors), UNDECIDED)
    table = table_of(models, conductor=conductors, root_number=signs, rank=ranks, **columns)
    return table.where(conductors > 0)


def _drawn(recipe: Recipe, band: tuple[int, int], size: int, seed: int) -> Table:
    models, families = list[Model](), list[str]()
    for family, share in recipe.shares.items():
        models += itertools.islice(draw_curves(family, *band, seed, recipe.families), share * size)
        families += [family] * share * size
    return undecided(models, family=families)


def _with_descents(curves: Table) -> Table:
    is_tried = curves["conductor"] >= ANALYTIC_FIRST
    lower, upper = np.full((2, len(curves)), UNFINISHED)
    lower[is_tried], upper[is_tried], _ = _cached_descents(curves["ainvs"][is_tried])
    ranks = np.where((lower == upper) & (upper != UNFINISHED), upper, UNDECIDED)
    return curves.with_columns(rank=ranks, lower_bound=lower, upper_bound=upper)


def _cached_descents(models: np.ndarray) -> RankBounds:
    """These are most of the cost, so they outlast edits to all other code."""
    recipe, code = models.tolist(), ["curves/descent.py"]
    return RankBounds(
        **cached("descents", recipe, code, lambda: descents(models, _SECONDS)._asdict())
    )
