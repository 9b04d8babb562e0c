import itertools
import json
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arithjax import InputError, identify_series
from arithjax import qseries as qs
from benchmarks.series_corpus import expanded, known_series

PARTITIONS = qs.eta_power(-1, 40).coefficients


@pytest.fixture(scope="module")
def corpus():
    """PARI builds these from their definitions."""
    return {series.name: series for series in known_series(75)}


@pytest.mark.parametrize(
    ("name", "level", "exponent", "kind"),
    [
        ("Leech lattice", 1, "0", "modular"),
        ("cube root of j", 1, "-1/3", "modular"),
        ("E2·η^(−399)", 1, "-133/8", "quasimodular"),
        ("σ3(n)", 1, "1", "modular"),
        ("A3 lattice", 8, "0", "modular"),
        ("McKay–Thompson 3A", 3, "-1", "modular"),
        ("Cohen's H(3, n)/Δ(4τ)", 4, "-4", "modular"),
        ("Rogers–Ramanujan H", 5, "11/60", "modular"),
        ("curve 37a", 37, "1", "modular"),
    ],
)
def test_each_kind_of_formula_is_confirmed(corpus, name, level, exponent, kind):
    found = identify_series([Fraction(-3, 7) * c for c in corpus[name].coefficients])
    assert (found.verdict, found.weight) == ("confirmed", str(corpus[name].weight))
    assert (found.level, found.leading_exponent, found.kind) == (level, exponent, kind)
    assert 5 <= found.surplus_coefficients < 75 and "not a proof" in found.note


@pytest.mark.parametrize(
    ("name", "length"), [("total parts of partitions", 20), ("x² + y² + 10z²", 30)]
)
def test_a_factor_that_the_terms_do_not_reach_gives_no_wrong_weight(corpus, name, length):
    found = identify_series(corpus[name].coefficients[:length])
    assert found.weight in (None, str(corpus[name].weight))


def test_a_mistyped_term_does_not_pass_for_a_form_of_higher_level(corpus):
    typed = corpus["σ3(n)"].coefficients[:25]
    typed[16] += 1
    assert identify_series(typed).verdict != "confirmed"


@given(st.dictionaries(st.sampled_from([1, 2, 3, 6]), st.fractions(-30, 30, max_denominator=6)))
def test_eta_quotients_with_rational_exponents(powers):
    series = qs.eta_quotient(powers | {1: powers.get(1) or 2}, 60)
    found = identify_series(series)
    if found.verdict == "confirmed" or sum(map(bool, series.coefficients)) > 20:
        assert (found.weight, found.leading_exponent) == (
            str(series.weight),
            str(series.leading_exponent),
        )


@pytest.mark.parametrize("name", ["f, order 3", "ω, order 3", "φ, order 10", "Hurwitz H(n)"])
def test_mock_forms_are_estimated_and_never_confirmed(corpus, name):
    found, weight = identify_series(corpus[name].coefficients), corpus[name].weight
    assert (found.verdict, found.weight) == ("estimated", str(weight))
    assert abs(found.weight_estimate - weight) <= found.weight_error
    assert "only if" in found.note and found.formula is None


@pytest.mark.parametrize(
    "name", ["primes", "plane partitions", "Catalan numbers", "prime parts", "at most 6 parts"]
)
def test_other_growth_is_unknown(corpus, name):
    found = identify_series(corpus[name].coefficients)
    assert (found.verdict, found.weight) == ("unknown", None)


def test_a_periodic_product_needs_symmetry(corpus):
    found = identify_series(corpus["parts 1 mod 3"].coefficients)
    assert found.verdict == "unknown" and "not symmetric" in found.note


@pytest.mark.parametrize(
    ("definition", "length"),
    [
        ("lattice([2, 1; 1, 12]) / H(1) / H(23)", 30),  # McKay–Thompson 23A and 71A, of weight 0.
        ("lattice([2, 1; 1, 36]) / H(1) / H(71)", 70),
        ("(1 - q) / H(1)", 67),
        ("sum(m = 0, R, (-1)^m * q^(m * (m + 1) / 2)) / H(1)", 70),
        ("list(i -> sigma(i, 2))", 60),
        ("deriv(lattice([2, 1; 1, 24])) / H(1)^24", 60),  # Its growth is that of weight −10.
        ("list(i -> sigma(i, 4)) / H(1)", 40),
    ],
)
def test_no_weight_is_estimated_that_the_terms_do_not_single_out(definition, length):
    assert identify_series(expanded(definition, length)).verdict == "unknown"


def test_a_late_departure_from_a_product_is_named():
    found = identify_series(expanded("1 / P(q, q, 20)", 30))
    assert found.verdict == "unknown" and "first 21 coefficients are those of eta" in found.note


