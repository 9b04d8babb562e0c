"""A series written as a sum of powers, as PARI, Sage, Mathematica or LaTeX print it.

    sum = product {± product}      product = power {[* or /] power}      power = atom [^ exponent]

Only a single term may multiply or divide a sum, so the work is bounded by the text's length.
"""

import functools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NoReturn

from arithjax.rationals import MAX_COEFFICIENTS, MAX_DIGITS
from arithjax.readers import series_terms
from arithjax.readers.series_terms import Terms
from arithjax.readers.text import MAX_NESTING, LineError, line_at

MAX_EXPONENT = 10**9

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_AS_DIGITS = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_SPELLINGS = {
    r"\*\*": "^",
    r"[·×⋅]|\\(?:cdot|times)(?![a-z])|\\\*": "*",
    r"\\over(?![a-z])": "/",
    r"\\[dt]?frac ?([0-9])([0-9])": r"(\1/\2)",
    r"\\[dt]frac": r"\\frac",
    r"\\\\|\$": " ",
    r"(?<=[0-9.]) E(?=-?[0-9])": "E",
}
_TOKEN = re.compile(
    r"[0-9]+(?:[.,][0-9]+)*(?:\.(?=[ *]+\w))?(?:[eE][+-]?[0-9]+)?|\.\.\.|\\?[^\W\d]\w*|\S"
)
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ROOTS = ("sqrt", "Sqrt", r"\sqrt")
_OPENS_A_FACTOR = ("(", "{", r"\sqrt", r"\frac")
_END = ""
_MAX_BITS = int(2 * 3.33 * MAX_DIGITS)


