"""One run at a time in a folder, with no lock left behind by a run that was killed."""

import _thread
import contextlib
import errno
import logging
from pathlib import Path

import filelock

from arithjax.errors import InputError

logger = logging.getLogger("arithjax")

_LOCK, _LEASE = ".arithjax.lock", ".arithjax.lease"
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)
_LEASE_SECONDS = 30.0  # Its holder renews it three times as often.


def lock(folder: Path) -> contextlib.AbstractContextManager[object]:
    """Take the folder now, and give it up when the context ends."""
    try:
        return _flock(folder) or _lease(folder)
    except filelock.Timeout as held:
        raise InputError(
            f"Another run is using {folder}, and holds {held.lock_file}. Wait for it, or choose "
            "another --workdir."
        ) from None


def _flock(folder: Path) -> filelock.AcquireReturnProxy | None:
    """The system releases it when its process dies. None where the filesystem has no such lock."""
    try:
        return filelock.FileLock(folder / _LOCK, fallback_to_soft=False).acquire(blocking=False)
    except OSError as error:
        if error.errno in _NO_FLOCK:
            return None
        raise


def _lease(folder: Path) -> filelock.AcquireReturnProxy:
    """A file that its holder keeps renewing. Any node may take one that it has seen lapse."""

    def stop(_: object) -> None:
        logger.warning("This run has lost its lock %s, so it stops.", folder / _LEASE)
        _thread.interrupt_main()

    lease = filelock.SoftFileLease(
        folder / _LEASE, lease_duration=_LEASE_SECONDS, on_compromise=stop
    )
    with contextlib.suppress(filelock.Timeout):
        return lease.acquire(blocking=False)
    patience = 1.25 * _LEASE_SECONDS
    logger.info("Watching %s for up to %.0f s, in case its run is dead.", folder / _LEASE, patience)
    return lease.acquire(timeout=patience)
