"""A user's file as text, and errors that say where in it they arose."""

import bz2
import contextlib
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from arithjax.errors import InputError
from arithjax.readers.workbooks import workbook_text

MAX_BYTES = 2**28
MAX_NESTING = 8

_OPENERS: dict[str, Callable[..., TextIO]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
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
    """The contents of a path, or of standard input for "-". The path's suffix names its format."""
    suffix = Path(source).suffix.lower()
    text = workbook_text(source, MAX_BYTES) if suffix == ".xlsx" else _decoded(source, suffix)
    if len(text) > MAX_BYTES:
        raise InputError(
            f"which holds over {MAX_BYTES // 2**20} MB of text. Split it, or use .npy for traces."
        )
    return text


def _decoded(source: str, suffix: str) -> str:
    path = sys.stdin.fileno() if source == "-" else source
    with _OPENERS.get(suffix, open)(path, "rt", encoding="utf-8-sig") as file:
        try:
            return file.read(MAX_BYTES + 1)
        except UnicodeDecodeError:
            raise InputError("which is not UTF-8 text. Save it as CSV or text in UTF-8.") from None
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"which is damaged: {error}. Copy or download it again.") from None


def cleaned(text: str) -> str:
    """With plain signs and quotes, and with comment lines left blank."""
    return _COMMENT.sub("", text.translate(_TYPED_CHARACTERS))


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
