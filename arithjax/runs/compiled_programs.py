"""JAX's cache of compiled programs, for a run that may span several hosts."""

import contextlib
import logging
import os
import uuid
from pathlib import Path

import jax
from jax.experimental.compilation_cache import compilation_cache

from arithjax.cache import keep_compiled_programs
from arithjax.training.hosts import from_all_hosts, is_first_host, on_first_host

logger = logging.getLogger("arithjax")


def keep_programs_for_all_hosts() -> None:
    """Use the cache only if every host sees the folder of the first, which alone writes to it.

    Otherwise the first would skip a compilation that the others carry out. That saves no time, and
    on GPUs, where XLA shares its tuning out among the hosts, the others would wait for its share.
    """
    keep_compiled_programs()
    if jax.process_count() == 1 or _is_shared(jax.config.values["jax_compilation_cache_dir"]):
        return
    if jax.config.values["jax_enable_compilation_cache"] and is_first_host():
        logger.info(
            "The hosts share no folder for compiled programs, so each run compiles afresh. To keep "
            "them, point ARITHJAX_CACHE_DIR at a folder that all hosts see."
        )
    jax.config.update("jax_enable_compilation_cache", False)
    compilation_cache.reset_cache()  # JAX reads that setting only once.


def _is_shared(folder: str | None) -> bool:
    name = on_first_host(lambda: f".probe-{uuid.uuid4().hex}")
    is_remote = "://" in (folder or "")
    probe = Path(folder, name) if folder and not is_remote else None
    if probe and is_first_host():
        with contextlib.suppress(OSError):
            probe.parent.mkdir(parents=True, exist_ok=True)
            probe.touch()
    from_all_hosts(0)  # The others look only once the first has written.
    is_seen = bool(probe and os.path.exists(probe))  # noqa: PTH110 (Path.exists can raise.)
    is_shared = bool(from_all_hosts(is_remote or is_seen).all())
    if probe and is_seen and is_first_host():
        probe.unlink()
    return is_shared
