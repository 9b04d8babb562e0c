"""python -m benchmarks [traces] [data] [training]

Each case runs in a fresh process, so that none inherits compiled code or allocator settings.
"""

import argparse
import json
import subprocess
import sys
from typing import Any


def measure(module: str, *arguments: object) -> dict[str, Any]:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return json.loads(result.stdout)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def traces(_: argparse.Namespace) -> None:
    header("curves × primes", "arithjax, s", "PARI, s", "ratio")
    for curves, primes in [(64_687, 300), (2_000, 1_229), (100, 100), (1, 100_000)]:
        ours, pari = (measure("traces", name, curves, primes) for name in ("arithjax", "pari"))
        if ours["digest"] != pari["digest"]:
            sys.exit(f"The traces of {curves} curves at {primes} primes differ from PARI's.")
        seconds = ours["seconds"], pari["seconds"]
        row(
            f"{curves:,} × {primes:,}",
            *(f"{s:.3f}" for s in seconds),
            f"{seconds[1] / seconds[0]:.1f}",
        )


def data(_: argparse.Namespace) -> None:
    header("data set at N = 300", "examples", "seconds", "arrays, MB", "peak of the process, MB")
    for variant in ("", "paper"):
        found = measure("data", variant)
        sizes = (f"{found[key] / 1e6:.0f}" for key in ("bytes", "peak_bytes"))
        row(variant or "sound", f"{found['examples']:,}", f"{found['seconds']:.1f}", *sizes)


def training(args: argparse.Namespace) -> None:
    header(
        f"examples a second, N = {args.size}, batch {args.batch_size}",
        "memory kept",
        "default allocator",
    )
    for case in args.cases:
        found = [measure("training", case, args.size, args.batch_size, keep) for keep in (1, 0)]
        row(case, *(f"{run['examples_per_second']:.0f}" for run in found))


def main() -> None:
    suites = {suite.__name__: suite for suite in (traces, data, training)}
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(suites)} (default: all)")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--batch-size", type=int, default=256)
    parser.add_argument(
        "--cases", nargs="+", default=["arithjax", "flax", "torch", "torch_channels_last"]
    )
    args = parser.parse_args()
    for name in args.suites or suites:
        suites[name](args)


if __name__ == "__main__":
    main()
