import numpy as np
import pytest

from arithjax import InputError, cremona_curves, first_primes, frobenius_traces
from arithjax.data.columns import with_columns, with_some_conductors
from arithjax.data.curves import Selection, list_curves, load_curves
from arithjax.data.sources.equations import table_of
from arithjax.primes import kronecker_symbols


def load(data, ranges=(), wanted=()):
    every = {"include_cm": True, "one_curve_per_class": False, "data_fraction": 1.0}
    return load_curves(Selection(data, 30, **every, seed=0, ranges=ranges, wanted=wanted))


def test_stein_and_watkins_agree_with_cremona(gp):
    found, tables = load("stein_watkins", [(1, 3000)], ("root_number",)), cremona_curves(1, 3000)
    tables = tables[[bool(gp.isprime(int(n))) for n in tables.conductors]]

    def facts(models, *columns):
        return sorted(zip(map(tuple, models), *(c.tolist() for c in columns), strict=True))

    assert facts(
        found["ainvs"], found["conductor"], found["rank"], found.groups["twist_family"]
    ) == (facts(tables.ainvs, tables.conductors, tables.ranks, tables.twist_families))
    assert (found["root_number"] == (-1) ** found["rank"]).all()


def test_random_curves_are_distinct_minimal_bounded_and_seeded():
    found = load("random:count=1500:height=1e5")
    pairs = [tuple(model[3:]) for model in found["ainvs"]]
    assert len(set(pairs)) == 1500
    assert (
        0.9e5
        < max(max(4 * abs(a) ** 3, 27 * b**2) for a, b in pairs)
        == found["height"].max()
        <= 1e5
    )
    assert not [(a, b) for a, b in pairs if a % 16 == 0 and b % 64 == 0]
    fewer, other = (load(f"random:count=20:height=1e5:seed={seed}").names for seed in (0, 1))
    assert fewer.tolist() == found.names[:20].tolist() != other.tolist()


