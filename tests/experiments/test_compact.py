"""The compact models, on their data and off it."""

import csv
import io
import itertools

import jax
import numpy as np
import pytest

from arithjax import (
    cremona_curves,
    frobenius_traces,
    predict_curves,
    predict_traces,
    sato_tate_traces,
    train_and_evaluate,
)
from arithjax.curves.families import draw_curves
from tests.experiments.small import small_config

RANK_3, RANK_5 = [0, 0, 1, -7, 6], [0, 0, 1, -79, 342]  # Of conductors 5,077 and 19,047,851.


def trained(folders, name, **changes):
    folder = folders.mktemp(name)
    return folder, train_and_evaluate(small_config(name, num_primes=100, **changes), folder)


@pytest.fixture(scope="module")
def against_fakes(tmp_path_factory):
    return trained(tmp_path_factory, "compact", max_conductor=1000, transfer_ranges=((1, 200),))


@pytest.fixture(scope="module")
def of_rank(tmp_path_factory):
    ranges = {"max_conductor": 2000, "extra_ranges": ((5070, 5080),)}
    return trained(tmp_path_factory, "compact_rank", **ranges, max_rank=2, num_epochs=5)


def test_a_run_against_fakes_stands_beside_its_features(against_fakes):
    _, results = against_fakes
    assert results["test"]["f1"] > 0.98
    f1 = {group: metrics["f1"] for group, metrics in results["reliance"].items()}
    assert f1["nothing"] == results["history"][-1]["validation"]["f1"]
    assert f1["discriminant"] < f1["nothing"] > f1["likelihood ratio"]
    alone = results["transfer"]["1-200"]["features_alone"]
    assert alone["discriminant"]["precision"] == 1 and alone["likelihood_ratio"]["f1"] > 0.9
    counts, confusion = results["verdicts"], results["test_confusion_matrix"]
    assert [counts[name]["curve"] for name in ("fakes", "curves")] == [row[1] for row in confusion]


def test_curves_far_beyond_training_are_not_called_fakes_and_fakes_are(against_fakes):
    far = list(itertools.islice(draw_curves("by_height", 6, 30, 0), 300))
    far += [[0, t, 0, -t - 3, 1] for t in range(1000, 1050)]  # The discriminant is a square.
    far += [[0, 0, 0, 0, k] for k in range(1000, 1050)]
    fakes = sato_tate_traces(jax.random.key(7), 600, 100)
    found = predict_traces(against_fakes[0], np.vstack([frobenius_traces(far, 100), fakes]))
    is_fake = found["prediction"] == "fake"
    assert is_fake[:400].mean() <= 0.02 and is_fake[400:].mean() >= 0.98


def test_an_equation_beyond_the_conductors_is_unknown_unless_extrapolated(against_fakes, cli):
    folder, _ = against_fakes
    found = predict_curves(folder, [[0, 0, 1, -1, 0], [0, -1, 1, -5, -17]])
    assert found["prediction"].tolist() == ["curve", "unknown"]
    assert np.isnan(found["probability_curve"]).tolist() == [False, True]
    assert cli("predict", folder, "5077a1")[1].endswith("5077a1,unknown,nan,nan\n")
    assert "unknown" not in cli("predict", folder, "5077a1", "--extrapolate")[1]


def test_the_rank_model_predicts_users_curves(of_rank, cli, tmp_path):
    folder, results = of_rank
    assert results["test"]["accuracy"] > 0.97
    (tmp_path / "curves.txt").write_text("11a1\n[0,0,1,-1,0]\n20621a1\n")
    traces = cli("traces", tmp_path / "curves.txt", "--num-primes", 120)[1]
    (tmp_path / "traces.csv").write_text(traces)
    outputs = [cli("predict", folder, tmp_path / name)[1] for name in ("curves.txt", "traces.csv")]
    rows = [(row["label"], row["rank"]) for row in csv.DictReader(io.StringIO(outputs[0]))]
    assert rows == [("11a1", "0"), ("[0,0,1,-1,0]", "1"), ("20621a1", "unknown")]
    assert outputs[0] == outputs[1]
    (tmp_path / "cusp.txt").write_text("[0,0,0,0,0]\n[0,0,1,-1,0]\n")
    lines = cli("predict", folder, tmp_path / "cusp.txt")[1].splitlines()
    assert [row[1] for row in csv.reader(lines)] == ["rank", "singular", "1"]
    code, _, message = cli("predict", folder, "[-2,-1,1,-2,1,4]")
    assert code == 2 and "first 100 primes" in message


def test_ranks_and_conductors_that_the_model_never_saw_are_unknown(of_rank):
    between_ranges = cremona_curves(3000, 3010).ainvs[0].tolist()
    hard_to_factor = [0, 0, 0, 10**40 + 1, 10**70 + 3]
    models = [RANK_3, RANK_5, between_ranges, hard_to_factor]
    assert set(predict_curves(of_rank[0], models)["rank"]) == {"unknown"}
    assert set(predict_traces(of_rank[0], frobenius_traces(models, 100))["rank"]) == {"unknown"}


def test_the_decades_add_up_to_the_test_score(of_rank):
    folder, results = of_rank
    decades = results["by_decade"]
    assert list(decades) == ["10-99", "100-999", "1000-9999"]
    for method, score in {"model": results["test"], **results["baselines"]}.items():
        right = sum(d["curves"] * d["accuracy"][method] for d in decades.values())
        assert right == pytest.approx(score["accuracy"] * results["curves"]["test"])
    page = (folder / "report.html").read_text()
    assert "calibration by decade" in page and "reduced run: num_epochs is 5, not 20" in page
