"""A user's coefficients, in the shapes that the methods read."""

import dataclasses
import functools
import itertools
import math
from fractions import Fraction

import numpy as np
from flint import fmpz, fmpz_poly, nmod_poly

# A prime below this fits in a machine word, and a non-zero number vanishes modulo it by chance
# about once in 2·10¹⁸.
LARGE_PRIME_BOUND = 2**61
# A form's denominators are bounded, or are growing powers of a few primes, so their least common
# multiple is near the largest. For unrelated ones its digits add up, and clearing them takes
# quadratic space. It may have twice the digits of the largest, and these bits for chance factors.
_SPARE_BITS = 256


@dataclasses.dataclass(frozen=True, eq=False)
class Sample:
    """factor·Σ terms[n]·xⁿ in x = q^scale, times an unknown power of q.

    The terms are whole and coprime, and the first is positive.
    """

    terms: list[int]
    factor: Fraction
    scale: Fraction

    def __len__(self) -> int:
        return len(self.terms)

    @functools.cached_property
    def stride(self) -> int:
        return math.gcd(*(n for n, term in enumerate(self.terms) if term)) or 1

    def compressed(self) -> Sample:
        """Without the zeros that lie between multiples of the stride."""
        return Sample(self.terms[:: self.stride], self.factor, self.scale * self.stride)

    def prime_below(self, bound: int) -> int:
        """The largest that does not divide the first term."""
        return next(p for p in range(bound - 1, 1, -1) if self.terms[0] % p and fmpz(p).is_prime())

    def modulo(self, prime: int) -> nmod_poly:
        return nmod_poly(fmpz_poly(self.terms), prime)

    @functools.cached_property
    def logs(self) -> np.ndarray:
        return np.array([math.log(abs(term)) if term else -math.inf for term in self.terms])

    @functools.cached_property
    def signs(self) -> np.ndarray:
        return np.array([(term > 0) - (term < 0) for term in self.terms])


def make_sample(coefficients: list[Fraction], step: Fraction) -> Sample | None:
    """From the first non-zero coefficient on, unless the denominators are unrelated."""
    kept = list(itertools.dropwhile(lambda c: not c, coefficients))
    most_bits = 2 * max(c.denominator for c in kept).bit_length() + _SPARE_BITS
    denominator, content = fmpz(1), fmpz(0)
    for c in reversed(kept):
        denominator, content = denominator.lcm(c.denominator), content.gcd(c.numerator)
        if denominator.bit_length() > most_bits:
            return None
    content *= 1 if kept[0] > 0 else -1
    terms = [int(c.numerator // content * (denominator // c.denominator)) for c in kept]
    return Sample(terms, Fraction(int(content), int(denominator)), step)
