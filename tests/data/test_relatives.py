"""Cremona's labels are the oracle for what a file's equations or traces give away."""

import numpy as np
import pytest

from arithjax import cremona_curves, frobenius_traces
from arithjax.data.relatives import with_relatives
from arithjax.data.sources.equations import table_of
from arithjax.data.table import Table


def same_partition(first, second):
    return len(set(first)) == len(set(second)) == len(set(zip(first, second, strict=True)))


@pytest.fixture(scope="module")
def curves():
    """With gaps in the classes, so that a family's least j is often absent."""
    every = cremona_curves(1, 1500)
    return every[np.random.default_rng(0).uniform(size=len(every)) < 0.6]


def test_equations_give_the_tables_classes_and_families(curves):
    scaled = curves.ainvs * np.array([6, 6**2, 6**3, 6**4, 6**6], object)  # Not minimal.
    found = with_relatives(table_of(np.vstack([curves.ainvs, scaled])))
    ordinary = np.tile(~curves.has_cm, 2)
    assert same_partition(found.groups["isogeny_class"], np.tile(curves.isogeny_classes, 2))
    assert same_partition(found.groups["curve"][ordinary], np.tile(curves.labels, 2)[ordinary])
    assert (found["has_cm"] != ordinary).all()
    assert (found.groups["twist_family"] == np.tile(curves.twist_families, 2)).all()
    assert (found["class_size"] == np.tile(curves.class_sizes, 2)).all()


@pytest.mark.parametrize("num_primes", [25, 100, 400])
def test_traces_alone_give_them_too(curves, num_primes):
    found = with_relatives(Table(frobenius_traces(curves.ainvs, num_primes), curves.labels, {}))
    assert (found["has_cm"] == curves.has_cm).all()
    assert same_partition(found.groups["isogeny_class"], curves.isogeny_classes)
    ordinary = ~curves.has_cm
    assert same_partition(found.groups["twist_family"][ordinary], curves.twist_families[ordinary])


def test_twists_by_many_of_the_given_primes_are_found():
    twists = [1, -3 * 5 * 7 * 11, 97 * 89 * 83, 2 * 229 * 541, 101 * 103 * 107 * 109 * 113]
    models = [[0, 0, 0, a * d**2, b * d**3] for a, b in ((2, 3), (5, -7)) for d in twists]
    found = with_relatives(Table(frobenius_traces(models, 100), np.arange(10), {}))
    assert same_partition(found.groups["twist_family"], np.arange(10) // 5)


def test_a_huge_curve_needs_no_factoring():
    a, b = 10**300 + 7, 10**400 + 9
    found = with_relatives(table_of([[0, 0, 0, a, b], [0, 0, 0, 25 * a, 125 * b], [0, 0, 0, a, 1]]))
    assert same_partition(found.groups["twist_family"], [0, 0, 1])
