import csv
import io
import itertools

import numpy as np
import pytest

import arithjax
from arithjax.curves.families import draw_curves
from arithjax.errors import InputError
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.ranks import answers
from arithjax.ranks.learned import SHIPPED_MODEL

# The least known conductors for these ranks, from Elkies and Watkins's tables.
RECORDS = {
    5: [0, 0, 1, -79, 342],
    6: [1, 1, 0, -2582, 48720],
    7: [0, 0, 0, -10012, 346900],
    8: [1, -1, 0, -106384, 13075804],
    9: [1, -1, 0, -135004, 97151644],
    10: [0, 0, 1, -16312387, 25970162646],
    11: [0, 0, 1, -16359067, 26274178986],
}
HUGE = [0, 0, 1, 7**51 + 2, 3**139 + 5]
SHA_OF_ORDER_16 = [0, 0, 0, -(113**2), 0]  # Rank 0, where a 2-descent is left with 0 or 2.


def table(output):
    return list(csv.DictReader(io.StringIO(output)))


@pytest.mark.parametrize("method", ["auto", "analytic", "descent", "learned"])
def test_each_method_on_the_first_curves_of_each_rank(method):
    found = arithjax.rank(["11a1", "37a1", "389a1", "5077a1", "234446a1", "20621a1"], method)
    assert found["rank"] == [0, 1, 2, 3, 4, 0]
    assert found["conductor"] == [11, 37, 389, 5077, 234446, 20621]
    assert found["root_number"] == [1, -1, 1, -1, 1, 1]
    assert set(found["method"]) == {"analytic" if method == "auto" else method}


def test_the_command_prints_a_row_for_each_line_and_marks_a_singular_curve(cli, tmp_path):
    (tmp_path / "a.csv").write_text("name,a4,a6\n=x,-1,0\ncusp,0,0\nbig,-10012,346900\n")
    code, output, _ = cli("rank", tmp_path / "a.csv")
    assert code == 0 and output.splitlines() == [
        "label,conductor,root_number,rank,probability,method,score,lower_bound,upper_bound",
        "'=x,32,1,0,1.0,analytic,0.0,,",
        "cusp,,,singular,,,,,",
        "big,382623908456,-1,7,1.0,descent,7.0,7,7",
    ]


def test_a_descent_with_a_gap_gives_its_bounds_and_no_rank():
    found = arithjax.rank([SHA_OF_ORDER_16], "descent")
    assert [found[k] for k in ("rank", "lower_bound", "upper_bound")] == [["unknown"], [0], [2]]


def test_auto_goes_from_a_gap_to_the_functional_equation_or_else_to_an_unsure_guess(monkeypatch):
    monkeypatch.setattr(answers.limits, "ANALYTIC_FIRST", 0)
    assert arithjax.rank([SHA_OF_ORDER_16])["method"] == ["analytic"]
    monkeypatch.setattr(answers, "_add_analytic_in_time", lambda *_: None)
    found = arithjax.rank([SHA_OF_ORDER_16])
    assert (found["method"], found["rank"]) == (["learned"], [0])
    assert found["probability"][0] <= 0.9


@pytest.mark.parametrize("method", ["auto", "analytic", "descent", "learned"])
def test_a_huge_discriminant_gets_no_rank(method):
    found = arithjax.rank([HUGE], method, seconds=0.05)
    assert (found["rank"], found["conductor"], found["probability"]) == (
        ["unknown"],
        [None],
        [None],
    )
    assert (found["score"][0] is not None) == (method in ("auto", "learned"))


def test_record_curves_come_first_and_get_no_sure_wrong_rank():
    others = list(itertools.islice(draw_curves("by_height", 8, 22, seed=1234), 57))
    found = arithjax.rank([*RECORDS.values(), *others], "learned")
    scores = found["score"]
    assert scores[:7] == sorted(scores[:7]) and scores[0] > max(scores[7:])
    for truth, rank, probability in zip(RECORDS, found["rank"], found["probability"], strict=False):
        assert rank == (truth if truth <= 10 else "11+") or probability < 0.99


def test_no_guess_is_sure_where_training_is_thin():
    far = itertools.islice(draw_curves("through_points", 25, 28, seed=1234), 7)
    near, *others = arithjax.rank([RECORDS[5], *far], "learned")["probability"]
    assert (near, max(others)) == (0.9999, 0.95)


