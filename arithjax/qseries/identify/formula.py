"""A proposed formula, and the evidence that it needs."""

import itertools
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from arithjax.qseries.identify.sample import Sample
from arithjax.qseries.series import as_fmpq

# The fewest non-zero terms that a formula must predict, so that one huge term cannot supply all the
# bits. The value is a choice: a higher one needs longer series, and a lower one risks coincidences.
MIN_SURPLUS = 5


class Formula(NamedTuple):
    """``level`` and ``leading_exponent`` are in the sample's variable x.

    Attributes:
        num_fitted: this many leading terms fix its parameters.
        num_agreeing: this many leading terms equal the sample's, in exact arithmetic.
        bits_needed: the information that it must predict. A wider search needs more.
        eta_powers: the r of each factor η(dτ)ʳ, or None for a periodic product.
        discriminant: that of the character of the form beside those factors.
    """

    sample: Sample
    method: str
    text: str
    weight: Fraction
    level: int
    leading_exponent: Fraction
    num_fitted: int
    num_agreeing: int
    bits_needed: int
    is_quasimodular: bool = False
    eta_powers: Mapping[int, Fraction] | None = None
    discriminant: int = 1

    @property
    def surplus(self) -> int:
        """The non-zero terms that it predicts. Its shape may force the zeros."""
        return sum(map(bool, self.sample.terms[self.num_fitted : self.num_agreeing]))

    @property
    def is_convincing(self) -> bool:
        return beats_chance(self.sample, self.num_fitted, self.num_agreeing, self.bits_needed)

    @property
    def is_complete(self) -> bool:
        return self.num_agreeing == len(self.sample)


def beats_chance(sample: Sample, start: int, stop: int, bits_needed: int) -> bool:
    """Whether predicting these terms would rule out luck. Small terms are easier to hit.

    A guess among the integers no larger than a term c hits it about once in 2 + 2·|c| tries. In
    that rough model, a false formula predicts b bits with probability 2⁻ᵇ.
    """
    predicted = sample.terms[start + -start % sample.stride : stop : sample.stride]
    bits = itertools.accumulate(math.log2(2 + 2 * abs(term)) for term in predicted)
    return len(predicted) - predicted.count(0) >= MIN_SURPLUS and any(
        b >= bits_needed for b in bits
    )


def eta_factors(powers: Mapping[int, Fraction], scale: Fraction) -> list[str]:
    return [
        power_text(f"eta({times(d * scale, 'tau')})", r) for d, r in sorted(powers.items()) if r
    ]


def power_text(base: str, exponent: Fraction | int) -> str:
    if exponent in (0, 1):
        return base if exponent else "1"
    return f"{base}^{exponent}" if exponent.denominator == 1 else f"{base}^({exponent})"


def times(factor: Fraction | int, *parts: str) -> str:
    number = str(as_fmpq(Fraction(factor)))  # Python prints at most 4,300 digits.
    product = "*".join(part for part in parts if part != "1")
    if not product:
        return number
    return {"1": "", "-1": "-"}.get(number, f"{number}*") + product


def sum_text(terms: Mapping[str, Fraction | int]) -> str:
    return " + ".join(times(c, name) for name, c in terms.items() if c).replace("+ -", "- ")
