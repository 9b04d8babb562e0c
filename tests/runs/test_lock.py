import errno
import os
import re

import pytest

from arithjax import InputError
from arithjax.runs.lock import lock

# It dies while it holds the lock, on another node whose filesystem has no flock.
KILLED = """import errno, fcntl, os, pathlib, socket, sys
def flock(*_):
    raise OSError(errno.ENOSYS, "no flock")
fcntl.flock, socket.gethostname = flock, lambda: "another-node"
from arithjax.runs import lock
lock._LEASE_SECONDS = 1.0
with lock.lock(pathlib.Path(sys.argv[1])):
    os._exit(0)
"""


def lose_flock(monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", flock)
    monkeypatch.setattr("arithjax.runs.lock._LEASE_SECONDS", 1.0)


@pytest.mark.parametrize("code", [None, errno.ENOLCK])
def test_a_folder_in_use_is_refused_with_the_name_of_its_lock(tmp_path, monkeypatch, code):
    if code:
        lose_flock(monkeypatch, code)
    named = re.escape(f"holds {tmp_path}/.arithjax.{'lease' if code else 'lock'}.")
    with lock(tmp_path), pytest.raises(InputError, match=named):
        lock(tmp_path)
    with lock(tmp_path):
        pass


def test_without_flock_a_killed_run_on_another_node_blocks_nothing(python, tmp_path, monkeypatch):
    process = python("-c", KILLED, tmp_path)
    assert process.communicate() == ("", "")
    assert "another-node" in (lease := tmp_path / ".arithjax.lease").read_text()
    lose_flock(monkeypatch, errno.ENOSYS)
    with lock(tmp_path):
        assert "another-node" not in lease.read_text()
