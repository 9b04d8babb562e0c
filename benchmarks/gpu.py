"""The accelerator: whether the tuned layers are right on it, its ceilings, and the 2d CNN.

It needs neither PARI nor FLINT. Each part has its own process, since JAX keeps the card's memory.
"""

import sys
from typing import Any

from benchmarks.measure import Case, Work, run_process, time_case
from benchmarks.suites import compare_cnn, start_table
from benchmarks.table import header, row

_MATRIX, _COPY_BYTES, _REPEATS = 8192, 2**30, 10
_BLOCKS = [((4, 100, 100, 2), 64), ((4, 25, 25, 128), 256), ((4, 6, 6, 512), 512)]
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

    header(f"relative error on {jax.devices()[0].device_kind}", *_TOLERANCES)
    for shape, features in _BLOCKS:
        errors = [_block_error(shape, features, dtype) for dtype in _TOLERANCES]
        row(f"a tuned block on {shape}", *(f"{error:.1e}" for error in errors))
        if not all(e < limit for e, limit in zip(errors, _TOLERANCES.values(), strict=True)):
            sys.exit(f"That exceeds {_TOLERANCES}.")


def _block_error(shape: tuple[int, ...], features: int, dtype: str) -> float:
    """The worst error of a training block, against the plain one in float32."""
    import jax
    import numpy as np

    from arithjax.models.cnn import PlainBlock
    from arithjax.models.tuned_block import TunedBlock

    x = jax.random.normal(jax.random.key(0), shape)
    variables: Any = PlainBlock(features).init(jax.random.key(1), x, train=False)

    def results(block: Any) -> list[Any]:
        def loss(params: Any) -> tuple[Any, Any]:
            y, new = block.apply(variables | {"params": params}, x, train=True, mutable=True)
            return (y * y).sum(), (y, new["batch_stats"]["norm"]["var"])

        with jax.default_matmul_precision("highest"):  # TF32 would hide a small fault.
            slopes, outputs = jax.jit(jax.grad(loss, has_aux=True))(variables["params"])
        # In bfloat16, rounding changes some poolings' winners, and with them the gradient.
        compared = [*outputs, *[slopes["conv"]["kernel"]] * (dtype == "float32")]
        return [np.asarray(value, float) for value in compared]

    pairs = zip(results(TunedBlock(features, dtype)), results(PlainBlock(features)), strict=True)
    return max(float(np.linalg.norm(a - b) / np.linalg.norm(b)) for a, b in pairs)


if __name__ == "__main__":
    _check()
