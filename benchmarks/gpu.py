"""An NVIDIA GPU: whether it agrees with the CPU, its ceilings, and the 2d CNN beside PyTorch.

Without one, all of it is rehearsed on the CPU at a token size.
"""

import contextlib
import functools
import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from benchmarks.measure import Case, Work, Worker, race, take_turn
from benchmarks.table import duration, header, row, spread

_ACTIVITIES = ("training", "inference", "saliency")
_DTYPES = {"bfloat16": "bfloat16", "float32": "TF32"}
_BYTES_PER_ROW = 6e9  # Ours and PyTorch together, in the largest row.


class _Sizes(NamedTuple):
    batches: dict[int, int]  # By N, with about the same memory at each.
    steps: int
    matrix: int


class _Row(NamedTuple):
    """The arguments that both sides' ``cnn`` share."""

    activity: str
    dimensions: int
    size: int
    dtype: str
    batch: int
    steps: int


_FULL = _Sizes({100: 256, 300: 32}, steps=40, matrix=8192)
_TOKEN = _Sizes({32: 2}, steps=2, matrix=256)


def gpu() -> None:
    started = time.perf_counter()
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # PyTorch shares the card.
    import jax

    from benchmarks import agreement, kernels

    device = jax.devices()[0]
    if device.platform == "cpu":
        print("JAX finds no GPU, so this is a rehearsal at a token size. Ignore its timings.")
        sizes, at_once = _TOKEN, 3
    else:
        print(f"{device.device_kind}, JAX {jax.__version__}")
        memory = device.memory_stats()["bytes_limit"] / 0.75  # That is JAX's default share.
        sizes, at_once = _FULL, max(int(memory / _BYTES_PER_ROW), 1)
    agrees = agreement.check()
    _ceilings(sizes)

    rows = [
        _Row(activity, 2, size, dtype, batch, sizes.steps)
        for activity, (size, batch), dtype in itertools.product(
            _ACTIVITIES, sizes.batches.items(), _DTYPES
        )
    ]
    header("work", "ours", "examples a second", "PyTorch", "examples a second", "ratio")
    ours: dict[_Row, Work] = {}
    for start in range(0, len(rows), at_once):
        ours |= _race_together(rows[start : start + at_once])
    for training in rows[: len(_DTYPES)]:
        kernels.print_costliest(f"kernels of {_name(training)}", ours[training], sizes.steps)
    print(f"\nAll this took {time.perf_counter() - started:.0f} s.")
    if not agrees:
        sys.exit("The device disagrees with the CPU, in the bold rows of the first table.")


def _race_together(rows: list[_Row]) -> dict[_Row, Work]:
    """Compile all rows at once, and time them one by one. Returns our side of each."""
    from benchmarks import networks

    def compiled(arguments: _Row) -> Work:
        work = networks.cnn(*arguments, tuned=True)
        work()
        return work

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(rows)) as pool:
        cases = (Case("torch_networks.cnn", (*arguments, "compiled")) for arguments in rows)
        peers = [stack.enter_context(Worker(case)) for case in cases]
        # Both sides choose cuDNN's kernels by timing them, so each has the card to itself then.
        ours = dict(zip(rows, pool.map(compiled, rows), strict=True))
        for peer in peers:
            peer.prepare()
        list(pool.map(Worker.cold, peers))
        for (arguments, work), peer in zip(ours.items(), peers, strict=True):
            turns = race(functools.partial(take_turn, work), peer.turn)
            steps = (statistics.median(side) / arguments.steps for side in turns)
            cells = ((duration(step), f"{arguments.batch / step:,.0f}") for step in steps)
            row(_name(arguments), *itertools.chain(*cells), spread(turns.ratios))
    return ours


def _name(of: _Row) -> str:
    return f"{of.activity}, N = {of.size}, {_DTYPES[of.dtype]}, batch {of.batch}"


def _ceilings(sizes: _Sizes) -> None:
    import jax

    def seconds(function: Callable[[Any], Any], x: jax.Array) -> float:
        def work() -> None:
            for _ in range(sizes.steps):
                result = compiled(x)
            result.block_until_ready()

        compiled = jax.jit(function)
        work()
        return take_turn(work) / sizes.steps

    header("ceiling", "measured")
    x = jax.random.normal(jax.random.key(0), (4, sizes.matrix, sizes.matrix))
    row("memory, read and written", f"{2 * x.nbytes / seconds(lambda x: x + 1, x) / 1e9:,.0f} GB/s")
    for dtype, name in _DTYPES.items():
        rate = 2 * sizes.matrix**3 / seconds(lambda x: x @ x, x[0].astype(dtype))
        row(f"{name} product", f"{rate / 1e12:.3g} TFLOP/s")
