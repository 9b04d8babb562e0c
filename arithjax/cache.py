"""The cache of arrays that PARI or FLINT computed, and of compiled programs."""

import contextlib
import hashlib
import json
import logging
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from arithjax.errors import InputError
from arithjax.storage import replacing

logger = logging.getLogger("arithjax")

FORMAT_VERSION = 1
_SECONDS_BETWEEN_CLOCKS = 2  # A file's time may be this coarse, or come from a server.

Arrays = dict[str, np.ndarray]


def cache_folder() -> Path:
    return Path(os.environ.get("ARITHJAX_CACHE_DIR") or platformdirs.user_cache_dir("arithjax"))


def cached(name: str, recipe: Any, sources: Iterable[str], build: Callable[[], Arrays]) -> Arrays:
    """What ``build`` returns, read from the cache if it has run before.

    The entry's key is the ``recipe`` and the text of the ``sources``, which are patterns for files
    in the package. So editing the mathematics never brings back stale data.
    """
    code = [file.read_text(encoding="utf-8") for pattern in sources for file in _matching(pattern)]
    key = hashlib.sha256(json.dumps([recipe, code], default=str).encode()).hexdigest()[:20]
    path = cache_folder() / f"data-v{FORMAT_VERSION}" / f"{name}-{key}.npz"
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises where it may not look.)
        try:
            with path.open("rb") as file, np.load(file) as stored:
                return {column: stored[column] for column in stored["columns"].tolist()}
        except Exception as error:  # Damage takes many forms, and the archive's checksums find it.
            logger.warning("%s is damaged (%s), so it is being rebuilt.", path, error)
    try:
        arrays = build()
    except ModuleNotFoundError as error:
        raise InputError(
            f"The data {name} is not in the cache {cache_folder()}, and building it needs "
            f"{error.name}. Run `arithjax prepare` with this config where that is installed, and "
            "point ARITHJAX_CACHE_DIR at the cache that it fills."
        ) from None
    try:
        with replacing(path) as new:
            np.savez(new, allow_pickle=False, columns=list(arrays), **arrays)
    except OSError as error:
        logger.warning("The data is not cached: %s. Set ARITHJAX_CACHE_DIR to move it.", error)
    return arrays


def _matching(pattern: str) -> list[Path]:
    if files := sorted(Path(__file__).parent.glob(pattern)):
        return files
    raise LookupError(
        f"The cache's source pattern {pattern} matches no file of the package, so edits would go "
        "unnoticed. Point it at the code's new place."
    )


def keep_compiled_programs() -> None:
    """Have JAX keep what it compiles in the cache, unless it has been given a folder already."""
    import jax

    folder = cache_folder() / "compiled"
    if jax.config.values["jax_compilation_cache_dir"] is None:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            with contextlib.suppress(OSError):  # Others may be clearing the folder too.
                _remove_damaged_programs(folder)
            jax.config.update("jax_compilation_cache_dir", str(folder))
            jax.config.update("jax_persistent_cache_min_compile_time_secs", 0.1)


def _remove_damaged_programs(folder: Path) -> None:
    """JAX writes an entry in place and never twice, so one cut short would be a miss for ever.

    Only the entries that have changed since the last check are read.
    """
    from jax._src.compilation_cache import decompress_executable  # It knows the codec in use.

    stamp, started = folder / "checked", time.time()
    last_check = stamp.stat().st_mtime if stamp.exists() else 0
    for entry in folder.glob("*-cache"):
        if entry.stat().st_ctime >= last_check - _SECONDS_BETWEEN_CLOCKS:
            contents = entry.read_bytes()
            try:
                decompress_executable(contents)
            except Exception:  # Each codec has errors of its own.
                logger.warning("%s is damaged, so it will be compiled again.", entry)
                entry.unlink(missing_ok=True)
    stamp.touch()
    os.utime(stamp, (started, started))
