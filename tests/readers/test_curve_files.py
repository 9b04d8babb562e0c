import numpy as np
import pytest

from arithjax import InputError, frobenius_traces
from arithjax.readers.curve_files import parse_curves, read_curve_file

MODELS = [[0, 1, 1, 0, 0], [1, -1, 1, -1, -14]]  # 43a1 and 17a1
TRACES = [[-2, -2, -4, 0, 3, -5, -3], [-1, 0, -2, 4, 0, -2, 1]]


def link(name):
    return f'"=HYPERLINK(""https://example.org/{name}"", ""{name}"")"'


CURVE_FILES = {
    "labels": "43a1\n17a1\n",
    "classes under a title": "My curves, 2 of them\n\n43A\n17a\n",
    "labels with other columns": "label,conductor,rank\n43a1,43,1\n17a1,17,0\n",
    "labels with unknown columns": "label,height,volume\n43a1,43,1\n17a1,17,0\n",
    "lists": "[0,1,1,0,0]\n[1, −1, 1, −1, −14]\n",
    "one list": "[[0, 1, 1, 0, 0],\n [1, -1, 1, -1, -14],\n]",
    "spaces": "0 1 1 0 0\n  1  -1  1  -1  -14",
    "spreadsheet": "Curves;;;;;\nname;a6;a1;a2;a3;a4\nE;0;0;1;1;0\n;;;;;\nF;-14.0;1;-1;1;-1;\n",
    "allcurves": "43 a 1 [0,1,1,0,0] 1 1\n17 a 1 [1,-1,1,-1,-14] 0 4\n",
    "lmfdb csv": f"{link('lmfdb_label')},{link('torsion_structure')},{link('ainvs')}\n"
    '43.a1,[],"[0, 1, 1, 0, 0]"\n17.a3,[4],"[1, -1, 1, -1, -14]"\n',
    "lmfdb text": '# Two results.\n"43.a1"\t[]\t[0, 1, 1, 0, 0]\n'
    '"17.a3"\t[2, 2]\t[1, -1, 1, -1, -14]\n',
    "lmfdb sage": 'columns = ["lmfdb_label", "ainvs"]\ndata = [\n["43.a1", [0, 1, 1, 0, 0]],\n'
    '["17.a3", [1, -1, 1, -1, -14]]]\n\ndef make_data():\n    return [row for row in data]\n',
    "lmfdb gp": '\\\\ Two results.\ndata = {[\n["43.a1", [0, 1, 1, 0, 0]],\n'
    '["17.a3", [1, -1, 1, -1, -14]]\n]};\nmake_data() = {apply(f, data)};\n',
}

TRACE_FILES = {
    "bare": "-2,-2,-4,0,3,-5,-3\n-1,0,-2,4,0,-2,1\n",
    "labelled": "E\t-2\t-2\t-4\t0\t3\t-5\t-3\nF\t-1\t0\t-2\t4\t0\t-2\t1\n",
    "primes as header": "rank,2,3,5,7,11,17,13\n1,-2,-2,-4,0,3,-3,-5\n0,-1,0,-2,4,0,1,-2\n",
    "pandas": ",0,1,2,3,4,5,6\n0,-2,-2,-4,0,3,-5,-3\n1,-1,0,-2,4,0,-2,1\n",
    "unknown header": "id,x0,x1,x2,x3,x4,x5,x6\n7,-2,-2,-4,0,3,-5,-3\n8,-1,0,-2,4,0,-2,1\n",
    "savetxt": "\n".join(" ".join(f"{a:.18e}" for a in row) for row in TRACES),
    "lists": str(TRACES),
    "aplist": " 43 a -2 -2 -4 0 3 -5 -3 +(43)\n 17 a -1 0 -2 4 0 -2 -\n",
}


def test_the_fixtures_agree():
    assert frobenius_traces(MODELS, 7).tolist() == TRACES


