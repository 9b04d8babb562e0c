"""The newforms whose coefficients are all rational, from PARI's spaces of modular forms."""

from arithjax.errors import check_count
from arithjax.pari import pari
from arithjax.primes import first_primes

MAX_WEIGHT = 24
MAX_LEVEL = 10**5

# A rational form's character is real. With a nontrivial one the form has CM by it, so it is odd.
_CHARACTERS = "(k, N) -> if(k % 2, select(isfundamental, -divisors(N)), [1])"
# The eigenforms of degree 1 are the columns of a matrix, in the basis of the new space.
_TRACES = """(N, k, D, primes) -> my(space = mfinit([N, k, D], 0));
    my(forms = if(mfdim(space), mfsplit(space, 1)[1], []));
    if(#forms == 0, return([]));
    my(a = mfcoefs(space, vecmax(primes)) * forms);
    vecsort(vector(#forms, j, [a[p + 1, j] / a[2, j] | p <- primes]))"""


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
