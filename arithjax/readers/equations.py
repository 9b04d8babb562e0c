"""A Weierstrass equation in x and y as its coefficients. The text is parsed, never evaluated."""

import collections
import itertools
import re
from fractions import Fraction

from arithjax.errors import InputError
from arithjax.rationals import MAX_DIGITS
from arithjax.readers.text import MAX_NESTING

# The coefficient of each xⁱ·yʲ, by (i, j).
Polynomial = dict[tuple[int, int], int | Fraction]

_MONOMIALS = [(0, 2), (1, 1), (0, 1), (3, 0), (2, 0), (1, 0), (0, 0)]
_MAX_BITS = 4 * MAX_DIGITS
_DIGITS = f"[0-9]{{1,{MAX_DIGITS}}}"
_TOKEN = re.compile(rf"{_DIGITS}|\S")
_SPELLINGS = [
    (r"^elliptic curve defined by|over rational field$|^e\w* *:|\$|\\left|\\right|\\[()]", ""),
    (r"\\frac\{(\w+)\}\{(\w+)\}", r"(\1/\2)"),
    (r"\^\{([0-9]+)\}", r"^\1"),
    (r"\*\*", "^"),
    (r"\\cdot|·|×", "*"),
    ("==", "="),
    ("²", "^2"),
    ("³", "^3"),
]
# As Sage and PARI print an equation. It is read ten times faster than by the general parser.
_USUAL = re.compile(
    r"y\^2{0}{1} ?= ?x\^3{2}{3}(?: ?([+-]) ?({digits}))?".format(
        *(rf"(?: ?([+-]) ?(?:({_DIGITS})\*?)?{m})?" for m in (r"x\*?y", "y", r"x\^2", "x")),
        digits=_DIGITS,
    )
)


def is_equation(text: str) -> bool:
    """Whether the text is an equation with no letter but x and y."""
    return (
        "=" in text
        and "y" in text.lower()
        and bool(re.fullmatch(r"[-+*/^()=xy0-9.\s]*", _respelt(text)))
    )


def coefficients_of(equation: str) -> list[int | Fraction]:
    """[a1, a2, a3, a4, a6] of a curve that is isomorphic to the equation's.

    >>> [int(a) for a in coefficients_of("y² + y = x(x - 1)(x + 1)")]
    [0, 0, 1, -1, 0]
    """
    if usual := _USUAL.fullmatch(equation):
        parts = usual.groups()
        a1, a3, a2, a4, a6 = (
            int(sign + (size or "1")) if sign else 0
            for sign, size in zip(parts[::2], parts[1::2], strict=True)
        )
        return [a1, a2, a3, a4, a6]
    try:
        left, right = (_polynomial(side) for side in _respelt(equation).split("="))
        terms = _sum([left, _product({(0, 0): -1}, right)])
        if not {(0, 2), (3, 0)} <= set(terms) <= set(_MONOMIALS):
            raise ValueError
    except ValueError, ZeroDivisionError:
        raise InputError(
            f"{equation[:60]!r} is not a Weierstrass equation such as y^2 + y = x^3 - x/4. Write "
            "it in x and y, with whole numbers or fractions."
        ) from None
    _, b, c, d, e, f, g = (Fraction(terms.get(m, 0)) / terms[0, 2] for m in _MONOMIALS)
    # y² + bxy + cy + dx³ + ex² + fx + g = 0 becomes monic in X = −dx and Y = −dy.
    return [b, -e, -c * d, f * d, -g * d * d]


def _respelt(text: str) -> str:
    text = text.strip().lower()
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text


def _polynomial(text: str) -> Polynomial:
    tokens = ["", *reversed(_TOKEN.findall(text))]  # The next token is the last.
    found = _expression(tokens, 0)
    if tokens != [""]:
        raise ValueError
    return found


def _expression(tokens: list[str], depth: int) -> Polynomial:
    terms: list[Polynomial] = []
    while not terms or tokens[-1] in ("+", "-"):
        sign = 1
        while tokens[-1] in ("+", "-"):
            sign *= -1 if tokens.pop() == "-" else 1
        terms = [_sum([*terms, _product({(0, 0): sign}, _term(tokens, depth))])]
    return terms[0]


def _term(tokens: list[str], depth: int) -> Polynomial:
    term = _power(tokens, depth)
    while tokens[-1] in ("*", "/", "(", "x", "y"):
        operator = tokens.pop() if tokens[-1] in "*/" else "*"
        factor = _power(tokens, depth)
        if operator == "/":
            if set(factor) != {(0, 0)}:
                raise ValueError
            factor = {(0, 0): 1 / Fraction(factor[0, 0])}
        term = _product(term, factor)
    return term


def _power(tokens: list[str], depth: int) -> Polynomial:
    base: Polynomial
    match tokens.pop():
        case "(" if depth < MAX_NESTING:
            base = _expression(tokens, depth + 1)
            if tokens.pop() != ")":
                raise ValueError
        case "x" | "y" as letter:
            base = {(1, 0) if letter == "x" else (0, 1): 1}
        case digits:
            base = {(0, 0): int(digits)}
    if tokens[-1] != "^":
        return base
    tokens.pop()
    power: Polynomial = {(0, 0): 1}
    for bit in f"{int(tokens.pop()):b}":
        power = _product(_product(power, power), base if bit == "1" else {(0, 0): 1})
    return power


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    pairs = itertools.product(left.items(), right.items())
    return _sum([{(i + k, j + m): a * b} for ((i, j), a), ((k, m), b) in pairs])


def _sum(parts: list[Polynomial]) -> Polynomial:
    """It refuses a degree above 3 and a huge number, so that no text takes long."""
    total: Polynomial = collections.defaultdict(int)
    for monomial, value in (item for part in parts for item in part.items()):
        total[monomial] += value
        size = max(map(int.bit_length, total[monomial].as_integer_ratio()))
        if sum(monomial) > 3 or size > _MAX_BITS:
            raise ValueError
    return {monomial: value for monomial, value in total.items() if value}
