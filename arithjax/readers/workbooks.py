"""An Excel workbook as tab-separated text, with a line for each row of its sheet."""

import csv
import io
import zipfile
from typing import Any

from arithjax.errors import InputError

_FIRST_ROUNDED = 1e15  # Excel keeps 15 digits of a number.


def workbook_text(path: str, max_bytes: int) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > max_bytes:
                raise InputError(f"which unpacks to over {max_bytes // 2**20} MB. Save it as CSV.")
        with CalamineWorkbook.from_path(path) as book:
            every = (book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names)
            sheets = [sheet for sheet in every if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"which cannot be read as a workbook: {error}. Save it as CSV.") from None
    if len(sheets) > 1:
        raise InputError(
            f"which has the sheets {', '.join(sheet.name for sheet in sheets)}. Save the one that "
            "you want as a file of its own."
        )
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    for sheet in sheets:
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
            writer.writerow(map(_as_typed, row))
            if text.tell() > max_bytes:  # One long text may stand in many cells.
                break
    return text.getvalue()


def _as_typed(cell: Any) -> str:
    """A number that Excel may have rounded keeps its exponent, and so passes for no integer."""
    if not isinstance(cell, float):
        return " ".join(str(getattr(cell, "value", cell)).split())  # Errors have a value.
    return f"{cell:.14E}" if abs(cell) >= _FIRST_ROUNDED else repr(cell).removesuffix(".0")
