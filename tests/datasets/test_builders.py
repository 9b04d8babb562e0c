import json
import pickle

import numpy as np
import pytest
import tensorflow_datasets as tfds

from arithjax import datasets, frobenius_traces, twist_field
from arithjax.configs import weights
from arithjax.experiments import curve_data
from arithjax.experiments.weights.data import load_forms, split_forms
from tests.experiments.small import small_config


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
    expected = curve_data.discrimination_examples(config, curve_data.discrimination_splits(config))
    _, found = build("curves_vs_random", config, tmp_path)
    assert found.keys() == expected.keys()
    for split, (rows, labels) in expected.items():
        np.testing.assert_array_equal(column(found[split], "traces"), rows)
        assert column(found[split], "label") == labels.tolist()
        assert [bool(name) for name in column(found[split], "curve")] == (labels == 1).tolist()


def test_curve_traces_belong_to_their_models(tmp_path):
    config = small_config("rank", "paper", include_cm=True)
    _, found = build("curve_traces", config, tmp_path)
    for split, data in curve_data.rank_splits(config)[0].items():
        assert [x.decode() for x in column(found[split], "label")] == data.curves.labels.tolist()
        assert column(found[split], "rank") == data.curves.ranks.tolist()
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
    seen, data = curve_data.discrimination_splits(config), curve_data.transfer_curves(config)
    parts = curve_data.transfer_parts(config, seen, data["301-500"], "301-500")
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
    mask = split_forms(forms, config.split, config.seed)["test"]
    source = tfds.data_source("modular_weights/T2.1", split="test", data_dir=tmp_path)
    found = sorted(source, key=lambda example: example["index"])
    logs = forms.coefficients.log_magnitudes[mask]
    np.testing.assert_array_equal(column(found, "log_magnitudes"), logs)
    assert column(found, "weight") == (forms.labels[mask] + 2).tolist()


@pytest.mark.parametrize("builder", datasets.BUILDERS)
def test_each_builder_is_described(tmp_path, builder):
    info = tfds.builder(builder.name, data_dir=tmp_path).info
    assert info.description and "@misc" in info.citation and info.redistribution_info.license
    assert all(config.description for config in builder.BUILDER_CONFIGS)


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
