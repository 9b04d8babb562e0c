import json
import re
import shutil

import filelock
import matplotlib
import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from arithjax import InputError, cremona_curves, predict_traces, train_and_evaluate
from arithjax.runs.models import OWN_MODELS
from tests.experiments.small import against_fakes, small_config, small_flags, splits_of


def read(folder, name="results.json"):
    return json.loads((folder / name).read_text())


def figures(folder):
    return {path.stem for path in (folder / "figures").glob("*.png")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "twist2d"
    train_and_evaluate(small_config("twist2d"), folder)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def test_results_are_those_of_the_saved_model_on_the_whole_test_split(finished):
    results, config = read(finished), small_config("twist2d")
    test = against_fakes(config, splits_of(config)["test"].rows, "test")
    logits = predict_traces(finished, test.rows)["logit"]
    assert results["test"]["roc_auc"] == pytest.approx(roc_auc_score(test.labels, logits))
    assert results["test"]["f1"] == pytest.approx(f1_score(test.labels, logits > 0))
    assert np.sum(results["test_confusion_matrix"]) == results["data"]["test"] == len(logits)
    f1 = [
        results["baselines"][name]["f1"]
        for name in ("majority_class", "linear_model", "boosted_trees")
    ]
    assert f1[0] == 0 and min(f1[1:]) > 0.5
    assert results["examples_per_second"] > 0 and "jax" in results["versions"]
    assert [set(entry) for entry in results["history"]] == [{"epoch", "train", "validation"}] * 2


def test_the_report_is_self_contained_and_says_that_it_is_reduced(finished):
    html = (finished / "report.html").read_text()
    assert figures(finished) == {
        "learning_curves",
        "confusion_matrix",
        "calibration_f1",
        "by_conductor_f1",
        "saliency",
        "saliency_by_rank",
    }
    assert re.findall(r'(?:src|href)="(.{5})', html) == ["data:"] * 6
    assert "reduced run" in html and "leaks" not in html


def test_saliency_by_rank_averages_to_the_whole(finished):
    counts, maps = read(finished)["saliency_curves"], np.load(finished / "saliency.npz")
    assert counts["all"] == sum(read(finished)["curves"].values())
    weighted = counts["rank_0"] * maps["rank_0"] + counts["rank_1"] * maps["rank_1"]
    np.testing.assert_allclose(weighted / counts["all"], maps["all"], rtol=1e-4)


def test_launch_runs_the_papers_protocol_and_reports_its_leak(python, tmp_path):
    process = python(
        "launch.py",
        "--config=configs/twist2d.py:paper",
        f"--workdir={tmp_path}",
        *small_flags("twist2d"),
    )
    output, messages = process.communicate()
    results = read(tmp_path)
    assert process.returncode == 0 and " examples/s" in messages
    assert json.loads(output)["test"] == results["test"]
    share = results["leakage"]["twin_in_training"]
    assert f"This split leaks. {share:.1%}" in (tmp_path / "report.html").read_text()
    assert results["lookup_table"]["recall"] == pytest.approx(share) and share > 0.5
    by_relative = results["recall_by_relative"]
    found = sum(by_relative[k]["recall"] * by_relative[k]["curves"] for k in ("twin", "no_twin"))
    assert found == pytest.approx(results["test_confusion_matrix"][1][1])


def test_the_same_config_changes_nothing_and_more_epochs_continue(finished, copy):
    assert train_and_evaluate(small_config("twist2d"), copy) == read(finished)
    history = train_and_evaluate(small_config("twist2d", num_epochs=3), copy)["history"]
    assert len(history) == 3 and history[:2] == read(finished)["history"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"seed": 1, "dtype": "bfloat16"},
            r"dtype \(there float32, here bfloat16\), seed \(there 0",
        ),
        ({"num_epochs": 1}, r"num_epochs \(there 2"),
    ],
)
def test_another_config_is_refused_and_nothing_changes(finished, copy, changes, message):
    with pytest.raises(InputError, match=message):
        train_and_evaluate(small_config("twist2d", **changes), copy)
    assert [read(copy, name) for name in ("run.json", "results.json")] == [
        read(finished, name) for name in ("run.json", "results.json")
    ]