def test_the_shipped_model_against_descents_on_curves_that_it_never_saw():
    models = list(itertools.islice(draw_curves("short", 9, 12, seed=1234), 64))
    truth, found = arithjax.rank(models, "descent")["rank"], arithjax.rank(models, "learned")
    pairs = [(a, b) for a, b in zip(truth, found["rank"], strict=True) if a != "unknown"]
    assert np.mean([a == b for a, b in pairs]) > 0.9
    assert SHIPPED_MODEL.stat().st_size < 2_000_000


def test_the_learned_answer_does_not_depend_on_the_model_or_on_other_rows():
    model, u = [0, 0, 0, -4421, 77777], 2**3 * 1009
    scaled = [0, 0, 0, model[3] * u**4, model[4] * u**6]
    alone = arithjax.rank([model], "learned")["score"]
    together = arithjax.rank([RECORDS[5], scaled, model], "learned")["score"]
    assert together[1:] == pytest.approx(alone * 2, abs=1e-3)


def test_traces_with_and_without_their_conductors(cli, tmp_path):
    curves = arithjax.cremona_curves(5070, 5077).one_per_isogeny_class()[-8:]
    traces = arithjax.frobenius_traces(curves.ainvs, 1229)
    guessed = arithjax.rank(traces, "learned")
    assert np.mean(guessed["rank"] == curves.ranks) > 0.7 and max(guessed["probability"]) <= 0.9
    header = ",".join(["conductor", *(f"a_{p}" for p in arithjax.first_primes(1229))])
    rows = np.column_stack([curves.conductors, traces])
    np.savetxt(tmp_path / "a.csv", rows, "%d", ",", header=header, comments="")
    printed = table(cli("rank", tmp_path / "a.csv", "--method=learned")[1])
    assert [int(row["rank"]) for row in printed] == curves.ranks.tolist()
    assert [int(row["conductor"]) for row in printed] == curves.conductors.tolist()


def test_traces_show_a_small_conductor_and_then_the_rank_is_sure(caplog):
    traces = arithjax.frobenius_traces([[0, -1, 1, 0, 0], [0, 0, 1, -7, 6], RECORDS[6]], 100)
    found = arithjax.rank(traces, root_numbers=[1, 1, None])
    assert found["method"] == ["analytic", "analytic", "learned"]
    assert (found["conductor"], found["rank"][:2]) == ([11, 5077, None], [0, 3])
    assert found["root_number"] == [1, -1, None] and "The first is 2" in caplog.text
    assert arithjax.rank(traces, "analytic")["rank"] == [0, 3, "unknown"]


def test_traces_that_cannot_tell_are_not_sure():
    models = list(itertools.islice(draw_curves("by_height", 20, 60, seed=1234), 64))
    assert (
        max(arithjax.rank(arithjax.frobenius_traces(models, 1229), "learned")["probability"]) < 0.9
    )


def test_traces_at_hasses_bound():
    extremes = ELLIPTIC.bounds(1229)
    found = arithjax.rank([extremes, -extremes], "learned")
    assert found["rank"] == ["unknown", "11+"] and found["score"][0] < 11 < found["score"][1]


TRACES = [[0] * 30]


@pytest.mark.parametrize(
    ("curves", "options", "message"),
    [
        ("11a1", {"method": "best"}, "must be one of"),
        ("11a1", {"num_primes": 10**6}, "from 25 to 9,592"),
        ("11a1", {"seconds": float("nan")}, "seconds must be"),
        ("11a1", {"conductors": [11]}, "go with traces"),
        ("11a1", {"model": __file__}, "not the model file"),
        ([[0] * 10], {}, "at least 25"),
        (TRACES, {"num_primes": 31}, "from 25 to 30"),
        (TRACES, {"method": "descent"}, "needs equations"),
        (TRACES, {"conductors": [11]}, "impossible trace"),
        (TRACES, {"conductors": [121, 121]}, "for each of the 1 rows"),
        (TRACES, {"root_numbers": [2]}, "1 or -1"),
        (TRACES, {"conductors": ["many"]}, "is not whole"),
        (None, {}, "Expected"),
    ],
)
def test_bad_input(curves, options, message):
    with pytest.raises(InputError, match=message):
        arithjax.rank(curves, **options)
