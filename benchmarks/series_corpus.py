"""Series of known weight, built from their definitions in PARI, and series that have none."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from arithjax.pari import pari
from arithjax.rationals import as_rationals


class Known(NamedTuple):
    name: str
    kind: str
    weight: Fraction | None
    coefficients: list[Fraction]


_PRELUDE = """(n) -> my(q = 'q + O('q^(n + 3)), M = n + 3, R = sqrtint(2 * n) + 3,
    H = (d) -> eta('q^d + O('q^(M + d))), P = (a, b, m) -> prod(i = 0, m - 1, 1 - a * b^i, q^0),
    E = (k, d) -> subst(Ser(mfcoefs(mfEk(k), M), 'q), 'q, 'q^d) + O('q^M),
    lattice = (G) -> Ser(concat(1, 2 * Vec(qfrep(G, M, 1))), 'q),
    new = (N, k) -> Ser(mfcoefs(mfeigenbasis(mfinit([N, k], 0))[1], M), 'q),
    curve = (a) -> Ser(ellan(ellinit(a), M), 'q), list = (f) -> Ser(vector(M, i, f(i)), 'q));
    Vec({})[1..n]"""

# Each is a name, its weight, and its definition.
_MODULAR = [
    ("E6", "6", "E(6, 1)"),
    ("Leech lattice", "12", "E(4, 1)^3 - 720 * q * H(1)^24"),
    ("cusp form of weight 26", "26", "new(1, 26)"),
    ("cube root of j", "0", "E(4, 1) / H(1)^8"),
    ("j − 744", "0", "E(4, 1)^3 / H(1)^24 - 744 * q"),
    ("E4·E6/Δ", "-2", "E(4, 1) * E(6, 1) / H(1)^24"),
    ("E2/Δ", "-10", "E(2, 1) / H(1)^24"),
    ("E2·η^(−399)", "-395/2", "2 * E(2, 1) / H(1)^399"),
    ("E4′/Δ", "-6", "q * deriv(E(4, 1)) / H(1)^24"),
    ("n²·σ(n)", "6", "list(i -> i^2 * sigma(i))"),
    ("σ3(n)", "4", "list(i -> sigma(i, 3))"),
    ("sum of odd divisors", "2", "list(i -> sumdiv(i, d, d * (d % 2)))"),
    ("total parts of partitions", "3/2", "(1 - E(2, 1)) / H(1)"),
    ("A2 lattice", "1", "lattice([2, 1; 1, 2])"),
    ("A3 lattice", "3/2", "lattice([2, 1, 0; 1, 2, 1; 0, 1, 2])"),
    ("A4 lattice", "2", "lattice(matrix(4, 4, i, j, 1 + (i == j)))"),
    ("A5 lattice", "5/2", "lattice(matrix(5, 5, i, j, 1 + (i == j)))"),
    ("A6 lattice", "3", "lattice(matrix(6, 6, i, j, 1 + (i == j)))"),
    ("x² + xy + 6y²", "1", "lattice([2, 1; 1, 12])"),
    ("x² + 5y²", "1", "lattice([2, 0; 0, 10])"),
    ("x² + xy + 12y²", "1", "lattice([2, 1; 1, 24])"),
    ("x² + y² + 10z²", "3/2", "lattice(matdiagonal([2, 2, 20]))"),
    ("McKay–Thompson 2A", "0", "(H(1) / H(2))^24 + 4096 * q^2 * (H(2) / H(1))^24 + 24 * q"),
    ("McKay–Thompson 3A", "0", "(H(1) / H(3))^12 + 729 * q^2 * (H(3) / H(1))^12 + 12 * q"),
    ("McKay–Thompson 5B", "0", "(H(1) / H(5))^6 + 6 * q"),
    ("McKay–Thompson 6A", "0", "my(t = (H(2) * H(3) / H(1) / H(6))^12); t + q^2 / t - 12 * q"),
    ("McKay–Thompson 7A", "0", "(H(1) / H(7))^4 + 49 * q^2 * (H(7) / H(1))^4 + 4 * q"),
    ("McKay–Thompson 11A", "0", "(lattice([2, 1; 1, 6]) / H(1) / H(11))^2 - 6 * q"),
    ("McKay–Thompson 13A", "0", "(H(1) / H(13))^2 + 13 * q^2 * (H(13) / H(1))^2 + 2 * q"),
    ("Zagier's traces", "3/2", "H(1)^2 / H(2) * E(4, 4) / H(4)^6"),
    ("Cohen's H(2, n)", "5/2", "Ser(mfcoefs(mfEH(5/2), M), 'q)"),
    ("Cohen's H(5, n)", "11/2", "Ser(mfcoefs(mfEH(11/2), M), 'q)"),
    ("Cohen's H(3, n)/Δ(4τ)", "-17/2", "Ser(mfcoefs(mfEH(7/2), M), 'q) / H(4)^24"),
    ("Rogers–Ramanujan H", "0", "sum(m = 0, R, q^(m^2 + m) / P(q, q, m))"),
    ("Göllnitz–Gordon", "0", "sum(m = 0, R, q^(m^2) * P(-q, q^2, m) / P(q^2, q^2, m))"),
    ("overpartitions", "-1/2", "H(2) / H(1)^2"),
    ("7-cores", "3", "H(7)^7 / H(1)"),
    ("curve 17a", "2", "curve([1, -1, 1, -1, -14])"),
    ("curve 37a", "2", "curve([0, 0, 1, -1, 0])"),
    ("curve 49a", "2", "curve([1, -1, 0, -2, -1])"),
    ("curve 101a", "2", "curve([0, 1, 1, -1, -1])"),
    ("newform 7.4", "4", "new(7, 4)"),
    ("newform 2.14", "14", "new(2, 14)"),
    ("E2(τ)·η(τ)³/η(2τ)⁸", "-1/2", "E(2, 1) * H(1)^3 / H(2)^8"),
    ("E4(3τ)/(η(τ)⁵η(3τ)²)", "1/2", "E(4, 3) / H(1)^5 / H(3)^2"),
    ("θ3′", "5/2", "Ser(vector(M, i, if(issquare(i), i)), 'q)"),
]
MOCK_THETA = [
    ("f, order 3", "1/2", "sum(m = 0, R, q^(m^2) / P(-q, q, m)^2)"),
    ("φ, order 3", "1/2", "sum(m = 0, R, q^(m^2) / P(-q^2, q^2, m))"),
    ("ψ, order 3", "1/2", "sum(m = 1, R, q^(m^2) / P(q, q^2, m))"),
    ("ω, order 3", "1/2", "sum(m = 0, R, q^(2 * m^2 + 2 * m) / P(q, q^2, m + 1)^2)"),
    ("ν, order 3", "1/2", "sum(m = 0, R, q^(m^2 + m) / P(-q, q^2, m + 1))"),
    ("A, order 2", "1/2", "sum(m = 0, R, q^((m + 1)^2) * P(-q, q^2, m) / P(q, q^2, m + 1)^2)"),
    ("B, order 2", "1/2", "sum(m = 0, R, q^(m^2 + m) * P(-q^2, q^2, m) / P(q, q^2, m + 1)^2)"),
    ("μ, order 2", "1/2", "sum(m = 0, R, (-1)^m * q^(m^2) * P(q, q^2, m) / P(-q^2, q^2, m)^2)"),
    ("f0, order 5", "1/2", "sum(m = 0, R, q^(m^2) / P(-q, q, m))"),
    ("F0, order 5", "1/2", "sum(m = 0, R, q^(2 * m^2) / P(q, q^2, m))"),
    ("χ0, order 5", "1/2", "sum(m = 0, M, q^m / P(q^(m + 1), q, min(m, M - m)))"),
    ("ρ, order 6", "1/2", "sum(m = 0, R, q^((m^2 + m) / 2) * P(-q, q, m) / P(q, q^2, m + 1))"),
    ("F0, order 7", "1/2", "sum(m = 0, R, q^(m^2) / P(q^(m + 1), q, m))"),
    ("S0, order 8", "1/2", "sum(m = 0, R, q^(m^2) * P(-q, q^2, m) / P(-q^2, q^2, m))"),
    ("φ, order 10", "1/2", "sum(m = 0, R, q^((m^2 + m) / 2) / P(q, q^2, m + 1))"),
]
_MOCK = [
    *MOCK_THETA,
    ("Hurwitz H(n)", "3/2", "list(i -> qfbhclassno(i - 1))"),
    ("Hurwitz H(4n + 3)", "3/2", "list(i -> qfbhclassno(4 * i - 1))"),
    ("Hurwitz H(4n)", "3/2", "list(i -> qfbhclassno(4 * i - 4))"),
    ("Hurwitz H(n)/η⁶", "-3/2", "list(i -> qfbhclassno(4 * i - 1)) / H(1)^6"),
    ("Hurwitz H(4n)/Δ", "-21/2", "list(i -> qfbhclassno(4 * i - 4)) / H(1)^24"),
]
_NEITHER = [
    ("primes", "", "list(prime)"),
    ("plane partitions", "", "prod(m = 1, M, (1 - q^m)^-m)"),
    ("Catalan numbers", "", "list(i -> binomial(2 * i, i) / (i + 1))"),
    ("Fibonacci numbers", "", "list(fibonacci)"),
    ("factorials", "", "list(i -> i!)"),
    ("squares", "", "list(i -> i^2)"),
    ("Euler's φ", "", "list(eulerphi)"),
    ("number of divisors", "", "list(numdiv)"),
    ("σ2(n)", "", "list(i -> sigma(i, 2))"),
    ("Möbius", "", "list(moebius)"),
    ("parts 1 mod 3", "", "prod(m = 0, M, 1 / (1 - q^(3 * m + 1)))"),
    ("square parts", "", "prod(m = 1, R, 1 / (1 - q^(m^2)))"),
    ("prime parts", "", "prod(m = 1, M, 1 / (1 - q^prime(m)))"),
    ("at most 6 parts", "", "1 / P(q, q, 6)"),
    ("Apéry numbers", "", "list(i -> sum(j = 0, i, binomial(i, j)^2 * binomial(i + j, j)))"),
    ("sums of partition numbers", "", "1 / H(1) / (1 - q)"),
]


def expanded(definition: str, num_terms: int) -> list[Fraction]:
    return as_rationals(pari()(_PRELUDE.format(f"(() -> {definition})()"))(num_terms))


def known_series(num_terms: int) -> Iterator[Known]:
    for kind, entries in (("modular", _MODULAR), ("mock", _MOCK), ("neither", _NEITHER)):
        for name, weight, definition in entries:
            coefficients = expanded(definition, num_terms)
            yield Known(name, kind, Fraction(weight) if weight else None, coefficients)
