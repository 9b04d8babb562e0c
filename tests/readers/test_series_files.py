import gzip
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arithjax import InputError
from arithjax.readers.series_files import parse_series, read_series

TERMS = [1, -24, 0, Fraction(3, 2), 4830]

LAYOUTS = {
    "commas": "1, -24, 0, 3/2, 4830",
    "spaces under a title": "Weight 12 form\n\n1 −24 0 1.5 4830",
    "a column": "coefficient\n1\n-24\n\n0\n3/2\n4830\n",
    "wrapped": "1, -24,\n0, 3/2, 4830, ...",
    "pari vector": "? Vec(f)\n%2 = [1, -24, 0,\n 3/2, 4830]\n? ",
    "mathematica list": "Out[4]= {1, -24, 0, Rational[3, 2], 4830}",
    "python list": "[1, -24, 0, Fraction(3, 2), 4830]",
    "json strings": '["1", "-24", "0", "3/2", "4830"]',
    "b-file": "# A title\n1 1\n2 -24\n3 0\n4 3/2\n5 4830\n\n",
    "spreadsheet": "My form;\nn;a(n)\n-1;1\n0;-24\n;\n1;0\n2;3/2\n3;4830.0\n",
    "named column": "n,source,coefficient\n0,x,1\n1,x,-24\n2,x,0\n3,x,3/2\n4,x,4830",
    "index on top": "n,0,1,2,3,4\nc,1,-24,0,3/2,4830",
    "oeis": "%I A000001\n%S A000001 1,-24,0,\n%T A000001 3/2,4830\n%N A000001 q^2 + 1.\n",
    "signed oeis": "%S A000001 1,24,0,3/2,4830\n%V A000001 1,-24,0,3/2,4830\n",
    "stripped oeis": "A000001 ,1,-24,0,3/2,4830,",
    "pari": "%1 = q^-1 - 24 + 3/2*q^2 + 4830*q^3 + O(q^4)",
    "sage": "sage: f.q_expansion(5)\n1 - 24*x + 3/2*x^3 +\n4830*x^4 + O(x^5)",
    "puiseux": "q^(1/24) - 24*q^(25/24) + 3/2*q^(73/24) + 4830*q^(97/24) + O(q^(121/24))",
    "prefactor": "A form of weight 12\nq^(-1/8)*(1 - 24*q + 3/2*q^3 + 4830*q^4 + O(q^5));",
    "mathematica": "Out[1]= 1/q - 24 + (3 q^2)/2 + 4830 q^3 + O[q]^4",
    "roots": "1/Sqrt[q] - 24 Sqrt[q] + (3 q^(5/2))/2 + 4830 q^(7/2) + O[q]^(9/2)",
    "series data": "SeriesData[q, 0, {1, 0, -24, 0, 0, 0,\n Rational[3, 2], 0, 4830}, -1, 9, 2]",
    "latex": r"$f(q) = q^{-1} - 24 + \frac{3}{2}q^{2} + 4830\,q^{3} + \cdots$",
    "typed": "1 − 24q + 3/2·q³ + 4830q⁴ + …",
    "descending": "4830*q**4 + 3/2*q**3 - 24*q + 1",
    "pandas": ",0\n0,1\n1,-24\n2,0\n3,1.5\n4,4830\n",
    "pandas under a title": "My form,\n,\n,0\n0,1\n1,-24\n2,0\n3,1.5\n4,4830\n",
    "markdown": "|n|c|\n|---|--:|\n| 0 | 1 |\n| 1 | -24 |\n| 2 | 0 |\n| 3 | 3/2 |\n| 4 | 4830 |",
    "magma": "$.1 - 24*$.1^2 + 3/2*$.1^4 + 4830*$.1^5 + O($.1^6)",
    "a multiple of series data": "q^(1/8)*SeriesData[q, 0, {1, -24, 0, 3/2, 4830}, 0, 5, 1]",
    "pandas, saved twice": ",Unnamed: 0,n,c\n0,0,1,1\n1,1,2,-24\n2,2,3,0\n3,3,4,1.5\n4,4,5,4830",
    "pandas, pairs": "0,1\n0,1\n1,-24\n2,0\n3,1.5\n4,4830",
    "pandas, a row": ",0,1,2,3,4\n0,1.0,-24.0,0.0,1.5,4830.0",
    "pandas, a row without its index": "0,1,2,3,4\n1,-24,0,1.5,4830",
    "pandas, printed": "0     1\n1   -24\n2     0\n3   1.5\n4  4830\nName: c, dtype: float64",
    "pandas, a printed frame": "     c\n0    1\n1  -24\n2    0\n3  1.5\n4 4830",
    "numpy": "array([ 1.0e+00, -2.4e+01,  0.0e+00,\n  1.5,  4.830e+03], dtype=float32)",
    "numpy, printed": "[   1.   -24.     0.\n   1.5 4830. ]",
    "numpy, scalars": "[np.int64(1), np.int64(-24), 0, np.float64(1.5), 4830]",
    "a numbered header": "label,weight,a1,a2,a3,a4,a5\nf,12,1,-24,0,3/2,4830",
    "a list in a cell": 'label,coefficients\nf,"[1, -24, 0, 3/2, 4830]"',
    "pairs": "[(0, 1), (1, -24), (2, 0), (3, 3/2), (4, 4830)]",
    "a pair a line": "{0, 1}\n{1, -24}\n{2, 0}\n{3, 3/2}\n{4, 4830}",
    "pari matrix": "[0, 1; 1, -24; 2, 0; 3, 3/2; 4, 4830]",
    "dictionary": '{"0": 1, "1": -24, "2": 0, "3": "3/2", "4": 4830}',
    "json columns": '{\n "n": [0, 1, 2, 3, 4],\n "c": [1, -24, 0,\n 1.5, 4830]\n}',
    "equations": "a(0) = 1\na(1) = -24\na(2) = 0\na(3) = 3/2\na(4) = 4830",
    "a name and a colon": "Delta: 1, -24, 0, 3/2, 4830  # checked",
    "a weight above a column": "weight = 12\n1\n-24\n0\n3/2\n4830",
    "no-break spaces in numbers": "1 -24 0 3/2 4\u00a0830",
    "no-break spaces between them": "1\u00a0-24\u00a00\u00a03/2\u00a04830",
    "a number cut by a backslash": "{1, -24, \\\n0, 3/2, 48\\\n30}",
    "oeis formula": "G.f. = 1 - 24*x + 3/2*x^3 + 4830*x^4 + ...",
    "sage, factored": "2*(1/2 - 12*q + 3/4*q^3 + 2415*q^4)*q^3",
    "sage, symbolic": "1 + (-24)*q + 3/2*q^3 + 4830*q^4 + Order(q^5)",
    "pari, as tex": "q^{-1}\n - 24\n + \\frac{3}{2}\\*q^2\n + 4830\\*q^3+ O(q^4)",
    "mathematica, as tex": r"\sqrt[8]{q}-24 q^{9/8}+\frac{3 q^{25/8}}{2}"
    r"+4830 q^{33/8}+O\left(q^5\right)",
    "latex, aligned": "\\begin{align*}\n\\frac{1}{f(\\tau)} &= 1 - 24q \\\\\n"
    "&\\quad + \\tfrac32 q^3\n\\\\ + 4\\,830q^4 + \\dots\n\\end{align*}",
    "lmfdb": r"\( q - 24 q^{2} + 3/2 q^{4} + 4830 q^{5} + \cdots + O(q^{100}) \)",
    "decimal powers": "q^-0.125 - 24 q^0.875 + 1.5 q^2.875 + 4830 q^3.875",
}
FIRST, SECOND = [1, 24, 324, 3200, 25650, 176256, 7], [2, -1, 0, 5, 9, 14, 30]
PAIRS = list(zip(FIRST, SECOND, strict=True))
ROWS = [",".join(map(str, row)) for row in (FIRST, SECOND)]
SUMS = [" + ".join(f"({c})*q^{n}" for n, c in enumerate(row)) for row in (FIRST, SECOND)]
SEVERAL = {
    "columns": "n,f,g\n" + "\n".join(f"{n},{a},{b}" for n, (a, b) in enumerate(PAIRS)),
    "columns without an index": "f\tg\n" + "\n".join(f"{a}\t{b}" for a, b in PAIRS),
    "rows": f"f,{ROWS[0]}\ng,{ROWS[1]}",
    "rows that end in commas": f"f ,{ROWS[0]},\ng ,{ROWS[1]},",
    "rows under an index": f",0,1,2,3,4,5,6\nf,{ROWS[0]}\ng,{ROWS[1]}",
    "named lists": f"f = {FIRST}\ng := {SECOND};",
    "named lists under an index": f"n: 0 1 2 3 4 5 6\nf: {ROWS[0]}\ng: {ROWS[1]}",
    "json": f'{{"f": {FIRST}, "g": {SECOND}}}',
    "named sums": f"f = {SUMS[0]}\ng = {SUMS[1]}",
    "a list a line": f"{FIRST}\n{SECOND}",
    "nested lists": str([FIRST, SECOND]),
    "sums with O-terms": f"{SUMS[0]} + O(q^7)\n{SUMS[1]} + O(q^7)",
    "sage's basis": f"[\n{SUMS[0]} + O(q^7),\n{SUMS[1]} + O(q^7)\n]",
    "oeis": f"%S A000001 {ROWS[0]}\n%O A000001 0,2\n\n%S A000002 {ROWS[1]}",
    "pandas": ",0,1\n" + "\n".join(f"{n},{a},{b}" for n, (a, b) in enumerate(PAIRS)),
}


