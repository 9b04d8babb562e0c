"""Run folders of format 1 and data sets of version 1.0.0, as commit 8fecfb4 wrote them."""

import json
import shutil
from pathlib import Path

import pytest

from arithjax import InputError, datasets, train_and_evaluate
from arithjax.errors import RunStoppedError
from tests.interruptions import stop_after_saving
from tests.released.write_format_1 import DATA_SETS, RUNS, answers, contents, small

MODELS = [name for name in RUNS if name != "audit"]


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.tar.xz"), tmp_path, filter="data")
    return tmp_path


def close_to(values, tolerance):
    is_float = any(isinstance(value, float) for value in values)
    return pytest.approx(values, rel=tolerance, abs=tolerance) if is_float else values


def assert_as_expected(old, key, found, tolerance=1e-4):
    expected = json.loads((old / "expected.json").read_text())[key]
    assert found.keys() >= expected.keys()
    for column, values in expected.items():
        assert found[column] == close_to(values, tolerance), column


def longer(name):
    config = small(name)
    config.num_epochs = 3
    return config


@pytest.mark.parametrize("name", MODELS)
def test_a_run_predicts_the_same_and_resumes_to_the_same_model(old, name):
    folder = old / "runs" / name
    files = sorted(folder.rglob("*"))
    assert_as_expected(old, name, answers(name, folder))
    assert sorted(folder.rglob("*")) == files
    assert train_and_evaluate(longer(name), folder)["format_version"] == 2
    assert_as_expected(old, f"{name}, resumed", answers(name, folder), tolerance=2e-3)


@pytest.mark.parametrize("name", ["compact_rank", "weights", "audit"])
def test_a_finished_run_keeps_its_results_and_gets_a_report(old, name):
    folder = old / "runs" / name
    before = (folder / "results.json").read_text()
    assert train_and_evaluate(small(name), folder)["test"] == json.loads(before)["test"]
    assert (folder / "results.json").read_text() == before and (folder / "report.html").exists()


def test_an_interrupted_longer_run_keeps_the_old_model(old, monkeypatch):
    stop_after_saving(monkeypatch, saves=3)
    config = longer("compact_rank")
    config.update(num_epochs=9, checkpoint_seconds=0.0)
    with pytest.raises(RunStoppedError):
        train_and_evaluate(config, old / "runs/compact_rank")
    assert_as_expected(old, "compact_rank", answers("compact_rank", old / "runs/compact_rank"))


def test_a_field_that_it_lacks_counts_as_its_default(old):
    config = small("rank")
    config.min_class_size = 2
    with pytest.raises(InputError, match=r"differs in min_class_size \(there 1, here 2\)\. "):
        train_and_evaluate(config, old / "runs/rank")


def test_runs_can_be_compared(old, cli):
    runs = [old / "runs" / name for name in ("compact", "compact_rank", "weights")]
    code, output, _ = cli("compare", *runs, "--output", old / "all")
    assert code == 0 and list(json.loads(output)["test"]) == [run.name for run in runs]


@pytest.mark.parametrize("builder", [b for b in datasets.BUILDERS if b.name in DATA_SETS])
def test_a_data_set_loads_whole(old, builder):
    (folder,) = old.glob(f"data/{builder.name}/*/{builder.VERSION}")
    found, expected = (
        contents(folder),
        json.loads((old / "expected.json").read_text())[builder.name],
    )
    assert found["sizes"] == expected["sizes"]
    assert found["first"] == {k: close_to(v, 1e-6) for k, v in expected["first"].items()}
