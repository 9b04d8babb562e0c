"""Traces of any weight, decimal or unknown. PARI gives the forms."""

import json
import re
from decimal import Decimal

import numpy as np
import pytest

from arithjax import InputError, first_primes, frobenius_traces
from arithjax.readers.curve_files import parse_curves, read_curve_file
from tests.readers.test_curve_files import CURVE_FILES, ONE_CURVE, TRACE_FILES, lines

PRIMES = first_primes(25).tolist()
SPACES = {"8.4": [8, 4], "7.3": [7, 3, -7], "1.26": [1, 26], "5.4": [5, 4]}


def read(text, columns=""):
    return parse_curves(text, (), columns, of_any_weight=True)


def joined(cells, mark=","):
    return mark.join(map(str, cells))


@pytest.fixture
def forms(gp):
    """The a_p and a_n of the only newform in each space."""
    every = {
        name: [int(a) for a in gp(f"mfcoefs(mfeigenbasis(mfinit({space}, 0))[1], 100)")][1:]
        for name, space in SPACES.items()
    }
    every["23.1"] = list(map(int, gp("Vec(eta(x + O(x^101)) * eta(x^23 + O(x^101)), 100)")))
    return {name: ([an[p - 1] for p in PRIMES], an) for name, an in every.items()}


def test_files_of_curves_read_as_without_the_option():
    for text in [*CURVE_FILES.values(), *TRACE_FILES.values()]:
        found, expected = read(text), parse_curves(text)
        assert found.values.dtype == expected.values.dtype
        assert found._replace(values=found.values.tolist()) == expected._replace(
            values=expected.values.tolist()
        )


TWO_WAYS = ("b-file", "pandas series without an index")  # The converse test must choose.


@pytest.mark.parametrize("layout", [name for name in ONE_CURVE if name not in TWO_WAYS])
def test_each_layout_of_a_newform(forms, layout):
    for ap, an in forms.values():
        assert read(ONE_CURVE[layout](ap, an)).values.tolist() == [ap]


def test_only_what_a_curve_could_have_is_int32(forms):
    assert read(joined(forms["23.1"][0])).values.dtype == np.int32
    large = read(joined(forms["1.26"][0])).values
    assert {type(a) for a in large.flat} == {int} and abs(large).max() > 2**64
    assert {type(a) for a in read("0.0,-4.0,-2.0,24.0,-44.0,22.0,nan").values[0, :6]} == {int}
    assert read("-2,-1,1,-2,10,4,-2,0,-1").values.tolist() == [[-2, -1, 1, -2, 10, 4, -2, 0, -1]]


def known(row):
    return [(p, a) for p, a in zip(PRIMES, row, strict=True) if a is not None]


def marked(row, mark):
    return [mark if a is None else a for a in row]


WITH_GAPS = {
    **{f"row with {m!r}": lambda r, m=m: joined(marked(r, m)) for m in ("?", "NA", "nan", "#N/A")},
    "labelled row": lambda r: "f\t" + joined(marked(r, ""), "\t"),
    "row under primes": lambda r: f"{joined(PRIMES)}\n{joined(marked(r, ''))}",
    "header without primes": lambda r: "\n".join(map(joined, zip(*known(r), strict=True))),
    "pairs": lambda r: lines(PRIMES, marked(r, "")),
    "pairs without primes": lambda r: "".join(f"{p} {a}\n" for p, a in known(r)),
    "a row a prime": lambda r: "form,p,ap\n" + lines("f" * 25, PRIMES, marked(r, "")),
    "pandas pairs": lambda r: lines(range(25), PRIMES, marked(r, "NaN")),
    "pandas column": lambda r: "ap\n" + lines(marked(r, '""')),
    "dictionary": lambda r: str(dict(zip(PRIMES, r, strict=True))),
    "tuple": lambda r: str(tuple(r)),
    "json": lambda r: json.dumps({"name": "f", "ap": r}),
    "running on": lambda r: f"{joined(marked(r[:15], '?'))},\n{joined(marked(r[15:], '?'))}",
}


