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

    def compressed(self) -> "Sample":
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


def make_sample(coefficients: list[Fraction], step: Fraction) -> Sample:
    """From the first non-zero coefficient on."""
    kept = list(itertools.dropwhile(lambda c: not c, coefficients))
    denominator = math.lcm(*(c.denominator for c in kept))
    whole = [c.numerator * (denominator // c.denominator) for c in kept]
    content = math.gcd(*whole) * (1 if whole[0] > 0 else -1)
    return Sample([term // content for term in whole], Fraction(content, denominator), step)
