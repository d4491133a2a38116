"""What the scatter plot, the table of rooms and their layers in the plan share."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.analyses import analysis_of
from sightwalk.core.arrays import Array
from sightwalk.core.evidence import Evidence, Sample
from sightwalk.core.evidence.density import Limits, limits_of, ticks_of
from sightwalk.core.study.observations import Observations, ScatterAxes
from sightwalk.core.surprise import MapSettings

Box = tuple[float, float, float, float]
"""Left, right, bottom and top, as shares of the plot's frame."""


@dataclass(frozen=True, eq=False)
class Plot:
    evidence: Evidence
    sample: Sample
    limits: tuple[Limits, ...]
    ticks: tuple[list[tuple[float, str]], ...]
    shares: Array
    """(2, n) where each pair lies in the frame, from 0 to 1."""

    def within(self, box: Box) -> Array:
        (x, y), (left, right, bottom, top) = self.shares, box
        return (left <= x) & (x <= right) & (bottom <= y) & (y <= top)


def _plot(evidence: Evidence, axes: ScatterAxes, storey: int | None) -> Plot:
    sample = evidence.sample(axes, storey)
    _ = sample.correlation  # here, off the GUI thread
    limits = tuple(limits_of(values) for values in sample.plotted)
    ticks = tuple(map(ticks_of, limits, (axes.log_x, axes.log_y)))
    low, high = np.array(limits).T[:, :, None]
    return Plot(evidence, sample, limits, ticks, (sample.plotted - low) / (high - low))


class ScatterState(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self._document = workspace, workspace.document
        self._maps, self._models = workspace.shared(Maps), workspace.shared(Models)
        self.is_open = Watched(False, self)
        self.brush: Watched[Box | None] = Watched(None, self)
        self.on_rooms = Watched(False, self)
        """Which of the panel's two pages is in front."""
        self.chosen_room = Watched("", self)
        self._asked: Any = None
        state = self._document, self.is_open, self._models.model
        made = self._maps.results.values()
        self.evidence = Derived(
            workspace.jobs, "evidence", self._evidence_inputs, Evidence, [*state, *made]
        )
        follows = *state, self.evidence, workspace.view.storey
        self.plot = Derived(workspace.jobs, "scatter", self._plot_inputs, _plot, follows)
        self.plot.changed.connect(lambda: self.brush.set(None))
        on_change(self._make_once, *state, self.on_rooms)

    @property
    def shows_rooms(self) -> bool:
        return self.is_open.value and self.on_rooms.value

    @property
    def shows_plot(self) -> bool:
        return self.is_open.value and not self.on_rooms.value

    @property
    def axes(self) -> ScatterAxes:
        """A column that is no longer there gives way to the usual layer."""
        axes, headings = self._document.state.get(ScatterAxes), self.observations.headings
        gone = [
            n for n in "xy" if not analysis_of(name := getattr(axes, n)) and name not in headings
        ]
        return replace(axes, **{n: getattr(ScatterAxes, n) for n in gone})

    @property
    def observations(self) -> Observations:
        return self._document.state.get(Observations)

    @property
    def is_mapping(self) -> bool:
        analyses = filter(None, map(analysis_of, (self.axes.x, self.axes.y)))
        return any(self.workspace.jobs.is_busy(self._maps.results[n.key].slot) for n in analyses)

    @property
    def lack(self) -> str:
        """What the user must do before both layers can be mapped, if anything."""
        analyses = filter(None, map(analysis_of, (self.axes.x, self.axes.y)))
        return next(filter(None, map(self._maps.lack_of, analyses)), "")

    def make_maps(self) -> None:
        for layer in filter(analysis_of, (self.axes.x, self.axes.y)):
            self._maps.request(layer)

    def _make_once(self) -> None:
        """Once for each choice, so that a cancelled map stays cancelled."""
        subject, axes = self._document.state.subject, self.axes
        asked = self.shows_plot, subject, axes.x, axes.y, self.lack
        if self._models.building is not None and asked != self._asked:
            self._asked = asked
            if self.shows_plot:
                self.make_maps()

    def _evidence_inputs(self) -> Inputs | None:
        building, is_open = self._models.building, self.is_open.value
        if building is None or not (is_open or self.observations.places):
            return None
        made = [each.value for each in self._maps.results.values() if is_open and each.is_current]
        spacing = self._document.state.get(MapSettings).spacing
        maps = tuple(
            each.cells
            for each in made
            if each and each.building is building and each.cells.grid.spacing == spacing
        )
        return building, spacing, maps, self.observations

    def _plot_inputs(self) -> Inputs | None:
        evidence, axes = self.evidence.value, self.axes
        if not (self.is_open.value and evidence and self.evidence.is_current):
            return None
        storey = self.workspace.view.storey.value if axes.one_storey else None
        return (evidence, axes, storey) if {axes.x, axes.y} <= evidence.variables.keys() else None
