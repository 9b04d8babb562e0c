import bz2
import gzip
import lzma
import zipfile

import pytest

from arithjax import InputError
from arithjax.readers import text
from arithjax.readers.cells import split_rows
from arithjax.readers.text import read_text


def write_workbook(path, **sheets):
    """The least that makes a workbook. Each sheet is a dictionary from addresses to values."""

    def row(address, value):
        inner = f"<is><t>{value}</t></is>" if isinstance(value, str) else f"<v>{value}</v>"
        kind = ' t="inlineStr"' if isinstance(value, str) else ""
        return f'<row r="{address[1:]}"><c r="{address}"{kind}>{inner}</c></row>'

    def links(kind, targets):
        kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
        each = (f'<Relationship Id="{x}" Type="{kind}" Target="{x}.xml"/>' for x in targets)
        return f"<Relationships>{''.join(each)}</Relationships>"

    parts = {name: f"worksheets/{name}" for name in sheets}
    listed = "".join(f'<sheet name="{name}" r:id="{part}"/>' for name, part in parts.items())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", links("officeDocument", ["xl/workbook"]))
        book.writestr("xl/workbook.xml", f"<workbook><sheets>{listed}</sheets></workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", links("worksheet", parts.values()))
        for name, cells in sheets.items():
            rows = "".join(row(*cell) for cell in cells.items())
            sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
            book.writestr(f"xl/{parts[name]}.xml", sheet)
    return str(path)


def test_a_workbook_keeps_its_row_numbers_and_marks_rounded_numbers(tmp_path):
    cells = {"B2": "my\nname", "C2": "a6", "B4": 0.5, "C4": -20, "B5": "[1, 2]", "C5": 10**15 + 1}
    assert split_rows(read_text(write_workbook(tmp_path / "a.XLSX", empty={}, data=cells))) == [
        (2, ["my name", "a6"]),
        (4, ["0.5", -20]),
        (5, [[1, 2], "1.00000000000000E+15"]),
    ]


def test_no_sheet_is_dropped(tmp_path):
    with pytest.raises(InputError, match="the sheets one, two"):
        read_text(write_workbook(tmp_path / "a.xlsx", one={"A1": 1}, two={"A1": 2}))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_text_is_read_whole_or_refused(tmp_path, suffix, module):
    packed, path = module.compress("\ufeff11a1\r\n37a1".encode()), tmp_path / f"a.csv.{suffix}"
    path.write_bytes(packed)
    assert read_text(str(path)) == "11a1\n37a1"
    for damaged in (packed[:-9], b"plain text, which was never compressed"):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            read_text(str(path))


def test_the_limit_on_size_holds_after_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 10_000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"1" * 20_000))
    for path in (tmp_path / "a.gz", write_workbook(tmp_path / "a.xlsx", s={"A1": "1" * 20_000})):
        with pytest.raises(InputError, match="over 0 MB"):
            read_text(str(path))


def test_text_is_no_workbook(tmp_path):
    (tmp_path / "a.xlsx").write_text("11a1")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_text(str(tmp_path / "a.xlsx"))
