"""The chosen layer along the current walk, and all that the walk sees."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.routes import Experience, Route
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import BUILDING, Watched, Workspace
from sightwalk.core.along import Coverage, coverage, map_along
from sightwalk.core.analyses.registry import Measure
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.isovist import SightSettings
from sightwalk.core.study.looks import Span
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, WalkSettings, steps_along
from sightwalk.core.surprise.views import headings_along


def _measured(building: Building, steps: Array, measure: Measure, study: Study) -> Table:
    return measure(building, study, steps, headings_along(steps, study.get(SightSettings).facing))


def _read(building: Building, steps: Array, cells: CellMap) -> Table:
    return map_along(cells, steps)


def _profile(
    building: Building, route: Route, stride: float, measure: Callable[..., Table], *groups: Any
) -> Experience:
    steps = steps_along(route.points, stride)
    return Experience(route, measure(building, steps, *groups), stride * np.arange(len(steps)))


def _coverage(building: Building, route: Route, stride: float, sight: SightSettings) -> Coverage:
    return coverage(building, steps_along(route.points, stride), sight)


class Profiles(QObject):
    changed = Signal()
    """What `shown` or `span` gives may be different."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document, self._view = workspace.document, workspace.view
        self._maps, self._route = workspace.shared(Maps), workspace.shared(Walks).route
        self.wants_coverage = Watched(False, self)
        follows = [self._route.changed, self._document.changed]
        self._profile = Derived(
            workspace.jobs,
            "profile",
            self._profile_inputs,
            _profile,
            [*follows, self._maps],
            title="Measuring the walk",
        )
        self.coverage = Derived(
            workspace.jobs,
            "coverage",
            self._coverage_inputs,
            _coverage,
            [*follows, self.wants_coverage],
            title="Joining the walk's isovists",
        )
        on_change(self.changed, self._profile, self._view.layer)

    @property
    def shown(self) -> Experience | None:
        """The walk with the chosen layer, unless that is a surprise or has no value on it."""
        profile, layer = self._profile.value, self._view.layer.value
        known = profile and layer in profile.table and np.isfinite(profile.table[layer]).any()
        return profile if known else None

    def span(self) -> Span:
        """The map's colour range, so that a colour means the same in both, or else the walk's."""
        if self._maps.shown or (profile := self.shown) is None:
            return self._maps.span()
        layer = self._view.layer.value
        low, high = float(np.nanmin(profile.table[layer])), float(np.nanmax(profile.table[layer]))
        return self._maps.style.span(layer, (low, high if high > low else low + 1))

    def _walk(self) -> Inputs | None:
        if (route := self._route.value) is None or self._view.kind.value != BUILDING:
            return None
        return route.building, route, self._document.state.get(WalkSettings).stride

    def _profile_inputs(self) -> Inputs | None:
        layer, analysis = self._view.layer.value, self._maps.analysis
        if (walk := self._walk()) is None or MemorySettings in analysis.needs:
            return None
        if analysis.measure:
            return *walk, _measured, analysis.measure, analysis.inputs(self._document.state)
        mapped = self._maps.layers().get(layer)
        return (*walk, _read, mapped.cells) if mapped else None

    def _coverage_inputs(self) -> Inputs | None:
        walk = self._walk() if self.wants_coverage.value else None
        return walk and (*walk, self._document.state.get(SightSettings))
