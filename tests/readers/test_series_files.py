from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arithjax import InputError
from arithjax.readers.series_files import parse_series, read_series_file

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
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_as_windows_saves_it(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8-sig", newline="\r\n")
    found = read_series_file(str(tmp_path / "file"))
    assert (found.coefficients, found.step) == (TERMS, 1)


@pytest.mark.parametrize(
    "text", ["c,n\n1,0\n24,1\n7,2", "p(n),n\n1,0\n24,1\n7,2", "id,n,c\nx,0,1\ny,1,24\nz,2,7"]
)
def test_columns_are_found_by_name(text):
    assert parse_series(text) == ([1, 24, 7], 0, 1)


def test_an_oeis_page():
    page = "A000001 Title 1.\n1, -24, 0, 7 (list; graph; refs)\nOFFSET 0,2\nEXAMPLE 1 + q^2 + ..."
    assert parse_series(page).coefficients == [1, -24, 0, 7]


def test_exponents_give_the_offset_the_step_and_the_last_zeros():
    assert parse_series("q^(1/4) + 2*q^(3/4) + O(q^2)") == (
        [1, 2, 0, 0],
        Fraction(1, 4),
        Fraction(1, 2),
    )
    assert parse_series("SeriesData[q, 0, {1, 0, 2}, 0, 5, 1]").coefficients == [1, 0, 2, 0, 0]
    assert parse_series("0 1\n2 5\n4 7").coefficients == [1, 0, 5, 0, 7, 0]


@given(st.lists(st.fractions(-(10**30), 10**30, max_denominator=99).filter(bool), min_size=2))
def test_what_pari_prints_reads_back(gp, terms):
    series = gp.Ser([gp(c.numerator) / c.denominator for c in terms], "q", len(terms)) / gp("q^3")
    assert parse_series(str(series)) == (terms, -3, 1)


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
        ("1,2,3\n4,5,6\n7,8,9", "Give one series"),
        ("1,24,324\n1,1,2", "Give one series"),
        ("[1, 2, 3", "must end with this list"),
        ("%S A000001 1,2,3\n%S A000002 1,2,3", "line 2: A000002 is a second entry"),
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
        ("1," * 200_000, "spans over 25,000"),
        ("SeriesData[q, 1, {1, 2}, 0, 2, 1]", "expected one SeriesData"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_wrong_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_series(text)
