"""Whether a device computes what the CPU does. As a script it saves the CPU's results.

The CPU's training step is that of the plain network. Nothing here needs PARI or FLINT.
"""

import dataclasses
import functools
import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jax
import numpy as np
import optax

import arithjax
from arithjax.configs import compact
from arithjax.encoders.features import Features
from arithjax.lfunctions.converse.identify import bare_verdicts
from arithjax.runs.settings import Settings
from arithjax.training.schedule import Schedule
from benchmarks import networks
from benchmarks.table import header, row

_PRIMES, _STEP_SIZE, _STEP_BATCH = 100, 51, 32

# Limits on ‖found − expected‖/‖expected‖. Rounding by ε changes the winners of a share ε of the
# poolings, so a gradient's error goes as √ε, where that of the running statistics goes as ε.
_ARITHMETIC = {"traces": 0, "twist fields": 1e-6, "converse scan": 0, "features": 1e-5}
_STEPS = {
    # name: (dtype, precision of products, limit for the statistics, limit for the gradient)
    "float32": ("float32", "highest", 1e-4, 0.02),
    "TF32": ("float32", "default", 1e-3, 0.15),
    "bfloat16": ("bfloat16", "default", 1e-2, 0.5),
}


def check() -> bool:
    """Print each error beside its limit, and say whether all are within them."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        path = Path(folder, "expected.npz")
        command = [sys.executable, "-m", "benchmarks.agreement", str(path)]
        on_cpu = os.environ | {"JAX_PLATFORMS": "cpu"}
        reference = pool.submit(subprocess.run, command, env=on_cpu, check=True)
        steps = {name: pool.submit(_step, *how[:2], tuned=True) for name, how in _STEPS.items()}
        found = _arithmetic()
        reference.result()
        expected = dict(np.load(path))

    checks = [(name, found[name], expected[name], limit) for name, limit in _ARITHMETIC.items()]
    for name, (_, _, *limits) in _STEPS.items():
        for (part, values), limit in zip(steps[name].result().items(), limits, strict=True):
            checks.append((f"training step in {name}: {part}", values, expected[part], limit))
    header("against the CPU", "relative error", "limit")
    passed = []
    for name, values, right, limit in checks:
        error = np.linalg.norm(values - right) / np.linalg.norm(right)
        passed.append(error <= limit)
        row(name, f"{error:.1e}" if passed[-1] else f"**{error:.1e}**", limit)
    return all(passed)


def _arithmetic() -> dict[str, np.ndarray]:
    # Their discriminants are odd and small, so all are curves, and minimal.
    small = range(-7, 8)
    models = list(itertools.product([0], (-1, 0, 1), [1], small, small))
    traces = arithjax.frobenius_traces(models, _PRIMES)
    rows = np.vstack([traces, networks.random_examples(len(traces), _PRIMES).rows])
    verdicts = [
        (found.conductor or 0, found.root_number or 0, found.analytic_rank or 0)
        for found in bare_verdicts(rows)
    ]
    return {
        "traces": traces,
        "twist fields": np.asarray(arithjax.twist_field(rows[::20], _PRIMES)),
        "converse scan": np.array(verdicts),
        "features": Settings.of(compact.get_config().to_dict()).pick(Features).encode(rows),
    }


def _step(dtype: str, precision: str, tuned: bool) -> dict[str, np.ndarray]:
    """What one step at a rate of 1 subtracts from the variables."""
    task = networks.cnn_task(2, _STEP_SIZE, dtype, tuned)
    task = dataclasses.replace(task, optimiser=optax.sgd(1.0))
    examples = networks.random_examples(_STEP_BATCH, _STEP_SIZE)
    with jax.default_matmul_precision(precision):
        before = jax.device_get(networks.first_state(task, examples).variables)
        after = networks.training(task, examples, Schedule(0, 1, _STEP_BATCH), 1)().variables
    flat = functools.partial(jax.tree.map, np.ravel)
    changes = jax.tree.map(np.subtract, flat(before), flat(jax.device_get(after)))
    return {
        "running statistics": np.concatenate(jax.tree.leaves(changes["batch_stats"])),
        "gradient": np.concatenate(jax.tree.leaves(changes["params"])),
    }


if __name__ == "__main__":
    expected = _arithmetic() | _step("float32", "highest", tuned=False)
    np.savez(sys.argv[1], allow_pickle=False, **expected)