@pytest.mark.parametrize(
    "text", [*CURVE_FILES.values(), *TRACE_FILES.values()], ids=[*CURVE_FILES, *TRACE_FILES]
)
def test_each_layout_as_windows_saves_it(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8-sig", newline="\r\n")
    _, values, holds_curves, *_ = read_curve_file(str(tmp_path / "file"))
    assert holds_curves == (text in CURVE_FILES.values())
    assert values.tolist() == (MODELS if holds_curves else TRACES)


@pytest.mark.parametrize(
    "text", ["-2\n-2\n-4\n0\n3\n-5\n-3", "p,a_p\n2,-2\n3,-2\n5,-4\n7,0\n11,3\n13,-5\n17,-3"]
)
def test_one_sequence_down_the_page(text):
    assert parse_curves(text).values.tolist() == TRACES[:1]


def test_a_header_settles_what_five_numbers_are():
    assert not parse_curves("a_2,a_3,a_5,a_7,a_11\n0,0,1,-1,0").holds_curves
    assert parse_curves("```\n,a1,a2,,a3,a4,a6\n,0,0,,1,-1E+00,0\n```").values.tolist() == [
        [0, 0, 1, -1, 0]
    ]


def test_traces_that_resemble_column_numbers_are_no_header():
    assert len(parse_curves("1,0,2,3,4,5\n1,1,1,1,1,1").labels) == 2


def test_short_models_and_additive_primes():
    assert parse_curves(f"[-1, 0]\n{10**200} 7").values.tolist() == [
        [0, 0, 0, -1, 0],
        [0, 0, 0, 10**200, 7],
    ]
    assert parse_curves("20 a - -2 + 2 0 2").values.tolist() == [[0, -2, -1, 2, 0, 2]]


@pytest.mark.parametrize("array", [TRACES, MODELS])
def test_npy(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    assert read_curve_file(str(tmp_path / "a.npy")).values.tolist() == array


def test_npy_is_never_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array(TRACES, object))
    with pytest.raises(InputError, match="not a NumPy array of numbers"):
        read_curve_file(str(tmp_path / "a.npy"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no curves"),
        ("11a1\n\n11.a2", "line 3: 11.a2 is an LMFDB label"),
        ("11a1\n11b1", "line 2: .* no curve 11b1"),
        ("11a1\n[0,0,0,0,0]", "line 2: the curve is singular"),
        ("[[0,0,1,-1,0],\n[0,0,0,0,0]]", "line 2: the curve is singular"),
        ("11a1\nsystem(1)", "line 2: .* is not a Cremona label"),
        ("11a1,11,0", "line 1: the numbers after this label may be"),
        ("11a1,11,0,5,1,0", "line 1: the numbers after this label may be"),
        ("[0,0,1,-1,1/2]", "'1/2' stands where a whole number belongs"),
        ("0;0;1;-1;1.000", "'1.000' stands"),
        ("0,0,1,-1,1.23457E+15", "'1.23457E\\+15' stands"),
        ("0,0,1,-1," + "9" * 4001, "at most 4,000 digits"),
        ("1,1,,1,1,1,1", "an empty cell"),
        (",1,1,1,1,1,1\n1,1,1,1,1,1,1", "line 2: this row has 7 traces"),
        ("[0,0,,1,-1,0]", "empty entry"),
        ("[0,0,1,-1,0", "never closed"),
        ("[" * 10_000, "nested more than"),
        ("1,1,1,1,1,1\n1,1,5,1,1,1", "line 2: a_5 = 5"),
        ("1,1,1,1,1,1\n11a1", "line 2: this row has a curve"),
        ("a_2,a_3,a_5,a_7,a_13,a_17\n1,1,1,1,1,1", "not the primes"),
        ("2,1\n3,1\n5,1\n11,1", "line 4: expected the prime 7"),
        ("1,2,3", "not a curve"),
        ("label,a_2,a_3,a_5,a_7,a_11,a_13\nE,NaN,1,1,1,1,1", "'NaN' stands"),
        ("name,a4,a6\nE,1,1\nTotal,1,1", "line 3: the row 'Total'"),
        ("15.a5\t[2, 4]", "no single list holds the curve"),
        ("label,group\n15.a5,[2,4]", "no single list holds the curve"),
        ("11-a1\n37a1", "line 1: '11-a1' is not"),
        ("11a1\n#N/A", "line 2: '#N/A' is not"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_curves(text)


def test_a_header_of_two_coefficients_is_no_list_of_primes():
    assert parse_curves("a4,a6\n2,1\n3,1\n5,1").values[:, 3].tolist() == [2, 3, 5]
