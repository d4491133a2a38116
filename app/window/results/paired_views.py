"""The same eye view and the same walk in both designs, made only while they are on show."""

from dataclasses import dataclass

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.comparisons import EYE_AND_WALK, Comparer
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Walk
from sightwalk.core.surprise import MemorySettings, WalkSettings
from sightwalk.core.surprise.comparison import Comparison
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.views.walking import Pose


@dataclass(frozen=True, eq=False)
class Walked:
    table: Table | None = None
    problem: str = ""


def _walked(comparison: Comparison, walk: Walk, stride: float, memory: MemorySettings) -> Walked:
    if not walk.waypoints:
        return Walked(problem="Lay out a walk in the plan to compare its two curves.")
    try:
        return Walked(comparison.walks(walk, stride, memory))
    except InputError as error:
        return Walked(problem=str(error))


class PairedViews:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, jobs = workspace, workspace.jobs
        comparer = self._comparer = workspace.shared(Comparer)
        self.chosen: Watched[Pose | None] = Watched(None, workspace)
        """None leaves the choice to `telling`."""
        self.size = Watched((16, 9), workspace)
        shown = comparer.result, comparer.aspect
        self.telling = Derived(
            jobs,
            "telling pose",
            lambda: (self._comparison,) if self._comparison else None,
            Comparison.telling_pose,
            shown,
            title="Looking for the change",
        )
        self.views: Derived[list[Array]] = Derived(
            jobs,
            "paired views",
            self._view_inputs,
            Comparison.views_from,
            [*shown, self.telling, self.chosen, self.size],
            let_finish=True,
        )
        self.walked = Derived(
            jobs,
            "paired walks",
            self._walk_inputs,
            _walked,
            [*shown, workspace.document],
            title="Walking both designs",
        )
        comparer.on_show.changed.connect(lambda: self.chosen.set(None))

    @property
    def pose(self) -> Pose | None:
        return self.chosen.value or self.telling.value

    @property
    def walks(self) -> Table | None:
        return self.walked.value.table if self.walked.value else None

    def stand(self, x: float, y: float, storey: int) -> None:
        """On a storey of B, facing the middle of its floor."""
        if comparison := self._comparer.comparison:
            grid = comparison.maps[1].grid
            cells = grid.points[grid.storey == storey]
            place = cells[np.hypot(*(cells[:, :2] - (x, y)).T).argmin()]
            dx, dy, _ = cells.mean(axis=0) - place
            self.chosen.set(Pose(tuple(place.tolist()), float(np.arctan2(dy, dx))))

    def follow_walk(self, metres: float) -> None:
        """Look ahead from B's step nearest to so many metres."""
        if walks := self.walks:
            rows = walks["design"] == "b"
            steps = np.column_stack([walks[axis][rows] for axis in "xyz"])
            step = np.abs(walks["metres"][rows] - metres).argmin()
            heading = np.radians(headings_along(steps, 0.0)[step])
            self.chosen.set(Pose(tuple(steps[step].tolist()), float(heading)))

    @property
    def _comparison(self) -> Comparison | None:
        return self._comparer.comparison if self._comparer.aspect.value == EYE_AND_WALK else None

    def _view_inputs(self) -> Inputs | None:
        comparison, pose = self._comparison, self.pose
        return (comparison, pose, self.size.value) if comparison and pose else None

    def _walk_inputs(self) -> Inputs | None:
        comparison, state = self._comparison, self._workspace.document.state
        settings = state.get(WalkSettings).stride, state.get(MemorySettings)
        return (comparison, state.walk, *settings) if comparison else None
