"""How fast training goes, and how long it will take."""

import dataclasses
import logging
import math

logger = logging.getLogger("arithjax")

# Steps are queued for about this long before the host waits and looks at the loss.
_BURST_SECONDS = 0.25
_SECONDS_BEFORE_FORECAST = 18
_HOUR = 3600


@dataclasses.dataclass
class Pace:
    """The best speed seen, since the first steps are slow. It sizes bursts and makes a forecast."""

    step_seconds: float = math.inf
    elapsed: float = 0.0

    def burst_length(self) -> int:
        return max(int(_BURST_SECONDS / self.step_seconds), 1)

    def note(self, steps: int, seconds: float, steps_left: int) -> None:
        forecast_due = self.elapsed < _SECONDS_BEFORE_FORECAST <= self.elapsed + seconds
        self.elapsed += seconds
        self.step_seconds = min(self.step_seconds, seconds / steps)
        hours = steps_left * self.step_seconds / _HOUR
        if forecast_due and hours >= 1:
            logger.warning(
                "At this speed training will take about %.1f more hours. It saves as it goes, and "
                "the same command resumes it. For a run of a few minutes add :quick to the config.",
                hours,
            )
