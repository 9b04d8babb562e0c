import csv
import io
import json
import math
import shutil

import flax.linen as nn
import numpy as np
import pytest

from arithjax import InputError, predict_weight, train_and_evaluate
from arithjax import qseries as qs
from arithjax.configs import weights
from arithjax.data.forms.rows import ROWS, select_rows
from arithjax.data.forms.table import load_forms, split_forms
from arithjax.runs import form_baselines, learner, models


def config(variant="", **changes):
    found = weights.get_config(variant)
    found.update({"rows": "T2.1", "extrapolation_rows": "", "num_epochs": 30} | changes)
    return found


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    train_and_evaluate(config(extrapolation_rows="T2.1"), folder)
    return folder


def test_there_are_48_rows():
    assert len(select_rows(weights.TABLES)) == 48
    assert select_rows("t3.2, T1") == ["T1.1", "T1.2", "T1.3", "T1.4", "T3.2"]


@pytest.mark.parametrize("name", ["T1.1", "T1.4", "T2.3", "T3.5", "T3.7", "T5.2", "T5.4"])
def test_sizes_are_the_printed_ones(name):
    assert len(load_forms(name).names) == ROWS[name].paper_size


def test_a_theta_row_agrees_with_paris_series(gp):
    forms = load_forms("T3.7")
    index = forms.names.tolist().index("powers=0,0,3,0 u^4")
    theta = "(1 + 2*sum(n = 1, 7, q^(n^2) * cos(2*n*x + O(x^5))))"
    series = gp(f"Vecrev(polcoef({theta}^3, 4, x) % q^51)")
    logs = [math.log(abs(float(c))) for c in series if c][:24]
    np.testing.assert_allclose(forms.rows["log_magnitude"][index], logs, rtol=1e-12)
    assert forms["weight"][index] == 4 + 3 / 2


def test_the_default_split_keeps_twins_together_and_the_papers_does_not():
    forms = load_forms("T5.4")

    def twins_across(split):
        splits = split_forms(forms, split, 0)
        assert sorted(name for part in splits.values() for name in part.names) == sorted(
            forms.names
        )
        assert len(splits["test"]) == pytest.approx(75, abs=7)
        train, test = (
            {row.round(6).tobytes() for row in splits[k].rows["log_magnitude"]}
            for k in ("train", "test")
        )
        return len(train & test)

    assert twins_across("magnitudes") == 0 < twins_across("random")


def test_extrapolation_holds_out_large_weights_and_whole_powers():
    forms = load_forms("T3.7")
    larger, powers = (split_forms(forms, split, 0) for split in ("larger_weights", "powers"))
    assert larger["test"]["label"].min() > max(
        larger[k]["label"].max() for k in ("train", "validation")
    )
    train, test = ({name.split()[0] for name in powers[k].names} for k in ("train", "test"))
    assert not train & test


@pytest.mark.parametrize("name", ["T1.3", "T2.1", "CHL.7"])
def test_the_exact_formula_is_exact(name):
    forms = load_forms(name)
    found = form_baselines.exact_formula(ROWS[name], forms.rows)
    np.testing.assert_allclose(found, forms["label"], rtol=1e-9)


def test_the_error_is_that_of_the_stored_outputs(finished):
    row = json.loads((finished / "results.json").read_text())["rows"]["T2.1"]
    errors = 100 * abs(np.array(row["test_outputs"]) / row["test_labels"] - 1)
    assert row["unrounded_error_percent"] == pytest.approx(errors.mean(), abs=1e-4)
    assert errors.mean() < 1 and (row["size"], row["paper_size"]) == (400, 400)
    assert row["error_percent_paper_split"] == row["error_percent"]
    assert min(row["extrapolation"]["larger_weights"]["test_labels"]) == -200
    assert "reduced run: 1 of the 48" in (finished / "report.html").read_text()


def test_a_further_row_trains_alone(finished, tmp_path, monkeypatch):
    copy, fit, fitted = shutil.copytree(finished, tmp_path / "copy"), learner.Learner.fit, []
    monkeypatch.setattr(learner.Learner, "fit", lambda *args: fitted.append(args[-1]) or fit(*args))
    assert list(train_and_evaluate(config(rows="T1.1,T2.1"), copy)["rows"]) == ["T1.1", "T2.1"]
    assert fitted == [copy / "rows/T1.1/magnitudes"]


