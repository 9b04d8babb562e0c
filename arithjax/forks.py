"""A process that is forked after JAX has run lacks JAX's threads, and waits for them for ever."""

import os
import sys

_has_lost_jax = False


def require_jax() -> None:
    """Raise an error in place of that wait."""
    if _has_lost_jax:
        raise RuntimeError(
            "This process was forked from one in which JAX had run, so JAX would hang here. Start "
            'the workers from multiprocessing.get_context("spawn"), as docs/runs.md shows.'
        )


def _note_fork() -> None:
    global _has_lost_jax
    # JAX has no public way to ask this, and its own function takes a lock that may now be stuck.
    _has_lost_jax = bool(getattr(sys.modules.get("jax._src.xla_bridge"), "_backends", None))


os.register_at_fork(after_in_child=_note_fork)
