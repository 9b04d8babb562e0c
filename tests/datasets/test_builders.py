import json
import pickle

import numpy as np
import pytest
import tensorflow_datasets as tfds

from arithjax import datasets, frobenius_traces, twist_field
from arithjax.configs import weights
from arithjax.data.forms.table import load_forms, split_forms
from arithjax.experiments.discrimination import transfer_parts
from arithjax.experiments.run import checked_settings
from tests.experiments.small import against_fakes, data_of, small_config, splits_of


def build(name, config, folder):
    """The examples of each split, in the trainer's order."""
    builder = tfds.builder(
        name, config=datasets.DataConfig.of(config), data_dir=folder, file_format="array_record"
    )
    builder.download_and_prepare()
    sources = builder.as_data_source()
    return builder, {k: sorted(v, key=lambda e: e["index"]) for k, v in sources.items()}


def column(examples, name):
    return [example[name] for example in examples]


@pytest.mark.parametrize("variant", ["", "paper"])
def test_curves_against_random_data_are_the_trainers(tmp_path, variant):
    config = small_config("twist2d", variant)
    expected = {k: against_fakes(config, t.rows, k) for k, t in splits_of(config).items()}
    _, found = build("curves_vs_random", config, tmp_path)
    assert found.keys() == expected.keys()
    for split, (rows, labels) in expected.items():
        np.testing.assert_array_equal(column(found[split], "traces"), rows)
        assert column(found[split], "label") == labels.tolist()
        assert [bool(name) for name in column(found[split], "curve")] == (labels == 1).tolist()


def test_curve_traces_belong_to_their_models(tmp_path):
    config = small_config("rank", "paper", include_cm=True)
    _, found = build("curve_traces", config, tmp_path)
    for split, data in splits_of(config).items():
        assert [x.decode() for x in column(found[split], "label")] == data.names.tolist()
        assert column(found[split], "rank") == data["rank"].tolist()
        models = [json.loads(text) for text in column(found[split], "ainvs")]
        np.testing.assert_array_equal(column(found[split], "traces"), frobenius_traces(models, 12))
    (cm,) = [e for split in found.values() for e in split if e["label"] == b"27a3"]
    assert (cm["conductor"], cm["isogeny_class"], cm["has_cm"]) == (27, b"27a", True)


def test_twist_fields_are_computed_when_read(tmp_path):
    builder, found = build("twist_fields", small_config("twist2d", num_primes=40), tmp_path)
    fields = np.array(column(found["test"], "field"))
    assert fields.dtype == np.float32
    expected = twist_field(np.array(column(found["test"], "traces")), 40)
    np.testing.assert_allclose(fields, expected, atol=1e-6)
    assert builder.info.splits["test"].num_bytes < fields.nbytes / 20

    reopened = tfds.builder_from_directory(builder.data_dir).as_data_source("test")
    example = pickle.loads(pickle.dumps(reopened))[0]  # As a loader's worker receives it.
    np.testing.assert_array_equal(example["field"], fields[example["index"]])


def test_transfer_ranges_are_the_trainers(tmp_path):
    config = small_config("transfer")
    parts = transfer_parts(checked_settings(config), data_of(config), "301-500")
    _, found = build("transfer_ranges", config, tmp_path)
    assert found.keys() == {"new_301_500", "twists_301_500"}
    for kind, (_, examples) in parts.items():
        np.testing.assert_array_equal(column(found[f"{kind}_301_500"], "traces"), examples.rows)


def test_the_command_builds_a_rows_forms_in_float64(cli, tmp_path):
    code, output, _ = cli("build-dataset", "modular_weights/T2.1", "--data-dir", tmp_path)
    assert code == 0 and json.loads(output)["splits"] == {
        "train": 300,
        "validation": 60,
        "test": 40,
    }
    forms, config = load_forms("T2.1"), weights.get_config()
    test = split_forms(forms, config.split, config.seed)["test"]
    source = tfds.data_source("modular_weights/T2.1", split="test", data_dir=tmp_path)
    found = sorted(source, key=lambda example: example["index"])
    logs = test.rows["log_magnitude"]
    np.testing.assert_array_equal(column(found, "log_magnitudes"), logs)
    assert column(found, "weight") == (test["label"] + 2).tolist()


@pytest.mark.parametrize("builder", datasets.BUILDERS)
def test_each_builder_is_described(tmp_path, builder):
    info = tfds.builder(builder.name, data_dir=tmp_path).info
    assert info.description and "@misc" in info.citation and info.redistribution_info.license
    assert all(config.description for config in builder.BUILDER_CONFIGS)


def test_a_changed_file_changes_the_folder(tmp_path):
    def name_with(text):
        (tmp_path / "f").write_text(text)
        return datasets.DataConfig.of(small_config("twist2d", data=str(tmp_path / "f"))).name

    assert name_with("11a1") == name_with("11a1") != name_with("37a1")


def test_a_changed_field_changes_the_folder():
    configs = (small_config("twist2d", seed=seed) for seed in (0, 0, 1))
    first, same, other = (datasets.DataConfig.of(config).name for config in configs)
    assert first == same != other


@pytest.mark.parametrize(
    ("name", "message"), [("curves", "curve_traces"), ("curve_traces/big", "sound_100")]
)
def test_an_unknown_name_is_refused_with_the_choices(cli, name, message):
    code, _, messages = cli("build-dataset", name)
    assert code == 2 and message in messages


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("stein_watkins", {"data": "stein_watkins", "max_conductor": 600}),
        ("random_curves", {"data": "random:count=40:height=1e30"}),
        ("quadratic_twists", {"data": "twists:bound=40"}),
    ],
)
def test_each_source_has_a_builder_with_paris_columns(gp, tmp_path, name, changes):
    config = small_config("supervised", target="root_number", extra_ranges=(), **changes)
    found = build(name, config, tmp_path)[1]["test"]
    np.testing.assert_array_equal(column(found, "traces"), splits_of(config)["test"].rows)
    for example in found:
        curve = gp.ellinit(json.loads(example["ainvs"]))
        assert int(example["conductor"]) == int(curve.ellglobalred()[0])
        assert example["root_number"] == int(curve.ellrootno())


SECOND_IMPORT = """import arithjax.datasets, datasets.curves, tensorflow_datasets as tfds
assert tfds.builder_cls("curve_traces") is arithjax.datasets.CurveTraces"""


def test_the_checkouts_folder_hides_no_package_and_registers_nothing(python, tmp_path):
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets/__init__.py").write_text("load_dataset = print")
    installed = python("-c", "from datasets import load_dataset", PYTHONPATH=str(tmp_path))
    assert (installed.communicate()[1], installed.returncode) == ("", 0)
    second = python("-c", SECOND_IMPORT)
    assert second.wait() == 0, second.communicate()[1]
