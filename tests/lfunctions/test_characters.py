import itertools
from fractions import Fraction

import numpy as np

from arithjax import character_values, first_primes, primitive_characters
from arithjax.lfunctions.characters import Character


def test_the_list_is_paris_primitive_characters_in_conrey_order(gp):
    is_primitive = gp(
        '(q, n) -> gcd(n, q) == 1 && type(znconreyconductor(znstar(q, 1), n)) == "t_INT"'
    )
    expected = [(q, n) for q in range(1, 65) for n in range(1, q + 1) if is_primitive(q, n)]
    assert primitive_characters(len(expected)) == expected


def test_values_are_paris(gp):
    for character in primitive_characters(760)[::7]:
        group = gp.znstar(character.modulus, 1)
        for n in (2, 3, 5, 7, 29, 97):
            turns = Fraction(str(gp.chareval(group, character.number, n)))
            assert character.turns(n) == (None if turns == -1 else turns)


def test_orthogonality():
    for modulus, group in itertools.groupby(primitive_characters(300), lambda c: c.modulus):
        turns = np.array([[c.turns(n) for n in range(modulus)] for c in group])
        units = [n for n in range(modulus) if turns[0, n] is not None]
        values = np.exp(2j * np.pi * turns[:, units].astype(float))
        np.testing.assert_allclose(
            values @ values.conj().T, len(units) * np.eye(len(values)), atol=1e-9
        )


def test_the_table_holds_each_characters_values_at_the_primes(gp):
    table, characters = character_values(50, 100), primitive_characters(100)
    primes = first_primes(50).tolist()
    assert (table[:, 0] == 1).all()
    assert table[0, characters.index(Character(5, 2))] == 1j
    assert table[:, 2].tolist() == [int(gp.kronecker(-4, p)) for p in primes]
    assert [c.is_real for c in characters] == (table.imag == 0).all(0).tolist()
    assert ((table == 0) == [[c.modulus % p == 0 for c in characters] for p in primes]).all()


def test_where_the_papers_sizes_end():
    assert [primitive_characters(n)[-1].modulus for n in (100, 200, 300)] == [23, 32, 41]
