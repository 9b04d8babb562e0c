"""Rows of CSV on standard output."""

import csv
import sys
from collections.abc import Iterable
from typing import Any


def as_text(cell: Any) -> Any:
    """The apostrophe keeps a spreadsheet from running a user's text as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@")) else cell


def print_rows(rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(as_text, row) for row in rows)
