"""Newforms of other weights than 2, from their source or a file to a model's answers."""

import math

import numpy as np
import pytest

from arithjax import InputError, first_primes, predict_curves, predict_traces, train_and_evaluate
from arithjax.data.curves import list_curves
from arithjax.data.fakes import Fakes
from arithjax.encoders.features import Features
from arithjax.experiments import run as running
from arithjax.experiments.run import checked_settings
from arithjax.lfunctions.kind import Kind
from arithjax.lfunctions.newforms import rational_newforms, root_number
from arithjax.runs import curve_scope, fingerprints
from arithjax.runs.curve_baselines import lookup_table
from arithjax.runs.folder import Run, read_run
from tests.experiments.small import small_config, splits_of

WEIGHT_4 = "newforms:max_level=25:twisted_level=500"


def write(path, table, num_primes=30):
    header = ["label", "level", "sign", *(f"a_{p}" for p in first_primes(num_primes))]
    fields = zip(
        table.names, table["level"], table["root_number"], table.rows.tolist(), strict=True
    )
    rows = [header, *([name, level, sign, *a[:num_primes]] for name, level, sign, a in fields)]
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    return path


@pytest.fixture(scope="module")
def weight_24():
    return list_curves("newforms:weight=24:max_level=6:twisted_level=3000", (), ())


@pytest.mark.parametrize(("weight", "levels"), [(4, (45, 54, 63)), (3, (48, 63))])
def test_each_twist_is_a_form_that_pari_lists_at_its_level(weight, levels):
    forms = list_curves(f"newforms:weight={weight}:max_level=7:twisted_level=99", (), ())
    twists = forms.where(np.isin(forms["level"], levels))
    assert len(twists) and (twists["twist"] != 1).all()
    for row, traces in enumerate(twists.rows[:, :30].tolist()):
        level, character = int(twists["level"][row]), int(twists["character"][row])
        assert (character, traces) in rational_newforms(weight, level, 30)
        assert twists["root_number"][row] == root_number(weight, level, character, traces)


def test_twists_stay_on_one_side_and_cm_is_found(gp):
    splits = splits_of(small_config("supervised", data=WEIGHT_4, target="root_number"))
    sides = {}
    for side, forms in splits.items():
        for name in forms.names:
            sides.setdefault(name.partition("x")[0], set()).add(side)
    assert all(len(found) == 1 for found in sides.values())
    forms = list_curves(WEIGHT_4, (), ())
    families = dict(zip(forms.names, forms.groups["twist_family"], strict=True))
    assert families["8.4.1"] == families["16.4.1"] != families["5.4.1"]  # A twist by −4.
    assert len({tuple(row) for row in forms.rows.tolist()}) == len(forms)
    assert gp("mfisCM(mfeigenbasis(mfinit([9, 4], 0))[1])") == -3
    assert {name.partition("x")[0] for name in forms.names[forms["has_cm"]]} == {"9.4.1"}


def test_a_file_of_weight_24_keeps_every_digit(weight_24, tmp_path):
    config = small_config("twist2d", data=str(write(tmp_path / "f.csv", weight_24)), num_primes=30)
    given = dict(zip(weight_24.names, weight_24.rows[:, :30].tolist(), strict=True))
    splits, again = splits_of(config), splits_of(config)  # The second is from the cache.
    for forms in again.values():
        assert forms.rows.tolist() == [given[name] for name in forms.names]
    assert max(abs(again["train"].rows).max(0)) > 2**64
    assert fingerprints.exact([splits["test"].rows]) == fingerprints.exact([again["test"].rows])
    examples = Fakes("random_signs", 1, 0, Kind(24)).beside(splits["test"].rows, "")
    assert (lookup_table(examples, again["test"].rows) > 0).all()