@pytest.mark.parametrize("layout", WITH_GAPS.values(), ids=WITH_GAPS)
@pytest.mark.parametrize("bad", [(2,), (2, 3, 5), (7, 89)])
def test_each_way_to_leave_a_trace_unknown(forms, layout, bad):
    row = [None if p in bad else a for p, a in zip(PRIMES, forms["5.4"][0], strict=True)]
    found = read(layout(row))
    assert found.values.tolist() == [row]
    assert re.search(f"; {len(bad)} (trace is|traces are) unknown", found.reading)


def test_rows_may_end_in_unknown_traces(forms):
    first, second = forms["8.4"][0], forms["7.3"][0]
    rows = f"{joined(first[:-2])},,\n{joined(second)}"
    for header in ("", f"{joined(PRIMES)}\n", f"{joined(f'x{i}' for i in range(25))}\n"):
        assert read(header + rows).values.tolist() == [[*first[:-2], None, None], second]


def test_a_leading_empty_cell_is_a_margin_only_if_that_is_seen():
    (traces,) = frobenius_traces([[0, 0, 1, -1, 0]], 25).tolist()
    assert read(f",{joined(traces)}").values.tolist() == [traces]
    assert read(f",{joined(traces)}", "ap").values.tolist() == [[None, *traces]]


def test_a_blank_line_in_one_column_is_named():
    assert "line 3 is skipped, so write ?" in read(lines([-2, -1, "", -2, 1, 4, -2, 0])).reading


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("-1.618034,3.000000,0.000000,1,-1.500,2e-07", "-1.618034 3.000000 0.000000 1 -1.500 2E-7"),
        ("[-1.41, 0.E-38, 1.5 E-5, 2., 1, 1]", "-1.41 0E-38 0.000015 2 1 1"),
        ("-1,41;0,5;1,25;2,00;1;1", "-1.41 0.5 1.25 2.00 1 1"),
        ("q - 1.6180*q^2 + 2.2361*q^3 + 0.6180*q^4 + 3.0000*q^5", "-1.6180 2.2361 3.0000"),
        ("p,ap\n2.0,1.50\n3.0,1.00", "1.50 1.00"),
        ("ap = [-24, 1.23457E+15, np.float64(0.25)]", "-24 1.23457E+15 0.25"),
    ],
)
def test_decimals_keep_their_digits(text, printed):
    found = read(text)
    assert list(map(str, found.values[0])) == printed.split() and "are decimals" in found.reading


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_npy_with_decimals_and_gaps(tmp_path, dtype):
    np.save(path := tmp_path / "a.npy", np.array([[0.1, np.nan, -1.25, 0, 1, 2, 0.3]], dtype))
    (row,) = read_curve_file(str(path), of_any_weight=True).values
    assert list(map(str, row)) == ["0.1", "None", "-1.25", "0.0", "1.0", "2.0", "0.3"]


def test_coefficients_that_are_decimal_or_unknown(gp):
    form = gp("mfembed(f = mfeigenbasis(mfinit([23, 2], 0))[1], mfcoefs(f, 100))[1]")
    an = [Decimal(f"{float(a):.5f}") for a in form][1:]
    an[22] = None
    assert read(joined(marked(an, "?"))).values.tolist() == [[an[p - 1] for p in PRIMES]]
    an[5] += Decimal("0.001")
    with pytest.raises(InputError, match="read as a_n, but a_6 is"):
        read(joined(marked(an, "?")))


def test_the_lmfdbs_downloads(forms):
    ap, an = forms["7.3"]
    for text in (
        f"# Trace form for 7.3.b.a, downloaded.\n\n{[0, *an]}",
        f"labels = [\\\n7.3.b.a]\n\ntraces = [\\\n{an}]",
        f"level = 7\nweight = 3\npoly_data = [0, 1]\naps_data = {[[a] for a in ap]}",
    ):
        assert read(text).values.tolist() == [ap]
    search = 'label,dim,traces\n7.4.a.a,1,"[-1, -2, 16, -7]"\n'
    assert read(search).values.tolist() == [[-1, -2, 16, -7]]
    with pytest.raises(InputError, match=r"line 3: 11\.4\.a\.a has dimension 2"):
        read(search + '11.4.a.a,2,"[2, -2, 2, 20]"')


