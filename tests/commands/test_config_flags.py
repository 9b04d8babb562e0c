from pathlib import Path

import pytest

from arithjax import configs
from arithjax.commands.config_flags import find_config, load_config
from arithjax.experiments import comparison

NAMES = sorted(path.stem for path in Path(configs.__file__).parent.glob("[!_]*.py"))
WITH_A_DATACLASS = """from __future__ import annotations
import dataclasses
from arithjax.configs import rank

def get_config(variant):
    @dataclasses.dataclass
    class Model:
        width: int
    return rank.get_config(variant)
"""


@pytest.fixture
def swept(cli, monkeypatch, tmp_path):
    """The settings that a sweep would train, by the name of each folder."""

    def sweep(*arguments):
        runs = {}
        monkeypatch.setattr(comparison, "run_settings", lambda s, path: runs.update({path.name: s}))
        monkeypatch.setattr(comparison, "compare", lambda *_: {})
        code, _, messages = cli("run", *arguments, "--workdir", tmp_path)
        assert code == 0, messages
        return runs

    return sweep


@pytest.mark.parametrize("name", NAMES)
def test_an_unknown_variant_gets_one_line_that_lists_the_true_ones(cli, name):
    code, _, message = cli("run", f"{name}:fast")
    assert code == 2 and message.count("\n") == 1
    listed = message.rpartition("It has")[2]
    for variant in ("paper", "quick"):
        if f":{variant}" in listed:
            assert load_config(*find_config(f"{name}:{variant}"), [])
        else:
            assert cli("prepare", f"{name}:{variant}")[2] == message.replace("fast", variant)


def test_the_last_flag_of_a_field_counts():
    flags = ["--config.channels=(4,4)", "--config.seed=1", "--config.channels=(8,16)"]
    config = load_config(*find_config("twist2d"), [*flags, "--config.seed=2"])
    assert (config.channels, config.seed) == ((8, 16), 2)


def test_a_sweep_trains_the_networks_that_it_names(swept):
    runs = swept("twist2d", "--config.channels=(4,4)", "--sweep", "channels=8,(16, 32)")
    channels = {name: settings.channels for name, settings in runs.items()}
    assert channels == {"channels=8": (8,), "channels=(16,32)": (16, 32)}


def test_a_swept_path_names_one_folder(swept):
    runs = swept("twist2d", "--sweep", "group_column=../a,b/c")
    assert [settings.group_column for settings in runs.values()] == ["../a", "b/c"]
    assert list(runs) == ["group_column=..%2Fa", "group_column=b%2Fc"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("twist2d --config.experiment=rank", "experiment cannot be changed"),
        ("rank --config.experiment=discrimination", "experiment cannot be changed"),
        ("twist2d --sweep seed=1,2 --sweep num_primes=40,50", "varies one field"),
        ("twist2d --sweep learning_rate=0.001,1e-3", "are the same run"),
        ("twist2d --sweep seed=1,1", "repeats a value"),
        ("twist2d --sweep channels=(8,8", "--sweep takes"),
        ("twist2d --sweep checkpoint_seconds=1,2", "has no effect"),
        ("supervised --sweep channels=8,16", "compact does not read it"),
        ("rank --config.split_column=part --sweep test_fraction=0.1,0.2", "part sets the split"),
    ],
)
def test_flags_that_cannot_do_what_they_say_are_refused(cli, tmp_path, arguments, message):
    code, _, messages = cli("run", *arguments.split(), "--workdir", tmp_path / "run")
    assert code == 2 and message in messages and not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("\nimport absent", "line 2: ModuleNotFoundError"),
        ("def get_config(:", "SyntaxError"),
        ("config = {}", "must define get_config"),
        ("def get_config(): pass", "has no variants. Leave :quick out"),
    ],
)
def test_a_faulty_config_file_gets_one_line(cli, tmp_path, program, message):
    (tmp_path / "mine.py").write_text(program)
    code, _, messages = cli("run", f"--config={tmp_path}/mine.py:quick")
    assert (code, messages.count("\n")) == (2, 1) and message in messages


def test_a_config_file_is_a_module_like_any_other(tmp_path):
    (path := tmp_path / "at 12:30.py").write_text(WITH_A_DATACLASS)
    assert load_config(*find_config(str(path)), []).split == "twist_family"
    assert load_config(*find_config(f"{path}:paper"), []).split == "curve"
