"""What the targets' tool, list and marks share."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.routes import Route
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import BUILDING, Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.target_sight import Sighting, shares_seen, sightings_of
from sightwalk.core.isovist.targets import Target, Targets
from sightwalk.core.surprise import WalkSettings, steps_along
from sightwalk.core.surprise.views import headings_along


class Marked(NamedTuple):
    name: str
    storey: int
    shape: shapely.Geometry


def _marked(building: Building, targets: tuple[Target, ...]) -> list[Marked]:
    return [Marked(each.name, *at) for each in targets for at in each.outline(building).items()]


def _sighted(
    building: Building,
    targets: tuple[Target, ...],
    route: Route,
    stride: float,
    sight: SightSettings,
) -> dict[str, Sighting]:
    steps = steps_along(route.points, stride)
    shares = shares_seen(building, targets, steps, sight, headings_along(steps, sight.facing))
    found = sightings_of(targets, shares, stride * np.arange(len(steps)))
    return {each.name: each for each in found}


class TargetBoard:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.models = workspace, workspace.shared(Models)
        self._route = workspace.shared(Walks).route
        self.kind = Watched("point", workspace)
        """What the tool marks next."""
        self.chosen = Watched("", workspace)
        self.stretch: Watched[tuple[tuple[float, float], ...]] = Watched((), workspace)
        """The ends of the wall that is being dragged out."""
        jobs, follows = workspace.jobs, [workspace.document, self.models.model]
        self.marks = Derived(jobs, "target marks", self._inputs, _marked, follows)
        self.sightings = Derived(
            jobs, "sightings", self._walk_inputs, _sighted, [*follows, self._route]
        )

    @property
    def targets(self) -> Targets:
        return self.workspace.document.state.get(Targets)

    @property
    def current(self) -> Target | None:
        return next((t for t in self.targets.targets if t.name == self.chosen.value), None)

    def here(self) -> list[Marked]:
        storey = self.workspace.view.storey.value
        return [each for each in self.marks.value or () if each.storey == storey]

    def put(self, edit: str, targets: Targets) -> None:
        """Its map is quick, so one on show follows at once."""
        self.workspace.document.put(edit, targets)
        if Targets in (maps := self.workspace.shared(Maps)).analysis.needs:
            maps.request()

    def add(self, target: Target) -> None:
        targets = self.targets.adding(target)
        name = targets.targets[-1].name
        self.put("Mark Target", Targets(targets.targets, name if targets.alone else ""))
        self.chosen.set(name)
        if Targets not in (maps := self.workspace.shared(Maps)).analysis.needs:
            self.workspace.view.layer.set("target_seen")
            maps.request()

    def remove(self, name: str) -> None:
        self.put("Remove Target", self.targets.without(name))

    def _inputs(self) -> Inputs | None:
        building, targets = self.models.building, self.targets.targets
        return (building, targets) if building and targets else None

    def _walk_inputs(self) -> Inputs | None:
        route, state, inputs = self._route.value, self.workspace.document.state, self._inputs()
        if not (inputs and route and route.length) or self.workspace.view.kind.value != BUILDING:
            return None
        return *inputs, route, state.get(WalkSettings).stride, state.get(SightSettings)
