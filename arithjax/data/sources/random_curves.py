"""Curves y² = x³ + Ax + B, drawn uniformly from those of height max(4|A|³, 27B²) up to a bound."""

import itertools
import math
import random

from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table
from arithjax.errors import InputError, check_count

_MOST_CURVES = 10**7
_GREATEST_HEIGHT = 10**40  # PARI must factor the discriminants.


def curves(count: int = 50_000, height: int = 10**12, seed: int = 0) -> Table:
    """``count`` different curves. A larger sample extends a smaller one."""
    check_count("count", count, 1, _MOST_CURVES)
    check_count("height", height, 27, _GREATEST_HEIGHT)
    largest_a, largest_b = _cube_root(height // 4), math.isqrt(height // 27)
    if count > (most := (2 * largest_a + 1) * (2 * largest_b + 1) // 2):
        raise InputError(f"Up to height {height:,}, count may be at most {most:,}. Raise height.")
    draw, heights = random.Random(seed).randint, dict[tuple[int, int], float]()
    while len(heights) < count:
        a, b = draw(-largest_a, largest_a), draw(-largest_b, largest_b)
        if 4 * a**3 + 27 * b**2 and _is_minimal(a, b):
            heights[a, b] = float(max(4 * abs(a) ** 3, 27 * b**2))
    return table_of([[0, 0, 0, a, b] for a, b in heights], height=list(heights.values()))


def _is_minimal(a: int, b: int) -> bool:
    """Whether no u > 1 has u⁴ | A and u⁶ | B, so that each curve has one such equation."""
    common = math.gcd(a, b)
    scales = itertools.takewhile(lambda u: u**4 <= common, itertools.count(2))
    return not any(a % u**4 == 0 and b % u**6 == 0 for u in scales)


def _cube_root(n: int) -> int:
    """Rounded down."""
    nearest = round(math.cbrt(n))
    return nearest if nearest**3 <= n else nearest - 1
