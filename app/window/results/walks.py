"""The current walk: its route, the surprise along it, and the isovist at the time cursor."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import Isovist, sight_of
from sightwalk.core.maze import CELL, Moment, Run
from sightwalk.core.study.state import Point, Walk
from sightwalk.core.surprise import MemorySettings, WalkSettings, steps_along, walk_surprise

_GAZE = np.linspace(-0.6, 2.2, 29)
"""Metres before and after the visitor over which the direction of the route is averaged."""
_ATTENTION = np.hanning(len(_GAZE) + 1)[1:-1]


@dataclass(frozen=True, eq=False)
class Route:
    building: Building
    points: Array
    """(m, 3) polyline."""
    walked: Array
    """(m,) metres from the start."""
    storeys: Array

    @property
    def length(self) -> float:
        return float(self.walked[-1])

    def at(self, metres: float) -> Point:
        x, y, z = (float(np.interp(metres, self.walked, axis)) for axis in self.points.T)
        return x, y, z

    def heading_at(self, metres: float) -> float:
        """Radians anticlockwise from the x axis. It looks ahead, and turns smoothly at corners."""
        stops = min(max(metres, 0.0), self.length) + _GAZE
        x, y = (np.diff(np.interp(stops, self.walked, axis)) for axis in self.points.T[:2])
        return math.atan2(y @ _ATTENTION, x @ _ATTENTION)

    def storey_at(self, metres: float) -> int:
        return int(self.storeys[np.searchsorted(self.walked, min(metres, self.length))])


@dataclass(frozen=True, eq=False)
class AgentRoute(Route):
    """One attempt at a maze."""

    run: Run
    attempt: int
    stops: Array
    """Metres walked at each of `moments`."""

    @property
    def moments(self) -> list[Moment]:
        return self.run.attempts[self.attempt].moments

    def moment_at(self, metres: float) -> int:
        """The index of the latest moment, or -1 before the first."""
        return int(np.searchsorted(self.stops, metres + 1e-6)) - 1


@dataclass(frozen=True, eq=False)
class Experience:
    """What the visitor met at each stride of a route."""

    route: Route
    table: Table
    walked: Array

    def value_at(self, layer: str, metres: float) -> float:
        return float(self.table[layer][np.abs(self.walked - metres).argmin()])

    def colour_range(self, layer: str) -> tuple[float, float]:
        """From zero, and not washed out by a few extreme steps."""
        return 0.0, max(float(np.quantile(self.table[layer], 0.98)), 1.0)


@dataclass(frozen=True, eq=False)
class Glimpse:
    isovist: Isovist
    storey: int


def find_route(building: Building, waypoints: tuple[Point, ...]) -> Route:
    points = building.route(np.array(waypoints))
    walked = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    return Route(building, points, walked, building.storey_of(points[:, 2]))


def _route(building: Building, way: tuple[Point, ...] | Run, attempt: int = 0) -> Route:
    if not isinstance(way, Run):
        return find_route(building, way)
    points = way.walk(attempt)
    walked, storeys = CELL * np.arange(len(points)), np.zeros(len(points), int)
    stops = walked[[moment.step for moment in way.attempts[attempt].moments]]
    return AgentRoute(building, points, walked, storeys, way, attempt, stops)


def _experience(
    building: Building, route: Route, memory: MemorySettings, walk: WalkSettings
) -> Experience:
    table = walk_surprise(building, steps_along(route.points, walk.stride), memory)
    return Experience(route, table, table["step"] * walk.stride)


def _glimpse(building: Building, point: Point, storey: int) -> Glimpse:
    return Glimpse(sight_of(building).isovist(np.array(point)), storey)


class Walks:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._models = workspace.shared(Models)
        self._run = workspace.shared(Lab).run
        self._clicks: list[tuple[float, float, int]] = []
        jobs, edited = workspace.jobs, workspace.document.changed
        self.route: Derived[Route] = Derived(
            jobs,
            "route",
            self._route_inputs,
            _route,
            [self._models.model.changed, edited, self._run.changed, workspace.view.attempt.changed],
            title="Finding the route",
        )
        self.glimpse: Derived[Glimpse] = Derived(
            jobs,
            "isovist",
            self._glimpse_inputs,
            _glimpse,
            [self.route.changed, workspace.view.cursor.changed],
            let_finish=True,
        )
        self.experience: Derived[Experience] = Derived(
            jobs,
            "walk",
            self._experience_inputs,
            _experience,
            [self.route.changed, edited],
            title="Measuring the walk",
        )
        edited.connect(lambda: jobs.cancel("waypoint"))

    @property
    def agent_route(self) -> AgentRoute | None:
        return self.route.value if isinstance(self.route.value, AgentRoute) else None

    def add(self, *walks: Walk, edit: str = "Add Walk") -> None:
        """Add walks under free names, and show the first. It replaces an untouched new walk."""
        state = self._workspace.document.state
        kept = [] if state.walks == (Walk(),) and walks[0].waypoints else list(state.walks)
        first, names = len(kept), {walk.name for walk in kept}
        for walk in walks:
            name, count = walk.name, 1
            while name in names:
                count += 1
                name = f"{walk.name} {count}"
            names.add(name)
            kept.append(replace(walk, name=name))
        self._workspace.document.edit(edit, replace(state, walks=tuple(kept), current_walk=first))

    def add_waypoint(self, x: float, y: float, storey: int) -> None:
        """Extend the walk if the point can be reached. Quick clicks are all kept, in order."""
        building, document = self._models.building, self._workspace.document
        if building is None:
            return
        self._clicks.append((x, y, storey))
        clicks, known = tuple(self._clicks), document.state.walk.waypoints

        def reach() -> tuple[tuple[Point, ...], Route | None, str]:
            waypoints, route, problem = known, None, ""
            for click in clicks:
                try:
                    longer = (*waypoints, tuple(building.place(*click).tolist()))
                    route, waypoints = find_route(building, longer), longer
                except InputError as error:
                    problem = str(error)
            return waypoints, route, problem

        def extend(reached: tuple[tuple[Point, ...], Route | None, str]) -> None:
            waypoints, route, problem = reached
            self._clicks.clear()
            if route is not None:
                self.route.offer((building, waypoints), route)
                document.edit("Add Waypoint", document.state.with_waypoints(waypoints))
            if problem:
                self._workspace.warned.emit(problem)

        self._workspace.jobs.submit(
            "waypoint", reach, extend, title="Finding the route", abandoned=self._clicks.clear
        )

    def _route_inputs(self) -> Inputs | None:
        building, waypoints = self._models.building, self._workspace.document.state.walk.waypoints
        if (
            building
            and (run := self._run.value)
            and run.maze == self._workspace.document.state.maze
        ):
            return building, run, min(self._workspace.view.attempt.value, len(run.attempts) - 1)
        return (building, waypoints) if building and waypoints else None

    def _experience_inputs(self) -> Inputs | None:
        route, state = self.route.value, self._workspace.document.state
        if route is None:
            return None
        return route.building, route, state.get(MemorySettings), state.get(WalkSettings)

    def _glimpse_inputs(self) -> Inputs | None:
        route, metres = self.route.value, self._workspace.view.cursor.value
        return (route.building, route.at(metres), route.storey_at(metres)) if route else None
