"""Recorded tracks, as a study keeps them."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.corrections import carried
from sightwalk.core.building.floors.links import polyline
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.surprise.polylines import Course
from sightwalk.core.surprise.views import headings_along

_CREEP = 1e-9  # m


@dataclass(frozen=True, eq=False)
class Track:
    """One visit by one person. Two with the same contents are equal."""

    subject: str
    name: str
    times: Array
    """(n,) rising seconds."""
    points: Array
    """(n, 3) underfoot."""
    headings: Array
    """(n,) degrees anticlockwise from +x, which run on past 360. All NaN if none was recorded."""
    skipped: Array
    """(n,) which rows the user leaves out of the scores."""
    gaps: Array
    """(n - 1,) which steps took an unknown way."""

    def __post_init__(self) -> None:
        count = len(self.times)
        shapes = [each.shape for each in self._arrays]
        is_whole = shapes == [(count,), (count, 3), (count,), (count,), (count - 1,)]
        if not (is_whole and np.isfinite(self.points).all() and (np.diff(self.times) > 0).all()):
            raise InputError(f'The track "{self.name[:40]}" is malformed.')

    @property
    def _arrays(self) -> tuple[Array, ...]:
        return self.times, self.points, self.headings, self.skipped, self.gaps

    @cached_property
    def digest(self) -> str:
        values = b"".join(each.tobytes() for each in self._arrays)
        return hashlib.sha256(self.subject.encode() + values).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Track) and (self.name, self.digest) == (other.name, other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def has_headings(self) -> bool:
        return bool(np.isfinite(self.headings[0]))

    @cached_property
    def walked(self) -> Array:
        """Metres at each row. It creeps on while one stands, so each distance has one time."""
        lengths = np.linalg.norm(np.diff(self.points, axis=0), axis=1)
        return np.r_[0, np.maximum(np.where(self.gaps, 0, lengths), _CREEP).cumsum()]

    def facing(self, steps: Array, stride: float) -> Array:
        """Degrees at each of its strides: as recorded, or else the way that it goes."""
        if not self.has_headings:
            return headings_along(steps)
        return np.interp(stride * np.arange(len(steps)), self.walked, self.headings) % 360

    @cached_property
    def line(self) -> Array:
        """The points as a route, which takes each gap as it would a link."""
        return polyline(self.points, np.stack([self.points[:-1], self.points[1:]], 1)[self.gaps])

    @cached_property
    def waypoints(self) -> tuple[tuple[float, float, float], ...]:
        return tuple(map(tuple, self.points.tolist()))


@dataclass(frozen=True)
class Tracks:
    belongs_to_subject: ClassVar[bool] = True
    is_required: ClassVar[bool] = True
    tracks: tuple[Track, ...] = ()
    files: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        count, people = len(self.tracks), len({track.subject for track in self.tracks})
        who = "1 person" if people == 1 else f"{people:,} people"
        return f"{count:,} track{'s' * (count != 1)} of {who}"

    @property
    def record(self) -> dict[str, Any]:
        """What an export says of them, in place of every row."""
        digest = hashlib.sha256("".join(track.digest for track in self.tracks).encode())
        return {"files": self.files, "sha256": digest.hexdigest()} if self.tracks else {}

    def track_of(self, walk: Course) -> Track | None:
        """The track that a walk replays, until any of its waypoints is changed."""
        alike = (each for each in self.tracks if len(each.times) == len(walk.waypoints))
        return next(
            (each for each in alike if walk.exact and each.waypoints == walk.waypoints), None
        )

    def moved(self, before: Frame, after: Frame) -> Self:
        """Under another up axis they stay as they are, since they cannot be made again."""
        if before.up != after.up:
            return self
        tracks = (replace(each, points=carried(each.points, before, after)) for each in self.tracks)
        return replace(self, tracks=tuple(tracks))
