"""What the name of a column says about it."""

import collections
import re
import unicodedata
from collections.abc import Sequence

from arithjax.readers.cells import Cell

LEAST_TRACES = 6  # Without a name, fewer numbers than this are no traces.

# These are plain names.
LABELS = ("label", "labels", "cremonalabel", "clabel", "lmfdblabel", "name", "id")
INDICES = ("index", "", "unnamed0")
PRIMES = ("p", "prime", "primes")
# The columns that hold a whole curve, and what each means. The values decide what "traces" are.
WHOLE = {
    **dict.fromkeys(("ainvs", "ainvariants", "weierstrassequation"), "ainvs"),
    **dict.fromkeys(("weierstrasscoefficients", "weierstrasscoeffs"), "ainvs"),
    **dict.fromkeys(("ap", "aps", "aplist", "ape"), "ap"),
    **dict.fromkeys(("an", "ans", "anlist"), "an"),
    **dict.fromkeys(("traces", "trace"), "traces"),
}
MODELS = {
    "a1,a2,a3,a4,a6": "a1,a2,a3,a4,a6",
    "w1,w2,w3,w4,w6": "a1,a2,a3,a4,a6",
    "a2,a4,a6": "a2,a4,a6",
    "a4,a6": "a4,a6",
    "c4,c6": "c4,c6",
}
INVARIANTS = {
    *("conductor", "n", "rank", "analyticrank", "rootnumber", "sha", "regulator", "cm", "hascm"),
    *("torsion", "torsionorder", "torsionstructure", "class", "isogenyclass", "lmfdbiso"),
}
DIMENSIONS = ("dim", "dimension")
FORM_INVARIANTS = {"level", "weight", "k", "character", "char", "chi", *DIMENSIONS}
KNOWN = {*LABELS, *PRIMES, *WHOLE, *INVARIANTS, "a4", "a6", "c4", "c6", "a2", "curve", "equation"}

CREMONA_LABEL = re.compile(r"[1-9][0-9]{0,8}[a-z]{1,4}[0-9]{0,2}", re.IGNORECASE | re.ASCII)
LMFDB_LABEL = re.compile(r"[0-9]+\.[a-z]+[0-9]*")
NEWFORM_LABEL = re.compile(r"[0-9]+\.([0-9]+)\.([a-z]+)\.[a-z]+")
_NUMBER_LIKE = re.compile(r"[-+－]?\.?\d[\d.．,/\s]*(?:[eE][+-]?[0-9]+)?|[+-]")
_MISSING = re.compile(r"|\?|[+-]?inf|nan|n/?a|<na>|null|none|#[a-z/0]+[!?]|#n/a", re.I)
_UNKNOWN = re.compile(r"|\?|nan|#?n/?a|<na>|null|none", re.IGNORECASE)
_NUMBERED = re.compile(r"([a-z]*)([0-9]{1,9})")


def is_label(cell: Cell) -> bool:
    """Whether the cell is a curve's label in Cremona's tables or in the LMFDB."""
    return isinstance(cell, str) and bool(
        CREMONA_LABEL.fullmatch(cell) or LMFDB_LABEL.fullmatch(cell)
    )


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number in any notation. 106e1 is a label."""
    if isinstance(cell, str):
        return bool(_NUMBER_LIKE.fullmatch(cell)) and not is_label(cell)
    return isinstance(cell, int)


def is_text(cell: Cell) -> bool:
    """Whether the cell is text, and not a number or the mark of a missing one."""
    return isinstance(cell, str) and not is_number(cell) and not _MISSING.fullmatch(cell)


def is_unknown(cell: Cell) -> bool:
    """Whether the cell marks a trace as unknown. An infinity or a spreadsheet's error does not."""
    return isinstance(cell, str) and bool(_UNKNOWN.fullmatch(cell))


def families(titles: Sequence[str]) -> list[tuple[str, list[int], list[int]]]:
    """Each set of numbered columns, such as a_2, a_3, a_5, as (letters, numbers, positions).

    Where both a2 and a_2 occur, their spelling parts them.
    """
    names = [plain_name(title) for title in titles]
    matches = {i: match for i, name in enumerate(names) if (match := _NUMBERED.fullmatch(name))}
    has_repeats = len({names[i] for i in matches}) < len(matches)
    found = collections.defaultdict(list)
    for i, match in matches.items():
        spelling = re.sub("[0-9]", "", titles[i]) if has_repeats else ""
        found[match[1], spelling].append((int(match[2]), i))
    return [
        (letters, [number for number, _ in sorted(members)], [i for _, i in sorted(members)])
        for (letters, _), members in found.items()
    ]


def title_of(cell: Cell) -> str:
    """A header cell's text. In the LMFDB's headers that is the text of a link."""
    text = " ".join(str(cell).split())
    return text.rpartition(",")[2].strip(' ")') if text.startswith("=HYPERLINK(") else text


def plain_name(cell: Cell) -> str:
    """In lower case, with letters and digits only."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title_of(cell)).lower())