def test_decades_are_whole_windows_of_the_tables_and_then_random_curves(gp):
    found = load("decades:classes=60", [(1, 999), (499_900, 10**8)])
    conductors = [int(gp.ellglobalred(gp.ellinit(list(model)))[0]) for model in found["ainvs"]]
    assert found["conductor"].tolist() == conductors and max(conductors) <= 10**8
    assert not found.has("rank") and load("decades", [(37, 37)])["rank"].tolist() == [1, 0, 0, 0]
    (hundreds,) = {n // 100 for n in conductors if 100 <= n < 1000}
    window = cremona_curves(100 * hundreds, 100 * hundreds + 99)
    assert set(window.labels) <= set(found.names)
    for decade in (6, 7):
        assert 30 < (np.log10(conductors).astype(int) == decade).sum() < 90


def test_twists_have_the_traces_conductor_and_sign_that_theory_gives():
    found = load("twists:curve=[0,0,1,-1,0]:bound=60", wanted=("conductor", "root_number"))
    traces, twists = frobenius_traces([[0, 0, 1, -1, 0]], 30)[0], found["twist"].tolist()
    assert twists[:5] == [1, -3, -4, 5, -7] and len(set(found.groups["twist_family"])) == 1
    for row, d in enumerate(twists):
        if d % 37:
            assert (found.rows[row] == traces * kronecker_symbols(d, first_primes(30))).all()
            sign = -np.sign(d) * kronecker_symbols(d, np.array([37]))[0]
            assert (found["conductor"][row], found["root_number"][row]) == (37 * d**2, sign)


def test_computed_columns_are_the_published_ones():
    # 11a1, 37a1, and 14a1 in a model that is not minimal.
    curves = table_of([[0, -1, 1, -10, -20], [0, 0, 1, -1, 0], [2, 0, 8, 64, -384]])
    expected = {
        "conductor": [11, 37, 14],
        "root_number": [1, -1, 1],
        "torsion_order": [5, 1, 6],
        "tamagawa_product": [5, 1, 6],
        "num_bad_primes": [1, 1, 2],
        "discriminant_sign": [-1, 1, -1],
    }
    assert {name: with_columns(curves, [name])[name].tolist() for name in expected} == expected


def test_a_discriminant_that_is_hard_to_factor_is_never_tried():
    curves = table_of([[0, 0, 1, -1, 0], [0, 0, 0, 10**40 + 121, 10**70 + 33]])
    np.testing.assert_array_equal(with_some_conductors(curves)["conductor"], [37, np.nan])
    with pytest.raises(InputError, match=r"root_number has no value here.*Give the column"):
        with_columns(curves, ["root_number"])


FILES = {
    "csv": "name,a1,a2,a3,a4,a6,Rank,kind\nE,0,1,1,0,0,1,odd one\nF,1,-1,1,-1,-14,0.0,even\n",
    "mostly text": "Two curves\na4;a6;rank;kind;x;y\n1;1;1;odd one;u;v\n1;2;0;even;u;v\n",
    "other delimiters in text": "a4,a6,rank,kind,x\n1,1,1,odd one,u;v\n1,2,0,even,u\n",
    "labels": "label,rank,kind\n43a1,1,odd one\n17a1,0,even\n",
    "unnamed traces": "x0,x1,x2,x3,x4,x5,rank,kind\n1,1,1,1,1,1,1,odd one\n0,0,0,0,0,1,0,even",
    "lmfdb text": '#    [Label, Rank, Kind, Weierstrass equation]\n"43.a1"\t1\t"odd one"\t'
    '[0, 1, 1, 0, 0]\n"17.a3"\t0\t"even"\t[1, -1, 1, -1, -14]\n',
    "lmfdb sage": 'columns = ["lmfdb_label", "rank", "kind", "ainvs"]\ndata = [\n'
    '["43.a1", 1, "odd one", [0, 1, 1, 0, 0]],\n["17.a3", 0, "even", [1, -1, 1, -1, -14]]]\n',
}


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_a_files_other_columns_are_kept_by_name(tmp_path, text):
    (tmp_path / "file").write_text(text, encoding="utf-8-sig", newline="\r\n")
    found = list_curves(str(tmp_path / "file"), (), ["rank", "kind"])
    assert (found["rank"].tolist(), found["kind"].tolist()) == ([1, 0], ["odd one", "even"])
    assert found.rows.shape[1] == (6 if text.startswith("x0") else 0)


def test_a_trace_that_is_the_target_is_no_input(tmp_path):
    (tmp_path / "file").write_text("a_2,a_3,a_5,a_7\n-2,-2,-4,0\n-1,0,-2,4\n")
    found = list_curves(str(tmp_path / "file"), (), ["a_7"])
    assert (found.rows.shape, found["a_7"].tolist()) == ((2, 3), [0, 4])


def test_allcurves_has_its_own_columns(tmp_path):
    (tmp_path / "file").write_text("43 a 1 [0,1,1,0,0] 1 1\n17 a 1 [1,-1,1,-1,-14] 0 4\n")
    found = list_curves(str(tmp_path / "file"), (), [])
    columns = [found[name].tolist() for name in ("conductor", "rank", "torsion_order")]
    assert columns == [[43, 17], [1, 0], [1, 4]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("stein", "not a file, nor one of the sources cremona, stein_watkins"),
        ("random:size=5", "no option size. In full it reads random:count=50000"),
        ("random:count=__import__('os')", "count must be a whole number"),
        ("random:count=500:height=1000", "count may be at most 84"),
        ("random:height=1e99", "height must be"),
        ("twists:curve=system(1)", "nor a label"),
    ],
)
def test_a_wrong_source_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        load(data)


def test_a_config_names_a_files_columns_after_its_path(tmp_path):
    (tmp_path / "file").write_text("-1,0,0\n1,1,1\n")
    with pytest.raises(InputError, match="file:columns=NAMES"):
        load(str(tmp_path / "file"))
    found = load(f"{tmp_path / 'file'}:columns=a4,a6,rank", wanted=("rank",))
    assert (found["ainvs"][:, 3].tolist(), found["rank"].tolist()) == ([-1, 1], [0, 1])


def test_has_cm_may_be_written_as_yes_or_no(tmp_path):
    def without_cm(text):
        (tmp_path / "file").write_text(text)
        return load_curves(Selection(str(tmp_path / "file"), 5, False, False, 1.0, 0, ()))

    assert without_cm("name,a4,a6,Has CM\nE,-1,0,Yes\nF,1,1,no").names.tolist() == ["F"]
    with pytest.raises(InputError, match="line 2: has_cm is 'maybe'"):
        without_cm("a4,a6,has_cm\n-1,0,maybe\n1,1,no")
