"""What a config's field may hold, and how to say so."""

import math
import numbers
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from arithjax.errors import InputError


class Rule(NamedTuple):
    holds: Callable[[Any], bool]
    wanted: str

    def check(self, field: str, value: Any) -> None:
        if not self.holds(value):
            raise InputError(f"{field} must be {self.wanted}, not {value!r}.")


def one_of(choices: Collection[str]) -> Rule:
    return Rule(lambda v: isinstance(v, str) and v in choices, "one of " + ", ".join(choices))


def whole(low: int, high: float = math.inf) -> Rule:
    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
    return Rule(lambda v: isinstance(v, int) and low <= v <= high, f"a whole number {span}")


def real(holds: Callable[[Any], bool], wanted: str) -> Rule:
    return Rule(lambda v: isinstance(v, numbers.Real) and holds(v), wanted)


def each(rule: Rule) -> Rule:
    wanted = f"a tuple, each entry {rule.wanted}"
    return Rule(lambda v: isinstance(v, tuple) and all(map(rule.holds, v)), wanted)


def some(rule: Rule) -> Rule:
    wanted = f"a non-empty tuple, each entry {rule.wanted}"
    return Rule(lambda v: each(rule).holds(v) and len(v) > 0, wanted)


TEXT = Rule(lambda v: isinstance(v, str), "text")
SWITCH = Rule(lambda v: v in (True, False), "True or False")
POSITIVE = real(lambda v: 0 < v < math.inf, "positive")
NOT_NEGATIVE = real(lambda v: v >= 0, "0 or more")
SHARE = real(lambda v: 0 < v <= 1, "above 0 and at most 1")
BELOW_ONE = real(lambda v: 0 <= v < 1, "at least 0 and below 1")
RANGE = Rule(
    lambda v: each(whole(0)).holds(v) and len(v) == 2 and v[0] <= v[1],
    "a pair (low, high) of conductors, as in ((10000, 20000),)",
)
