import csv
import io
import json
import re
import shutil

import numpy as np
import pytest

from arithjax import InputError, cremona_curves, first_primes, frobenius_traces
from arithjax.lfunctions.hecke import look_like_coefficients
from arithjax.readers.curve_files import parse_curves, read_curve_file

MODELS = [[0, 1, 1, 0, 0], [1, -1, 1, -1, -14]]  # 43a1 and 17a1
TRACES = [[-2, -2, -4, 0, 3, -5, -3], [-1, 0, -2, 4, 0, -2, 1]]
SMALL = [1, 1, 1, 1, 1, 1, 1, 1, 1, 5]
PRIMES = first_primes(25).tolist()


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
    "lmfdb magma": '// Two results.\ncolumns := ["lmfdb_label", "images", "ainvs"];\ndata := [\n'
    '[*"43.a1", [1, 2, 3, 4, 5], [0, 1, 1, 0, 0]*],\n[*"17.a3", [], [1, -1, 1, -1, -14]*]\n];\n'
    "function make_data()\n    out := [f(row) : row in data];\nend function;\n",
    "lmfdb api": json.dumps({"table": "curves", "data": [{"ainvs": m, "x": 0.5} for m in MODELS]}),
    "json lines": "\n".join(json.dumps({"name": "E", "ainvs": str(m)}) for m in MODELS),
    "json columns": json.dumps({"label": {"0": "43a1", "1": "17a1"}}),
    "labels with many unknown columns": "label,u,v,w,x,y,z\n43a1,1,1,1,1,1,0\n17a1,0,0,0,0,0,1",
    "labels with a number": "43a1 1\n17a1 0",
    "labels with an index": ",curve\n0,43a1\n1,17a1",
    "labels on one line": "43a1 17a1",
    "labels after names": "name,curve\nE,43a1\nF,17a1",
    "labels in a list": "['43a1', '17a1']",
    "labels last": "0,1,1,0,0,43a1\n1,-1,1,-1,-14,17a1",
    "pandas": ",0,1,2,3,4\n0,0,1,1,0,0\n1,1,-1,1,-1,-14",
    "pandas without an index": "0,1,2,3,4\n0,1,1,0,0\n1,-1,1,-1,-14",
    "pandas without a header": "0,0,1,1,0,0\n1,1,-1,1,-1,-14",
    "pandas saved twice": ",Unnamed: 0,0,1,2,3,4\n0,0,0,1,1,0,0\n1,1,1,-1,1,-1,-14",
    "pandas printed": "   a1  a2  a3  a4  a6\n0   0   1   1   0   0\n1   1  -1   1  -1 -14",
    "r": '"V1" "V2" "V3" "V4" "V5"\n"1" 0 1 1 0 0\n"2" 1 -1 1 -1 -14',
    "markdown": "| a1 | a2 | a3 | a4 | a6 |\n|---|---|---|---|---|\n|0|1|1|0|0|\n|1|-1|1|-1|-14|",
    "joined files": "a1,a2,a3,a4,a6\n0,1,1,0,0\na1,a2,a3,a4,a6\n1,-1,1,-1,-14",
    "with traces": "a1,a2,a3,a4,a6,a_2,a_3\n0,1,1,0,0,-2,-2\n1,-1,1,-1,-14,-1,0",
    "tuples": "(0, 1, 1, 0, 0)\n(1, -1, 1, -1, -14),",
    "tuples in a list": "[('E', (0, 1, 1, 0, 0)),\n ('F', (1, -1, 1, -1, -14))]",
    "braces": "{{0, 1, 1, 0, 0}, {1, -1, 1, -1, -14}}",
    "numpy": "[[  0   1   1   0   0]\n [  1  -1   1  -1 -14]]",
    "gp matrix": "[0, 1, 1, 0, 0; 1, -1, 1, -1, -14]",
    "scripts": "E = ellinit([0,1,1,0,0]);\nE = EllipticCurve([1, -1, 1,\n -1, -14])",
    "comments": "0 1 1 0 0 # 43a1\n#0 0 1 -1 0\n1 -1 1 -1 -14  // 17a1",
    "equations": "y^2 + y = x^3 + x^2\ny^2+x*y+y=x^3-x^2-x-14",
    "equations retyped": "E: Y² + Y = X²(X + 1)\nx**3 - x**2 - x - 14 == y**2 + xy + y",
    "equations in a column": "name,equation,rank\nE,$y^{2} + y = x^{3} + x^{2}$,1\n"
    "F,Elliptic Curve defined by y^2 + x*y + y = x^3 - x^2 - x - 14 over Rational Field,0",
    "mixed": "43a1\nF 1 -1 1 -1 -14",
    "quoted line break": 'ainvs,note\n"[0, 1, 1,\n0, 0]","a\tb"\n"[1,-1,1,-1,-14]","c\nd, e"',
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
    "wrapped": "[-2, -2, -4, 0,\n 3, -5, -3]\n[-1, 0, -2, \\\n 4, 0, -2, 1]",
    "beside an invariant": "label,sign,x0,x1,x2,x3,x4,x5,x6\n43a1,-1,-2,-2,-4,0,3,-5,-3\n"
    "17a1,1,-1,0,-2,4,0,-2,1",
    "beside labels": "43a1,-2,-2,-4,0,3,-5,-3\n17a1,-1,0,-2,4,0,-2,1",
    "a column a curve": "p,E,F\n2,-2,-1\n3,-2,0\n5,-4,-2\n7,0,4\n11,3,0\n13,-5,-2\n17,-3,1",
    "columns under labels": "43a1,17a1\n-2,-1\n-2,0\n-4,-2\n0,4\n3,0\n-5,-2\n-3,1",
    "a row a prime and curve": "curve,p,ap\n"
    + "".join(
        f"{name},{p},{row[i]}\n"
        for i, p in reversed(list(enumerate([2, 3, 5, 7, 11, 13, 17])))
        for name, row in zip("EF", TRACES, strict=True)
    ),
    "lmfdb newforms": 'labels = ["43.2.a.a", "17.2.a.a"]\n'
    "traces = [[1,-2,-2,2,-4,4,0,0,1,8,3,-4,-5,0,8,-4,-3],\n"
    "[1,-1,0,-1,-2,0,4,3,-3,2,0,0,-2,-4,0,-1,1]]",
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


