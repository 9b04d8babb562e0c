"""Which work is timed, at which sizes, beside which peers."""

import statistics
import sys
from typing import Any

from benchmarks.measure import Case, Worker, race
from benchmarks.table import duration, header, megabytes, row, spread

_BATCHES = {100: 256, 200: 64, 300: 32}  # About the same memory at each size.
_MODES = ("eager", "compiled")


def start_table() -> None:
    times = ("cold", "warm", "peak MB")
    header("work", *times, "fastest peer", *times, "ratio")


def compare(name: str, ours: Case, peers: dict[str, Case]) -> None:
    """A row beside the peer that does best against us when warm. Exact results must be equal."""
    rows = []
    with Worker(ours) as own:
        own.prepare()
        own_cold, own_digest = own.cold()
        for peer, case in peers.items():
            with Worker(case) as other:
                other.prepare()
                cold, digest = other.cold()
                if digest != own_digest:
                    sys.exit(f"{name}: the result differs from that of {peer}.")
                turns = race(own.turn, other.turn)
                cells = [
                    *_cells(own_cold, turns.ours, own),
                    peer,
                    *_cells(cold, turns.theirs, other),
                    spread(turns.ratios),
                ]
            rows.append((statistics.median(turns.ratios), cells))
    row(name, *min(rows)[1])


def _cells(cold: float, turns: list[float], worker: Worker) -> list[str]:
    return [duration(cold), duration(statistics.median(turns)), megabytes(worker.peak_bytes())]


def compare_cnn(
    activity: str, dimensions: int, size: int, dtype: str, batch: int, steps: int = 1
) -> None:
    shared = (activity, dimensions, size, dtype, batch, steps)
    compare(
        f"{dimensions}d {activity}, N = {size}, {dtype}, {steps} × {batch} examples",
        Case("networks.cnn", (*shared, True)),
        {f"PyTorch, {mode}": Case("torch_networks.cnn", (*shared, mode)) for mode in _MODES},
    )


def training() -> None:
    compare_cnn("training", 2, 100, "float32", 64)
    _at_each_size("training")
    shared = ("training", 2, 100, "float32", 256, 1)
    authors = Case("torch_networks.cnn", (*shared, "authors"), keeps_memory=False)
    ours = Case("networks.cnn", (*shared, True), keeps_memory=False)
    name = "2d training, N = 100, float32, 1 × 256 examples, default allocator"
    compare(name, ours, {"PyTorch, as the authors run it": authors})
    for size in (100, 300):
        compare_cnn("training", 1, size, "float32", 256, 4)


def inference() -> None:
    _at_each_size("inference")
    compare_cnn("saliency", 2, 100, "float32", 256)


def perceptrons() -> None:
    for name in ("NET1", "NET2"):
        shared = (name, 64, 256)
        peers = {f"PyTorch, {m}": Case("torch_networks.perceptron", (*shared, m)) for m in _MODES}
        compare(f"{name.title()}, 256 steps of 64", Case("networks.perceptron", shared), peers)


def traces() -> None:
    for count, primes in [(64_687, 300), (2_000, 1_229), (100, 100), (1, 100_000)]:
        _arithmetic(f"traces, {count:,} × {primes:,}", "traces", "PARI", count, primes)


def tensors() -> None:
    for count, primes in [(1_000, 100), (500_000, 300)]:
        _arithmetic(f"Sato–Tate, {count:,} × {primes}", "sato_tate", "NumPy", count, primes)
    for count, size in [(32, 100), (1_024, 300)]:
        _arithmetic(f"twist fields, {count:,} at N = {size}", "twist_fields", "NumPy", count, size)


def series() -> None:
    absent = (0, 0)
    for name, ranges, terms, order in [
        ("θ₁ᵏ, −40 ≤ k < 0, to q⁵⁰ and u⁶⁰", [(-40, -1), absent, absent, absent], 51, 60),
        ("θ₁ᵏθ₂ˡθ₃ᵐθ₄ⁿ, powers 1 to 3, to q⁷⁰ and u⁸⁰", [(1, 3)] * 4, 71, 80),
        ("θ₃⁻⁷, to q⁵⁰⁰ and u⁶⁰", [absent, absent, (-7, -7), absent], 501, 60),
    ]:
        _arithmetic(name, "thetas", "PARI", ranges, terms, order)
    for name, *sizes in [
        ("400 whole powers of η, 30 terms", 400, 1, 30),
        ("100 fractional powers of η, 300 terms", 100, 7, 300),
        ("24 whole powers of η, 3,000 terms", 24, 1, 3000),
    ]:
        _arithmetic(str(name), "etas", "PARI", *sizes)


def converse() -> None:
    for count in (10, 400):  # Among thousands, some keep PARI busy for minutes.
        _arithmetic(f"conductors of {count:,} curves", "converse", "PARI", count)


def _at_each_size(activity: str) -> None:
    for dtype in ("float32", "bfloat16"):
        for size, batch in _BATCHES.items():
            compare_cnn(activity, 2, size, dtype, batch)


def _arithmetic(name: str, function: str, peer: str, *sizes: Any) -> None:
    ours, other = (Case(f"arithmetic.{function}", (by, *sizes), False) for by in ("arithjax", peer))
    compare(name, ours, {peer: other})