@pytest.fixture
def twists(gp, forms):
    """Forty rows of weight 4."""
    ds = [d for d in range(-99, 99) if gp.isfundamental(d)][:40]
    ap = forms["5.4"][0]
    return [[a * int(gp.kronecker(d, p)) for p, a in zip(PRIMES, ap, strict=True)] for d in ds]


def test_an_index_is_no_trace(twists):
    found = read(lines(range(40), *zip(*twists, strict=True)))
    assert found.values.tolist() == twists and found.labels[:2] == ["0", "1"]
    assert read(lines(*zip(*twists, strict=True))).values.tolist() == twists


@pytest.mark.parametrize(
    "column", [range(100, 900, 20), [0, 1, 2, 1] * 10, [1, -1] * 20], ids=["level", "rank", "sign"]
)
@pytest.mark.parametrize("is_first", [True, False])
def test_an_invariant_without_a_name_is_no_trace(twists, column, is_first):
    traces = list(zip(*twists, strict=True))
    text = lines(column, *traces) if is_first else lines(*traces, column)
    try:
        found = read(text)  # The converse test may show where the traces start.
    except InputError as error:
        without, with_it = re.findall(r"--columns ([\w,]+)", str(error))[:2]
        assert read(text, with_it).values.shape == (40, 26)
        found = read(text, without)
    assert found.values.tolist() == twists


def test_a_conductor_before_one_row_is_found_or_named():
    (traces,) = frobenius_traces([[0, 0, 1, -1, 0]], 25).tolist()
    found = read(joined([37, 1, *traces]))
    assert found.values.tolist() == [traces]
    assert (found.labels, found.columns) == (["37"], {"column 2": [1]})
    assert "a_2 is beyond its bound" in read(joined([37, *traces[1:]])).reading


def test_look_alikes_reach_the_converse_test(gp):
    first, second = frobenius_traces([[0, 0, 1, -1, 0], [0, 1, 1, -2, 0]], 25)
    signs = [int(gp.kronecker(17, p)) for p in PRIMES]
    for row in ([1 + p**3 for p in PRIMES], signs, (first + second).tolist()):
        assert read(joined(row)).values.tolist() == [row]


def test_curves_are_not_taken_for_a_higher_weight():
    assert read(lines([5, *[1, -1, 2] * 4], [1, 5, *[2, -3, 1, 5] * 3])).holds_curves
    rng = np.random.default_rng(0)
    for bound in (30, 1000, 10**9):
        for width in (2, 5):
            columns = rng.integers(-bound, bound, (width, 50))
            assert read(lines(*columns)).holds_curves
            assert read(lines(range(50), *columns)).holds_curves


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-24;252;4.830;-16.744;534.612;-577.738", "may be a decimal, or have a mark"),
        ("-24\t252\t4,830\t-16,744\t534,612\t-577,738", "may be a decimal, or have a mark"),
        ("ap = [-24, 252, 4,830, -16,744]", "'4,830' may be one number or two"),
        ("2 -24\n3 252\n5 4 830\n7 -16 744\n11 534 612\n13 -577 738", "line"),
        ("0,-4,-2,24,inf,22,50", "'inf' stands where a trace"),
        ("0,-4,-2,24,#REF!,22,50", "'#REF!' stands where a trace"),
        ("0,-4,-2,24,1+2*I,22,50", "a real decimal"),
        ("0,-4,-2,24,-44,22,50\n0,0,1,-1,0", "line 2: this row has too few traces"),
        ("p,ap\n2,0\n3,-4\n3,-4", "line 4: 3 is given twice"),
        ("p,ap\n2,0\n3,-4\n9,-11", "line 4: 9 is no prime"),
        ("p,ap\n2,0\n3,-4\n1000000007,1", "far beyond"),
        (lines(range(1, 9), [1, 30, 1, 2, 1, 1, 2, 1]), "more than one way"),
        ("n,an\n1,1\n2,0\n4,0", "expected the index 3"),
        ("label,traces\n5.4.a.a,[1,-4,2,8,-5,9]", "a_6 is 9 where a_2·a_3 is -8"),
        ("weight = 2\naps_data = [[0, -1], [-1, 2]]", "not rational"),
        ("p,count\n" + lines(PRIMES, [1000, -900] * 13), "in count do not grow with p"),
    ],
)
def test_what_is_wrong_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