def test_the_features_have_exact_residues_and_sums_at_the_centre(weight_24, gp):
    features = Features(30, 8, (2,), 0, 2, 1, kind=Kind(24))
    form = weight_24.where(weight_24.names == "2.24.1")
    (row,) = features.encode(form.rows[:, :30])
    assert (form.rows[0, 1:30] % 2 == 0).all()
    np.testing.assert_allclose(row[features.columns["residues mod 2"]], [29**0.5, -(29**0.5)], 1e-5)
    a = [int(x) for x in gp("mfcoefs(mfeigenbasis(mfinit([2, 24], 0))[1], 126)")]
    expected = sum(a[n] / n**12 * math.exp(-n / 31.5) for n in range(1, 127))
    assert row[-1] == pytest.approx(expected, rel=1e-4)  # The largest scale, with 2 taken as bad.


def test_a_model_of_weight_24_has_a_map_and_answers_only_for_its_weight(
    weight_24, tmp_path, cli, monkeypatch
):
    monkeypatch.setattr(running, "_write_report", lambda folder: read_run(folder).results)
    file, run = write(tmp_path / "f.csv", weight_24), tmp_path / "run"
    small = {"channels": (4,), "num_epochs": 1, "calibration_batches": 0, "tuned": False}
    config = small_config("twist2d", data=str(file), num_primes=26, **small)
    config.update(validation_fraction=0.0, null_model="random_signs")
    results = train_and_evaluate(config, run)
    assert results["config"]["weight"] == 24 and not results["leakage"]["twist_in_training"]
    saliency = np.load(run / "saliency.npz")["all"]
    assert saliency.shape == (26, 26, 2) and (saliency > 0).any()

    rows = weight_24.rows[:2, :30]
    lighter = rows[1] // first_primes(30)
    answers = predict_traces(run, [rows[0].tolist(), lighter.tolist()])
    assert answers["prediction"][1] == "unknown" != answers["prediction"][0]
    assert np.isfinite(answers["logit"]).tolist() == [True, False]
    with pytest.raises(InputError, match="elliptic curves have weight 2"):
        predict_curves(run, [[0, 0, 1, -1, 0]])
    heavier = weight_24.where(np.arange(2))
    heavier.rows[1] *= 10**6
    status, _, messages = cli("predict", run, write(tmp_path / "g.csv", heavier))
    assert status == 2 and "line 3" in messages and "of weight 24" in messages


def test_a_form_beyond_the_levels_of_a_run_is_unknown(tmp_path):
    config = small_config("supervised", data=WEIGHT_4, target="root_number")
    settings = checked_settings(config)
    curve_scope.record(settings, splits_of(config), tmp_path)
    forms = list_curves(WEIGHT_4.replace("500", "1000"), (), ())
    forms = forms.where(np.isin(forms.names, ["5.4.1x-3", "5.4.1x13"]))
    answers = {"root_number": forms["root_number"]}
    found = curve_scope.vouched(Run(tmp_path, settings, {}, None), answers, forms.rows, None)
    assert found["root_number"].tolist() == [forms["root_number"][0], "unknown"]


def test_what_holds_only_for_curves_is_left_out_or_refused(caplog):
    settings = checked_settings(small_config("compact", data="newforms", transfer_ranges=()))
    assert (settings.weight, settings.max_discriminant, settings.trace_laws) == (4, 0, False)
    assert "left out: max_discriminant, trace_laws" in caplog.text
    for name, changes, words in [
        ("transfer", {"data": "newforms"}, "transfer_ranges are of Cremona's"),
        ("twist2d", {"weight": 4}, "cremona has weight 2"),
        ("twist2d", {"data": "newforms", "num_primes": 200}, "option primes=200"),
        ("twist2d", {"data": "newforms:max_level=5000"}, "max_level, in weight 4, must be"),
        ("twist2d", {"data": "newforms:weight=3:max_level=7"}, "needs include_cm=True"),
    ]:
        with pytest.raises(InputError, match=words):
            splits_of(small_config(name, **changes))


def test_a_murmuration_is_of_rescaled_traces(weight_24, tmp_path, cli):
    file, output = write(tmp_path / "f.csv", weight_24), tmp_path / "means.csv"
    assert cli("murmuration", file, "--bins", 200, "--output", output)[0] == 0
    _, p, mean, *_ = output.read_text().splitlines()[-1].split(",")
    expected = weight_24.rows[:, 29].sum() / len(weight_24) / 113**11
    assert (float(p), float(mean)) == pytest.approx((113, expected), rel=1e-4)
