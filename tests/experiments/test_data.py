import itertools

import numpy as np
import pytest

from arithjax import character_values, first_primes
from arithjax.configs import twist2d
from arithjax.experiments import baselines
from arithjax.experiments.curve_data import against_fakes, discrimination_splits
from arithjax.experiments.leakage import leakage
from arithjax.experiments.learners import make_learner, random_phases
from arithjax.experiments.scores import binary_score, recall_score
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.models.affine_field import as_array
from arithjax.training.task import Examples
from tests.experiments.small import small_config


@pytest.fixture(scope="module")
def sound():
    return discrimination_splits(twist2d.get_config())


def test_the_sound_protocol_at_full_size(sound):
    assert [len(split.curves) for split in sound.values()] == pytest.approx(
        37_853 * np.array([0.7, 0.1, 0.2]), abs=30
    )
    families = [set(split.curves.twist_families) for split in sound.values()]
    assert sum(map(len, families)) == len(set.union(*families)) == 20_334
    assert not any(split.curves.has_cm.any() for split in sound.values())

    # Without the j-invariants: a twist shares |a_p| at all but a few primes.
    sizes = [{abs(row[-10:]).tobytes() for row in split.traces} for split in sound.values()]
    assert not any(a & b for a, b in itertools.combinations(sizes, 2))

    rows, labels = against_fakes(twist2d.get_config(), sound["test"].traces, "test")
    assert rows.dtype == np.int16 and (abs(rows) <= ELLIPTIC.bounds(100)).all()
    assert (labels == 0).sum() / labels.sum() == pytest.approx(500_000 / 64_225, rel=1e-4)


def test_the_papers_protocol_at_full_size_leaks():
    config = twist2d.get_config("paper")
    train, test = discrimination_splits(config).values()
    assert (len(train.curves), len(test.curves)) == (51_380, 12_845)
    known = {row.tobytes() for row in train.traces}
    twins = np.mean([row.tobytes() in known for row in test.traces])
    assert (
        leakage(train.curves, test.curves)["twin_in_training"]
        == twins
        == pytest.approx(0.6, abs=0.02)
    )

    rows, labels = against_fakes(config, test.traces, "test")
    assert (labels == 0).sum() == 100_000
    assert (abs(rows[labels == 0]) > ELLIPTIC.bounds(100)).any(1).mean() == pytest.approx(
        0.107, abs=0.004
    )


def test_a_class_split_has_twists_but_no_twins():
    splits = discrimination_splits(small_config("twist2d", "paper", split="isogeny_class"))
    found = leakage(splits["train"].curves, splits["test"].curves)
    assert found["twin_in_training"] == 0 < found["twist_in_training"]


def test_a_fraction_takes_whole_families_and_follows_the_seed():
    def labels(**changes):
        splits = discrimination_splits(small_config("twist2d", "paper", **changes)).values()
        return {
            pair
            for s in splits
            for pair in zip(s.curves.labels, s.curves.twist_families, strict=True)
        }

    half, whole = labels(data_fraction=0.5), labels()
    families = {family for _, family in half}
    assert half == {pair for pair in whole if pair[1] in families}
    assert 0.3 < len(half) / len(whole) < 0.7
    assert half == labels(data_fraction=0.5) != labels(data_fraction=0.5, seed=1)


def test_each_split_has_its_own_fakes_made_from_its_own_curves(sound):
    config, real = twist2d.get_config(), sound["test"].traces[:50]
    first, second = (against_fakes(config, real, name).rows[50:] for name in ("train", "test"))
    assert not {row.tobytes() for row in first} & {row.tobytes() for row in second}
    config.null_model = "random_signs"
    rows = against_fakes(config, real, "test").rows
    assert {abs(row).tobytes() for row in rows} == {abs(row).tobytes() for row in real}


def test_the_1d_input_is_the_fields_first_column(sound):
    traces = sound["test"].traces[:3, :12]
    inputs = as_array(make_learner(small_config("traces1d"), 100).task.make_inputs(traces))
    np.testing.assert_allclose(
        inputs, (0.5 - traces / (4 * first_primes(12) ** 0.5))[..., None], atol=1e-6
    )


def test_random_phases_change_only_the_arguments():
    phases, characters = random_phases(30, 0), character_values(30, 30)
    np.testing.assert_allclose(abs(phases), abs(characters))
    assert (phases[:, 0] == 1).all()
    assert abs((phases * characters.conj())[:, 1:].mean()) < 0.1


def test_baselines(sound):
    config = twist2d.get_config()
    train, test = (
        against_fakes(config, sound[name].traces[::12], name) for name in ("train", "test")
    )
    families = sound["test"].curves.twist_families[::12]
    for name in ("even_share", "boosted_trees"):
        assert (
            binary_score(test.labels, baselines.BASELINES[name](train, test.rows, 0), families)[
                "f1"
            ]
            > 0.75
        )
    known, rows = (
        Examples(np.array([[1, 2, 3, 4], [0, 0, 0, 0]]), np.array([1, 0])),
        np.array([[1, 2, 3, 4], [0, 2, -3, 4], [0, 0, 0, 0]]),
    )
    assert baselines.lookup_table(known, rows, 0).tolist() == [1, -1, -1]
    assert baselines.lookup_of_sizes(known, rows, 0).tolist() == [1, 1, -1]


def test_the_even_share_finds_curves_on_either_side_of_the_fakes():
    rows = (np.arange(10) >= np.array([[2], [2], [5], [5], [5], [9]])).astype(int)
    labels = np.array([1, 1, 0, 0, 0, 1])
    np.testing.assert_array_equal(baselines.even_share(Examples(rows, labels), rows, 0) > 0, labels)


def test_intervals_match_the_binomial_and_widen_for_families():
    found = np.arange(1600) < 1200
    for family_size in (1, 4):
        low, high = recall_score(found, np.arange(1600) // family_size)["intervals"]["recall"]
        half_width = 1.96 * (0.75 * 0.25 * family_size / 1600) ** 0.5
        assert (0.75 - low, high - 0.75) == pytest.approx((half_width, half_width), rel=0.12)
