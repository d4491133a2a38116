"""The current walk: its route, the surprise along it, and the isovist at the time cursor."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.routes import (
    AgentRoute,
    Experience,
    Route,
    TrackRoute,
    find_route,
)
from sightwalk.app.window.workspace import WAYFINDING, Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import Isovist, sight_of
from sightwalk.core.maze import Run
from sightwalk.core.maze.trails import Practice, maze_practice
from sightwalk.core.study.state import Walk
from sightwalk.core.surprise import MemorySettings, WalkSettings, walk_surprise
from sightwalk.core.surprise.views import sight_in
from sightwalk.core.tracks import Track, Tracks

Change = Callable[[Building, Walk], Walk]


@dataclass(frozen=True, eq=False)
class Glimpse:
    isovist: Isovist
    storey: int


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


_practice = lru_cache(1)(maze_practice)


def _route(building: Building, way: Walk | Track | Run | Practice, attempt: int = 0) -> Route:
    if isinstance(way, Track):
        return TrackRoute.of(building, way)
    if isinstance(way, Walk):
        return find_route(building, way)
    return AgentRoute.of(building, _practice(way) if isinstance(way, Run) else way, attempt)


def _experience(
    building: Building, route: Route, memory: MemorySettings, walk: WalkSettings
) -> Experience:
    steps, headings = route.looks(walk.stride)
    table = walk_surprise(building, steps, memory, headings)
    return Experience(route, table, table["step"] * walk.stride)


def _glimpse(
    building: Building, route: Route, memory: MemorySettings, walk: WalkSettings, metres: float
) -> Glimpse:
    """The isovist that is remembered at each step. Between steps it turns evenly."""
    sight, heading = sight_in(memory), 0.0
    if sight.field_of_view < 360:
        step, share = divmod(max(metres, 0) / walk.stride, 1)
        here, there = route.looks(walk.stride)[1].take([int(step), int(step) + 1], mode="clip")
        heading = here + share * ((there - here + 180) % 360 - 180)
    isovist = sight_of(building).isovist(np.array(route.at(metres)), sight, heading)
    return Glimpse(isovist, route.storey_at(metres))


class Walks:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._models = workspace.shared(Models)
        self._run = workspace.shared(Lab).run
        self._watching = workspace.shared(Journeying).watching
        self._changes: list[tuple[str, Change, int | None]] = []
        self.selected: Watched[int | None] = Watched(None, workspace)
        """The index of the waypoint that Delete removes."""
        jobs, edited, view = workspace.jobs, workspace.document.changed, workspace.view
        self.route = Derived(
            jobs,
            "route",
            self._route_inputs,
            _route,
            [
                self._models.model,
                self._models.draft,
                edited,
                self._run,
                self._watching,
                view.attempt,
                view.modes,
            ],
            title="Finding the route",
        )
        self.glimpse = Derived(
            jobs,
            "isovist",
            self._glimpse_inputs,
            _glimpse,
            [self.route, workspace.view.cursor, edited],
            let_finish=True,
        )
        self.experience = Derived(
            jobs,
            "walk",
            self._experience_inputs,
            _experience,
            [self.route, edited],
            title="Measuring the walk",
        )
        self.others = Derived(
            jobs, "other routes", self._other_inputs, _others, [self._models.model, edited]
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
        building, walk = self._models.sighted, self._workspace.document.state.walk
        run, watching, view = self._run.value, self._watching.value, self._workspace.view
        if WAYFINDING in view.modes.value:
            if not (watching and watching.practice and watching.building is building):
                return None
            last = len(watching.practice.trails) - 1
            return building, watching.practice, min(view.attempt.value, last)
        if building and run and run.maze == self._workspace.document.state.maze:
            return building, run, min(view.attempt.value, len(run.attempts) - 1)
        track = self._workspace.document.state.get(Tracks).track_of(walk)
        return (building, track or _nameless(walk)) if building and walk.waypoints else None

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
        walk = self._experience_inputs()
        return walk and (*walk, self._workspace.view.cursor.value)
