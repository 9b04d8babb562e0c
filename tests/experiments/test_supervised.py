import csv
import io
import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, matthews_corrcoef, r2_score

from arithjax import cremona_curves, frobenius_traces, predict_traces, train_and_evaluate
from arithjax.experiments import supervised
from arithjax.experiments.run import checked_settings
from tests.experiments.small import small_config, splits_of

PRIMES = 40


@pytest.fixture(scope="module")
def curves():
    return cremona_curves(1, 700)


@pytest.fixture(scope="module")
def traces(curves):
    return frobenius_traces(curves.ainvs, PRIMES)


def write(path, columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return str(path)


@pytest.fixture(scope="module")
def equations(curves, traces, tmp_path_factory):
    columns = {
        "ainvs": curves.ainvs.tolist(),
        "Sign": np.where(curves.ranks % 2, "=odd $1$", "$\\even$"),
        "mass": 1000 + traces[:, 2] / 4,
        "level": curves.conductors,
        "part": np.select([curves.conductors > 600, curves.conductors > 0], ["Test", "train"], ""),
    }
    return write(tmp_path_factory.mktemp("files") / "equations.csv", columns)


@pytest.fixture(scope="module")
def only_traces(curves, traces, tmp_path_factory):
    columns = {f"x{i}": column for i, column in enumerate(traces.T)}
    columns |= {"name": curves.labels, "label": curves.ranks}
    return write(tmp_path_factory.mktemp("files") / "traces.csv", columns)


def config_for(data, target, **changes):
    usual = {"max_conductor": 0, "extra_ranges": (), "num_primes": PRIMES, "min_epoch_size": 2048}
    return small_config("supervised", data=data, target=target, **usual | changes)


def test_text_classes_are_learnt_scored_and_printed(cli, equations, tmp_path):
    config = config_for(equations, "sign", num_epochs=4)
    results, test = train_and_evaluate(config, tmp_path), splits_of(config)["test"]
    answers = predict_traces(tmp_path, test.rows)
    assert results["test"] == pytest.approx(
        {
            "accuracy": accuracy_score(test["sign"], answers["sign"]),
            "mcc": matthews_corrcoef(test["sign"], answers["sign"]),
        }
    )
    accuracy = {name: score["accuracy"] for name, score in results["baselines"].items()}
    assert accuracy.pop("majority_class") == pytest.approx((test["sign"] == "$\\even$").mean())
    assert min(accuracy.values()) > 0.85 and results["test"]["accuracy"] > 0.9

    sure = np.maximum(answers["probability_=odd $1$"], answers["probability_$\\even$"])
    bins = results["calibration"]["bins"]
    weights = [b["examples"] for b in bins]
    assert np.average([b["claimed"] for b in bins], weights=weights) == pytest.approx(sure.mean())
    for part in results["by_conductor"]:
        inside = (part["low"] <= test["level"]) & (test["level"] <= part["high"])
        right = (answers["sign"] == test["sign"])[inside]
        assert (part["curves"], part["scores"]["model"]["accuracy"]) == (len(right), right.mean())
    assert sum(part["curves"] for part in results["by_conductor"]) == len(test)

    (line,) = csv.DictReader(io.StringIO(cli("predict", tmp_path, "37a1")[1]))
    assert (line["label"], line["sign"]) == ("37a1", "'=odd $1$")
    figures = {path.stem for path in tmp_path.glob("figures/*")}
    assert figures >= {"calibration_accuracy", "by_conductor_accuracy", "confusion_matrix"}


def test_a_real_target_comes_back_in_its_own_units(equations, tmp_path):
    config = config_for(equations, "mass", model="traces1d", channels=(16,), num_epochs=3)
    results, test = train_and_evaluate(config, tmp_path), splits_of(config)["test"]
    predicted = predict_traces(tmp_path, test.rows)["mass"]
    assert results["test"]["r2"] == pytest.approx(r2_score(test["mass"], predicted), abs=1e-6)
    assert results["test"]["mean_absolute_error"] == pytest.approx(
        abs(predicted - test["mass"]).mean()
    )
    assert abs(predicted.mean() - 1000) < 1 and results["baselines"]["linear_model"]["r2"] > 0.999
    assert (tmp_path / "figures/residuals.png").exists()


def test_a_file_of_traces_sets_the_primes_and_may_call_its_target_label(cli, only_traces, tmp_path):
    config = config_for(only_traces, "label", num_primes=0, min_class_size=3)
    results = train_and_evaluate(config, tmp_path)
    assert results["config"]["num_primes"] == PRIMES and results["by_conductor"] == []
    assert results["test"]["accuracy"] > 0.9
    assert cli("predict", tmp_path, "37a1")[1].splitlines()[1].startswith("37a1,1,")
    assert cli("predict", tmp_path, "37a1")[1].startswith("input,label,probability_0")


@pytest.mark.parametrize(
    ("file", "target"), [("equations", "root_number"), ("only_traces", "label")]
)
def test_no_row_is_lost_and_no_family_is_parted(request, curves, file, target):
    splits = splits_of(config_for(request.getfixturevalue(file), target))
    rows = [table.lines - 2 for table in splits.values()]
    assert sorted(np.concatenate(rows)) == list(range(len(curves)))
    families = [set(curves[part].twist_families[~curves[part].has_cm]) for part in rows]
    assert sum(map(len, families)) == len(set.union(*families))


def test_a_users_groups_or_split_replace_ours(equations):
    levels = [
        set(t["level"])
        for t in splits_of(config_for(equations, "sign", group_column="level")).values()
    ]
    assert sum(map(len, levels)) == len(set.union(*levels))
    train, validation, test = splits_of(config_for(equations, "sign", split_column="part")).values()
    assert max(train["level"].max(), validation["level"].max()) == 600 < test["level"].min()
    assert not validation.shares("twist_family", [train]).any()


def test_the_default_data_may_have_a_class_of_one(caplog):
    data = supervised.prepare(checked_settings(config_for("cremona", "rank", num_primes=4)))
    assert data.target.classes == [0, 1, 2, 3] and "5077a1: the class '3' of rank" in caplog.text


def test_the_twists_of_one_curve_are_split_by_class():
    splits = splits_of(config_for("twists:bound=300", "root_number"))
    assert not splits["test"].shares("isogeny_class", [splits["train"]]).any()


@pytest.mark.parametrize(
    ("target", "changes", "is_real"),
    [
        ("torsion_order", {"min_class_size": 2}, False),
        ("level", {}, True),
        ("root_number", {"target_type": "real"}, True),
    ],
)
def test_whole_numbers_are_classes_if_they_are_few(equations, target, changes, is_real):
    data = supervised.prepare(checked_settings(config_for(equations, target, **changes)))
    assert hasattr(data.target, "spread") == is_real


@pytest.mark.parametrize(
    ("name", "changes"), [("compact", {}), ("audit", {"arms": ("sound",), "train_networks": False})]
)
def test_runs_against_fakes_take_a_file(curves, only_traces, tmp_path, name, changes):
    config = small_config(name, data=only_traces, num_primes=PRIMES, max_conductor=9999, **changes)
    results = train_and_evaluate(config, tmp_path)
    results = results["arms"]["sound"] if name == "audit" else results
    assert sum(results["curves"].values()) == len(set(curves.isogeny_classes[~curves.has_cm]))
    assert results["baselines"]["boosted_trees"]["f1"] > 0.7
    if name == "compact":  # The file holds these curves, so only its test families can be new.
        assert 0 < results["transfer"]["301-500"]["curves"] < results["curves"]["test"]


ROWS = "".join(f"{a},{a + 1},{a % 2}\n" for a in range(1, 60))


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (
            f"a4,a6,kinds\n{ROWS}",
            [],
            "no column kind. Did you mean kinds? The columns are: kinds, conductor",
        ),
        (f"a4,a6,kind\n{ROWS}7,1,\n", [], "line 61: kind has no value here."),
        (
            f"a4,a6,kind\n7,1,NaN\n{ROWS}7,2,#N/A\n",
            [],
            "line 2: kind has no value here, nor in 1 more",
        ),
        (
            f"a4,a6,kind\n{ROWS}7,1,O\n",
            [],
            "line 61: the class 'O' of kind has only this one member",
        ),
        (
            f"a4,a6,kind\n{ROWS}7,1,x\n",
            ["target_type=real"],
            "line 61: kind is 'x', which is not a number",
        ),
        (f"a4,a6,kind\n{ROWS}", ["split_column=kind"], "line 2: kind is '1', but a split_column"),
        (f"a4,a6,kind\n{ROWS}", ["group_column=kind"], "59 curves in 2 groups are too few"),
        ("a4;a6;kind\n1;1;0,5\n1;2;0,5\n1;3;2\n1;4;2", [], "line 2: kind is '0,5', which is not"),
        ("a4,a6,kind\n1,1,0.5\n1,2,0.5\n1,3,big\n1,4,big", [], "line 4: kind is 'big'"),
        ("a4,a6,kind\n1,1,x\n1,2,#DIV/0!", [], "line 3: kind has no value"),
        ("a4,a6,kind,kind\n1,1,1,1\n", [], "two columns are named kind"),
        ("a4,a6,kind\n" + ROWS.replace(",0\n", ",1\n"), [], "Every training curve has kind 1"),
        ("a_2,a_3,a_5,kind\n1,1,1,1\n", [], "has 3 traces a row. Lower num_primes"),
    ],
)
def test_a_fault_in_the_file_is_named(cli, tmp_path, text, flags, message):
    (tmp_path / "f.csv").write_text(text)
    fields = [f"data={tmp_path / 'f.csv'}", "target=kind", "num_primes=12", *flags]
    code, output, messages = cli(
        "run", "supervised", "--workdir", tmp_path / "run", *(f"--config.{f}" for f in fields)
    )
    assert (code, output) == (2, "") and message in messages


def test_a_changed_file_is_noticed_and_a_moved_or_resaved_one_is_not(cli, tmp_path):
    def run(name, text):
        (tmp_path / name).write_bytes(text.encode())
        fields = [
            f"data={tmp_path / name}",
            "target=kind",
            "num_primes=12",
            "num_epochs=1",
            "min_epoch_size=256",
        ]
        return cli(
            "run", "supervised", "--workdir", tmp_path / "run", *(f"--config.{f}" for f in fields)
        )

    text = f"a4,a6,kind\n{ROWS}"
    first, moved = run("a.csv", text), run("b.csv", text.replace("\n", "\r\n").replace(",", ";"))
    assert first[:2] == moved[:2] and "nothing to resume" in moved[2]
    assert set(json.loads(first[1])["baselines"]["linear_model"]) == {"accuracy", "mcc"}
    for changed in (text.replace("9,10,1", "9,10,0"), text.replace("9,10,1", "9,11,1")):
        code, _, messages = run("a.csv", changed)
        assert code == 2 and "the data has changed" in messages