def lines(*columns):
    return "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=False))


# Each takes the a_p at the first 25 primes, and a_1 to a_100.
ONE_CURVE = {
    "a line a prime": lambda ap, an: lines(ap),
    "pairs": lambda ap, an: lines(PRIMES, ap),
    "pairs in a list": lambda ap, an: str(list(zip(PRIMES, ap, strict=True))),
    "pairs under a header": lambda ap, an: "p,a_p\n" + lines(PRIMES, ap),
    "pandas pairs": lambda ap, an: ",p,a_p\n" + lines(range(25), PRIMES, ap),
    "pandas series": lambda ap, an: ",0\n" + lines(range(25), ap),
    "pandas series without an index": lambda ap, an: "0\n" + lines(ap),
    "b-file": lambda ap, an: lines(range(1, 26), ap),
    "running on": lambda ap, an: f"{str(ap[:15])[1:-1]},\n{str(ap[15:])[1:-1]}",
    "assigned": lambda ap, an: f"p = {PRIMES}\nap = {ap}",
    "a_n": lambda ap, an: str(an),
    "a_n from 0": lambda ap, an: str([0, *an])[1:-1],
    "a_n down the page": lambda ap, an: lines(an),
    "a_n in a b-file": lambda ap, an: lines(range(1, 101), an),
    "a_n under a header": lambda ap, an: "n,a(n)\n" + lines(range(101), [0, *an]),
    "a_n in columns": lambda ap, an: (
        ",".join(f"a{n}" for n in range(1, 101)) + f"\n{an}".replace("[", "").replace("]", "")
    ),
    "q-expansion": lambda ap, an: (
        "q" + "".join(f"{a:+}*q^{n}" for n, a in enumerate(an[1:], 2) if a) + " + O(q^101)"
    ),
    "dictionary": lambda ap, an: str(dict(zip(PRIMES, ap, strict=True))),
    "beside remarks": lambda ap, an: "a_n,remark\n" + lines(an, ["checked"] * 100),
    "a word before the first": lambda ap, an: "a_n\nabout " + lines(an),
    "under a title": lambda ap, an: 'My report\n""\na_p\n' + lines(ap),
    "an unknown name": lambda ap, an: "values\n" + lines(ap),
    "trace form": lambda ap, an: f"# Trace form for 43.2.a.a, downloaded.\n\n{[0, *an]}",
    "stored newform": lambda ap, an: json.dumps({"label": "43.2.a.a", "traces": [0, *an]}),
    "newform in sage": lambda ap, an: (
        "def make_data():\n    an = [0]*9\nweight = 2\n"
        f"poly_data = [0, 1]\naps_data = {[[a] for a in ap]}"
    ),
    "newform in magma": lambda ap, an: f"function f()\n  raw_aps := {[[a] for a in ap]};\nend;",
}


