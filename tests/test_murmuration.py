import csv

import numpy as np
import pytest

from arithjax import cremona_curves, first_primes, frobenius_traces
from arithjax.lfunctions.murmurations import binned_means
from arithjax.reports.murmuration import murmuration_figure


def read(path):
    groups = {}
    for name, *values in list(csv.reader(path.open()))[1:]:
        groups.setdefault(name, []).append([float(value or "nan") for value in values])
    return {name: np.array(rows).T for name, rows in groups.items()}


def test_each_ranks_mean_and_standard_error(cli, tmp_path):
    cli("murmuration", "--conductors", 37, 53, "--num-primes", 2, "--output", tmp_path / "a.csv")
    # 37a, 43a and 53a have (a_2, a_3) = (−2, −3), (−2, −2) and (−1, −3).
    expected = [[2, 3], [-5 / 3, -8 / 3], [1 / 3, 1 / 3], [3, 3]]
    np.testing.assert_allclose(read(tmp_path / "a.csv")["rank 1"], expected)


def test_a_file_by_a_computed_column_against_p_over_n(cli, tmp_path):
    curves = cremona_curves(100, 300)
    (tmp_path / "f.txt").write_text("\n".join(map(str, curves.ainvs.tolist())))
    flags = ["--against", "p/N", "--bins", 5, "--num-primes", 60, "--output", tmp_path / "a.csv"]
    assert cli("murmuration", tmp_path / "f.txt", *flags)[0] == 0
    odd = curves[curves.ranks == 1].one_per_isogeny_class()
    places = first_primes(60) / odd.conductors[:, None]
    bins = np.ceil(5 * places * np.median(curves.conductors) / first_primes(60)[-1] - 1e-9)
    expected = [frobenius_traces(odd.ainvs, 60)[bins == b].mean() for b in range(1, 6)]
    np.testing.assert_allclose(read(tmp_path / "a.csv")["root_number -1"][1], expected)


def test_the_standard_error_allows_for_a_curves_traces_moving_together():
    traces = np.repeat(np.random.default_rng(0).normal(size=(400, 1)), 10, axis=1)
    batches = [(part, np.arange(1, 11)[None]) for part in np.split(traces, [150])]
    (error,) = binned_means(batches, np.array([0, 10])).standard_error
    assert error == pytest.approx(traces[:, 0].std(ddof=1) / 20)


def test_a_single_curve_does_not_flatten_the_plot():
    random, places = np.random.default_rng(0), np.arange(1, 51)[None]
    groups = {
        name: binned_means([(random.normal(0, 30, (size, 50)), places)], np.arange(51))
        for name, size in (("many", 3600), ("$one", 1))
    }
    assert max(np.abs(murmuration_figure(groups, "", "p").axes[0].get_ylim())) < 4


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_each_format(cli, tmp_path, suffix, start):
    path = tmp_path / f"a.{suffix}"
    assert cli("murmuration", "twists:bound=40", "--num-primes", 20, "--output", path)[0] == 0
    assert path.read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--output", "a.jpg"], "must name a .png, .pdf"),
        (["--group-by", "sha"], "no column sha"),
        (["--group-by", "conductor"], "coarser column"),
        (["--ranks", 7], "No curve has"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, flags, message):
    code, _, messages = cli(
        "murmuration", "--conductors", 1, 99, "--output", tmp_path / "a.png", *flags
    )
    assert code == 2 and message in messages and not list(tmp_path.iterdir())