def test_a_sweep_compares_our_model_with_a_users_own(cli, tmp_path, monkeypatch):
    class Linear(nn.Module):
        @nn.compact
        def __call__(self, x, *, train):
            return nn.Dense(1)(x)

    monkeypatch.setitem(models.OWN_MODELS, "linear", lambda config, outputs: Linear())
    fields = ["rows=T3.7", "extrapolation_rows=", "num_epochs=30"]
    flags = ["--sweep=model=weight_net,linear", *(f"--config.{field}" for field in fields)]
    code, output, _ = cli("run", "weights", *flags, "--workdir", tmp_path)
    ours, linear = (score["mean_error_percent"] for score in json.loads(output)["test"].values())
    results = json.loads((tmp_path / "model=linear/results.json").read_text())
    low, high = results["test_intervals"]["mean_error_percent"]
    assert (
        code == 0 and ours < low < linear < high < results["rows"]["T3.7"]["baselines"]["constant"]
    )
    assert "Errors by row" in (tmp_path / "report.html").read_text()


def test_predict_gives_the_true_weight_and_flags_strangers(cli, finished, tmp_path):
    (tmp_path / "f").write_text(", ".join(map(str, (7 * qs.e2_eta_power(-12, 40)).coefficients)))
    code, output, _ = cli("predict", finished, tmp_path / "f")
    (answer,) = csv.DictReader(io.StringIO(output))
    assert (code, answer["outside_training"]) == (0, "False")
    assert answer["prediction"] == answer["true_weight"] == answer["weight"] == "-10.0"
    for stranger in (qs.e2_eta_power(-900, 30), qs.e2_eta_power(-12.3, 30), qs.delta(30)):
        (answer,) = predict_weight(finished, stranger)
        assert (answer["prediction"], answer["true_weight"]) == ("unknown", None)
        assert answer["outside_training"] is True


def test_predict_answers_for_each_series_of_a_file(cli, finished, tmp_path):
    columns = (qs.e2_eta_power(-12, 30), qs.delta(30), qs.e2_eta_power(-12.3, 30))
    lines = zip(range(30), *(series.coefficients for series in columns), strict=True)
    (tmp_path / "f.csv").write_text(
        "n,f,g,h\n" + "".join("{},{},{},{}\n".format(*x) for x in lines)
    )
    answers = csv.DictReader(io.StringIO(cli("predict", finished, tmp_path / "f.csv")[1]))
    found = {answer["series"]: answer["prediction"] for answer in answers}
    assert found == {"f": "-10.0", "g": "unknown", "h": "unknown"}


def test_predict_takes_floats_and_paris_vectors(finished, gp):
    floats = qs.e2_eta_power(-12, 30).unit_vector()
    vector = gp("Vec((1 - 24*sum(n = 1, 30, sigma(n)*q^n)) / eta(q + O(q^31))^24)")
    for series in (floats, floats.astype(np.float32), vector, vector * 1.0, list(vector)):
        assert predict_weight(finished, series)[0]["prediction"] == -10


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"coefficients": [1, 2, 3]}, "too few"),
        ({"coefficients": [0] * 40}, "other than 0"),
        ({"coefficients": [1, math.nan] * 20}, "not nan"),
        ({"coefficients": np.ones((2, 40))}, "flat list"),
        ({"rows": ["T2.1"]}, "must be text"),
        ({"rows": "T1"}, "has not trained T1"),
        ({"run_dir": None}, "must be a path"),
    ],
)
def test_predict_refuses_bad_input(finished, changes, message):
    with pytest.raises(InputError, match=message):
        predict_weight(**{"run_dir": finished, "coefficients": range(1, 40)} | changes)


def test_the_papers_network_stops_on_the_validation_loss(tmp_path):
    row = train_and_evaluate(config("paper", num_epochs=200, patience=2), tmp_path)["rows"]["T2.1"]
    assert 2 < row["epochs_trained"] < 200


def test_the_papers_second_network_survives_its_first_steps(tmp_path):
    settings = config("paper", rows="T3.9", num_epochs=3)
    row = train_and_evaluate(settings, tmp_path)["rows"]["T3.9"]
    assert np.corrcoef(row["test_outputs"], row["test_labels"])[0, 1] > 0.9


@pytest.mark.parametrize("flag", ["--config.rows=T7", "--config.rows=", "--config.model=compact"])
def test_bad_configs_are_refused(cli, tmp_path, flag):
    assert cli("run", "weights", flag, "--workdir", tmp_path)[0] == 2