@pytest.mark.parametrize("model", [MODELS[0], [0, 0, 0, -1, 0]], ids=["43a", "32a"])
@pytest.mark.parametrize("layout", ONE_CURVE.values(), ids=ONE_CURVE)
def test_one_curves_traces_or_coefficients(gp, layout, model):
    an = [int(a) for a in gp.ellan(gp.ellinit(model), 100)]
    ap = [an[p - 1] for p in PRIMES]
    assert parse_curves(layout(ap, an)).values.tolist() == [ap]


def test_coefficients_are_told_from_traces(gp):
    curves = cremona_curves(1, 300).one_per_isogeny_class().ainvs
    traces = frobenius_traces(curves, 25)
    coefficients = [[int(a) for a in gp.ellan(gp.ellinit(list(model)), 100)] for model in curves]
    assert (parse_curves(str(coefficients)).values == traces).all()
    assert not any(map(look_like_coefficients, traces))
    for n in (2, 3, 4, 35, 100):
        wrong = np.array(coefficients[0]) + (np.arange(1, 101) == n)
        with pytest.raises(InputError, match="these are read as a_n, but a_"):
            parse_curves(str(wrong.tolist()))


@pytest.mark.parametrize(
    ("text", "model"),
    [
        ("c6,c4\n-216,48", [0, 0, 1, -1, 0]),
        ("# c4 c6\n48 -216", [0, 0, 1, -1, 0]),
        ("c4,c6\n3,-27/8", [0, 0, 1, -1, 0]),
        ("[0,0,0,-1,1/4]", [0, 0, 1, -1, 0]),
        ("a2,a4,a6\n1/3,-5/7,2", "[0, 1/3, 0, -5/7, 2]"),
        ("y^2 = 4x^3 - 4x + 1", [0, 0, 1, -1, 0]),
        ("3y^2 + xy/2 - y = 5x^3 - x^2 + 2^3", "ellfromeqn(3*y^2+x*y/2-y-(5*x^3-x^2+8))"),
        ("y^2 = x(x - 34)(x + 34)", [0, 0, 0, -1156, 0]),
    ],
)
def test_other_forms_of_an_equation_give_the_same_curve(gp, text, model):
    (found,) = parse_curves(text).values.tolist()
    minimal = (gp.ellinit(gp(m)).ellminimalmodel()[0][:5] for m in (found, model))
    assert next(minimal) == next(minimal)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("A,B,C,D,E\n1,-1,1,-1,-14", [[[1, -1, 1, -1, -14]]]),
        ("u,rank,v,w,x,y,z\n1,9,1,1,1,1,0", [[[1, 1, 1, 1, 1, 0]]]),
        ("E,1,2", [[[0, 0, 0, 1, 2]]]),
        ("43a1,43,1", [MODELS[:1], [[0, 0, 0, 43, 1]]]),
        ("0,1\n5,7", [[[0, 0, 0, 0, 1], [0, 0, 0, 5, 7]], [[0, 0, 0, 5, 7]]]),
        ("1,-2,-1,2,1,2", [[[1, -2, -1, 2, 1, 2]], [[-2, -1, 1]]]),
        ("0\n1\n1\n1\n1\n1\n2", [[[0, 1, 1, 1, 1, 1, 2]], [[1, 1, 1, 1, 1, 2]]]),
        (lines(SMALL, SMALL), [[[0, 0, 0, a, a] for a in SMALL], [SMALL] * 2]),
        (lines(range(1, 7), [2] * 6), [[[0, 0, 0, n, 2] for n in range(1, 7)], [[2] * 6]]),
        (
            "0,2,1,1,1,1,1\n1,2,1,1,1,1,1",
            [[[2, 1, 1, 1, 1, 1]] * 2, [[0, 2, 1, 1, 1, 1, 1], [1, 2, 1, 1, 1, 1, 1]]],
        ),
    ],
)
def test_a_refusal_names_a_flag_for_each_reading(text, readings):
    with pytest.raises(InputError) as error:
        parse_curves(text)
    flags = re.findall(r"--columns ([\w,]+)", str(error.value))
    assert [parse_curves(text, (), flag).values.tolist() for flag in flags] == readings


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("name,a4,a6\n#1,-1,0\n# a comment, a, 1\n#2,1,1\nlast,2,3", ["#1", "#2", "last"]),
        ('name,a4,a6\n"#a",-1,0', ["#a"]),
        ("a4,a6\n#1,1\n1,2", ["[0,0,0,1,2]"]),
        ('labels = {["43.a1", "17.a3"]}\ndata = {[\n[0,1,1,0,0],\n[1,-1,1,-1,-14]]}', None),
        (
            'labels := [*\\\n"43.a1", "17.a3"*];\ndata := [*[*0,1,1,0,0*], [*1,-1,1,-1,-14*]*];',
            None,
        ),
        ("[[2,1],[3,1],[5,1]]", ["[0,0,0,2,1]", "[0,0,0,3,1]", "[0,0,0,5,1]"]),
        ("158e1\n11a", ["158e1", "11a"]),
    ],
)
def test_no_row_or_label_is_lost(text, labels):
    assert parse_curves(text).labels == (labels or ["43.a1", "17.a3"])


