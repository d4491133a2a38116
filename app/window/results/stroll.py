"""Where the eye is: on the walk at the time cursor, or wherever the user has strolled from it."""

import math

import numpy as np
from PySide6.QtCore import QObject, Signal

from sightwalk.app.window.derived import Derived, Inputs, is_same_ground
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.isovist import Isovist, SightSettings, sight_of
from sightwalk.core.study.state import Point, Walk
from sightwalk.core.views import Pose, vantage

TRAIL_SPACING = 0.2  # metres: a chord this short cuts no corner of a wall


def _isovist(building: Building, place: Point, heading: float, sight: SightSettings) -> Isovist:
    return sight_of(building).isovist(np.array(place), sight, math.degrees(heading))


class Stroll(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._view = workspace, workspace.view
        self._models, self._walks = workspace.shared(Models), workspace.shared(Walks)
        self.building: Building | None = None
        self.field = Watched(0.0, self)
        """The angle of view of the eye view on show, and 0 while there is none."""
        self.recording = Watched(False, self)
        self.trail: list[Point] = []
        self.own: Pose | None = None
        """The user's pose, once they have left the walk."""
        self._glance = 0.0, 0.0
        """How far the head is turned and raised from the way ahead."""
        self._vantage: Derived[Pose | None] = Derived(
            workspace.jobs,
            "vantage",
            self._vantage_inputs,
            vantage,
            [self, self.field, self._view.storey],
        )
        self.isovist = Derived(
            workspace.jobs,
            "stroll isovist",
            self._isovist_inputs,
            _isovist,
            [self, workspace.document],
            let_finish=True,
        )
        self._vantage.changed.connect(self.changed)
        self._walks.route.changed.connect(self.changed)
        self._models.model.changed.connect(self._change_building)
        self._view.cursor.changed.connect(self._rejoin)
        self._view.playing.changed.connect(
            lambda: self._rejoin() if self._view.playing.value else None
        )
        self.recording.changed.connect(self._start_or_keep)
        workspace.leaving.connect(lambda: self.recording.set(False))
        document, walk = workspace.document, Watched(0, self)
        document.changed.connect(lambda: walk.set(document.state.current_walk))
        walk.changed.connect(lambda: None if self.recording.value else self._rejoin())

    @property
    def pose(self) -> Pose | None:
        ahead = self._ahead()
        if self.own or ahead is None:
            return self.own
        return Pose(ahead.place, ahead.heading + self._glance[0], self._glance[1])

    @property
    def has_own_isovist(self) -> bool:
        """Whether the plan shows the isovist of `own`, in place of the walk's."""
        return self.own is not None and self.field.value > 0

    def move(self, pose: Pose) -> None:
        """Turning the head keeps to the walk. A step leaves it."""
        if self.building is None:
            return
        if self.own is None and (ahead := self._ahead()) and ahead.place == pose.place:
            self._glance = pose.heading - ahead.heading, pose.pitch
        else:
            self._view.playing.set(False)
            self.own = pose
            self._view.storey.set(self.storey_of(pose))
            if self.trail and math.dist(self.trail[-1], pose.place) >= TRAIL_SPACING:
                self.trail.append(pose.place)
        self.changed.emit()

    def face(self, heading: float, pitch: float) -> None:
        """Go back to the walk, and turn the head."""
        self._rejoin()
        if ahead := self._ahead():
            self.move(Pose(ahead.place, heading, pitch))

    def jump(self, pose: Pose) -> None:
        self.recording.set(False)  # a walk cannot leap
        self.own = pose
        self.move(pose)

    def storey_of(self, pose: Pose) -> int:
        building = self.building
        return int(building.storey_of(np.array(pose.place[2:]))[0]) if building else 0

    def _ahead(self) -> Pose | None:
        if (route := self._walks.route.value) is None:
            return self._vantage.value
        return Pose(route.at(self._view.cursor.value), route.heading_at(self._view.cursor.value))

    def _isovist_inputs(self) -> Inputs | None:
        own, sight = self.own, self._workspace.document.state.get(SightSettings)
        return (self.building, own.place, own.heading, sight) if self.building and own else None

    def _vantage_inputs(self) -> Inputs | None:
        wanted = self.field.value and not self.own and self._walks.route.value is None
        return (self.building, self._view.storey.value) if self.building and wanted else None

    def _rejoin(self) -> None:
        self.recording.set(False)
        if self.own or not self._view.playing.value:
            self._glance = 0.0, 0.0
        self.own = None
        self.changed.emit()

    def _change_building(self) -> None:
        old, model = self.building, self._models.model.value
        if model is None and self._workspace.document.state.subject is not None:
            return  # it is being built
        self.building = new = model.building if model else None
        if not is_same_ground(old, new):
            self.trail, self.own, self._glance = [], None, (0.0, 0.0)
            self.recording.set(False)
        self.changed.emit()

    def _start_or_keep(self) -> None:
        trail, pose = self.trail, self.pose
        self.trail = []
        if self.recording.value and pose is not None:
            self._view.playing.set(False)
            self.own, self.trail = pose, [pose.place]
        elif self.recording.value:
            self.recording.set(False)
        elif len(trail) > 1 and pose is not None:
            points = trail if trail[-1] == pose.place else [*trail, pose.place]
            self._walks.add(Walk("Recorded walk", tuple(points), exact=True), edit="Record Walk")
        self.changed.emit()
