"""Random members of families of series whose weight is known, or that are known to have none."""

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction

import arithjax
from benchmarks.series_corpus import MOCK_THETA, Known, expanded

# Each takes a source of randomness, and gives a weight and a definition for series_corpus.
Family = Callable[[random.Random], tuple[Fraction | int | None, str]]


def _minimal_model(draw: random.Random) -> tuple[int, str]:
    """A character of the Virasoro algebra, by Rocha-Caridi's formula."""
    p, r = draw.choice([(p, r) for r in range(4, 12) for p in range(3, r) if math.gcd(p, r) == 1])
    a, b = draw.randint(1, p - 1), draw.randint(1, r - 1)
    term = f"q^(m * ({p * r} * m + {r * a - p * b})) - q^(({p} * m + {a}) * ({r} * m + {b}))"
    return 0, f"sum(m = -R, R, {term}) / H(1)"


def _affine_character(draw: random.Random) -> tuple[int, str]:
    """One of su(2) at a small level, by the Weyl–Kac formula."""
    h = draw.randint(3, 12)
    a = draw.randint(1, h - 1)
    return 0, f"sum(m = -R, R, ({a} + {2 * h} * m) * q^(m * ({a} + {h} * m))) / H(1)^3"


def _eisenstein(draw: random.Random) -> tuple[int, str]:
    """Σ χ(n/d)·dᵏ⁻¹, for a real character χ of the weight's parity."""
    modulus = draw.choice([-3, -4, 5, -7, 8, -11, 13, -19, -23, 29, -43, 53])
    k = 2 * draw.randint(1, 2) + (modulus < 0)
    return k, f"list(i -> sumdiv(i, d, kronecker({modulus}, i / d) * d^{k - 1}))"


def _lattice(draw: random.Random) -> tuple[Fraction, str]:
    """The theta series of a chain of vectors, which is positive definite."""
    rank = draw.randint(2, 5)
    norms = [2 * draw.randint(1, 4) for _ in range(rank)]
    gram = f"matdiagonal({norms}) + matrix({rank}, {rank}, i, j, abs(i - j) == 1)"
    return Fraction(rank, 2), f"lattice({gram})"


def _lattice_over_eta(draw: random.Random) -> tuple[Fraction, str]:
    (weight, theta), power = _lattice(draw), draw.choice([1, 2, 3, 4, 6, 8, 12, 24])
    return weight - Fraction(power, 2), f"{theta} / H(1)^{power}"


def _fricke_function(draw: random.Random) -> tuple[int, str]:
    """A weight 1 theta series over η(τ)η(pτ), as in the McKay–Thompson series of large order."""
    p = draw.choice([7, 11, 19, 23, 31, 43, 47, 59, 67, 71, 79])
    return 0, f"lattice([2, 1; 1, {(p + 1) // 2}]) / H(1) / H({p})"


def _newform(draw: random.Random) -> tuple[int, str]:
    return 2, f"curve({draw.choice(arithjax.cremona_curves(11, 300).ainvs.tolist())})"


def _eta_quotient(draw: random.Random) -> tuple[Fraction, str]:
    powers = {d: draw.choice([-3, -2, -1, 1, 2]) for d in [1, *draw.sample(range(2, 19), 2)]}
    return Fraction(sum(powers.values()), 2), " * ".join(f"H({d})^{r}" for d, r in powers.items())


def _derivative(draw: random.Random) -> tuple[Fraction, str]:
    """q·d/dq of a lattice's series, with Δ as a divisor before, after or not at all."""
    weight, theta = _lattice(draw)
    shapes = [(-10, "deriv({} / q / H(1)^24)"), (-10, "deriv({}) / H(1)^24"), (2, "deriv({})")]
    change, shape = draw.choice(shapes)
    return weight + change, shape.format(theta)


def _mock_theta(draw: random.Random) -> tuple[Fraction, str]:
    """One at q or at −q."""
    return Fraction(1, 2), f"subst({draw.choice(MOCK_THETA)[2]}, 'q, {draw.choice([1, -1])} * 'q)"


def _mixed_mock(draw: random.Random) -> tuple[Fraction, str]:
    (weight, mock), power = _mock_theta(draw), draw.choice([1, 2, 3, 6, 24])
    return weight - Fraction(power, 2), f"{mock} / H({draw.randint(1, 2)})^{power}"


def _nahm_sum(draw: random.Random) -> tuple[None, str]:
    """Σ q^(a·m² + b·m)/(q)ₘ, which Zagier showed to be modular for no a above 1."""
    return (
        None,
        f"sum(m = 0, R, q^({draw.randint(2, 4)} * m^2 + {draw.randint(0, 2)} * m) / P(q, q, m))",
    )


def _finite_product(draw: random.Random) -> tuple[None, str]:
    return None, f"1 / P(q, q, {draw.randint(5, 19)})^{draw.randint(1, 3)}"


def _with_a_factor(draw: random.Random) -> tuple[None, str]:
    """A modular form times (1 − qᵈ)^±1."""
    form = draw.choice([f"H(1)^-{draw.randint(1, 24)}", _minimal_model(draw)[1], "H(2) / H(1)^2"])
    return None, f"{form} * (1 - q^{draw.randint(1, 4)})^{draw.choice([-1, 1])}"


def _false_theta(draw: random.Random) -> tuple[None, str]:
    theta = f"sum(m = 0, R, (-1)^m * q^({draw.randint(1, 4)} * m * (m + 1) / 2))"
    return None, f"{theta} / H(1)^{draw.randint(1, 4)}"


def _wrong_parity(draw: random.Random) -> tuple[None, str]:
    """Σ σₖ(n)·qⁿ for even k, alone or over a power of η."""
    return None, f"list(i -> sigma(i, {draw.choice([0, 2, 4, 6])})) / H(1)^{draw.randint(0, 2)}"


def _asymmetric_parts(draw: random.Random) -> tuple[None, str]:
    """Partitions into parts of some classes, with 1 among them and −1 not."""
    modulus = draw.randint(5, 14)
    classes = [1, *draw.sample(range(2, modulus - 1), modulus // 2)]
    return None, f"prod(m = 1, M, (1 - q^m)^-#select(a -> a == m % {modulus}, {classes}))"


FAMILIES: dict[str, list[Family]] = {
    "modular": [
        _minimal_model,
        _affine_character,
        _eisenstein,
        _lattice,
        _lattice_over_eta,
        _fricke_function,
        _newform,
        _eta_quotient,
    ],
    "quasimodular": [_derivative],
    "mock": [_mock_theta],
    "mixed mock": [_mixed_mock],
    "neither": [
        _nahm_sum,
        _finite_product,
        _with_a_factor,
        _false_theta,
        _wrong_parity,
        _asymmetric_parts,
    ],
}


def drawn_series(seed: int, per_family: int, num_terms: int) -> Iterator[Known]:
    draw = random.Random(seed)
    for kind, families in FAMILIES.items():
        for family in families:
            for weight, definition in (family(draw) for _ in range(per_family)):
                known = None if weight is None else Fraction(weight)
                yield Known(definition, kind, known, expanded(definition, num_terms))
