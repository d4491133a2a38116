"""What users choose about a movie, and the size and length that follow."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting
from sightwalk.core.surprise.settings import WALKING_PACE

SIZES = {"small": (800, 450), "medium": (1280, 720), "large": (1920, 1080)}
_SHORTEST = 4.0
"""Seconds that a movie lasts at least, when its speed is automatic."""


class Format(NamedTuple):
    rate: float
    """Frames a second."""
    size: str
    usual: float
    """Seconds that a movie lasts at most, when its speed is automatic."""
    longest: dict[str, int]
    """The limit in seconds at each size."""


FORMATS = {
    ".mp4": Format(25, "medium", 60, dict.fromkeys(SIZES, 1800)),
    # A GIF's frames are all held in memory until it is written.
    ".gif": Format(12.5, "small", 20, {"small": 120, "medium": 45, "large": 20}),
}


@dataclass(frozen=True)
class MovieSettings(Settings):
    size: str | None = setting(
        None,
        "Size",
        "800 × 450, 1280 × 720 or 1920 × 1080 pixels. Automatic is medium for MP4, small for GIF.",
        str,
        choices=tuple(SIZES),
    )
    speed: float | None = setting(
        None,
        "Speed",
        f"In multiples of a walking pace of {WALKING_PACE} m/s. Automatic keeps an MP4 to about a "
        "minute at most, and a GIF to about 20 seconds.",
        float,
        low=0.1,
        high=100_000,
    )

    def size_for(self, extension: str) -> str:
        return self.size or FORMATS[extension].size

    def seconds(self, extension: str, metres: float, usual_speed: float) -> float:
        """How long it takes to show `metres`. Past the format's limit, it is refused."""
        walking, size = metres / WALKING_PACE, self.size_for(extension)
        if self.speed is None:
            return min(max(walking / usual_speed, _SHORTEST), FORMATS[extension].usual)
        if (seconds := walking / self.speed) > (longest := FORMATS[extension].longest[size]):
            raise InputError(
                f"At this speed the movie would last {math.ceil(seconds):,} seconds, past the "
                f"limit of {longest:,} for a {size} {extension[1:].upper()}. Choose a speed of "
                f"{math.ceil(10 * walking / longest) / 10:g} or more, or leave it automatic."
            )
        return seconds
