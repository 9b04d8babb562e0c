import logging
import os
import socket
import subprocess
import sys
from pathlib import Path

import jax
import pytest
from hypothesis import HealthCheck, settings

from arithjax.cli import main
from arithjax.pari import pari

ROOT = Path(__file__).parent.parent

# On a GPU the tests share the card with their subprocesses, compare results to the precision of
# float32 and not of TF32, and expect a repeated run to give the same bits.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
os.environ["XLA_FLAGS"] = os.environ.get("XLA_FLAGS", "") + " --xla_gpu_deterministic_ops=true"
os.environ["JAX_DEFAULT_MATMUL_PRECISION"] = "highest"
jax.config.update("jax_default_matmul_precision", "highest")
# Most programs here run once on little data, so LLVM's optimiser costs more time than it saves.
os.environ["XLA_FLAGS"] += " --xla_backend_optimization_level=0"
os.environ["XLA_FLAGS"] += " --xla_llvm_disable_expensive_passes=true"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=25,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compilation_cache(tmp_path_factory):
    """Tests train the same small models many times, and share their data and compilation."""
    os.environ["ARITHJAX_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    folder = str(tmp_path_factory.mktemp("compiled"))
    jax.config.update("jax_compilation_cache_dir", folder)
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)
    return folder


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its exit code, output and messages."""

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        logger = logging.getLogger("arithjax")
        logger.handlers, logger.propagate = [], True  # Its stream ends with the test.
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def free_address():
    def find():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            return f"127.0.0.1:{probe.getsockname()[1]}"

    return find


@pytest.fixture(params=["cpu", "gpu"])
def backend(request, monkeypatch):
    """Take each device's branch of the code in turn, on whatever device there is."""
    monkeypatch.setattr(jax, "default_backend", lambda: request.param)


@pytest.fixture
def gp():
    return pari()


@pytest.fixture
def strict():
    with jax.numpy_dtype_promotion("strict"), jax.numpy_rank_promotion("raise"):
        yield


@pytest.fixture
def python(compilation_cache):
    """Start a Python process in the repository, with extra environment variables."""

    def start(*arguments, **environment):
        inherited = os.environ | {"JAX_COMPILATION_CACHE_DIR": compilation_cache}
        return subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            cwd=ROOT,
            env=inherited | {"PYTHONPATH": str(ROOT)} | environment,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )

    return start
