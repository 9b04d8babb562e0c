"""The spaces of modular and quasimodular forms that are searched, and their bases."""

import functools
import json
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpq_poly, fmpz, fmpz_mat

from arithjax.pari import pari
from arithjax.qseries.eisenstein import eisenstein

# The limits on the search are all choices: higher ones cover more forms, but PARI takes longer to
# build the spaces, and a series with no formula waits for all of them.
MAX_LEVEL = 36
# The largest Sturm bound searched. Each entry covers the levels above the previous key, up to its
# own.
_STURM_BOUNDS = {1: 8, 2: 7, 3: 8, 4: 10, 12: 16, MAX_LEVEL: 12}
_HALF_INTEGRAL_STURM_BOUNDS = {4: 7, 8: 10, 16: 9, MAX_LEVEL: 6}
_MAX_QUASIMODULAR_LEVEL = 4
_MAX_QUASIMODULAR_DIMENSION = 30
_MAX_QUASIMODULAR_WEIGHT = 14  # Above level 1.
_SPARE_TERMS = 12  # Terms past those that fix a form. A choice: more screen better, and cost more.

# Each form as [numerators, denominator], which PARI prints as valid JSON.
_BASIS = """(N, k, D, n) -> my(M = mfinit([N, k, D], 4));
    my(forms = if(mfdim(M), Vec(mfcoefs(M, n - 1)), []));
    Str([[Vec(c) * denominator(c), denominator(c)] | c <- forms])"""


class Space(NamedTuple):
    """Polynomials in E₂ of degree up to ``depth`` over the forms on Γ₀(level) with character (D/·).

    With ``lacks_constant``, each form has its constant term taken off, as lists of σₖ(n) do.
    """

    level: int
    weight: Fraction
    discriminant: int = 1
    depth: int = 0
    lacks_constant: bool = False

    @property
    def sturm_bound(self) -> Fraction:
        """Unless the depth is positive, a form is fixed by its terms up to this power."""
        return self.weight * _index(self.level) / 12

    @property
    def layers(self) -> list[Space]:
        """The modular spaces that multiply 1, E₂, E₂², …"""
        weights = (self.weight - 2 * j for j in range(self.depth + 1))
        return [Space(self.level, weight, self.discriminant) for weight in weights]

    @property
    def name(self) -> str:
        character = f", ({self.discriminant}/.)" if self.discriminant != 1 else ""
        parts = [f"M_{layer.weight}(Gamma0({self.level}){character})" for layer in self.layers]
        return " + ".join(f"E2^{j}*{part}" if j > 0 else part for j, part in enumerate(parts))


class Echelon(NamedTuple):
    """The first terms of a basis: row i has ``denominator`` at pivots[i], and 0 at the others."""

    rows: np.ndarray
    denominator: int
    pivots: list[int]


def spaces_of_level(level: int) -> list[Space]:
    """The smallest first."""
    limit, half_limit = (
        next(bound for top, bound in bounds.items() if level <= top)
        for bounds in (_STURM_BOUNDS, _HALF_INTEGRAL_STURM_BOUNDS)
    )
    unit = Space(level, Fraction(1)).sturm_bound
    weights = [Fraction(k) for k in range(1, int(limit / unit) + 1)]
    weights += [Fraction(k, 2) for k in range(1, int(2 * half_limit / unit) + 1, 2)]
    found = [space for weight in sorted(weights) for space in with_characters(level, weight)]
    if level <= _MAX_QUASIMODULAR_LEVEL:
        found += sorted(_quasimodular(found), key=_rough_dimension)
    return found


def with_characters(level: int, weight: Fraction) -> list[Space]:
    """A space for each real character that suits the weight."""
    if weight.denominator == 2 and level % 4:
        return []
    sign = -1 if weight % 2 == 1 else 1
    sizes = (size for size in range(1, level + 1) if level % size == 0)
    return [Space(level, weight, sign * d) for d in sizes if _is_fundamental(sign * d)]


def monomials(space: Space) -> list[tuple[int, int, int]]:
    """At level 1, the powers of E₂, E₄ and E₆ in each element of the basis."""
    return [
        (j, (int(layer.weight) - 6 * b) // 4, b)
        for j, layer in enumerate(space.layers)
        for b in range(int(layer.weight) // 6 + 1)
        if (layer.weight - 6 * b) % 4 == 0
    ]


def basis(space: Space, num_terms: int) -> list[fmpq_poly]:
    if space.level == 1:
        e2, e4, e6 = (_eisenstein(k, num_terms) for k in (2, 4, 6))
        forms = [(e2**j * e4**a * e6**b).polynomial for j, a, b in monomials(space)]
    else:
        forms = [
            form.mul_low((_eisenstein(2, num_terms) ** j).polynomial, num_terms) if j else form
            for j, layer in enumerate(space.layers)
            for form in _from_pari(layer, num_terms)
        ]
    return [form - form[0] for form in forms] if space.lacks_constant else forms


@functools.lru_cache(maxsize=4096)
def echelon(space: Space) -> Echelon:
    """Enough terms to fix a form, and a dozen more."""
    needed = _rough_dimension(space) if space.depth else space.sturm_bound + 1
    # Few distinct lengths, so that a layer's basis is shared.
    length = _SPARE_TERMS * (math.ceil(needed / _SPARE_TERMS) + 1)
    entries = [c for form in basis(space, length) for c in _padded(form, length)]
    reduced, denominator, rank = fmpz_mat(len(entries) // length, length, entries).rref()
    rows = np.array([int(c) for c in reduced.entries()[: rank * length]], object).reshape(
        -1, length
    )
    return Echelon(rows, int(denominator), (rows != 0).argmax(1).tolist())


@functools.lru_cache(maxsize=256)
def _index(level: int) -> int:
    """That of Γ₀(level) in SL₂(ℤ)."""
    return math.prod(int(p + 1) * int(p) ** (e - 1) for p, e in fmpz(level).factor())


def _padded(form: fmpq_poly, length: int) -> list[fmpz]:
    return (form.numer().coeffs() + [fmpz(0)] * length)[:length]


def _quasimodular(modular: list[Space]) -> Iterator[Space]:
    for space in modular:
        if space.level > 1 and space.weight > _MAX_QUASIMODULAR_WEIGHT:
            continue
        full = int(space.weight // 2)
        for depth in {1, 2, full} - {0}:
            deeper = space._replace(depth=depth)
            if depth <= full and _rough_dimension(deeper) <= _MAX_QUASIMODULAR_DIMENSION:
                yield deeper


def _rough_dimension(space: Space) -> int:
    return sum(int(layer.sturm_bound) + 1 for layer in space.layers)


def _is_fundamental(d: int) -> bool:
    core = d if d % 4 == 1 else d // 4 if d % 16 in (8, 12) else 0
    return core != 0 and fmpz(abs(core)).moebius_mu() != 0


_eisenstein = functools.lru_cache(maxsize=32)(eisenstein)


@functools.lru_cache(maxsize=256)
def _from_pari(space: Space, num_terms: int) -> list[fmpq_poly]:
    if not space.weight:
        return [fmpq_poly([1])]
    weight = pari()(int(2 * space.weight)) / 2
    columns = pari()(_BASIS)(space.level, weight, space.discriminant, num_terms)
    return [fmpq_poly(*column) for column in json.loads(str(columns))]
