"""The blocks of primes that tables of traces are built for, and when tables beat PARI.

The costs are processor seconds, rounded from measurements on one core of an AMD EPYC. They choose
between two exact methods, so they change no result.
"""

import functools
from typing import NamedTuple

import numpy as np

from arithjax.primes import first_primes, primes_below

# A table is padded to the next of these widths, whose FFTs are quick. Each width is compiled once.
# Below 10⁵ the steps are those at which padding costs about as much as compiling would.
_WIDTHS = 10_240 * np.array([1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100])
KEPT_WIDTH = 30_720  # The tables up to here stay in memory once built: 260 MB in all.
# Coefficients come in limbs of 16 bits, and 128 products of a limb and a residue sum to below 2⁴³.
MAX_BITS = 128 * 16 - 1
_FIRST_COLUMN = 2  # There are no tables for 2 and 3.
_FFT_LANES = 8  # The FFT is vectorised across the primes of a block.
_ENTRIES_PER_LANE = 2**16  # So a block's temporaries stay small enough for malloc to reuse them.

_COMPILE_SECONDS = 0.6
_ENTRY_SECONDS = 35e-9
_LOOK_UP_SECONDS = 10e-9
CURVES_PER_LOOK_UP = 2048
_PARI_SECONDS = {10: 1.5e-6, 10**2: 1.5e-6, 10**3: 4e-6, 10**4: 7e-6, 10**6: 12e-6, 10**8: 25e-6}


class Block(NamedTuple):
    """The primes at the places from ``start`` to before ``stop``, all below ``width``."""

    start: int
    stop: int
    width: int

    @property
    def height(self) -> int:
        """The number of tables. The last block of a width repeats primes to fill them."""
        return _height(self.width)

    @property
    def primes(self) -> np.ndarray:
        return np.resize(_all_primes()[self.start : self.stop], self.height)


built: set[Block] = set()  # Those that this process has compiled for and, if narrow, still holds.


def blocks_before(column: int) -> list[Block]:
    """The blocks that hold any of the first ``column`` primes."""
    blocks, first = [], _FIRST_COLUMN
    for width in _WIDTHS.tolist():
        if first >= column:
            break
        last, height = int(np.searchsorted(_all_primes(), width)), _height(width)
        starts = range(first, min(last, column), height)
        blocks += [Block(start, min(start + height, last), width) for start in starts]
        first = last
    return blocks


def cheapest_split(counts: np.ndarray, paid: set[Block]) -> tuple[int, float]:
    """How many of the first primes to take from tables, and the seconds that all traces then take.

    Each curve needs the traces at its count of primes. The blocks in ``paid`` have been built.
    """
    primes = first_primes(int(counts.max()))
    num_curves = len(counts) - np.cumsum(np.bincount(counts))[:-1]
    each = np.interp(np.log(primes), np.log(list(_PARI_SECONDS)), list(_PARI_SECONDS.values()))
    by_pari = np.append(np.cumsum((num_curves * each)[::-1])[::-1], 0)  # From each prime on.

    best, by_table = (float(by_pari[0]), 0), 0.0
    compiled = {block.width for block in paid}
    for block in blocks_before(len(primes)):
        by_table += block.height * max(len(counts), CURVES_PER_LOOK_UP) * _LOOK_UP_SECONDS
        if block not in paid or block.width > KEPT_WIDTH:
            by_table += block.height * block.width * _ENTRY_SECONDS
        if block.width not in compiled:
            by_table += _COMPILE_SECONDS
            compiled.add(block.width)
        stop = min(block.stop, len(primes))
        best = min(best, (by_table + float(by_pari[stop]), stop))
    return best[1], best[0]


def _height(width: int) -> int:
    return _FFT_LANES * max(_ENTRIES_PER_LANE // width, 1)


@functools.cache
def _all_primes() -> np.ndarray:
    return primes_below(int(_WIDTHS[-1]))
