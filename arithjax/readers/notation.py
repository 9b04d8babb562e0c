"""The notations of Python, Sage, GP and Magma, rewritten with plain brackets and quotes."""

import re

from arithjax.readers.text import cleaned

_INSIDE_TUPLE = r"""(?:[-+0-9\s,/.\[\]]++|'[^'\n]*'|"[^"\n]*")*+"""
# Such a space must not part two numbers. With a point in its place the number is refused.
_THOUSANDS = re.compile(r"(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}\b)")
_CONSTRUCTOR = r"(?:ellinit|EllipticCurve|(?:np\.)?array|Vec(?:small)?|vector)"


def _bracketed(match: re.Match[str]) -> str:
    return f"[{match[1]}]" if "," in match[1] else match[0]


def _matrix(match: re.Match[str]) -> str:
    return f"[[{match[1].replace(';', '],[')}]]"


def _pairs(match: re.Match[str]) -> str:
    return f"[[{match[1].replace(',', '],[').replace(':', ',')}]]"


def _quoted(match: re.Match[str]) -> str:
    return f'{match[1] or ""} "{match[2]}"'


# Each is tried only if its first entry is in the text, which spares large plain files. No rule
# changes the number of lines.
_RULES = [
    *(
        (mark, rf'(?<=[0-9\]);])(?: ++|[,\t ]++(?=[#\\/]++ )){start}[^"\n]*$', "")
        for mark, start in (("#", r"#(?![A-Z/0]+[!?]|N/A)"), ("\\\\", r"\\\\"), ("//", "//"))
    ),
    ("---", r"^(?=.*---)[-|:+ ]*+$", ""),  # The rule under a header in Markdown.
    ("[*", r"\[\*", "["),
    ("*]", r"\*\]", "]"),
    ("{[", r"\{(?=\[)|(?<=\])\}", ""),
    (";", r"\[([-+0-9/\s]++,[-+0-9/\s,]++;[-+0-9/\s,;]++)\]", _matrix),  # GP's matrix.
    ("{", r"\{((?:\s*[0-9]++: *-?[0-9]++,?)++\s*)\}", _pairs),  # A dictionary from p to a_p.
    ("]~", r"\]~", "]"),
    ("np.int", r"np\.int[0-9]+\((-?[0-9]+)\)", r"\1"),
    ("([", rf"{_CONSTRUCTOR}\((\[[^()]*\])(?:, *dtype=\w+)?\)", r"\1"),
    *[("(", rf"(?<![\w)])\(({_INSIDE_TUPLE})\)", _bracketed)] * 2,  # A tuple may hold tuples.
    *[("{", r"\{([-+0-9\s,/\[\]]*+)\}", _bracketed)] * 2,
    # An equation on a line with no delimiter is one cell, and a name before it is another.
    (
        "=",
        r"""^ *+(?:((?![xy]\b)\w[\w.]*+(?<![xy])):? +(?=y))?([^\n\t,;|"\[=]*+=[^\n\t,;|"\[]*+)$""",
        _quoted,
    ),
]


_ENTRY = r"(?:-?[0-9.]++(?:[eE][-+]?[0-9]++)?+|\?|None|Null|[nN]a[nN]|NA)"
# Traces that are decimal or unknown.
_RULES_OF_ANY_WEIGHT = [
    (
        '""',
        r'^""$(?!\n[^\n]*[A-Za-z_]{2})',
        "?",
    ),  # pandas writes an empty cell so, where it is a whole row.
    (" E", r"(\.[0-9]*+) E(?=-?[0-9])", r"\1E"),  # GP's 1.5 E-7.
    ("np.", r"np\.(?:float[0-9]+\(([^()]{1,40})\)|(nan))", r"\1\2"),
    ("{", rf"\{{((?:\s*[0-9]++: *{_ENTRY},?)++\s*)\}}", _pairs),
    ("(", rf"(?<![\w)])\(((?:\s*{_ENTRY},?)++\s*)\)", _bracketed),
    ("{", rf"\{{((?:\s*{_ENTRY},?)++\s*)\}}", _bracketed),
]


def plain_notation(text: str, of_any_weight: bool = False) -> str:
    """Without comments, and with every kind of list in square brackets.

    >>> plain_notation("ellinit([0, 1]) // Mordell\\n[*(1, 2)*]")
    '[0, 1]\\n[[1, 2]]'
    """
    text = cleaned(text if text.isascii() else _THOUSANDS.sub(".", text))
    for mark, pattern, replacement in [*_RULES, *_RULES_OF_ANY_WEIGHT] if of_any_weight else _RULES:
        if mark in text:
            text = re.sub(pattern, replacement, text, flags=re.MULTILINE)  # type: ignore[call-overload]
    return text
