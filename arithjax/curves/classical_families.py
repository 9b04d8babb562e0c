"""Families on which no model is trained, so that they can test one. See ``families``."""

from random import Random

from arithjax.curves.families import Families, Model, any_whole
from arithjax.pari import pari


def washington(random: Random, digits: float) -> Model:
    """y² = x³ + tx² − (t + 3)x + 1, whose root number is always −1."""
    t = any_whole(random, (digits - 1) / 4)
    return [0, t, 0, -(t + 3), 1]


def three_points(random: Random, digits: float) -> Model:
    """y² = x³ − s²x + t², whose points at x = 0 and ±s usually give rank 2 or more."""
    s, t = any_whole(random, (digits - 1) / 6), any_whole(random, (digits - 2) / 4)
    return [0, 0, 0, -s * s, t * t]


def twists_with_a_point(random: Random, digits: float) -> Model:
    """The twist of y² = f(x) by d = v⁴·f(u/v), which has a point at x = u/v."""
    a, b = any_whole(random, 0.5), any_whole(random, 0.5)
    u, v = any_whole(random, (digits - 2) / 8), any_whole(random, (digits - 2) / 8)
    d = v * (u**3 + a * u * v**2 + b * v**3)
    return [0, 0, 0, a * d**2, b * d**3]


def edwards(random: Random, digits: float) -> Model:
    """y² = x(x + s²)(x + t²), whose torsion holds Z/2 × Z/4."""
    s, t = any_whole(random, (digits + 1) / 4), any_whole(random, (digits + 1) / 4)
    return [0, s * s + t * t, 0, (s * t) ** 2, 0]


def mestre(random: Random, digits: float) -> Model:
    """y² = r(x), where g² − r has eight whole roots and g is a quartic. The rank is often 7."""
    reach = round(4 + digits / 5)
    roots = random.sample(range(-reach, reach + 1), 8)
    return [int(a) for a in pari()(_MESTRE)(roots)]


_MESTRE = """roots -> my(f = vecprod(['x - root | root <- roots]),
    g = polrecip(truncate(sqrt(polrecip(f) + O('x^5))) + 'x^5) \\ 'x,
    r = (g^2 - f) * denominator(content(g^2 - f))^2, c = polcoef(r, 3));
    [0, polcoef(r, 2), 0, polcoef(r, 1) * c, polcoef(r, 0) * c^2]"""


def sieved(random: Random, digits: float) -> Model:
    """Of 300 curves, the one with the most points modulo the primes below 200, as in a search."""
    sizes = (digits - 1.2) / 3, (digits - 2) / 2
    models = [[0, 0, 1, *(any_whole(random, size) for size in sizes)] for _ in range(300)]
    return models[int(pari()(_RICHEST)(models)) - 1]


_RICHEST = """models -> my(best); vecmax(vector(#models, i, my(E = ellinit(models[i]));
    prodeuler(p = 2, 200, (p + 1 - ellap(E, p)) / p)), &best); best"""

CLASSICAL_FAMILIES: Families = {
    "washington": washington,
    "three_points": three_points,
    "twists_with_a_point": twists_with_a_point,
    "edwards": edwards,
    "mestre": mestre,
    "sieved": sieved,
}