def test_a_pattern_seen_twice_is_not_reported():
    nahm = expanded("sum(m = 0, R, q^(m^2 + 2 * m) / P(q, q, m))", 15)
    assert "period" not in identify_series(nahm).note


@pytest.mark.parametrize(
    "powers",
    [
        {2: 2, 10: 2},
        {3: 2, 9: 2},
        {6: 4},
        {8: 3},
        {1: 3, 7: 3},
        {1: 2, 2: -1},
        {4: 6},
        {8: 1, 16: 1},
    ],
)
def test_the_level_and_character_of_an_eta_quotient_are_paris(gp, powers):
    matrix = ";".join(f"{d},{r}" for d, r in powers.items())
    level, _, character = gp(f"mfparams(mffrometaquo(Mat([{matrix}])))")[:3]
    found = identify_series(qs.eta_quotient(powers, 250))
    assert found.level == level
    assert found.character == ("trivial" if character == 1 else f"({character}/.)")


def test_a_newform_in_odd_powers_has_its_conductor_as_level(gp):
    curve = gp.ellinit([0, 1, 0, 3, -1])
    found = identify_series(gp.ellan(curve, 120))
    assert (found.verdict, found.level) == ("confirmed", gp.ellglobalred(curve)[0])


def test_unrelated_denominators_are_answered_without_clearing_them():
    counts = qs.eta_power(-1, 2501).coefficients
    found = identify_series([Fraction(b, a) for a, b in itertools.pairwise(counts)])
    assert found.verdict == "unknown" and "denominators are unrelated" in found.note
    assert identify_series(qs.eta_power("1/30", 300) / 1001).weight == "1/60"


def test_paris_values_and_floats(gp):
    for terms in (gp("1/eta(q + O(q^20))"), gp("vector(20, n, numbpart(n - 1))~")):
        for exponent in (gp("-1/24"), -1 / 24):
            assert identify_series(terms, exponent).weight == "-1/2"


def test_one_wrong_coefficient_is_named_and_never_confirmed(corpus):
    rng = random.Random(0)
    for name in ("overpartitions", "E6", "A4 lattice", "j − 744"):
        terms, position = list(corpus[name].coefficients), rng.randrange(40, 75)
        terms[position] += 1
        found = identify_series(terms)
        assert found.verdict == "unknown" and f"number {position + 1}." in found.note


def test_forced_zeros_are_no_surplus():
    spread = [c for term in PARTITIONS[:5] for c in (term, *[0] * 23)]
    assert identify_series(spread).verdict == "unknown"
    assert "They fit eta(24*tau)^-1" in identify_series(spread).note


def test_the_leading_exponent_must_agree_and_an_offset_need_not():
    assert identify_series([0, *PARTITIONS], "-25/24").verdict == "confirmed"
    assert identify_series(PARTITIONS, 0).verdict == "unknown"
    assert identify_series(PARTITIONS, offset="1/3").leading_exponent == "-1/24"


def test_steps_of_a_half():
    found = identify_series(PARTITIONS, step="1/2")
    assert (found.formula, found.leading_exponent) == ("eta(1/2*tau)^-1", "-1/48")


@pytest.mark.parametrize(
    "coefficients", [[], "1,2,3", [1, float("nan")], itertools.count(), None, {1, 2}, [[1], [2]]]
)
def test_bad_coefficients_are_refused(coefficients):
    with pytest.raises(InputError):
        identify_series(coefficients)


def test_the_command(cli, tmp_path):
    (tmp_path / "f").write_text(str(PARTITIONS))
    code, output, _ = cli(
        "identify-series", tmp_path / "f", "--json", "--leading-exponent", "-1/24"
    )
    assert code == 0 and json.loads(output) == dict(identify_series(PARTITIONS))
    assert "weight: -1/2\n" in cli("identify-series", tmp_path / "f")[1]
    code, _, message = cli("identify-series", tmp_path / "f", "--leading-exponent", "1/0")
    assert code == 2 and "--leading-exponent" in message


def test_the_command_on_several_series(cli, tmp_path):
    (tmp_path / "f").write_text(f"p = {PARTITIONS}\nDelta = {qs.delta(12).coefficients}")
    code, output, message = cli("identify-series", tmp_path / "f", "--json")
    found = [json.loads(line) for line in output.splitlines()]
    assert [(x["series"], x["weight"]) for x in found] == [("p", "-1/2"), ("Delta", "12")]
    assert code == 0 and message.count("\n") == 1 and "2 series (p, Delta)" in message
    assert "weight: 12\n" in cli("identify-series", tmp_path / "f", "--series", "Delta")[1]
