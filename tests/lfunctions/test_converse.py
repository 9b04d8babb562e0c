import json

import jax
import numpy as np
import pytest

from arithjax import (
    cremona_curves,
    first_primes,
    frobenius_traces,
    identify_curves,
    identify_traces,
    sato_tate_traces,
)
from arithjax.lfunctions.converse import identify, reach, search, verdicts
from arithjax.lfunctions.converse.identify import bare_verdicts


def summary(found):
    return found.verdict, found.conductor, found.root_number, found.analytic_rank


@pytest.fixture(scope="module")
def classes():
    curves = cremona_curves(1, 9_999).one_per_isogeny_class()
    chosen = np.isin(curves.conductors, [11, 27, 33, 37, 256, 389, 5077, 9999])
    chosen[::150] = True
    return curves[chosen], frobenius_traces(curves[chosen].ainvs, 100)


def test_real_curves_get_their_conductor_sign_rank_and_class(classes):
    curves, traces = classes
    found = identify_traces(traces, 10_000)
    assert [summary(result) for result in found] == [
        ("modular", n, (-1) ** rank, rank)
        for n, rank in zip(curves.conductors, curves.ranks, strict=True)
    ]
    assert [result.label for result in found] == curves.isogeny_classes.tolist()
    assert {"3.2", "5.2"} <= set(found[0].twists_checked)


def test_the_verdict_never_opens_the_tables(classes, monkeypatch):
    monkeypatch.setattr(verdicts, "classes_by_conductor", None)
    assert identify_traces(classes[1][:1], labels=False)[0].conductor == 11


def test_a_small_conductor_has_no_large_rivals():
    curves = cremona_curves(27, 33).one_per_isogeny_class()
    found = identify_traces(frobenius_traces(curves.ainvs, 400))
    assert [result.conductor for result in found] == curves.conductors.tolist()


def test_a_curve_beyond_the_tables_agrees_with_pari(gp):
    model = [0, 0, 1, -2, 47]
    curve = gp.ellinit(model)
    conductor, (rank, derivative) = int(curve.ellglobalred()[0]), curve.ellanalyticrank()
    (found,) = identify_traces(frobenius_traces([model], 650))
    assert conductor > 900_000 and (found.label, found.ainvs) == (None, model)
    assert summary(found) == ("modular", conductor, int(curve.ellrootno()), int(rank))
    assert found.leading_coefficient == pytest.approx(
        float(derivative / gp.factorial(rank)), rel=1e-4
    )


def test_noise_never_passes():
    found = bare_verdicts(sato_tate_traces(jax.random.key(1), 2000, 100), 10_000)
    assert {(result.verdict, result.max_conductor) for result in found} == {
        ("no_match_within_bound", 10_000)
    }


def test_chance_fits_of_the_weakest_equations_are_beyond_the_default_bound():
    noise = np.asarray(sato_tate_traces(jax.random.key(100), 207_753, 100))[[139_259, 207_752]]
    assert {found.verdict for found in bare_verdicts(noise)} == {"no_match_within_bound"}
    curves = cremona_curves(109_824, 109_824).one_per_isogeny_class()
    found = bare_verdicts(frobenius_traces(curves.ainvs, 300))
    assert {result.conductor for result in found} == {109_824}


def test_a_wrong_trace_is_rejected_at_every_prime_said_to_be_checked(classes):
    rng, (_, traces) = np.random.default_rng(0), classes
    wrong = traces.copy()
    for row, found in zip(wrong, bare_verdicts(traces, 10_000), strict=True):
        last = first_primes(100).searchsorted(found.checked_up_to_prime)
        column = rng.choice([rng.integers(last), last])
        row[column] -= np.sign(row[column]) or 1
    assert {found.verdict for found in bare_verdicts(wrong, 10_000)} == {"no_match_within_bound"}


@pytest.mark.parametrize("length", [6, 25])
def test_a_real_prefix_before_noise_is_rejected(classes, length):
    rows = np.array(sato_tate_traces(jax.random.key(2), len(classes[1]), 100))
    rows[:, :length] = classes[1][:, :length]
    assert {found.verdict for found in bare_verdicts(rows, 10_000)} == {"no_match_within_bound"}


def test_too_few_primes_leave_it_undecided_and_say_how_many_decide():
    model = [[0, 0, 1, -7, 6]]
    (found,) = identify_traces(frobenius_traces(model, 20), 10_000)
    needed = reach.primes_needed(10_000)
    assert found.verdict == "undecided" and f"give {needed} primes" in found.note
    assert identify_traces(frobenius_traces(model, needed), 10_000)[0].label == "5077a"


def test_a_late_difference_from_the_class_is_a_near_match(classes, monkeypatch):
    traces = classes[1][:1].copy()
    traces[0, -1] += 1
    for most_primes in (100, 25):  # Traces that the equation never reads are compared too.
        monkeypatch.setattr(search, "MAX_PRIMES", most_primes)
        (found,) = identify_traces(traces)
        assert (found.verdict, found.label) == ("near_match", "11a")
        assert found.corrections == {"541": classes[1][0, -1]}


def test_an_equation_gets_as_many_primes_as_its_conductor_needs(gp):
    models = [[0, -1, 0, -10, -101], [0, 0, 8, -16, 0], [0, 0, 0, -21, 43]]
    for model, found in zip(models, identify_curves(models), strict=True):
        curve = gp.ellinit(model)
        truth = curve.ellglobalred()[0], curve.ellrootno(), curve.ellanalyticrank()[0]
        assert summary(found) == ("modular", *truth)


def test_an_equation_out_of_reach_is_undecided():
    far, hard = identify_curves([[0, 0, 0, -10012, 346900], [0, 0, 0, 10**40 + 121, 10**70 + 33]])
    assert summary(far) == ("undecided", 382623908456, -1, None) and "the limit" in far.note
    assert summary(hard) == ("undecided", None, None, None)
    assert identify_curves([[0, 0, 1, -1, 0]], 36)[0].verdict == "undecided"


def test_a_wrong_conductor_or_sign_from_pari_would_be_noticed(monkeypatch):
    wrong = np.array([37, 43], object), np.array([1, -1])
    monkeypatch.setattr(identify, "conductors_and_root_numbers", lambda *_: wrong)
    assert {found.verdict for found in identify_curves([[0, 0, 1, -1, 0]] * 2)} == {"undecided"}


def test_the_command_reads_its_own_traces(cli, tmp_path):
    (tmp_path / "t.csv").write_text(cli("traces", "389a1")[1])
    code, output, _ = cli(
        "identify-traces", tmp_path / "t.csv", "--json", "--max-conductor", 10_000
    )
    found = json.loads(output)
    assert code == 0 and (found["input"], found["label"], found["analytic_rank"]) == (
        "389a1",
        "389a",
        2,
    )
    assert "conductor 389" in cli("identify-traces", "389a1", "--max-conductor", 10_000)[1]