def split_sums(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    """One sum, or each of a list of them in brackets, with its line."""
    comma = r",(?![0-9]{3}(?![0-9]))"
    inside = re.fullmatch(r"(\s*)[\[{(](.*)[\]})][~;\s]*", text, re.DOTALL)
    is_list = inside and (text.lstrip()[0] == "[" or re.search(comma, text))
    for part in re.split(comma, inside[1] + inside[2]) if inside and is_list else [text]:
        yield first_line, part
        first_line += part.count("\n")


def parse_sum(text: str, first_line: int, exact: bool) -> Terms:
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    text = re.sub(f"[{_SUPERSCRIPTS}]+", lambda m: f"^({m[0].translate(_AS_DIGITS)})", text)
    parser = _Parser(text.rstrip().removesuffix(";").rstrip(","), first_line, exact)
    terms = parser.sum(depth=0)
    parser.accept(".")
    if parser.token != _END:
        parser.refuse(f"{parser.token[:20]!r} cannot stand here. Give an expanded series.")
    return terms


class _Parser:
    def __init__(self, text: str, first_line: int, exact: bool) -> None:
        self._text, self._first_line, self._exact = text, first_line, exact
        self._matches, self._position, self.token = _TOKEN.finditer(text), 0, _END
        self._variable, self._is_in_exponent = "", False
        self._take()

    def refuse(self, problem: str) -> NoReturn:
        raise LineError(self._first_line + line_at(self._text, self._position) - 1, problem)

    def accept(self, *tokens: str) -> str:
        return self._take() if self.token in tokens else ""

    def sum(self, depth: int) -> Terms:
        if depth > MAX_NESTING:
            self.refuse(f"brackets are nested more than {MAX_NESTING} deep.")
        total, sign = Terms({}), self.accept("+", "-") or "+"
        while sign and not self.accept("..."):
            if self.accept("-"):
                sign = "+" if sign == "-" else "-"
            terms = self._product(depth)
            for exponent, value in terms.coefficients.items():
                if exponent in total.coefficients:
                    self.refuse(f"the power {exponent} occurs twice. Check the exponents.")
                total.coefficients[exponent] = value if sign == "+" else -value
            if len(total.coefficients) > MAX_COEFFICIENTS:
                self.refuse(f"the sum has over {MAX_COEFFICIENTS:,} terms. Keep the first ones.")
            orders = [order for order in (total.order, terms.order) if order is not None]
            total.order, sign = min(orders, default=None), self.accept("+", "-")
        # An O-term after the dots says nothing of the terms that they hide.
        if sign and self.accept("+", "-") and self._product(depth).coefficients:
            self.refuse("terms are left out at the dots. Keep only those before them.")
        self.accept("...")
        return total

    def _take(self) -> str:
        taken, match = self.token, next(self._matches, None)
        self.token, self._position = (match[0], match.start()) if match else (_END, self._position)
        return taken

    def _product(self, depth: int) -> Terms:
        factors = [self._power(depth)]
        while True:
            if self.accept("/"):
                factors.append(self._inverse(self._power(depth)))
            elif self.accept("*") or self.token in _OPENS_A_FACTOR or self.token[:1].isalpha():
                factors.append(self._power(depth))
            elif self.token[:1].isdigit():
                self.refuse(
                    f"a sign is missing before {self.token[:20]}, or a number has a space. If a "
                    "second series starts here, put a name and = before it."
                )
            else:  # A sum comes last, so that its terms are multiplied once.
                factors.sort(key=lambda terms: len(terms.coefficients))
                return functools.reduce(self._times, factors)

    def _power(self, depth: int) -> Terms:
        base = self._atom(depth)
        if not self.accept("^"):
            return base
        sign, is_bare = (-1 if self.accept("+", "-") == "-" else 1), self.token not in _CLOSING
        self._is_in_exponent = True
        zero, value = self._single(self._atom(depth))
        self._is_in_exponent = False
        if is_bare and value == 1 and self.token == "/":
            self.refuse("a power such as q^1/24 is ambiguous. Write q^(1/24), or q/24.")
        if zero:
            self.refuse("an exponent must be a number.")
        return self._raised(base, sign * value)

    def _atom(self, depth: int) -> Terms:
        token = self.token
        if token in _CLOSING:
            return self._bracketed(depth)
        if "0" <= token[:1] <= "9":
            return _constant(self._number())
        if self.accept(*_ROOTS):
            has_degree = token == r"\sqrt" and self.token == "["
            degree = self._bracketed(depth) if has_degree else _constant(Fraction(2))
            return self._raised(self._bracketed(depth), self._single(self._inverse(degree))[1])
        if self.accept(r"\frac"):
            return self._times(self._bracketed(depth), self._inverse(self._bracketed(depth)))
        if self.accept("O"):
            return Terms({}, self._single(self._bracketed(depth))[0])
        self._variable = self._variable or token
        if len(token) > 1 or not token.isalpha() or token != self._variable:
            found = repr(token[:20]) if token else "the end of the text"
            self.refuse(f"{found} stands where a term belongs. Give a series in one variable.")
        self._take()
        return Terms({Fraction(1): Fraction(1)})

    def _bracketed(self, depth: int) -> Terms:
        opening = self.accept(*_CLOSING) or self.refuse("a bracket is missing.")
        terms = self.sum(depth + 1)
        if not self.accept(_CLOSING[opening]):
            self.refuse(f"the bracket {opening} is never closed.")
        return terms

    def _number(self) -> Fraction:
        if self._is_in_exponent:
            value = series_terms.exponent(self.token)
        else:
            value = series_terms.coefficient(self.token, exact=self._exact)
        if value is None:
            self.refuse(series_terms.no_coefficient(self.token))
        self._take()
        return value

    def _single(self, terms: Terms) -> tuple[Fraction, Fraction]:
        if len(terms.coefficients) != 1 or terms.order is not None:
            self.refuse("this is a product, quotient or power of sums. Expand it first.")
        return next(iter(terms.coefficients.items()))

    def _inverse(self, terms: Terms) -> Terms:
        exponent, value = self._single(terms)
        return Terms({-exponent: 1 / (value or self.refuse("there is a division by 0."))})

    def _times(self, left: Terms, right: Terms) -> Terms:
        if len(left.coefficients) != 1 or left.order is not None:
            left, right = right, left
        shift, factor = self._single(left)
        product = {self._exponent(e + shift): c * factor for e, c in right.coefficients.items()}
        if any(max(abs(c.numerator), c.denominator) >> _MAX_BITS for c in product.values()):
            self.refuse(f"a coefficient has far more than {MAX_DIGITS:,} digits.")
        return Terms(product, None if right.order is None else self._exponent(right.order + shift))

    def _raised(self, base: Terms, power: Fraction) -> Terms:
        if base.order is not None and not base.coefficients:  # Mathematica's O[q]^n
            return Terms({}, self._exponent(base.order * power))
        exponent, value = self._single(base)
        if value != 1:
            self.refuse("only the variable may have a power. Write each coefficient in full.")
        return Terms({self._exponent(exponent * power): value})

    def _exponent(self, exponent: Fraction) -> Fraction:
        if max(abs(exponent.numerator), exponent.denominator) > MAX_EXPONENT:
            self.refuse(f"an exponent, or its denominator, is above {MAX_EXPONENT:,}.")
        return exponent


def _constant(value: Fraction) -> Terms:
    return Terms({Fraction(0): value})
