"""Each program meets a Ctrl-C where Python would lose it."""

import pytest

PROGRAM = """import os, signal, sys, time
from arithjax import cli
from arithjax.commands import control_c

def press():
    signal.raise_signal(signal.SIGINT)

class Collected:
    __del__ = lambda self: press()

def caught():
    try:
        press()
    except KeyboardInterrupt:
        pass

def turned_into_another_error():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("initialisation failed")

def compare(args):
    exec(sys.argv[1])

signal.signal(signal.SIGINT, getattr(signal, sys.argv[2]))
control_c._SECONDS_TO_UNWIND = 0.2
sys.modules["arithjax.commands.runs"] = sys.modules[__name__]
sys.exit(cli.main(["compare", "a", "--output", "b"]))
"""


@pytest.mark.parametrize(
    "command",
    [
        "press()",
        "Collected(); print('went on')",
        "caught()",
        "caught(); time.sleep(30); print('went on')",
        "turned_into_another_error()",
        "import swallows; print('went on')",
    ],
)
def test_it_always_ends_the_command(python, tmp_path, command):
    (tmp_path / "swallows.py").write_text("from __main__ import caught\ncaught()")
    command = f"sys.path.append({str(tmp_path)!r}); {command}"
    process = python("-c", PROGRAM, command, "default_int_handler")
    assert (*process.communicate(), process.returncode) == ("", "arithjax: interrupted.\n", 130)


def test_a_background_job_still_ignores_it(python):
    process = python("-c", PROGRAM, "press(); print('went on')", "SIG_IGN")
    assert (*process.communicate(), process.returncode) == ("went on\n", "", 0)
