"""Progress bars on standard error, with examples a second and time left."""

import sys

from tqdm import tqdm

from arithjax.training.hosts import is_first_host
from arithjax.training.streams import forgiving

_SECONDS_BETWEEN_LOGGED_UPDATES = 20


def progress_bar(activity: str, total: int, done: int = 0, *, transient: bool = False) -> tqdm:
    """A bar that counts examples. A transient one shows only while a slow activity lasts."""
    stream = forgiving(sys.stderr)
    interval = 0.2 if stream.isatty() else _SECONDS_BETWEEN_LOGGED_UPDATES
    return tqdm(
        desc=activity,
        file=stream,
        total=total,
        initial=done,
        unit=" examples",
        unit_scale=True,
        smoothing=0.2,
        miniters=1,
        mininterval=interval,
        maxinterval=interval,
        delay=max(interval, 2) if transient else 0,
        leave=not transient,
        dynamic_ncols=True,
        disable=not is_first_host(),
    )
