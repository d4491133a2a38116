"""A look at every stride of a track, and what the person did next."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.settings import Settings, setting
from sightwalk.core.tracks.recorded import Track

STRETCH = 1.8
"""The metres after a look in which a pause or a turn counts."""
RESPONSES = {"pause": "Pauses", "look_round": "Looking round"}
_DELAY = 1.0  # s


@dataclass(frozen=True)
class TrackSettings(Settings):
    pause_time: float | None = setting(
        None,
        "Pause",
        f"To take longer than this over the next {STRETCH} m is to pause. When not given, it is "
        f"{_DELAY:g} s more than is usual on that track.",
        float,
        unit="s",
        low=0.05,
        high=3600,
    )
    turn_angle: float = setting(
        90.0,
        "Looking round",
        f"To turn through more than this in the next {STRETCH} m is to look round.",
        unit="°",
        low=1,
        high=720,
    )
    skip_first: int = setting(
        10,
        "Skip first looks",
        "Looks left out at a track's start, where all is new to an empty memory.",
        low=0,
        high=10_000,
    )
    skip_last: int = setting(
        6, "Skip last looks", "Looks left out at a track's end.", low=0, high=10_000
    )
    skip_margin: float = setting(
        3.0,
        "Skip margin",
        'Looks are left out this far along the track, either side of a row marked in "skip".',
        unit="m",
        low=0,
        high=1000,
    )


class TrackLooks(NamedTuple):
    points: Array
    times: Array
    headings: Array
    responses: Table
    """1 or 0 for each of `RESPONSES`, and NaN where a look is left out or cannot tell."""


def looks_along(track: Track, stride: float, settings: TrackSettings) -> TrackLooks:
    walked = track.walked
    starts = stride * np.arange(int(walked[-1] / stride + 1e-6) + 1)
    ends = starts + STRETCH
    points = np.column_stack([np.interp(starts, walked, axis) for axis in track.points.T])
    times = np.interp(starts, walked, track.times)
    seconds = np.interp(ends, walked, track.times) - times

    is_known = (ends <= walked[-1] + 1e-6) & ~_holds(starts, ends, walked[:-1][track.gaps])
    usual = np.median(seconds[is_known]) if is_known.any() else 0.0
    paused = seconds > (settings.pause_time or usual + _DELAY)
    margin, number = settings.skip_margin, np.arange(len(starts))
    counts = is_known & ~_holds(starts - margin, starts + margin, walked[track.skipped])
    counts &= (number >= settings.skip_first) & (number < len(starts) - settings.skip_last)

    turned = np.full(len(starts), np.nan)
    if track.has_headings:
        turned = _sweep(track, starts, ends) > settings.turn_angle
    happened = zip(RESPONSES, (paused, turned), strict=True)
    responses = {name: np.where(counts, values, np.nan) for name, values in happened}
    return TrackLooks(points, times, track.facing(points, stride), responses)


def _holds(starts: Array, ends: Array, marks: Array) -> Array:
    """Which stretches hold any of the rising `marks`."""
    return np.searchsorted(marks, ends, "right") > np.searchsorted(marks, starts)


def _sweep(track: Track, starts: Array, ends: Array) -> Array:
    """The angle between the leftmost and rightmost heading. A sum of turns would add up jitter."""
    metres = np.sort(np.concatenate([track.walked, starts, ends, [np.inf]]))
    headings = np.interp(metres, track.walked, track.headings)
    edges = np.column_stack([np.searchsorted(metres, starts), np.searchsorted(metres, ends) + 1])
    most, least = (each.reduceat(headings, edges.ravel())[::2] for each in (np.maximum, np.minimum))
    return most - least