def test_every_other_column_is_kept():
    assert parse_curves("1 -1 1 -1 -14 17\n0 1 1 0 0 43").columns == {"column 6": [17, 43]}
    assert parse_curves("E [0,1,1,0,0] 7 odd").columns == {"column 3": [7], "column 4": ["odd"]}
    assert parse_curves("p,ap,kind\n2,1,a\n3,1,b").columns["kind"] == [["a", "b"]]


def test_one_line_says_how_the_file_was_read(cli, tmp_path):
    (path := tmp_path / "f.csv").write_text("My curves\nname,A,B,rank\nE,-1,0,0\n")
    assert cli("traces", path)[2] == (
        f"Read {path} as 1 curve from the columns A, B as a4,a6, labelled by name, keeping rank as "
        "data; line 1 is a title; line 2 is the header.\n"
    )
    path.write_text("-2,-2,-4,0,3")
    assert "five traces would look the same, and need --columns ap" in cli("traces", path)[2]
    assert "traces already" in cli("traces", path, "--columns", "ap")[2]


def test_a_singular_curve_marks_its_row_and_spares_the_rest(cli, tmp_path):
    (path := tmp_path / "f.csv").write_text("name,a4,a6\nE,-1,0\nF,-3,2\nG,0,1")
    code, output, message = cli("traces", path, "--num-primes", 30)
    rows = [row[:2] for row in csv.reader(io.StringIO(output))][1:]
    assert (code, rows) == (0, [["E", "0"], ["F", "singular"], ["G", "0"]]) and "line 3" in message
    (tmp_path / "traces.csv").write_text(output)
    for file in (path, tmp_path / "traces.csv"):
        found = map(json.loads, cli("identify-traces", file, "--json")[1].splitlines())
        assert [row["label"] or row["verdict"] for row in found] == ["32a", "singular", "36a"]
    for copy in (path, shutil.copy(path, tmp_path / "in_the_cache.csv")):
        code, _, message = cli(
            "murmuration", copy, "--num-primes=5", "--output", tmp_path / "m.csv"
        )
        assert code == 0 and message.count("line 3 is singular") == 1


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
        ("\n[0,0,0,0,0]", "line 2: the curve is singular"),
        ("11a1\nsystem(1)", "line 2: .* is not a Cremona label"),
        ("11.a1,11,0", "line 1: the numbers after this label may be"),
        ("11a1,11,0,5,1,0", "more than one way"),
        ("43a1,-1,-2,-2,-4,0,3,-5,-3", "more than one way"),
        ("-2,-1,1,-2,1\n-2,-3,-2,-1,-5\n-2,-2,-3,-5,-4", "more than one way"),
        ("[0,0,1,-1,1/0]", "'1/0' stands where a whole number"),
        ("a,b,c\n1,-1,0", "are not named as a curve"),
        ("a1,a2,a3,a4,a5,a6\n0,0,1,-1,0,0", "are not named as a curve"),
        ("a3,a4,a6\n1,-1,0", "are not a1, a2, a3, a4, a6"),
        ("name,a4,a6\n#E,1,1\nF,1,2", "line 2: this may be a comment"),
        ('a4,a6\n1,"2\n3"', "line 2: .* has a quoted line break"),
        ('a4,a6\n1,"2\t3"', "line 2: .* has a quoted tab"),
        ('name,a4,a6\n"E,1,1\n"F",1,2', "line 2: a quote is"),
        ("y^2 = x^3 + 1\ny^2 = x^4 + 1", "line 2: .* is not a Weierstrass equation"),
        ("y^2 = x^3 + z\ny^2 = x^3 + 1", "line 1: this equation has letters"),
        ("y^2 = x^3 + 9^99999999999", "not a Weierstrass equation"),
        ("y^2 = x^3 + 1 000", "not a Weierstrass equation"),
        ("y^2 = x^3 + 1\ny^2 = x^3 + system(1)", "not a Weierstrass equation"),
        ("E = [0,1,1,0,0]\n[0,0,1,-1,0]", "line 2: other lines assign"),
        ("-7\u00a0820 3", "'-7.820' stands"),
        ("2,3,5,7,13,17\n1,1,1,1,1,1", "without a gap"),
        ("11a1,37a1\n43a1,17a1", "several labels"),
        ("p,a_p\n2,\n3,", "line 2: an empty cell"),
        ("?,1,1,1,1,1,1", "Every prime needs its trace"),
        ("-1.41,-1.15,-1.34,-1.88,-1.2,-0.83", "not divided by"),
        ("1,-24,252,-1472,4830,-6048,-16744,84480", "of weight 2"),
        ("weight = 4\naps_data = [[0], [-2], [1]]", "no curve's"),
        ("# Trace form for 23.2.a.a\n[0, 2, -1, 0, -1, -2, -5, 2]", "dimension 1"),
        ("label,traces\n23.1.b.a,[1,-1,-1,0,0,1]", "no curve's"),
        ("0;0;1;-1;1.000", "'1.000' stands"),
        ("0,0,1,-1,1.23457E+15", "'1.23457E\\+15' stands"),
        ("0,0,1,-1," + "9" * 4001, "at most 4,000 digits"),
        ("1,1,,1,1,1,1", "an empty cell"),
        (",1,1,1,1,1,1\n1,1,1,1,1,1,1", "line 1: an empty cell"),
        ("[0,0,,1,-1,0]", "empty entry"),
        ("[0,0,1,-1,0", "never closed"),
        ("[" * 10_000, "nested more than"),
        ("1,1,1,1,1,1\n1,1,5,1,1,1", "line 2: a_5 = 5"),
        ("1,1,1,1,1,1\n11a1", "line 2: this row has '11a1'"),
        ("a_2,a_3,a_5,a_7,a_13,a_17\n1,1,1,1,1,1", "not the primes"),
        ("p,ap\n2,1\n3,1\n5,1\n11,1", "line 5: expected the prime 7"),
        ("1,2,3", "not a curve"),
        ("43a1,(2),(2),(4),0,3,(5),(3)", r"'\(2\)' stands where"),
        ("－１．５,1,1,1,1,1,1", "stands where a whole number"),
        ("p,ap\n2,1\n,1", "line 3: an empty cell stands where the row's prime"),
        ("label,a_2,a_3,a_5,a_7,a_11,a_13\nE,NaN,1,1,1,1,1", "'NaN' stands"),
        ("name,a4,a6\nE,1,1\nTotal,1,1", "line 3: the row 'Total'"),
        ("15.a5\t[2, 4]", "15.a5 is an LMFDB label"),
        ("label,group\n15.a5,[2,4]", "15.a5 is an LMFDB label"),
        ("11-a1\n37a1", "line 1: '11-a1' is not"),
        ("11a1\n#N/A", "line 2: '#N/A' is not"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_curves(text)


def test_a_header_of_two_coefficients_is_no_list_of_primes():
    assert parse_curves("a4,a6\n2,1\n3,1\n5,1").values[:, 3].tolist() == [2, 3, 5]


def test_an_index_before_one_equation_is_not_taken_for_traces_of_another_weight():
    row = "1,0,-1,1,-10,-20"
    with pytest.raises(InputError, match="may be an equation"):
        parse_curves(row, of_any_weight=True)
    named = parse_curves(row, (), "index,a1,a2,a3,a4,a6", of_any_weight=True)
    assert named.values.tolist() == [[0, -1, 1, -10, -20]]
    assert parse_curves(row, (), "ap", of_any_weight=True).values.shape == (1, 6)
