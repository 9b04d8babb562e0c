import csv
import io

import numpy as np
import pytest
from PIL import Image

import arithjax


def test_every_public_name_loads():
    assert all(callable(getattr(arithjax, name)) for name in arithjax.__all__)


def test_help_needs_no_jax(python):
    output, imports = python("-X", "importtime", "-m", "arithjax", "--help").communicate()
    assert "murmuration" in output and "argparse" in imports and " jax\n" not in imports


def test_traces_of_a_label(cli):
    assert cli("traces", "11a1", "--num-primes", 4)[:2] == (
        0,
        "label,a_2,a_3,a_5,a_7\n11a1,-2,-1,1,-2\n",
    )


def test_standard_input_and_labels_that_look_like_formulas(python):
    process = python("-m", "arithjax", "traces", "-", "--num-primes=2")
    output, _ = process.communicate('"=1+1",0,0,1,-1,0\n')
    assert list(csv.reader(io.StringIO(output)))[1] == ["'=1+1", "-2", "-3"]


def test_the_twist_image(cli, tmp_path):
    assert cli("image", "11a3", "--size", 30, "--output", tmp_path / "a.png")[0] == 0
    expected = arithjax.twist_image(arithjax.frobenius_traces([[0, -1, 1, 0, 0]], 30)[0], 30)
    np.testing.assert_array_equal(Image.open(tmp_path / "a.png"), expected)


def test_the_family_image_has_a_row_for_each_class(cli, tmp_path):
    cli("image", "--conductors", 1, 53, "--ranks", 1, "--size", 2, "--output", tmp_path / "a.png")
    # 37a, 43a and 53a have (a_2, a_3) = (−2, −3), (−2, −2) and (−1, −3).
    assert np.array(Image.open(tmp_path / "a.png")).tolist() == [[217, 237], [217, 201], [172, 237]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["traces", "missing.csv"], "missing.csv is no file"),
        (["traces", "11a1", "--num-primes", "0"], "num_primes must be"),
        (["traces", "[1,1,1,1,1,1]"], "traces already"),
        (["image", "11.a3", "--output", "a.png"], "LMFDB label"),
        (["image", "11a3", "--output", "a.jpg"], "must name a .png"),
        (["image", "11a3", "--size", "100000", "--output", "a.png"], "--size must be"),
        (["image", "--conductors", "1", "10", "--output", "a.png"], "No curve has"),
        (["predict", ".", "11a1"], "not a run folder"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    code, output, messages = cli(*arguments)
    assert (code, output, messages.count("\n")) == (2, "", 1) and message in messages


def test_a_label_with_a_line_break_stays_one_cell(cli, tmp_path):
    (tmp_path / "curves.txt").write_text('[["a\n=b", [0,-1,1,0,0]]]')
    output = cli("traces", tmp_path / "curves.txt", "--num-primes", 3)[1]
    assert output == 'label,a_2,a_3,a_5\n"a\n=b",-2,-1,1\n'
