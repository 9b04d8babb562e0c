"""The newforms of one weight whose coefficients are rational, and their quadratic twists."""

import logging
import math

import numpy as np

from arithjax.cache import cached
from arithjax.data.table import Table
from arithjax.errors import InputError, check_count
from arithjax.lfunctions.kind import Kind, of_weight
from arithjax.lfunctions.newforms import rational_newforms, root_number
from arithjax.pari import pari
from arithjax.primes import first_primes, kronecker_symbols
from arithjax.training.progress import progress_bar

logger = logging.getLogger("arithjax")

_CODE = (
    "lfunctions/newforms.py",
    "lfunctions/kind.py",
    "data/table.py",
    "data/sources/newforms.py",
)
_LEAST_PRIMES, _MOST_PRIMES = 100, 1229  # The least fix the root number at every level here.
_MOST_LEVEL_TIMES_WEIGHT = 4000  # A space's dimension grows with this product.
_MOST_TWISTED_LEVEL = 10**8


def forms(
    weight: int = 4,
    min_level: int = 1,
    max_level: int = 300,
    twisted_level: int = 20_000,
    primes: int = 100,
) -> Table:
    """Every such form of these levels, and its twists of level up to ``twisted_level``."""
    kind = of_weight(weight)
    check_count(f"max_level, in weight {weight},", max_level, 1, _MOST_LEVEL_TIMES_WEIGHT // weight)
    check_count("min_level", min_level, 1, max_level)
    check_count("twisted_level", twisted_level, 0, _MOST_TWISTED_LEVEL)
    check_count("primes", primes, _LEAST_PRIMES, _MOST_PRIMES)
    levels = range(min_level, max_level + 1)
    stored = cached(
        "newforms",
        [weight, levels, primes],
        _CODE,
        lambda: _listed(kind, levels, primes).as_arrays(),
    )
    return _with_twists(Table.from_arrays(stored), twisted_level)


def _listed(kind: Kind, levels: range, num_primes: int) -> Table:
    """A form is named LEVEL.WEIGHT.NUMBER."""
    logger.info("PARI is listing the newforms of levels %d to %d.", levels[0], levels[-1])
    names, rows, facts = [], [], []
    with progress_bar("levels", len(levels), transient=True) as bar:
        for level in levels:
            found = rational_newforms(kind.weight, level, num_primes)
            for number, (character, traces) in enumerate(found, 1):
                names.append(f"{level}.{kind.weight}.{number}")
                rows.append(traces)
                facts.append((level, character, root_number(kind.weight, level, character, traces)))
            bar.update()
    if not rows:
        raise InputError(
            f"No newform of weight {kind.weight} and level {levels[0]} to {levels[-1]} has "
            "rational coefficients. Raise max_level."
        )
    columns = dict(zip(("level", "character", "root_number"), np.array(facts).T, strict=True))
    stored = np.array(rows, kind.storage_type(num_primes))
    return Table(stored, np.array(names, object), columns, kind=kind)


def _with_twists(listed: Table, most: int) -> Table:
    """The twist by a fundamental discriminant D coprime to N has level N·D², and traces (D/p)·a_p.

    Its root number is ε·(D/−N) in even weight. In odd weight every root number here is 1.
    """
    reach = max(math.isqrt(most // int(listed["level"].min())), 1)
    found = pari()("n -> Vecsmall(select(isfundamental, [-n..n]))")(reach).python_list_small()
    discriminants, levels = np.array(sorted(found, key=abs)), listed["level"]
    is_small = (discriminants[:, None] ** 2 * levels <= most) | (discriminants[:, None] == 1)
    by, of = np.nonzero(is_small & (np.gcd.outer(discriminants, levels) == 1))
    table, twists = listed.where(of), discriminants[by]

    primes = first_primes(listed.rows.shape[1])
    symbols = np.array([kronecker_symbols(d, primes) for d in discriminants.tolist()], np.int8)
    pairs = zip(twists.tolist(), levels[of].tolist(), strict=True)
    signs = [1 if listed.kind.weight % 2 else int(pari().kronecker(d, -n)) for d, n in pairs]
    names = [name if d == 1 else f"{name}x{d}" for name, d in zip(table.names, twists, strict=True)]
    columns = {
        **dict.fromkeys(("level", "conductor"), levels[of] * twists**2),
        "character": table["character"],
        "root_number": table["root_number"] * signs,
        "twist": twists,
    }
    table = Table(table.rows * symbols[by], np.array(names, object), columns, kind=listed.kind)
    # A twist may be listed itself, or be the twist of another listed form too.
    firsts: dict[tuple[int, ...], int] = {}
    for row, key in enumerate(zip(table["level"], *table.rows.T.tolist(), strict=True)):
        firsts.setdefault(key, row)
    return table.where(np.array(list(firsts.values())))