def only(text, **options):
    (found,), _ = parse_series(text, **options)
    return found[1:]


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_as_windows_saves_it(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8-sig", newline="\r\n")
    (found,) = read_series(str(tmp_path / "file"))
    assert (found.coefficients, found.step) == (TERMS, 1)


@pytest.mark.parametrize(
    "text", ["c,n\n1,0\n24,1\n7,2", "p(n),n\n1,0\n24,1\n7,2", "id,n,c\nx,0,1\ny,1,24\nz,2,7"]
)
def test_columns_are_found_by_name(text):
    assert only(text) == ([1, 24, 7], 0, 1)


def test_an_oeis_page():
    page = "A000001 Title 1.\n3\n1, -24,\n0, 7 (list; graph; refs)\nOFFSET -1,2\nEXAMPLE 1 + q^2"
    internal = "%I #3 Feb 02\n%S 1,-24,\n%T 0,7\n%N Title 1.\n%O -1,2\n"
    as_json = '[{"number": 1, "data": "1,-24,0,7",\n"offset": "-1,2"}]'
    for text in (page, page.replace(" (list; graph; refs)", ""), internal, as_json):
        assert only(text) == ([1, -24, 0, 7], -1, 1)


def test_exponents_give_the_offset_the_step_and_the_last_zeros():
    assert only("q^(1/4) + 2*q^(3/4) + O(q^2)") == (
        [1, 2, 0, 0],
        Fraction(1, 4),
        Fraction(1, 2),
    )
    assert only("SeriesData[q, 0, {1, 0, 2}, 0, 5, 1]")[0] == [1, 0, 2, 0, 0]
    assert only("0 1\n2 5\n4 7")[0] == [1, 0, 5, 0, 7, 0]


@pytest.mark.parametrize("text", SEVERAL.values(), ids=SEVERAL)
def test_several_series(text):
    found, reading = parse_series(text)
    assert [series.coefficients for series in found] == [FIRST, SECOND]
    assert "2 series" in reading and ("f" not in text or "(f, g)" in reading)
    assert only(text, name=found[1].name)[0] == SECOND


def test_the_layout_of_bare_numbers_is_chosen():
    text = "\n".join(ROWS)
    assert only(text, layout="list")[0] == FIRST + SECOND
    assert [s.coefficients for s in parse_series(text, "rows")[0]] == [FIRST, SECOND]
    assert [tuple(s.coefficients) for s in parse_series(text, "columns")[0]] == PAIRS


def test_a_compressed_file(tmp_path):
    with gzip.open(tmp_path / "f.csv.gz", "wt") as file:
        file.write(SEVERAL["columns"])
    assert [s.coefficients for s in read_series(str(tmp_path / "f.csv.gz"))] == [FIRST, SECOND]


def test_a_shorter_column_ends_early():
    found, _ = parse_series("n,f,g\n0,1,1\n1,2,5\n2,,4")
    assert [series.coefficients for series in found] == [[1, 2], [1, 5, 4]]


def test_the_reading_names_what_is_no_series():
    _, reading = parse_series("My table\n,n,note,c\n0,3,x,1\n1,4,y,24\n2,5,z,7")
    for part in ("line 1 is a title", "n gives the exponents", "column 1 numbers", "note holds no"):
        assert part in reading
    assert reading.endswith("3 coefficients from the exponent 3: 1, 24, 7")


@pytest.mark.parametrize("digits", [".4f", "g", ".15g", ".17g", ".18e"])
def test_decimal_exponents_are_the_fractions_that_they_round(digits):
    text = "exponent,c\n" + "".join(f"{n - 1 / 24:{digits}},{n + 5}\n" for n in range(20))
    assert only(text) == (list(range(5, 25)), Fraction(-1, 24), 1)


def test_floats_are_read_where_digits_may_be_lost():
    text = "3.25e-19,8.5e-18,0.125,0.3333333333333333"
    assert list(map(float, only(text, exact=False)[0])) == [3.25e-19, 8.5e-18, 0.125, 1 / 3]
    with pytest.raises(InputError, match="exact coefficient"):
        only(text)


@given(st.lists(st.fractions(-(10**30), 10**30, max_denominator=99).filter(bool), min_size=2))
def test_what_pari_prints_reads_back(gp, terms):
    series = gp.Ser([gp(c.numerator) / c.denominator for c in terms], "q", len(terms)) / gp("q^3")
    assert only(str(series)) == only(str(gp("f -> strtex(f)")(series))) == (terms, -3, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no series"),
        ("1, 24, 324, 3,200, 25,650", "line 1: a comma may part thousands"),
        ("1\n24\n324\n3,200\n", "line 4: this row has 2 cells"),
        ("1\n24\n3.200\n", "line 3: '3.200' stands"),
        ("1\n24\n1.23457E+15\n", "line 3: '1.23457E"),
        ("n,c\nabout 0,1\n1,24\n2,324", "line 2: 'about 0' stands"),
        ("0 lost\n1 24\n2 324", "line 1: 'lost' stands"),
        ("NaN\n24\n324", "line 1: 'NaN' stands"),
        ("n,c\n0,\n1,\n2,", "no coefficients beside it"),
        ("1,,3,4", "an empty cell"),
        ("1, 2, 3/0", "'3/0' stands"),
        ("1, 2, " + "9" * 4001, "at most 4,000 digits"),
        ("0 1\n1 1\n2 2\n4 5", "line 4: the index goes from 2 to 4"),
        ("1,2,5\n4,5,6\n9,8,9", "--layout rows"),
        ("1,24,324\n1,1,2", "--layout list"),
        ("[1, 2, 3", "never closed"),
        ("[1, 2, [3, 4]]", "outside the list"),
        ("1 24 324 3 200 1 073 720", "a space may part thousands"),
        ("Delta 1, -24, 252", "may end in a coefficient"),
        ("n,f,g\n0,1,1\n1,2,x\n2,3,4", "line 3: 'x' stands.*series g; --series NAME"),
        ("n,c\n0,1\n1,24\n..,...\n9,7", "line 4"),
        ("1 + q + q^2\n2 + q^3", "put a name and = before it"),
        ("f = 1 + q + O(q^2)\n\ng = 1 +\n q*y + q^2", "line 4: 'y' stands"),
        ("1 + q +\n system(1)*q^2 + q^3", "line 2: 'system' stands"),
        ("1 + 2*q + foo*q^2 +\n q^3 + q^4", "line 1: 'foo' stands"),
        ("1 + q*y + q^2", "in one variable"),
        ("1 + q + 3*q^2 + 4*q^2", "the power 2 occurs twice"),
        ("1 + q + ... + q^9", "left out at the dots"),
        ("1 + 196 884*q^2", "a number has a space"),
        ("1 + 196,884*q^2", "'196,884' stands"),
        ("q^1/24 + q^2", "ambiguous"),
        ("(1 + q)*(1 + q^2)", "Expand it first"),
        ("(1 + q^2)^1000000", "Expand it first"),
        ("1 + 9^999999999*q^2", "only the variable may have a power"),
        ("1 + q^2/0", "division by 0"),
        ("1 + q^(10^9)", "only the variable"),
        ("1 + q^999999999", "spans over 25,000"),
        ("1 + q^99999999999", "above 1,000,000,000"),
        ("1 + q^(1/9973) + q^(1/9967) + q^(1/9949)", "spans over"),
        ("(" * 10_000 + "q^2", "nested more than"),
        ("1," * 30_000, "spans over 25,000"),
        ("SeriesData[q, 1, {1, 2}, 0, 2, 1]", "expected SeriesData"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_series(text)
