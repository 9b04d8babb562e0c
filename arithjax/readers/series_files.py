"""Reading a file that holds one q-series, once for every command."""

import itertools
import logging
import math
import re
from fractions import Fraction
from typing import NamedTuple

from arithjax.errors import InputError
from arithjax.rationals import MAX_COEFFICIENTS
from arithjax.readers.series_lists import parse_list
from arithjax.readers.series_sums import MAX_EXPONENT, Terms, parse_sum
from arithjax.readers.text import LineError, cleaned, line_at, naming, read_text

logger = logging.getLogger("arithjax")

_MAX_NUMBERS = 6 * MAX_COEFFICIENTS  # Exponents, indices and denominators count too.
_PROMPTS = re.compile(
    r"^[ \t]*(?:\?|gp ?>|sage:|>>>|In ?\[[0-9]+\]:=?|(?:cpu )?time =).*"  # What was typed.
    r"|^[ \t]*(?:%[0-9]+|Out\[[0-9]+\][/\w]*|\$*\\?[^\W\d][\w()\\{}]*)[ \t]*:?="  # Its name.
    r"|^[ \t]*\(\*.*\*\)",
    re.MULTILINE,
)
_FRACTION = re.compile(r"(?:Rational\[|Fraction\()\s*(-?[0-9]+),\s*([0-9]+)\s*[\])]")
_SERIES_DATA = re.compile(
    r"SeriesData\[[^,{]{1,200},\s*0,\s*\{([^{}]*)\}"
    r",\s*(-?[0-9]{1,9}),\s*(-?[0-9]{1,9}),\s*([1-9][0-9]{0,8})\s*\]"
)
_OEIS_TERMS = re.compile(r"^[ \t]*%([STUVWX]) (A[0-9]{6,7}) (.*)", re.MULTILINE)
_OEIS_PAGE = re.compile(r"^[-0-9, \t]+(?=\s{0,99}\(list; )", re.MULTILINE)
_POWER = re.compile(
    r"\b[^\W\d]\^|[0-9*/][^\W\deE]\b|\bO[(\[{]|\b[^\W\d](?:\*\*|[⁰¹²³⁴-⁹⁻])|[0-9][a-z]\^"
)
_WORD = re.compile(r"(?<![\\\w])(?![Ss]qrt)[a-zA-Z]{2}")


class SeriesFile(NamedTuple):
    """Σ coefficients[n]·q^(offset + n·step). Files often leave out a factor such as q^(1/24)."""

    coefficients: list[Fraction]
    offset: Fraction
    step: Fraction


def read_series_file(source: str) -> SeriesFile:
    """The contents of a path, or of standard input for "-"."""
    with naming(source):
        return parse_series(read_text(source))


def parse_series(text: str) -> SeriesFile:
    if next(itertools.islice(re.finditer("[0-9]+", text), _MAX_NUMBERS, None), None):
        raise _too_long()
    text = _PROMPTS.sub("", cleaned(text))
    text = _FRACTION.sub(lambda m: f"{m[1]}/{m[2]}" + "\n" * m[0].count("\n"), text)
    if "SeriesData" in text:
        return _in_steps(_series_data(text))
    if oeis := _oeis_terms(text):
        return _in_steps(parse_list(oeis))
    lines = text.split("\n")
    last = next((line for line in reversed(lines) if re.search("[0-9⁰¹²³⁴-⁹]", line)), "")
    if _POWER.search(last) and not re.search(r"[0-9],\s*-?[0-9]+,", last):
        return _in_steps(parse_sum(_without_titles(lines)))
    return _in_steps(parse_list(text))


def _series_data(text: str) -> Terms:
    """Mathematica's SeriesData[q, 0, {…}, first, order, denominator]."""
    match = _SERIES_DATA.search(text)
    if not match or text.count("SeriesData") > 1:
        raise LineError(
            line_at(text, text.rindex("SeriesData")),
            "expected one SeriesData[q, 0, {…}, …] with rational coefficients.",
        )
    first, order, denominator = map(int, match.groups()[1:])
    listed = parse_list("\n" * (line_at(text, match.start(1)) - 1) + f"[{match[1]}]").coefficients
    terms = {(first + n) / denominator: value for n, value in listed.items()}
    return Terms(terms, Fraction(order, denominator))


def _oeis_terms(text: str) -> str:
    """The terms of an OEIS entry or page as a list, on the line where they start."""
    if page := _OEIS_PAGE.search(text):
        return "\n" * (line_at(text, page.start()) - 1) + page[0]
    if not (found := list(_OEIS_TERMS.finditer(text))):
        return ""
    if other := next((match for match in found if match[2] != found[0][2]), None):
        raise LineError(line_at(text, other.start()), f"{other[2]} is a second entry. Give one.")
    chosen = [match for match in found if match[1] in "VWX"] or found  # Those have the signs.
    terms = "\n".join(match[3] for match in chosen)
    return "\n" * (line_at(text, chosen[0].start()) - 1) + f"[{terms}]"


def _without_titles(lines: list[str]) -> str:
    """A title has words, and unlike a mistyped series it has few powers and does not run on."""
    for index, line in enumerate(lines):
        if line.strip():
            if (
                not _WORD.search(line)
                or len(_POWER.findall(line)) > 2
                or line.rstrip()[-1] in "+-*"
            ):
                return "\n" * index + "\n".join(lines[index:])
            logger.info("Line %d is taken as a title.", index + 1)
    return "\n".join(lines)


def _in_steps(terms: Terms) -> SeriesFile:
    """Steps are of 1, or of the unit fraction that the non-zero terms need."""
    known = {e: c for e, c in terms.coefficients.items() if terms.order is None or e < terms.order}
    if not known:
        raise InputError("which holds no terms of a series. docs/series.md shows the layouts.")
    first, parts = min(known), 1
    for exponent in (e for e, c in known.items() if c):
        if (parts := math.lcm(parts, (exponent - first).denominator)) > MAX_EXPONENT:
            raise _too_long()
    end = max(known) + Fraction(1, parts) if terms.order is None else terms.order
    if (count := math.ceil((end - first) * parts)) > MAX_COEFFICIENTS:
        raise _too_long()
    coefficients = [known.get(first + Fraction(n, parts), Fraction(0)) for n in range(count)]
    return SeriesFile(coefficients, first, Fraction(1, parts))


def _too_long() -> InputError:
    return InputError(
        f"which spans over {MAX_COEFFICIENTS:,} coefficients, zeros included. Keep the first ones."
    )
