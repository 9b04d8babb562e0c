"""A user's file as text, and errors that say where in it they arose."""

import contextlib
import re
import sys
from collections.abc import Iterator

from arithjax.errors import InputError

MAX_BYTES = 2**28
MAX_NESTING = 8

_TYPED_CHARACTERS = str.maketrans({"−": "-", "–": "-", "\u00a0": " ", "“": '"', "”": '"'})
# A spreadsheet's #N/A or #REF! is no comment.
_COMMENT = re.compile(r"^[ \t\"]*(?:#(?![A-Z/0]+[!?]|N/A)|\\\\|//|```).*", re.MULTILINE)


class LineError(InputError):
    """A fault on one line. ``naming`` adds the file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


@contextlib.contextmanager
def naming(source: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{'standard input' if source == '-' else source}, {error}") from None


def read_text(source: str) -> str:
    """The contents of a path, or of standard input for "-"."""
    with open(sys.stdin.fileno() if source == "-" else source, encoding="utf-8-sig") as file:  # noqa: PTH123
        try:
            text = file.read(MAX_BYTES + 1)
        except UnicodeDecodeError:
            raise InputError("which is not UTF-8 text. Save it as CSV or text in UTF-8.") from None
    if len(text) > MAX_BYTES:
        raise InputError(
            f"which is over {MAX_BYTES // 2**20} MB. Split it, or use .npy for traces."
        )
    return text


def cleaned(text: str) -> str:
    """With plain signs and quotes, and with comment lines left blank."""
    return _COMMENT.sub("", text.translate(_TYPED_CHARACTERS))


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
