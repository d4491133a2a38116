"""The study's tracks: their scores, and their steps with the surprise at each."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.study.looks import Span, walk_span
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, WalkSettings, walk_surprise
from sightwalk.core.tracks import Track, Tracks, TrackSettings
from sightwalk.core.tracks.looks import looks_along
from sightwalk.core.tracks.scores import NEEDS, score
from sightwalk.core.work import in_parallel


@dataclass(frozen=True, eq=False)
class Trails:
    """A line from each look of every track to the next."""

    ends: Array
    """(n, 2, 2)"""
    storeys: Array
    surprise: Array
    span: Span


def _trails(
    building: Building, tracks: Tracks, walk: WalkSettings, memory: MemorySettings
) -> Trails:
    def follow(track: Track) -> tuple[Array, Array]:
        looks = looks_along(track, walk.stride, TrackSettings())
        surprise = walk_surprise(building, looks.points, memory, looks.headings)["surprise"]
        ends = np.stack([looks.points[:-1], looks.points[1:]], axis=1)
        is_walked = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) < 1.01 * walk.stride
        return ends[is_walked], surprise[1:][is_walked]

    parts = zip(*in_parallel("Following the tracks", follow, tracks.tracks), strict=True)
    ends, surprise = map(np.concatenate, parts)
    span = walk_span(np.append(surprise, 0.0))
    return Trails(ends[:, :, :2], building.storey_of(ends[:, 1, 2]), surprise, span)


class Following:
    def __init__(self, workspace: Workspace) -> None:
        self._document, self._models = workspace.document, workspace.shared(Models)
        self.wants_scores = Watched(False, workspace)
        follows = self._document, self._models.model
        self.trails = Derived(
            workspace.jobs,
            "trails",
            lambda: self._inputs(Tracks, WalkSettings, MemorySettings),
            _trails,
            follows,
            title="Following the tracks",
        )
        self.scores = Derived(
            workspace.jobs,
            "track scores",
            lambda: self._inputs(*NEEDS) if self.wants_scores.value else None,
            lambda building, *groups: score(building, reduce(Study.having, groups, Study())),
            [*follows, self.wants_scores],
            title="Scoring the tracks",
        )

    @property
    def tracks(self) -> Tracks:
        return self._document.state.get(Tracks)

    def _inputs(self, *kinds: type) -> Inputs | None:
        building, state = self._models.building, self._document.state
        return (building, *map(state.get, kinds)) if building and self.tracks.tracks else None
