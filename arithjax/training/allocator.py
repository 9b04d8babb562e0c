"""Keeping freed memory in the process, which speeds up training on the CPU."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # From glibc's malloc.h.
_DEFAULT_MMAP_MAX = 65536


def keep_freed_memory() -> None:
    """Tell glibc to reuse large blocks. Call it before JAX starts its threads.

    XLA allocates a step's temporaries afresh each time. By default glibc hands them back to the
    system, so each step pays again for every page. The setting holds for the whole process, so
    the command line applies it and the library leaves it to the caller.
    """
    _set(_M_ARENA_MAX, 1)  # Other arenas map every block above 64 MB, whatever the settings.
    _set(_M_MMAP_MAX, 0)
    _set(_M_TRIM_THRESHOLD, -1)


def return_large_blocks() -> None:
    """Go back to the default for those. A kept block can be stranded, several times over."""
    _set(_M_MMAP_MAX, _DEFAULT_MMAP_MAX)


def _set(option: int, value: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(option, value)
