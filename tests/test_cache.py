import numpy as np
import pytest

from arithjax import cache
from arithjax.data.curves import Selection, load_curves
from arithjax.experiments.run import checked_settings
from tests.experiments.small import small_config, small_flags

WITHOUT_PARI_OR_FLINT = """import sys
sys.modules.update(cypari2=None, flint=None, tensorflow_datasets=None)
from arithjax.cli import main
sys.exit(main(sys.argv[1:]))"""
COMPILES = """import jax
from arithjax.cache import keep_compiled_programs
jax.config.update("jax_compilation_cache_dir", None)
keep_compiled_programs()
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
def triple(x):
    return 3 * x
print(jax.jit(triple)(2.0))"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ARITHJAX_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / f"data-v{cache.FORMAT_VERSION}"


def load(fraction=1.0, ranges=((1, 200),), **changes):
    settings = checked_settings(small_config("twist2d", data_fraction=fraction, **changes))
    return load_curves(settings.pick(Selection, ranges=ranges))


def test_an_entry_reads_back_whole_without_pickle(folder):
    built, read = load(ranges=((210, 210),)), load(ranges=((210, 210),))
    for name, column in (built.columns | built.groups).items():
        assert (read.columns | read.groups)[name].tolist() == column.tolist()
    assert type(read["ainvs"][0, 0]) is int and read.names[0] == "210a1"
    (path,) = folder.iterdir()
    assert dict(np.load(path, allow_pickle=False))["array0"].tolist() == built.rows.tolist()


def test_whatever_changes_the_data_changes_the_key(folder, monkeypatch):
    changes = [{}, {"num_primes": 9}, {"include_cm": True}, {"one_curve_per_class": False}]
    changes += [{"fraction": 0.5}, {"fraction": 0.5, "seed": 1}, {"ranges": ((1, 100),)}]
    for change in [*changes, {"seed": 1}, {"batch_size": 2}]:
        load(**change)
    monkeypatch.setenv("GP_DATA_DIR", "elsewhere")
    load()
    assert len(list(folder.iterdir())) == len(changes) + 1


def test_changed_code_changes_the_key(folder):
    values = [
        cache.cached("x", 0, [source], lambda n=n: {"n": np.array(n)})["n"]
        for n, source in enumerate(["cli.py", "pari.py", "cli.py"])
    ]
    assert values == [0, 1, 0]


def test_a_source_pattern_that_matches_no_file_is_refused():
    with pytest.raises(LookupError, match=r"moved/\*\.py matches no file"):
        cache.cached("x", 0, ["cli.py", "moved/*.py"], dict)


@pytest.mark.parametrize(
    "damage", [lambda b: b[:100], lambda b: b"", lambda b: b[:-3000] + b"\xff" * 9 + b[-2991:]]
)
def test_a_damaged_entry_is_rebuilt(folder, damage):
    expected = load().rows
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    np.testing.assert_array_equal(load().rows, expected)
    assert np.load(path)["array0"].tolist() == expected.tolist() and path.read_bytes() != damage(
        whole
    )


def test_two_processes_prepare_at_once_and_a_bare_node_trains(python, folder, tmp_path):
    flags = ["transfer", *small_flags("transfer"), "--config.num_epochs=1"]
    bare = ["-c", WITHOUT_PARI_OR_FLINT, "run", *flags, "--workdir", tmp_path / "run"]
    assert "Run `arithjax prepare`" in python(*bare).communicate()[1]
    both = [python("-m", "arithjax", "prepare", *flags) for _ in range(2)]
    assert [process.wait(120) for process in both] == [0, 0]
    assert [path.suffix for path in folder.iterdir()] == [".npz"] * 2
    process = python(*bare)
    output, messages = process.communicate()
    assert process.returncode == 0 and "roc_auc" in output, messages


def test_preparing_needs_no_room_for_training(cli):
    flags = ["twist2d", "--config.max_conductor=100", "--config.batch_size=1000000"]
    assert cli("prepare", *flags)[0] == 0 and "One batch needs" in cli("run", *flags)[2]


def test_a_compiled_program_that_was_cut_short_is_written_again(python, folder):
    def entry_after_a_run():
        process = python("-c", COMPILES)
        output, messages = process.communicate()
        assert output == "6.0\n" and "Error reading" not in messages
        (entry,) = folder.parent.glob("compiled/jit_triple-*-cache")
        return entry

    entry = entry_after_a_run()
    entry.write_bytes(entry.read_bytes()[:100])
    assert entry_after_a_run().stat().st_size > 100
