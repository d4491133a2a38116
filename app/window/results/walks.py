"""The current walk: its route, the surprise along it, and the isovist at the time cursor."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import Isovist, SightSettings, sight_of
from sightwalk.core.maze import CELL, Moment, Run
from sightwalk.core.study.looks import walk_span
from sightwalk.core.study.state import Point, Walk
from sightwalk.core.surprise import MemorySettings, WalkSettings, steps_along, walk_surprise
from sightwalk.core.surprise.courses import walk_course

Change = Callable[[Building, Walk], Walk]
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
    marks: tuple[int, ...] = field(default=(), kw_only=True)
    """The index in `points` of each waypoint."""

    @cached_property
    def _axes(self) -> Array:
        return self.points.T.copy()  # `interp` would copy a column at every call

    @property
    def length(self) -> float:
        return float(self.walked[-1])

    def at(self, metres: float) -> Point:
        x, y, z = (float(np.interp(metres, self.walked, axis)) for axis in self._axes)
        return x, y, z

    def heading_at(self, metres: float) -> float:
        """Radians anticlockwise from the x axis. It looks ahead, and turns smoothly at corners."""
        stops = min(max(metres, 0.0), self.length) + _GAZE
        x, y = (np.diff(np.interp(stops, self.walked, axis)) for axis in self._axes[:2])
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
    _spans: dict[str, tuple[float, float]] = field(default_factory=dict)

    def value_at(self, layer: str, metres: float) -> float:
        return float(self.table[layer][np.abs(self.walked - metres).argmin()])

    def colour_range(self, layer: str) -> tuple[float, float]:
        if layer not in self._spans:
            self._spans[layer] = walk_span(self.table[layer])
        return self._spans[layer]


@dataclass(frozen=True, eq=False)
class Glimpse:
    isovist: Isovist
    storey: int


def find_route(building: Building, walk: Walk) -> Route:
    points, marks = walk_course(building, walk)
    walked = np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]
    storeys = building.storey_of(points[:, 2])
    return Route(building, points, walked, storeys, marks=tuple(marks.tolist()))


def free_name(wanted: str, walks: Iterable[Walk]) -> str:
    taken, name, count = {walk.name.casefold() for walk in walks}, wanted, 1
    while name.casefold() in taken:
        count += 1
        name = f"{wanted} {count}"
    return name


def _nameless(walk: Walk) -> Walk:
    return replace(walk, name="")


def _others(building: Building, *walks: Walk) -> list[Route]:
    """The routes of those walks that have one."""
    routes = []
    for walk in walks:
        with suppress(InputError):
            routes.append(find_route(building, walk))
    return routes


def _changed(building: Building, walk: Walk, change: Change) -> tuple[Walk, Route | None]:
    """A walk that is already broken, say by a new wall, may be mended one waypoint at a time."""
    after = change(building, walk)
    try:
        return after, find_route(building, after)
    except InputError:
        if not walk.waypoints or _others(building, walk):
            raise
        return after, None


def _route(building: Building, way: Walk | Run, attempt: int = 0) -> Route:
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


def _glimpse(building: Building, route: Route, metres: float, sight: SightSettings) -> Glimpse:
    heading = math.degrees(route.heading_at(metres)) if route.length else sight.facing
    isovist = sight_of(building).isovist(np.array(route.at(metres)), sight, heading)
    return Glimpse(isovist, route.storey_at(metres))


class Walks:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._models = workspace.shared(Models)
        self._run = workspace.shared(Lab).run
        self._changes: list[tuple[str, Change, int | None]] = []
        self.selected: Watched[int | None] = Watched(None, workspace)
        """The index of the waypoint that Delete removes."""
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
            [self.route.changed, workspace.view.cursor.changed, edited],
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
        self.others: Derived[list[Route]] = Derived(
            jobs, "other routes", self._other_inputs, _others, [self._models.model.changed, edited]
        )
        edited.connect(lambda: jobs.cancel("waypoint"))
        edited.connect(lambda: self.selected.set(None))

    @property
    def agent_route(self) -> AgentRoute | None:
        return self.route.value if isinstance(self.route.value, AgentRoute) else None

    def add(self, *walks: Walk, edit: str = "Add Walk") -> None:
        """Add walks under free names, and show the first. It replaces an untouched new walk."""
        state = self._workspace.document.state
        kept = [] if state.walks == (Walk(),) and walks[0].waypoints else list(state.walks)
        first = len(kept)
        for walk in walks:
            kept.append(replace(walk, name=free_name(walk.name, kept)))
        self._workspace.document.edit(edit, replace(state, walks=tuple(kept), current_walk=first))

    def change(self, edit: str, change: Change, select: int | None = None) -> None:
        """Change the current walk, unless that breaks its route. Quick changes are all kept."""
        building, document = self._models.building, self._workspace.document
        if building is None:
            return
        self._changes.append((edit, change, select))
        changes, before = tuple(self._changes), document.state.walk

        def attempt() -> list[tuple[Walk, Route | None] | str]:
            outcomes: list[tuple[Walk, Route | None] | str] = []
            walk = before
            for _, each, _ in changes:
                try:
                    outcomes.append(outcome := _changed(building, walk, each))
                    walk = outcome[0]
                except InputError as error:
                    outcomes.append(str(error))
            return outcomes

        def apply(outcomes: list[tuple[Walk, Route | None] | str]) -> None:
            self._changes.clear()
            for (name, _, index), outcome in zip(changes, outcomes, strict=True):
                if isinstance(outcome, str):
                    continue
                walk, route = outcome
                if route is not None:
                    self.route.offer((building, _nameless(walk)), route)
                self.put(name, document.state.current_walk, walk)
                self.selected.set(index)
            for outcome in outcomes:  # last, since an edit clears the message
                if isinstance(outcome, str):
                    self._workspace.warned.emit(outcome)

        self._workspace.jobs.submit(
            "waypoint", attempt, apply, title="Finding the route", abandoned=self._changes.clear
        )

    def put(self, edit: str, index: int, walk: Walk) -> None:
        state = self._workspace.document.state
        walks = (*state.walks[:index], walk, *state.walks[index + 1 :])
        self._workspace.document.edit(edit, replace(state, walks=walks))

    def _route_inputs(self) -> Inputs | None:
        building, walk = self._models.building, self._workspace.document.state.walk
        if (
            building
            and (run := self._run.value)
            and run.maze == self._workspace.document.state.maze
        ):
            return building, run, min(self._workspace.view.attempt.value, len(run.attempts) - 1)
        return (building, _nameless(walk)) if building and walk.waypoints else None

    def _other_inputs(self) -> Inputs | None:
        building, state = self._models.building, self._workspace.document.state
        others = [_nameless(w) for w in state.walks if w is not state.walk and w.waypoints]
        return (building, *others) if building and others else None

    def _experience_inputs(self) -> Inputs | None:
        route, state = self.route.value, self._workspace.document.state
        if route is None:
            return None
        return route.building, route, state.get(MemorySettings), state.get(WalkSettings)

    def _glimpse_inputs(self) -> Inputs | None:
        route, metres = self.route.value, self._workspace.view.cursor.value
        sight = self._workspace.document.state.get(SightSettings)
        return (route.building, route, metres, sight) if route else None
