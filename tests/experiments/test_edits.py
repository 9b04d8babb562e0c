"""Stored runs, after the code or the config has changed."""

import json
import shutil

import numpy as np
import pytest

from arithjax import InputError, predict_traces, predict_weight, train_and_evaluate
from arithjax import qseries as qs
from arithjax.encoders import envelope, twist_field
from arithjax.encoders.probes import probe_traces
from arithjax.errors import RunStoppedError
from arithjax.lfunctions import null_models, twists
from arithjax.runs import fingerprints
from tests.experiments.small import small_config
from tests.interruptions import stop_after_saving

TRACES = np.array([[-2, -1, 1, -2, 1, 4, -2, 0, -1, 0, 7, 3]])
SERIES = qs.e2_eta_power(-12, 40).coefficients
SETTINGS = {
    "twist2d": {"max_saliency_curves": 0},
    "weights": {"rows": "T2.1", "extrapolation_rows": "", "min_epoch_size": 512},
}


def run(name, folder, **changes):
    return train_and_evaluate(small_config(name, **SETTINGS[name] | changes), folder)


def answer(name, folder):
    if name == "weights":
        return predict_weight(folder, SERIES)[0]["unrounded_weight"]
    return predict_traces(folder, TRACES)["logit"][0]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name in SETTINGS:
        run(name, folder / name)
    return folder


@pytest.fixture
def runs(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "runs")


@pytest.mark.parametrize(
    ("name", "module", "attribute", "edit"),
    [
        ("twist2d", twist_field, "twist", lambda z, chi: twists.twist(z, chi.conj())),
        ("weights", envelope, "_NEIGHBOURS", 3),
    ],
)
def test_an_edited_encoder_is_refused_and_a_new_run_uses_it(
    runs, monkeypatch, name, module, attribute, edit
):
    before, manifest = answer(name, runs / name), (runs / name / "run.json").read_text()
    monkeypatch.setattr(module, attribute, edit)
    for action in (run, answer):
        with pytest.raises(InputError, match=r"model's input has changed.*another --workdir"):
            action(name, runs / name)
    assert (runs / name / "run.json").read_text() == manifest
    run(name, runs / "new")
    assert answer(name, runs / "new") != before


def test_an_edited_null_model_is_refused_but_still_predicts(runs, monkeypatch):
    before, models = answer("twist2d", runs / "twist2d"), null_models.NULL_MODELS
    monkeypatch.setitem(models, "sato_tate", models["shuffled"])
    with pytest.raises(InputError, match="the null model has changed"):
        run("twist2d", runs / "twist2d")
    assert answer("twist2d", runs / "twist2d") == before


def test_rounding_passes_and_a_change_to_one_pixel_does_not(tmp_path):
    field = np.asarray(twists.twist_field(probe_traces(100), 100))
    noise = np.random.default_rng(0).normal(0, 1e-6, field.shape)
    stored = {"it": fingerprints.rounded(field)}
    fingerprints.require_unchanged(tmp_path, stored, {"it": fingerprints.rounded(field + noise)})
    noise[:, 70, 30, 1] = 0.05
    with pytest.raises(InputError, match="it has changed"):
        fingerprints.require_unchanged(
            tmp_path, stored, {"it": fingerprints.rounded(field + noise)}
        )


@pytest.mark.parametrize("name", SETTINGS)
def test_an_interrupted_longer_run_leaves_the_reported_model(runs, monkeypatch, name):
    folder, longer = runs / name, {"num_epochs": 6, "checkpoint_seconds": 0.0}
    before, results = answer(name, folder), (folder / "results.json").read_text()
    stop_after_saving(monkeypatch, saves=3)  # The reported checkpoint is gone by then.
    with pytest.raises(RunStoppedError):
        run(name, folder, **longer)
    assert (answer(name, folder), (folder / "results.json").read_text()) == (before, results)
    run(name, folder, **longer)
    assert answer(name, folder) != before and len(list(folder.rglob("model-*"))) == 1


@pytest.mark.parametrize("name", SETTINGS)
def test_predicting_needs_no_checkpoint_and_notices_damage(runs, name):
    before = answer(name, runs / name)
    for checkpoints in list(runs.rglob("checkpoints")):
        shutil.rmtree(checkpoints)
    assert answer(name, runs / name) == before
    (model,) = (runs / name).rglob("model-*")
    model.write_bytes(model.read_bytes()[:-4] + b"oops")
    with pytest.raises(InputError, match="is damaged: its checksum"):
        answer(name, runs / name)


def test_tuned_may_change_on_resume(runs):
    tuned = run("twist2d", shutil.copytree(runs / "twist2d", runs / "copy"), num_epochs=3)
    plain = run("twist2d", runs / "twist2d", num_epochs=3, tuned=False)
    assert plain["history"][:2] == tuned["history"][:2]
    assert plain["history"][2]["train"]["loss"] == pytest.approx(
        tuned["history"][2]["train"]["loss"], rel=0.02
    )


def test_a_run_from_before_a_field_existed_resumes(runs):
    for name in ("run.json", "results.json"):
        stored = json.loads((runs / "twist2d" / name).read_text())
        del stored["config"]["dropout_rate"]
        (runs / "twist2d" / name).write_text(json.dumps(stored))
    assert len(run("twist2d", runs / "twist2d", num_epochs=3)["history"]) == 3