def test_a_folder_in_use_or_with_other_results_is_refused(copy, tmp_path):
    with filelock.FileLock(copy / ".arithjax.lock"), pytest.raises(InputError, match="Another run"):
        train_and_evaluate(small_config("twist2d"), copy)
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match=r"already holds report\.html"):
        train_and_evaluate(small_config("twist2d"), tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_transfer_from_a_run_equals_training_afresh(finished, tmp_path):
    source = tmp_path / "<b>source"
    shutil.copytree(finished, source)
    config = small_config("transfer", source_run=str(source), num_primes=100)
    reused = train_and_evaluate(config, tmp_path / "reused")
    fresh = train_and_evaluate(small_config("transfer"), tmp_path / "fresh")
    assert reused["transfer"] == fresh["transfer"] and reused["test"] == read(finished)["test"]
    assert "<b>" not in (tmp_path / "reused" / "report.html").read_text()
    assert {"transfer_scores", "transfer_confusion"} <= figures(tmp_path / "reused")

    splits = splits_of(small_config("twist2d"))
    seen = {*splits["train"].groups["twist_family"], *splits["validation"].groups["twist_family"]}
    classes = cremona_curves(301, 500).one_per_isogeny_class()
    families = classes.twist_families[~classes.has_cm]
    new, score = sum(family not in seen for family in families), fresh["transfer"]["301-500"]
    assert 0 < new < len(families)
    assert np.sum(score["confusion_matrix"], 1).tolist() == [2 * new, new]
    assert np.sum(score["with_twists"]["confusion_matrix"], 1).tolist() == [
        2 * len(families),
        len(families),
    ]


def test_the_rank_network_learns_and_counts_what_it_leaves_out(tmp_path):
    results = train_and_evaluate(small_config("rank", num_epochs=15), tmp_path)
    assert results["curves_above_max_rank"] == 1  # 5077a
    assert results["test"]["mcc"] > 0.4
    assert sum(s["curves"] for s in results["test_by_range"].values()) == results["data"]["test"]
    assert "saliency" in figures(tmp_path)


def test_a_sweep_overlays_its_runs(cli, finished, tmp_path):
    flags = [*small_flags("traces1d"), "--sweep=num_primes=8,12"]
    code, output, _ = cli("run", "traces1d", "--workdir", tmp_path / "sweep", *flags)
    runs = [tmp_path / "sweep" / f"num_primes={n}" for n in (8, 12)]
    first, second = (np.load(run / "saliency.npz")["all"][:8, 0] for run in runs)
    (agreement,) = json.loads(output)["saliency_agreement"]
    assert code == 0 and agreement["by_prime"] == pytest.approx(np.corrcoef(first, second)[0, 1])

    assert cli("compare", finished, runs[1], "--output", tmp_path / "both")[0] == 0
    assert figures(tmp_path / "both") == {
        *("learning_curves_f1", "calibration_f1", "by_conductor_f1"),
        *("saliency_1d", "saliency_2d"),
    }
    assert cli("compare", finished, "--output", runs[0])[0] == 2  # It would replace a run's report.


def test_a_sweep_over_a_field_of_the_source_run_is_refused(cli, finished, tmp_path):
    flags = [f"--config.source_run={finished}", "--sweep=num_primes=12,50"]
    code, _, messages = cli("run", "transfer", *flags, "--workdir", tmp_path / "sweep")
    assert code == 2 and "num_primes cannot be swept" in messages
    assert not (tmp_path / "sweep").exists()


def test_any_name_of_a_folder_stays_text_in_a_comparison(cli, finished, tmp_path):
    names = [r"_a$\frac{$^_^", "b$$ <i>"]
    runs = [shutil.copytree(finished, tmp_path / name) for name in names]
    with matplotlib.rc_context({"text.usetex": True, "text.parse_math": False}):
        code, output, messages = cli("compare", *runs, runs[0], "--output", tmp_path / "both")
    assert code == 0 and list(json.loads(output)["test"]) == [f"./{names[0]}", names[1]]
    assert "the very same model" in messages
    assert "b$$ &lt;i&gt;" in (tmp_path / "both" / "report.html").read_text()


def test_the_audit_gives_its_arms_equal_budgets(finished, tmp_path):
    arms = ("paper", "sound", "sound_random_phases")
    results = train_and_evaluate(small_config("audit", arms=arms, num_epochs=1), tmp_path)["arms"]
    networks = [results[arm]["network"] for arm in arms]
    seen = [run["config"]["num_epochs"] * run["data"]["train"] for run in networks]
    assert seen == pytest.approx([seen[0]] * 3, rel=0.15)
    assert networks[1]["history"][:2] == read(finished)["history"] != networks[2]["history"][:2]
    recalls = [results[arm]["baselines"]["lookup_table"]["recall"] for arm in arms[:2]]
    assert recalls == [pytest.approx(results["paper"]["leakage"]["twin_in_training"]), 0]
    converse = results["sound"]["baselines"]["converse_theorem"]
    assert converse["precision"] == 1 and 0 < converse["recall"] < 1  # 12 primes decide up to 130.
    assert "Do the characters matter?" in (tmp_path / "report.html").read_text()


OWN_CONFIG = """
import flax.linen as nn
import arithjax
from arithjax.configs import rank

class Linear(nn.Module):
    outputs: int

    @nn.compact
    def __call__(self, z, *, train):
        return nn.Dense(self.outputs)(z)

arithjax.register_model("linear", lambda config, outputs: Linear(outputs))

def get_config():
    config = rank.get_config()
    config.update(model="linear", num_primes=30, max_conductor=1000, batch_size=32, num_epochs=30)
    config.learning_rate = 0.03
    return config
"""


def test_a_users_own_model_trains_and_predicts(cli, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN_CONFIG)
    code, output, _ = cli("run", "--config", tmp_path / "mine.py", "--workdir", tmp_path / "run")
    assert code == 0 and json.loads(output)["test"]["accuracy"] > 0.9
    monkeypatch.delitem(OWN_MODELS, "linear")
    assert "give --config" in cli("predict", tmp_path / "run", "37a1")[2]
    for label, rank in (("11a1", 0), ("389a1", 2)):
        output = cli("predict", tmp_path / "run", label, "--config", tmp_path / "mine.py")[1]
        assert output.splitlines()[1].startswith(f"{label},{rank},")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["twist3d"], "one of audit, compact"),
        (["twist2d:fast"], "no variant :fast"),
        (["twist2d", "--config.num_prime=40"], "Did you mean: num_primes"),
        (["twist2d", "--num_primes=40"], "--config.FIELD=VALUE"),
        (["twist2d", "--config.num_primes=many"], "num_primes"),
        (["twist2d", "--config.num_primes", "31"], "5 poolings need at least 32"),
        (["twist2d", "--config.dtype=float16"], "one of float32, bfloat16"),
        (["twist2d", "--config.learning_rate=nan"], "learning_rate must be positive"),
        (["twist2d", "--config.max_conductor=10"], "no curves to use"),
        (["twist2d", "--config.max_conductor=11"], "too few to fill"),
        (["twist2d", "--config.min_conductor=20000"], "range is empty"),
        (["twist2d", "--config.test_fraction=0.9"], "less than 1"),
        (["twist2d", "--config.model=weight_net"], "one of twist2d, traces1d, compact"),
        (["twist2d", "--config.max_conductor=500000"], "end at 499,999"),
        (["twist2d", "--config.channels=(8,"], "channels"),
        (["twist2d", "--sweep=num_primes=100,20"], "5 poolings"),
        (["twist2d", "--config.num_primes=10000", "--config.fakes_per_curve=999"], "GB or more"),
        (["rank", "--config.extra_ranges=((5,20),)"], "must not overlap"),
        (["transfer", "--config.transfer_ranges=(10,20)"], "a pair (low, high)"),
        (["transfer", "--config.transfer_ranges=((1,10),)"], "no curves to use"),
        (["transfer", "--config.source_run=nowhere"], "not a run folder"),
    ],
)
def test_bad_configs_are_refused_before_training(cli, tmp_path, arguments, message):
    code, output, messages = cli("run", *arguments, "--workdir", tmp_path)
    assert (code, output) == (2, "") and message in messages
    assert not list(tmp_path.glob("**/checkpoints"))
