import threading

import numpy as np
import pytest

from arithjax import InputError, cremona_curves
from arithjax.curves.cremona import models_by_label


@pytest.mark.parametrize(
    ("low", "high", "curves", "classes", "with_cm"),
    [(1, 9_999, 64_687, 38_042, 462), (100_000, 110_000, 63_410, 44_274, 106)],
)
def test_counts(low, high, curves, classes, with_cm):
    found = cremona_curves(low, high)
    assert (len(found), len(found.one_per_isogeny_class())) == (curves, classes)
    assert found.has_cm.sum() == with_cm


def test_curves_agree_with_what_pari_computes(gp):
    curves = cremona_curves(380, 440)
    assert {0, 1, 2} == set(curves.ranks)
    for i in range(0, len(curves), 3):
        curve = gp.ellinit(list(curves.ainvs[i]))
        assert gp.ellglobalred(curve)[0] == curves.conductors[i]
        assert gp.ellanalyticrank(curve)[0] == curves.ranks[i]
        assert len(gp.ellisomat(curve, 0, 1)[0]) == curves.class_sizes[i]


def test_all_thirteen_cm_j_invariants_are_flagged(gp):
    discriminants = [-3, -4, -7, -8, -11, -12, -16, -19, -27, -28, -43, -67, -163]
    expected = {-gp.polclass(d).polcoef(0) for d in discriminants}
    found = set()
    for conductor in (27, 32, 36, 49, 121, 256, 361, 43**2, 67**2, 163**2):
        curves = cremona_curves(conductor, conductor)
        found |= {gp.ellinit(list(model)).j() for model in curves.ainvs[curves.has_cm]}
    assert set(map(str, found)) == set(map(str, expected))


def test_a_quadratic_twist_is_in_the_same_family(gp):
    curves = cremona_curves(1, 1000)
    family = dict(zip(curves.labels, curves.twist_families, strict=True))
    for label, d in [("11a2", -3), ("14a5", 5), ("37b3", -4), ("15a1", 8)]:
        curve = gp.ellinit(list(models_by_label([label])[label]))
        twist = str(gp.ellidentify(gp.ellinit(gp.elltwist(curve, d)))[0][0])
        assert family[twist] == family[label]
    assert family["37a1"] != family["37b1"]


def test_both_ends_are_included_across_files():
    curves = cremona_curves(999, 1001)
    assert set(curves.conductors) == {999, 1001}
    assert len(cremona_curves(1, 10)) == 0


def test_the_last_file_keeps_coefficients_beyond_64_bits(gp):
    curves = cremona_curves(499_000, 499_999)
    largest = curves[np.argmax(abs(curves.ainvs[:, 4]))]
    assert abs(largest.ainvs[0, 4]) > 2**64
    assert gp.ellglobalred(gp.ellinit(list(largest.ainvs[0])))[0] == largest.conductors[0]


@pytest.mark.parametrize("bounds", [(1, 500_000), (20, 10), (-1, 5), (1, 1e4)])
def test_bad_ranges_are_refused(bounds):
    with pytest.raises(InputError, match="conductor must be a whole number"):
        cremona_curves(*bounds)


def test_labels_name_curves_or_classes():
    models = models_by_label(["11a3", "37b", "11z1", "600000a1"])
    assert {label: list(model) for label, model in models.items()} == {
        "11a3": [0, -1, 1, 0, 0],
        "37b": [0, 1, 1, -23, -50],
    }


def test_the_users_own_tables_come_first(python, tmp_path):
    (tmp_path / "elldata").mkdir()
    (tmp_path / "elldata" / "ell0").write_text('[[11,["11z1",[0,-1,1,0,0],[]]]]')
    script = "import arithjax; print(arithjax.cremona_curves(11, 11).labels)"
    assert python("-c", script, GP_DATA_DIR=str(tmp_path)).communicate()[0] == "['11z1']\n"


def test_starting_pari_leaves_signals_as_they_were(python):
    script = """
import os, signal, time, arithjax
signal.signal(signal.SIGHUP, signal.SIG_IGN)
arithjax.cremona_curves(11, 11)
os.kill(os.getpid(), signal.SIGHUP)
try:
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(5)
except KeyboardInterrupt:
    print("survived the hang-up, and was interrupted")
"""
    restore = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    assert "was interrupted" in python("-c", restore + script).communicate()[0]


def test_a_second_thread_gets_an_error_and_no_crash():
    errors = []

    def load():
        try:
            cremona_curves(11, 11)
        except RuntimeError as error:
            errors.append(str(error))

    thread = threading.Thread(target=load)
    thread.start()
    thread.join()
    assert "main thread" in errors[0]
