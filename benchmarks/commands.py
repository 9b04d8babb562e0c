"""The command line, from its start to its exit: with an empty cache, and again."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

import arithjax
from arithjax.curves.cremona import MAX_CONDUCTOR
from benchmarks.measure import run_process
from benchmarks.table import duration, header, megabytes, row


def commands() -> None:
    header("arithjax …", "cold", "warm", "peak MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _elsewhere(_write_inputs, folder)
        for command in [
            "--help",
            "traces 11a1",
            "traces {}/64687-curves.txt --num-primes 300",
            "image 11a3 --size 300 --output {}/image.png",
            "identify-traces 5077a1",
            "identify-traces {}/10000-rows.npy --max-conductor 10000",
            *(f"identify-series {{}}/{k}-{n}.txt" for k in ("j", "noise") for n in (1000, 10000)),
            "prepare twist2d --config.num_primes=300",
            "prepare twist2d --config.num_primes=3000",
            "build-dataset curves_vs_random/quick --data-dir {}/data",
            "run compact_rank:quick --workdir {}/run",
            "predict {}/run 389a1",
        ]:
            with tempfile.TemporaryDirectory() as cache:
                arguments = [part.format(folder) for part in command.split()]
                (cold, peak), (warm, _) = (_run(arguments, cache) for _ in range(2))
            row(f"`{command.replace('{}/', '')}`", duration(cold), duration(warm), megabytes(peak))
        for config in ("twist2d", "traces1d", "compact"):
            with tempfile.TemporaryDirectory() as cache:
                times = [duration(_until_first_step(config, cache)) for _ in range(2)]
            row(f"`run {config}`, to its first step", *times, "")


def streaming() -> None:
    """Every curve in Cremona's tables at 1,229 primes, and a tenth of them."""
    header("curves through `arithjax traces`", "time", "peak MB")
    for top in (MAX_CONDUCTOR // 10, MAX_CONDUCTOR):
        with tempfile.TemporaryDirectory() as folder:
            count = _elsewhere(_write_curves, Path(folder, "curves.txt"), top)
            seconds, peak = _run(["traces", f"{folder}/curves.txt", "--num-primes=1229"], folder)
        row(f"{count:,}", duration(seconds), megabytes(peak))


def _elsewhere(function: Callable[..., Any], *arguments: Any) -> Any:
    """In another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def _run(arguments: list[str], cache: str) -> tuple[float, int]:
    return run_process(["-m", "arithjax", *arguments], subprocess.DEVNULL, cache)


def _until_first_step(config: str, cache: str) -> float:
    """The trainer draws its progress bar when the step is compiled and the data on the device."""
    with tempfile.TemporaryDirectory() as workdir:
        command = [sys.executable, "-m", "arithjax", "run", config, "--workdir", workdir]
        environment, start = os.environ | {"ARITHJAX_CACHE_DIR": cache}, time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as process:
            assert process.stderr
            messages = b""
            while b"training:" not in messages:
                if not (more := os.read(process.stderr.fileno(), 4096)):
                    sys.exit(f"{config} never started to train:\n{messages.decode()}")
                messages += more
            process.kill()
            return time.perf_counter() - start


def _write_inputs(folder: Path) -> None:
    from arithjax import qseries

    _write_curves(folder / "64687-curves.txt", 9_999)
    models = arithjax.cremona_curves(1, 9_999).one_per_isogeny_class().ainvs[-10_000:]
    np.save(folder / "10000-rows.npy", arithjax.frobenius_traces(models, 100))
    for terms in (1000, 10000):
        j = qseries.eisenstein(4, terms) ** 3 / qseries.delta(terms)
        noise = np.random.default_rng(0).integers(1, 100, terms) * np.arange(1, terms + 1) ** 2
        for name, coefficients in (("j", j.coefficients), ("noise", noise)):
            (folder / f"{name}-{terms}.txt").write_text(", ".join(map(str, coefficients)))


def _write_curves(path: Path, max_conductor: int) -> int:
    count = 0
    with path.open("w") as file:
        for low in range(0, max_conductor, 1000):
            curves = arithjax.cremona_curves(low, min(low + 999, max_conductor))
            lines = zip(curves.labels, curves.ainvs.tolist(), strict=True)
            file.writelines(f"{label} {str(model).replace(' ', '')}\n" for label, model in lines)
            count += len(curves)
    return count
