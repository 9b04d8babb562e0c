import numpy as np
import pytest

import arithjax
from arithjax.data import rank_samples, ranked_curves
from arithjax.data.sources.equations import table_of
from arithjax.models import rank_baselines
from tests.experiments.small import data_of, small_config

TINY = {
    "num_rounds": 1,
    "data_fraction": 0.02,
    "max_conductor": 10**12,
    "num_primes": 40,
    "validation_fraction": 0.2,
}


@pytest.fixture(autouse=True)
def small_conductors(monkeypatch):
    monkeypatch.setattr(ranked_curves, "ANALYTIC_FIRST", 10**6)
    monkeypatch.setattr(ranked_curves, "ANALYTIC_AT_LAST", 10**6)
    monkeypatch.setattr(rank_samples, "PRIME_TRAINING", (11, 10**6))
    monkeypatch.setattr(rank_samples, "PRIME_TEST", (10**6, 2 * 10**6))
    monkeypatch.setattr(rank_samples, "_SHARE_OF_THE_TABLE", 0.5)
    monkeypatch.setattr(rank_samples, "_SHARE_OF_THE_SEARCH", 0.2)


def test_a_run_scores_every_answerer_and_gives_a_model_for_rank(tmp_path):
    config = small_config("learned_rank", prime_conductor_trial=False, **TINY)
    results = arithjax.train_and_evaluate(config, tmp_path)
    scores = results["rank_tests"]["many_families"]["overall"]
    assert {"learned", "cnn", "mestre_nagao_net_with_root_number"} <= scores.keys()
    assert scores["learned"]["score"]["accuracy"] == results["test"]["accuracy"] > 0.5
    assert "reduced run" in (tmp_path / "report.html").read_text(encoding="utf-8")

    traces = arithjax.frobenius_traces([[0, 1, 1, -2, 0]], 40)
    own = arithjax.rank(traces, "learned", model=tmp_path / results["model_file"])["score"]
    with pytest.raises(arithjax.InputError, match=results["model_file"]):
        arithjax.predict_traces(tmp_path, traces)
    assert own != arithjax.rank(traces, "learned")["score"]


def test_the_labels_are_right_and_no_family_is_on_two_sides(gp):
    data = data_of(small_config("learned_rank", prime_conductor_trial=True, **TINY))
    train, test = data.splits["train"], data.splits["test"]
    for held_out in (test, data.splits["validation"], data.others["other_families"]):
        assert not held_out.shares("twist_family", [train]).any()
    assert data.prime_splits["train"]["conductor"].max() < 10**6
    assert data.prime_splits["test"]["conductor"].min() > 10**6
    for curves in (test, data.prime_splits["test"].where(np.arange(5))):
        curves = curves.where(curves["conductor"] < 10**7)
        expected = [int(gp.ellanalyticrank(gp.ellinit(m))[0]) for m in curves["ainvs"].tolist()]
        assert expected and curves["rank"].tolist() == expected


def test_an_unsettled_curve_gets_each_rank_that_its_bounds_allow():
    curves = table_of(
        [[0, 0, 0, -1, 0]] * 3, rank=[3, -1, -1], lower_bound=[3, 0, 1], upper_bound=[3, 4, 3]
    )
    random = np.random.RandomState(0)
    drawn = np.array([ranked_curves.drawn_ranks(curves, random) for _ in range(50)])
    assert [set(column) for column in drawn.T] == [{3}, {0, 2, 4}, {1, 3}]


def test_the_baselines_windows_make_a_strided_convolution():
    x, kernel = np.random.RandomState(0).normal(size=(2, 40))
    expected = np.correlate(np.pad(x, (0, 4)), kernel[:8])[::4]
    found = rank_baselines._windows(x[None, :, None])[0] @ kernel[:8]
    np.testing.assert_allclose(found, expected, atol=1e-5)
