import itertools

import numpy as np
import pytest

from arithjax import character_values, first_primes
from arithjax.configs import twist2d
from arithjax.encoders.twist_field import first_column_encoder, random_phases
from arithjax.lfunctions.kind import ELLIPTIC
from arithjax.models.affine_field import as_array
from arithjax.runs import curve_baselines as baselines
from arithjax.training.scores import binary_score
from arithjax.training.task import Examples
from tests.experiments.small import against_fakes, small_config, splits_of


@pytest.fixture(scope="module")
def sound():
    return splits_of(twist2d.get_config())


def test_the_sound_protocol_at_full_size(sound):
    assert [len(split) for split in sound.values()] == pytest.approx(
        37_853 * np.array([0.7, 0.1, 0.2]), abs=30
    )
    families = [set(split.groups["twist_family"]) for split in sound.values()]
    assert sum(map(len, families)) == len(set.union(*families)) == 20_334
    assert not any(split["has_cm"].any() for split in sound.values())

    # Without the j-invariants: a twist shares |a_p| at all but a few primes.
    sizes = [{abs(row[-10:]).tobytes() for row in split.rows} for split in sound.values()]
    assert not any(a & b for a, b in itertools.combinations(sizes, 2))

    rows, labels = against_fakes(twist2d.get_config(), sound["test"].rows, "test")
    assert rows.dtype == np.int16 and (abs(rows) <= ELLIPTIC.bounds(100)).all()
    assert (labels == 0).sum() / labels.sum() == pytest.approx(500_000 / 64_225, rel=1e-4)


def test_the_papers_protocol_at_full_size_leaks():
    config = twist2d.get_config("paper")
    train, test = splits_of(config).values()
    assert (len(train), len(test)) == (51_380, 12_845)
    known = {row.tobytes() for row in train.rows}
    twins = np.mean([row.tobytes() in known for row in test.rows])
    assert test.shares("isogeny_class", [train]).mean() == twins == pytest.approx(0.6, abs=0.02)

    rows, labels = against_fakes(config, test.rows, "test")
    assert (labels == 0).sum() == 100_000
    assert (abs(rows[labels == 0]) > ELLIPTIC.bounds(100)).any(1).mean() == pytest.approx(
        0.107, abs=0.004
    )


def test_a_class_split_has_twists_but_no_twins():
    splits = splits_of(small_config("twist2d", "paper", split="isogeny_class"))
    test, train = splits["test"], [splits["train"]]
    assert test.shares("isogeny_class", train).sum() == 0 < test.shares("twist_family", train).sum()


def test_a_fraction_takes_whole_families_and_follows_the_seed():
    def labels(**changes):
        splits = splits_of(small_config("twist2d", "paper", **changes)).values()
        return {
            pair for s in splits for pair in zip(s.names, s.groups["twist_family"], strict=True)
        }

    half, whole = labels(data_fraction=0.5), labels()
    families = {family for _, family in half}
    assert half == {pair for pair in whole if pair[1] in families}
    assert 0.3 < len(half) / len(whole) < 0.7
    assert half == labels(data_fraction=0.5) != labels(data_fraction=0.5, seed=1)


def test_each_split_has_its_own_fakes_made_from_its_own_curves(sound):
    config, real = twist2d.get_config(), sound["test"].rows[:50]
    first, second = (against_fakes(config, real, name).rows[50:] for name in ("train", "test"))
    assert not {row.tobytes() for row in first} & {row.tobytes() for row in second}
    config.null_model = "random_signs"
    rows = against_fakes(config, real, "test").rows
    assert {abs(row).tobytes() for row in rows} == {abs(row).tobytes() for row in real}


def test_the_1d_input_is_the_fields_first_column(sound):
    traces = sound["test"].rows[:3, :12]
    inputs = as_array(first_column_encoder(12).model_inputs(traces))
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
        against_fakes(config, sound[name].rows[::12], name) for name in ("train", "test")
    )
    logits, groups = baselines.even_share(train, test.rows), np.arange(len(test.labels))
    assert binary_score(test.labels, logits, groups)["f1"] > 0.75
    known, rows = (
        Examples(np.array([[1, 2, 3, 4], [0, 0, 0, 0]]), np.array([1, 0])),
        np.array([[1, 2, 3, 4], [0, 2, -3, 4], [0, 0, 0, 0]]),
    )
    assert baselines.lookup_table(known, rows).tolist() == [1, -1, -1]
    assert baselines.lookup_of_sizes(known, rows).tolist() == [1, 1, -1]


def test_the_even_share_finds_curves_on_either_side_of_the_fakes():
    rows = (np.arange(10) >= np.array([[2], [2], [5], [5], [5], [9]])).astype(int)
    labels = np.array([1, 1, 0, 0, 0, 1])
    np.testing.assert_array_equal(baselines.even_share(Examples(rows, labels), rows) > 0, labels)
