import pytest

from benchmarks import analytic, arithmetic
from benchmarks.measure import Case
from benchmarks.suites import compare


@pytest.mark.parametrize(
    ("function", "sizes"),
    [
        (arithmetic.thetas, ([(-1, 1), (2, 2), (-2, -1), (1, 1)], 13, 7)),
        (arithmetic.etas, (9, 4, 20)),
    ],
)
def test_the_peer_computes_what_we_do(function, sizes):
    found = function("arithjax", *sizes)()
    assert found == function("PARI", *sizes)() and len(set(found)) > 5


def test_the_peer_finds_our_ranks():
    found = analytic.ranks("arithjax", 30, 20, 10**5)()
    assert found == analytic.ranks("PARI", 30, 20, 10**5)() and set(found) >= {0, 1, 2}


def test_a_comparison_of_unequal_results_stops():
    ours, peer = (
        Case("arithmetic.etas", case) for case in [("arithjax", 2, 1, 5), ("PARI", 2, 3, 5)]
    )
    with pytest.raises(SystemExit, match="differs from that of PARI"):
        compare("η", ours, {"PARI": peer})
