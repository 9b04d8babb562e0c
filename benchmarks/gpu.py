"""The accelerator: whether the tuned layers are right on it, its ceilings, and the 2d CNN.

It needs neither PARI nor FLINT. Each part has its own process, since JAX keeps the card's memory.
"""

import sys
from typing import Any

from benchmarks.measure import Case, Work, run_process, time_case
from benchmarks.suites import compare_cnn, start_table
from benchmarks.table import header, row

_MATRIX, _COPY_BYTES, _REPEATS = 8192, 2**30, 10
_TOLERANCES = {"float32": 1e-4, "bfloat16": 1e-2}


def gpu() -> None:
    run_process(["-m", "benchmarks.gpu"], sys.stdout)
    header("ceiling", "measured")
    seconds = time_case(Case("gpu.copies")).warm / _REPEATS
    row("copy", f"{2 * _COPY_BYTES / seconds / 1e9:,.0f} GB/s")
    for dtype in _TOLERANCES:
        seconds = time_case(Case("gpu.products", (dtype,))).warm / _REPEATS
        row(f"{dtype} product", f"{2 * _MATRIX**3 / seconds / 1e12:.3g} TFLOP/s")
    start_table()
    for dtype in reversed(_TOLERANCES):
        compare_cnn("training", 2, 100, dtype, 256, steps=_REPEATS)


def copies() -> Work:
    return _repeated(lambda x: x + 1, (_COPY_BYTES // 4,), "float32")


def products(dtype: str) -> Work:
    return _repeated(lambda x: x @ x, (_MATRIX, _MATRIX), dtype)


def _repeated(function: Any, shape: tuple[int, ...], dtype: str) -> Work:
    import jax

    x, compiled = jax.random.normal(jax.random.key(0), shape, dtype), jax.jit(function)
    return lambda: jax.block_until_ready([compiled(x) for _ in range(_REPEATS)])


def _check() -> None:
    import jax
    import numpy as np

    from arithjax.training.step import initial_state
    from benchmarks.networks import cnn_task, random_examples

    examples, plain = random_examples(16, 100), cnn_task(2, 100, "float32", tuned=False)
    variables = initial_state(plain, examples, 0).variables

    def outputs(task: Any) -> np.ndarray:
        function = jax.jit(lambda known, rows: task.outputs(known, task.make_inputs(rows)))
        with jax.default_matmul_precision("highest"):  # TF32 would hide a small fault.
            return np.asarray(function(variables, examples.rows))

    expected = outputs(plain)
    header(f"tuned layers on {jax.devices()[0].device_kind}", "relative error", "tolerance")
    for dtype, tolerance in _TOLERANCES.items():
        error = np.linalg.norm(outputs(cnn_task(2, 100, dtype)) - expected) / np.linalg.norm(
            expected
        )
        row(dtype, f"{error:.1e}", tolerance)
        if not error < tolerance:
            sys.exit(f"The tuned layers are wrong in {dtype}.")


if __name__ == "__main__":
    _check()
