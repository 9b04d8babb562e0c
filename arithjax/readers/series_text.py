"""A file's text in plain spelling, cut into the statements that each hold a series or a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from arithjax.readers.text import LineError, cleaned, line_at

_GAP = r"(?:[\u00a0\u2009\u202f~]|\\,|\{,\})"  # What typesetters put between thousands.
_WITH_GAPS = re.compile(rf"(?<![0-9])[0-9]+(?:{_GAP}[0-9]+)+")
_THOUSANDS = re.compile(rf"[1-9][0-9]{{0,2}}(?:{_GAP}[0-9]{{3}})+")
_CONTINUED = re.compile(r"^(?:.*(?<!\\)\\\n)+.*", re.MULTILINE)  # It may cut a number in two.
_SERIES_DATA = re.compile(
    r"SeriesData\[(?:[\w$]{1,99}`)?(\w{1,99}),(\s*)0,(\s*)\{([^{}]*)\}"
    r"(,\s*(-?[0-9]{1,9}),\s*(-?[0-9]{1,9}),\s*([1-9][0-9]{0,8})\s*\])"
)
_SPELLINGS = {
    r"\$\.1\b": "q",  # Magma's variable, where it has no name.
    r"(?m)^[ \t]*\|[-:| ]+$|(?<!<)\|(?!>)|\\(?:hline|toprule|midrule|bottomrule)": " ",
    r"(?m)^[ \t]*(?:\?|gp ?>|sage:|>>>|In ?\[[0-9]+\]:=?|(?:cpu )?time =).*": "",  # Was typed.
    r"(?m)^[ \t]*(?:\(\*.*\*\)|%[ \t].*|(?:Name: .*|Length: .*)?dtype: .*)": "",
    r"(?m)(?<=[^\s,;])[ \t]{1,99}(?:#|//|\\\\(?= [a-zA-Z]{2})) .*": "",
    r"(?:Rational[\[(]|Fraction\(|fmpq\()(\s*-?[0-9]+),(\s*)([0-9]+\s*)[\])]": r"\2\1/\3",
    r"np\.(?:int|float)[0-9]+\(([^()]{1,40})\)": r"\1",
    r"(?m)^([ \t]*)[a-zA-Z](?:\(|\[|_\{?)(-?[0-9]+)[)\]}]?[ \t]*=(?=[ \t]*\S+[ \t]*$)": r"\2 ",
    r"\\(?:begin|end|label|tag)\{[^{}]{0,99}\}|\\(?:nonumber|notag|q?quad|displaystyle)\b": " ",
    r"\\(?:left|right|[Bb]igg?[lr]?)(?![a-z])\.?|\\[,;! ()\[\]]|\$(?!\w*`)|&": " ",
    r"…|⋯|\\[lc]?dots[bc]?\b": "...",
    r"\\mathcal ?\{O\}|\\mathcal O|𝒪|\bOrder(?=\()": "O",
}
_POWER = re.compile(
    r"\b[^\W\d]\^|[0-9*/][^\W\deE]\b|\bO[(\[{]|\b[^\W\d](?:\*\*|[⁰¹²³⁴-⁹⁻])|[0-9][a-z]\^"
)
_WORD = re.compile(r"(?<![\\\w])(?![Ss]qrt)[a-zA-Z]{2}")
_LISTED = re.compile(r"[0-9][\"']?[,;\t]\s*[\"']?-?[0-9./]+[\"']?[,;\t]|[\[{(] *-?[0-9]+,.*[\]})]")
_NAMED = re.compile(r"([^=:]{0,200}(?:=[^=:]{0,200}){0,3})(?::=|=|:(?=\s|$))")
_SUM_END = re.compile(r"(?:\bO[(\[{].{0,40}|[+-]\s*\.\.\.[\s)]*)[,;.]?$|[0-9],[-0-9/ ]+,\s*\.\.\.$")


class Statement(NamedTuple):
    name: str
    line: int
    text: str


def plain_text(text: str) -> str:
    """Each line stays where it was, so that a message can name it."""
    if all(_THOUSANDS.fullmatch(number) for number in _WITH_GAPS.findall(text)):
        text = _WITH_GAPS.sub(lambda m: re.sub(_GAP, "", m[0]), text)
    text = _CONTINUED.sub(lambda m: m[0].replace("\\\n", "") + "\n" * m[0].count("\n"), text)
    # Two backslashes break a line of LaTeX before or after a sign, and else open PARI's comment.
    text = re.sub(r"(?m)\\\\(?:\[\w+\])?(?=[ \t&]*(?:[+-]|$))|(?<=[+-])[ \t]?\\\\", " ", text)
    text = cleaned(text)
    for pattern, spelling in _SPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    text = _SERIES_DATA.sub(_as_sum, text)
    if "SeriesData" in text:
        raise LineError(
            line_at(text, text.index("SeriesData")),
            "expected SeriesData[q, 0, {…}, …] with rational coefficients.",
        )
    return text


def refuse_separators(text: str, first_line: int) -> None:
    """In a list, 3,200 or 1 073 720 would pass for several coefficients."""
    has_spaced_commas = re.search(r"[0-9], +-?[0-9]", text)
    pattern = r"[0-9],[0-9]{3}\b" if has_spaced_commas else r"[0-9][ ,]0[0-9]{2}(?![0-9.])"
    if mark := re.search(pattern, text):
        raise LineError(
            first_line + line_at(text, mark.start()) - 1,
            f"a {'comma' if ',' in mark[0] else 'space'} may part thousands in {mark[0]!r}. Write "
            "each number without separators, and put a space after each comma.",
        )


def statements(text: str) -> Iterator[Statement]:
    """One starts at a name such as ``f =``, or after a list or a sum that has plainly ended."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    name, kept, depth = "", dict[int, str](), 0
    for (number, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
        goes_on = following.lstrip().startswith(("+", "*", "/", "- "))
        if not depth and (named := _named(line, goes_on)):
            yield from _statement(name, kept)
            (name, line), kept = named, {}
        kept[number] = line
        depth = max(0, depth + _depth(line))
        end = line.rstrip()[-200:]
        is_list = end.rstrip(",;~").endswith(("]", "}", ")")) and not _POWER.search(line)
        if not depth and not goes_on and (_SUM_END.search(end) or (is_list and _is_listed(kept))):
            yield from _statement(name, kept)
            name, kept = "", {}
    yield from _statement(name, kept)


def is_sum(text: str) -> bool:
    lines = (line for line in reversed(text.split("\n")) if re.search("[0-9⁰¹²³⁴-⁹]", line))
    last = next(lines, "")
    has_power = _POWER.search(text if last.lstrip().startswith(("+ ", "- ")) else last)
    return bool(has_power) and not re.search(r"[0-9][,;\t]\s*-?[0-9]+[,;\t]", last)


def without_titles(text: str) -> tuple[str, list[int]]:
    """With the titles left blank, and their places."""
    lines, places = text.split("\n"), []
    for index, line in enumerate(lines):
        if line.strip() and not _is_title(line):
            break
        if line.strip():
            lines[index] = ""
            places.append(index)
    return "\n".join(lines), places


def _as_sum(match: re.Match[str]) -> str:
    """Mathematica's SeriesData[q, 0, {…}, first, order, denominator], on as many lines."""
    first, order, denominator = map(int, match.group(6, 7, 8))
    listed = enumerate(match[4].split(","), first)
    terms = "".join(f"({entry})*q^({n}/{denominator}) + " for n, entry in listed)
    breaks = "\n" * match[5].count("\n")
    return f"({match[2]}{match[3]}{terms}{breaks}O(q^({order}/{denominator})))"


def _is_title(line: str) -> bool:
    """It has words, and unlike a mistyped series it has few terms and does not run on."""
    has_terms = len(_POWER.findall(line)) > 2 or _LISTED.search(line) or _depth(line) > 0
    return bool(_WORD.search(line)) and not has_terms and line.rstrip()[-1] not in "+-*"


def _named(line: str, goes_on: bool) -> tuple[str, str] | None:
    """The name and the rest of ``f = 1 + …``, but not of ``weight = 12`` or a table's row."""
    if not (match := _NAMED.match(line)):
        return None
    name, rest = match[1].strip(), line[match.end() :]
    outside_brackets = re.sub(r"\([^()]*\)|\{[^{}]*\}", "", name)
    if _depth(name) or re.search(r"[,;\t]|\.\.\.|^[-0-9./\"]+$", outside_brackets):
        return None
    is_one_number = re.fullmatch(r"\s*[-+0-9./:]+[\s;]*", rest) and not goes_on
    is_named = not (len(_POWER.findall(name)) > 2 or is_one_number or _is_title(rest))
    return (name, rest) if is_named else None


def _is_listed(kept: dict[int, str]) -> bool:
    """Whether the statement ends in a list, and not in a name such as a(n) or a sum's term."""
    last = next(reversed(kept.values()))
    return bool(re.search(r"[0-9.\"'][\s,]*[\]})]+[,;~\s]*$|^\s*[\]})]", last[-60:])) and not (
        re.search(r"\w[({][^,]{0,20}$", last[-60:]) or _is_title(last)
    )


def _statement(name: str, kept: dict[int, str]) -> Iterator[Statement]:
    if kept:
        first, last = min(kept), max(kept)
        yield Statement(name, first, "\n".join(kept.get(n, "") for n in range(first, last + 1)))


def _depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))
