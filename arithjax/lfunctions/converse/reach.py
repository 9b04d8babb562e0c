"""How far the search for a conductor goes."""

import bisect
import functools

from arithjax.lfunctions.converse.grid import decidable_conductor

MAX_CONDUCTOR = 10**8  # A choice that limits time and memory.
MAX_PRIMES = 5000  # In weight 2, MAX_CONDUCTOR needs 4,633. Later traces meet only a curve's.


def reach_of(num_primes: int, weight: int = 2, precision: float = 0.0) -> int:
    """The largest conductor that the search finds from so many traces."""
    return min(decidable_conductor(min(num_primes, MAX_PRIMES), weight, precision), MAX_CONDUCTOR)


@functools.lru_cache(maxsize=16)
def primes_needed(conductor: int, weight: int = 2) -> int:
    """The fewest traces that decide every conductor up to this one."""
    reach = functools.partial(reach_of, weight=weight)
    return bisect.bisect_left(range(MAX_PRIMES), conductor, lo=1, key=reach)
