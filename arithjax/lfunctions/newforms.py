"""The newforms whose coefficients are all rational, from PARI's spaces of modular forms."""

from arithjax.errors import InputError, check_count
from arithjax.lfunctions.kind import MAX_WEIGHT
from arithjax.pari import pari
from arithjax.primes import first_primes

MAX_LEVEL = 10**5

# A rational form's character is real. With a nontrivial one the form has CM by it, so it is odd.
_CHARACTERS = "(k, N) -> if(k % 2, select(isfundamental, -divisors(N)), [1])"
# The eigenforms of degree 1 are the columns of a matrix, in the basis of the new space.
_TRACES = """(N, k, D, primes) -> my(space = mfinit([N, k, D], 0));
    my(forms = if(mfdim(space), mfsplit(space, 1)[1], []));
    if(#forms == 0, return([]));
    my(a = mfcoefs(space, vecmax(primes)) * forms);
    vecsort(vector(#forms, j, [a[p + 1, j] / a[2, j] | p <- primes]))"""
# Θ(1/t)/(tᵏ·Θ(t)) at t = 1.1, where Θ(t) = Σ a_n·exp(−2πnt/√N).
_SIGN = """(N, k, D, traces) -> my(
    factor_at = p -> 1 - traces[primepi(p)] * 'x + if(N % p, kronecker(D, p)) * p^(k - 1) * 'x^2,
    a = direuler(p = 2, prime(#traces), 1 / factor_at(p)),
    theta_at = t -> sum(n = 1, #a, a[n] * exp(-2 * Pi * n * t / sqrt(N))));
    theta_at(1 / 1.1) / (1.1^k * theta_at(1.1))"""
_SIGN_TOLERANCE = 1e-6  # With too few terms the ratio is not this near to ±1.


def rational_newforms(weight: int, level: int, num_primes: int) -> list[tuple[int, list[int]]]:
    """For each form, the discriminant D of its character (D/·), and a_p at the first primes.

    D is 1 in even weight, and negative in odd weight. The order is by |D|, and then by the a_p.

    >>> rational_newforms(12, 1, 3)
    [(1, [-24, 252, 4830])]
    >>> rational_newforms(3, 7, 5)
    [(-7, [-3, 0, 0, -7, -6])]
    """
    weight = check_count("weight", weight, 1, MAX_WEIGHT)
    level = check_count("level", level, 1, MAX_LEVEL)
    primes, traces = first_primes(num_primes).tolist(), pari()(_TRACES)
    return [
        (int(character), [int(a) for a in form])
        for character in pari()(_CHARACTERS)(weight, level)
        for form in traces(level, weight, character, primes)
    ]


def root_number(weight: int, level: int, character: int, traces: list[int]) -> int:
    """The sign of a rational newform's functional equation, from a_p up to about 10·√level.

    >>> root_number(2, 37, 1, rational_newforms(2, 37, 25)[0][1])
    -1
    """
    ratio = float(pari()(_SIGN)(level, weight, character, traces))
    if abs(abs(ratio) - 1) > _SIGN_TOLERANCE:
        raise InputError(f"These traces do not fix a root number at level {level}. Give more.")
    return round(ratio)
