"""Random curves of several kinds. A new kind is one function here, and one line in ``FAMILIES``.

Each function draws one integral model, which may be singular or not minimal. Its conductor is
roughly 10^digits, give or take a few digits.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from random import Random

from arithjax.curves.weierstrass import as_models, invariants
from arithjax.errors import InputError
from arithjax.pari import pari

Model = list[int]
Families = Mapping[str, Callable[[Random, float], Model]]


def by_height(random: Random, digits: float) -> Model:
    """Reduced models, uniformly among those whose a4³ and a6² are of the discriminant's size."""
    a1, a2, a3 = random.randint(0, 1), random.randint(-1, 1), random.randint(0, 1)
    return [a1, a2, a3, any_whole(random, (digits - 1.2) / 3), any_whole(random, (digits - 2) / 2)]


def short(random: Random, digits: float) -> Model:
    """y² = x³ + Ax + B, where one of A and B may be far smaller than the height allows."""
    share_of_a, share_of_b = random.choice([(1, 1), (1, random.random()), (random.random(), 1)])
    a, b = (
        any_whole(random, share_of_a * (digits - 1) / 3),
        any_whole(random, share_of_b * digits / 2.2),
    )
    return [0, 0, 0, a, b]


def twists(random: Random, digits: float) -> Model:
    """The quadratic twist by some d of a smaller curve, which has torsion half the time."""
    base_digits = random.uniform(1, min(digits, 8))
    a1, a2, a3, a4, a6 = random.choice([by_height, with_torsion])(random, base_digits)
    b2, b4, b6 = a1 * a1 + 4 * a2, a1 * a3 + 2 * a4, a3 * a3 + 4 * a6
    d = any_whole(random, (digits - base_digits) / 2)
    return [0, b2 * d, 0, 8 * b4 * d**2, 16 * b6 * d**3]


def with_torsion(random: Random, digits: float) -> Model:
    """A rational point of order 2 to 8, or all three of order 2."""
    order = random.choice(["2", "2", "2", "2×2", "2×2", "3", "3", "4", "5", "6", "7", "8"])
    if order == "2":
        return [0, any_whole(random, (digits - 1) / 4), 0, any_whole(random, (digits - 1) / 2), 0]
    if order == "2×2":
        a, b = any_whole(random, digits / 3), any_whole(random, digits / 3)
        return [0, a + b, 0, a * b, 0]
    if order == "3":
        return [any_whole(random, digits / 6), 0, any_whole(random, digits / 2), 0, 0]
    # The conductor divides a form in t with a linear factor for each cusp of X₁(order).
    cusps = {4: 3, 5: 4, 6: 4, 7: 6, 8: 6}[int(order)]
    t = Fraction(
        any_whole(random, (digits + 1) / cusps), any_whole(random, (digits + 1) / cusps) or 1
    )
    return tate_normal_form(int(order), t or Fraction(1))


def with_cm(random: Random, digits: float) -> Model:
    """y² = x³ + k, y² = x³ + kx, or y² = x³ − k²x, the curve of the congruent number k."""
    k = any_whole(random, (digits - 1) / 2)
    return random.choice([[0, 0, 0, 0, k], [0, 0, 0, k, 0], [0, 0, 0, -k * k, 0]])


def through_points(random: Random, digits: float) -> Model:
    """The Jacobian of a plane cubic through 2 to 9 rational points. Its rank is near their number.

    The cubics through the points form a lattice, and a small sum of its reduced basis is taken.
    The conductor is hard to foresee, so cubics are drawn until one has about the right size.
    """
    jacobian, most = pari()(_JACOBIAN), max(digits, 2)
    while True:
        count = random.randint(2, min(9, 2 + int(most / 2)))
        points = _in_general_position(random, count, reach=1 + most / 6 * random.random())
        size = 10 ** (most / 9 * random.random())
        multipliers = [round(random.gauss(0, size)) for _ in range(10)]
        *model, radical = (int(value) for value in jacobian(points, multipliers))
        if radical and abs(math.log10(radical) - most) < 1:
            return model


# A minimal model, and then about the product of its bad primes, which is 0 for a singular cubic.
_JACOBIAN = """(points, multipliers) -> my(
    monomials = P -> concat(vector(4, i, vector(5 - i, j, P[1]^(i-1) * P[2]^(j-1) * P[3]^(5-i-j)))),
    basis = matkerint(matconcat(apply(monomials, points)~)),
    cubic = monomials(['x, 'y, 1]) * basis * multipliers[1..#basis]~,
    E = if(poldegree(cubic, 'x) > 1 && poldegree(cubic, 'y) > 1, ellinit(ellfromeqn(cubic)), []));
    if(#E == 0, return([0]));
    E = ellminimalmodel(E);
    concat(E[1..5], vecprod(factor(abs(E.disc), 10^4)[, 1]))"""


def _in_general_position(random: Random, count: int, reach: float) -> list[list[int]]:
    """Points of the projective plane. Three on a line would be dependent on the cubic."""
    points, lines = [[1, 0, 0], [0, 1, 0]], [[0, 0, 1]]
    while len(points) < count:
        x, y, z = (round(random.uniform(-reach, reach)) for _ in range(3))
        if all(a * x + b * y + c * z for a, b, c in lines):
            lines += [[v * z - w * y, w * x - u * z, u * y - v * x] for u, v, w in points]
            points.append([x, y, z])
        else:
            reach *= 1.01  # A small box holds only so many.
    return points


def tate_normal_form(order: int, t: Fraction) -> Model:
    """y² + (1 − c)xy − by = x³ − bx², on which (0, 0) has the given order from 4 to 8."""
    b, c = {
        4: (t, Fraction(0)),
        5: (t, t),
        6: (t + t**2, t),
        7: (t**3 - t**2, t**2 - t),
        8: ((2 * t - 1) * (t - 1), (2 * t - 1) * (t - 1) / t),
    }[order]
    u = math.lcm(b.denominator, c.denominator)
    return [int((1 - c) * u), int(-b * u**2), int(-b * u**3), 0, 0]


FAMILIES: Families = {
    "by_height": by_height,
    "short": short,
    "twists": twists,
    "with_torsion": with_torsion,
    "with_cm": with_cm,
    "through_points": through_points,
}


def draw_curves(
    family: str, least_digits: float, most_digits: float, seed: int, families: Families = FAMILIES
) -> Iterator[Model]:
    """Endless nonsingular models, with ``digits`` uniform between the two. Some may recur."""
    random = Random(f"{family} {least_digits} {most_digits} {seed}")
    while True:
        model = families[family](random, random.uniform(least_digits, most_digits))
        try:
            invariants(as_models([model]))
        except InputError:
            continue
        yield model


def any_whole(random: Random, digits: float) -> int:
    """Uniform among those of size up to 10^digits."""
    bound = math.ceil(10**digits)
    return random.randint(-bound, bound)
