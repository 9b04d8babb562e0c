"""The converse test beyond clean rows of weight 2."""

import json
from decimal import Decimal

import numpy as np
import pytest

from arithjax import InputError, first_primes, frobenius_traces, identify_traces
from arithjax.lfunctions.converse import search
from arithjax.lfunctions.newforms import rational_newforms
from arithjax.primes import kronecker_symbols

PRIMES = first_primes(60).tolist()
# Of conductors 11, 389 and 2·3²·5·11, and the last has a_2 = −1, a_3 = 0, a_5 = −1 and a_11 = −1.
CURVES = frobenius_traces([[0, -1, 1, 0, 0], [0, 1, 1, -2, 0], [1, -1, 0, -15, 25]], 60)


def one(row, **options):
    (found,) = identify_traces([row], labels=False, **options)
    return found


@pytest.mark.parametrize(
    ("weight", "level"), [(1, 23), (1, 39), (3, 12), (3, 27), (4, 13), (5, 4), (6, 9), (22, 1)]
)
def test_rational_newforms_agree_with_paris_l_functions(gp, weight, level):
    for character, traces in rational_newforms(weight, level, 60):
        found = one(traces)
        assert (found.verdict, found.weight, found.conductor) == ("modular", weight, level)
        assert found.character == ("trivial" if character == 1 else f"({character}/.)")
        assert found.twists_checked and found.ainvs is None
    sign, order, value = gp(
        f"""(start) -> my(mf = mfinit([{level}, {weight}, {character}], 0));
        my(f = [g | g <- mfeigenbasis(mf), [mfcoef(g, p) | p <- primes(9)] == start][1]);
        my(L = lfunmf(mf, f), r = lfunorderzero(L));
        [lfunrootres(L)[3], r, lfun(L, {weight} / 2, r) / r!]"""
    )(traces[:9])
    assert (found.root_number, found.analytic_rank) == (round(float(sign.real())), order)
    assert found.leading_coefficient == pytest.approx(float(value.real()), rel=1e-5)


def test_a_twist_has_its_own_level_and_random_signs_have_none():
    ((_, traces),) = rational_newforms(4, 8, 60)
    assert one(traces * kronecker_symbols(-11, np.array(PRIMES))).conductor == 8 * 11**2
    fakes = traces * np.random.default_rng(0).choice([-1, 1], (300, 60))
    found = identify_traces(fakes, near_matches=False)
    assert {x.verdict for x in found} == {"no_match_within_bound"} and "weight 4" in found[0].note


def test_decimals_plain_or_normalised(gp):
    a = gp("mfembed(f = mfeigenbasis(mfinit([23, 2], 0))[1], mfcoefs(f, 300))[1]")
    real = np.array([float(a[p]) for p in PRIMES])
    ((_, delta),) = rational_newforms(12, 1, 60)
    for row, weight, level in [(real, 2, 23), (np.array(delta, float), 12, 1), (CURVES[1], 2, 389)]:
        normalised = row / np.sqrt(PRIMES) ** (weight - 1)
        for given in (normalised.round(5), [Decimal(f"{x:.7g}") for x in row], normalised):
            found = one(given)
            assert (found.verdict, found.weight, found.conductor) == ("modular", weight, level)
    assert one(real.round(2)).verdict == "undecided" and "digits" in one(real.round(2)).note
    assert one(real.round(6) + 1e-3 * (np.array(PRIMES) == 5)).conductor is None


@pytest.mark.parametrize("unknown", [(2, 3, 5, 11), (7,), (2, 3, 53), (211,)])
def test_unknown_traces_are_supplied(unknown):
    found = one([None if p in unknown else a for p, a in zip(PRIMES, CURVES[2], strict=True)])
    assert (found.verdict, found.conductor) == ("modular", 990)
    assert found.corrections == {str(p): CURVES[2, PRIMES.index(p)] for p in unknown}


def test_a_trace_that_the_equation_leaves_open_is_not_supplied():
    ((_, traces),) = rational_newforms(4, 6, 60)
    found = one([None, None, *traces[2:20], None, *traces[21:-1], None])
    assert (found.conductor, found.corrections) == (6, {"2": -2, "3": -3, "73": traces[20]})


@pytest.mark.parametrize(("prime", "value"), [(2, 1), (11, 4), (29, 3), (29, 600), (97, 19)])
def test_one_wrong_trace_is_corrected(prime, value):
    place = PRIMES.index(prime)
    found = one([*CURVES[2, :place], value, *CURVES[2, place + 1 :]])
    assert (found.verdict, found.conductor) == ("near_match", 990)
    assert found.corrections == {str(prime): CURVES[2, place]}
    assert (frobenius_traces([found.ainvs], 60) == CURVES[2]).all()


def test_bad_primes_that_are_zeroed_or_skipped():
    is_good, right = 990 % np.array(PRIMES) > 0, {"2": -1, "5": -1, "11": -1}
    zeroed, skipped = one(CURVES[2] * is_good), one(CURVES[2, is_good])
    assert (zeroed.verdict, zeroed.corrections) == ("near_match", right)
    assert (skipped.verdict, skipped.corrections) == ("near_match", right | {"3": 0})
    ((_, traces),) = rational_newforms(4, 6, 60)
    assert one(traces[2:]).corrections == {"2": -2, "3": -3}


def test_the_search_for_slips_passes_no_fake_and_gives_up_on_many(monkeypatch):
    monkeypatch.setattr(search, "_FRUITLESS_SEARCHES", 2)
    found = identify_traces(CURVES * np.random.default_rng(0).choice([-1, 1], CURVES.shape))
    assert {x.verdict for x in found} == {"no_match_within_bound"}
    assert ["this row alone" in x.note for x in found] == [False, False, True]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ([1 + p**3 for p in PRIMES], "Eisenstein series of weight 4"),
        (kronecker_symbols(-7, np.array(PRIMES)), "Dirichlet character"),
        (1 + kronecker_symbols(-7, np.array(PRIMES)), "Eisenstein series of weight 1"),
        (CURVES[0] + CURVES[1], "degree 3 or 4"),
        ([p**13 for p in PRIMES], "of weight 24"),
        ([2 * p - 3 for p in PRIMES], "no such character"),
    ],
)
def test_what_matches_nothing_is_described(row, words):
    found = one(row)
    assert found.verdict == "no_match_within_bound" and words in found.note


@pytest.mark.parametrize(
    "rows", [[["1", "2"]], [[1j, 0]], [[np.inf, 0]], [[10**400]], [1, 2], [[]]]
)
def test_bad_input(rows):
    with pytest.raises(InputError):
        identify_traces(rows)


def test_the_command(cli, tmp_path):
    ((_, traces),) = rational_newforms(3, 7, 30)
    (tmp_path / "t.csv").write_text(",".join(map(str, [*traces[:3], "?", *traces[4:]])))
    found = json.loads(cli("identify-traces", tmp_path / "t.csv", "--json")[1])
    assert (found["weight"], found["character"], found["corrections"]) == (3, "(-7/.)", {"7": -7})
    assert "modular" not in cli("identify-traces", tmp_path / "t.csv", "--weight", 4)[1]
    assert cli("identify-traces", "11a1", "--weight", 4)[0] == 2
