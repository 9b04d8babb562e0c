"""Primitive Dirichlet characters with Conrey's labels, as the LMFDB names and orders them."""

import functools
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from arithjax.errors import check_count
from arithjax.primes import (
    conrey_generator,
    factorise,
    first_primes,
    powers_mod,
)

MAX_CHARACTERS = 10_000


class Character(NamedTuple):
    """The Conrey character χ_modulus(number, ·)."""

    modulus: int
    number: int

    @property
    def label(self) -> str:
        return f"{self.modulus}.{self.number}"

    @property
    def is_real(self) -> bool:
        return (self.number**2 - 1) % self.modulus == 0

    def turns(self, n: int) -> Fraction | None:
        """The t in [0, 1) with χ(n) = exp(2πit), or None where χ(n) = 0."""
        if math.gcd(n, self.modulus) > 1:
            return None
        total = Fraction(0)
        for p, exponent in factorise(self.modulus).items():
            orders, logs = _unit_group(p, exponent)
            pairs = zip(logs[self.number % p**exponent], logs[n % p**exponent], orders, strict=True)
            total += sum(Fraction(a * b, order) for a, b, order in pairs)
        return total % 1


def primitive_characters(num_characters: int) -> list[Character]:
    """The first primitive characters by modulus and then by number, the trivial one first.

    >>> [character.label for character in primitive_characters(7)]
    ['1.1', '3.2', '4.3', '5.2', '5.3', '5.4', '7.2']
    """
    num_characters = check_count("num_characters", num_characters, 1, MAX_CHARACTERS)
    return list(itertools.islice(_all_primitive_characters(), num_characters))


def character_values(num_primes: int, num_characters: int) -> np.ndarray:
    """χ(p) as complex128 (primes, characters). Parts equal to 0, ±½ or ±1 are exact."""
    primes = first_primes(num_primes)
    columns = []
    for character in primitive_characters(num_characters):
        residues, positions = np.unique(primes % character.modulus, return_inverse=True)
        values = [_root_of_unity(character.turns(n)) for n in residues.tolist()]
        columns.append(np.array(values, complex)[positions])
    return np.stack(columns, axis=1)


def _root_of_unity(turns: Fraction | None) -> complex:
    if turns is None:
        return 0
    parts = np.cos(math.tau * turns), np.sin(math.tau * turns)
    return complex(*(round(2 * x) / 2 if abs(2 * x - round(2 * x)) < 1e-12 else x for x in parts))


def _all_primitive_characters() -> Iterator[Character]:
    for modulus in itertools.count(1):
        factors = factorise(modulus).items()
        for number in range(1, modulus + 1):
            if math.gcd(number, modulus) == 1 and all(_is_primitive(number, *f) for f in factors):
                yield Character(modulus, number)


def _is_primitive(number: int, p: int, exponent: int) -> bool:
    """Whether the factor modulo p^exponent is non-trivial on the units ≡ 1 mod p^(exponent − 1)."""
    if exponent == 1 or p**exponent == 4:
        return number % p**exponent != 1
    _, logs = _unit_group(p, exponent)
    return logs[number % p**exponent][-1] % p != 0


@functools.cache
def _unit_group(p: int, exponent: int) -> tuple[tuple[int, ...], dict[int, tuple[int, ...]]]:
    """The orders of Conrey's generators modulo p^exponent, and each unit's logarithms."""
    modulus = p**exponent
    if p == 2:  # The generators are −1 and 5.
        order = max(modulus // 4, 1)
        fives = powers_mod(5, order, modulus).tolist()
        signed = itertools.product((1, 0), enumerate(fives))
        return (2, order), {(-1) ** sign * n % modulus: (sign, log) for sign, (log, n) in signed}
    order = modulus - modulus // p
    units = powers_mod(conrey_generator(p), order, modulus).tolist()
    return (order,), {n: (log,) for log, n in enumerate(units)}
