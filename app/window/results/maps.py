"""A map for each analysis: made when the user asks, and made again when the building is edited."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.analyses import ANALYSES, Analysis, MapRecord, analysis_of
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import Draft, receiving
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.study.looks import MapStyle, Span, ramp_of
from sightwalk.core.study.state import Walk

DRAFT_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Mapped:
    building: Building
    settings: tuple[Any, ...]
    cells: CellMap
    ranges: dict[str, Span]
    """The automatic colour range of each layer."""
    before_horizon: bool = False
    """It was saved under an earlier rule of sight, which gave other values."""


def _mapped(building: Building, settings: tuple[Any, ...], cells: CellMap) -> Mapped:
    """Also builds whatever drawing and pointing need, so that the GUI thread never has to."""
    for storey in range(len(building.storeys)):
        cells.grid.raster(storey)
    ramp_of(MapStyle(), "")
    ranges = {layer: cells.colour_range(layer) for layer in cells.layers}
    return Mapped(building, settings, cells, ranges)


class Maps(QObject):
    changed = Signal()
    """The map on show, its state, its layer or its style is different."""
    _drafted = Signal(str, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document, self._jobs = workspace.document, workspace.jobs
        self._layer, self._models = workspace.view.layer, workspace.shared(Models)
        self._drafts: dict[str, Mapped] = {}
        self._reading: dict[str, tuple[Building, tuple[Walk, ...], MapRecord]] = {}
        """Restored maps that are not on show yet, and that a quick save must not lose."""
        self._seen: Any = None
        self.visible = Watched(True, self)
        """Whether the map is switched on in the plan."""
        self.trial: Watched[MapStyle | None] = Watched(None, self)
        """A style on show while a slider is held, which is not yet an edit."""
        self.results: dict[str, Derived[Mapped]] = {
            analysis.key: Derived(
                self._jobs,
                f"map {analysis.key}",
                partial(self._inputs, analysis),
                partial(self._run, analysis),
                [self._models.model.changed, self._document.changed],
                title=f"Mapping {analysis.label.lower()}",
                on_request=True,
            )
            for analysis in ANALYSES
        }
        self.arrival = self.results["arrival"]
        self._drafted.connect(self._keep_draft, Qt.ConnectionType.QueuedConnection)
        watched: tuple[Any, ...] = self._jobs, self._document, self._layer, self.trial, self.visible
        for source in (*self.results.values(), *watched):
            source.changed.connect(self._announce)

    @property
    def analysis(self) -> Analysis:
        """The one that holds the chosen layer."""
        return analysis_of(self._layer.value) or ANALYSES[0]

    @property
    def shown(self) -> Mapped | None:
        """The map that holds the chosen layer: finished, out of date or a draft."""
        made, draft = self.results[self.analysis.key].value, self._drafts.get(self.analysis.key)
        mapped = draft if draft and (made is None or made.building is draft.building) else made
        return mapped if mapped and self._layer.value in mapped.ranges else None

    @property
    def is_current(self) -> bool:
        return self.results[self.analysis.key].is_current

    @property
    def is_draft(self) -> bool:
        return self.shown is not None and self.shown is self._drafts.get(self.analysis.key)

    @property
    def is_busy(self) -> bool:
        return self._jobs.is_busy(self.results[self.analysis.key].slot)

    @property
    def is_refreshing(self) -> bool:
        """Whether any map is being made again, or will be once its building is."""
        is_building = self._jobs.is_busy(self._models.model.slot)
        outdated = (each for each in self.results.values() if each.value and not each.is_current)
        return any(is_building or self._jobs.is_busy(each.slot) for each in outdated)

    @property
    def lack(self) -> str:
        """What the user must do before the chosen layer can be mapped, if anything."""
        return self.lack_of(self.analysis)

    @property
    def covers_plan(self) -> bool:
        return self.visible.value and self.shown is not None

    @property
    def style(self) -> MapStyle:
        return self.trial.value or self._document.state.get(MapStyle)

    def span(self) -> Span:
        """The colour range in force, on every storey."""
        mapped, layer = self.shown, self._layer.value
        return self.style.span(layer, mapped.ranges[layer] if mapped else (0.0, 1.0))

    def request(self) -> None:
        """Make the map of the chosen layer, unless it is made or on its way."""
        self.make(self._layer.value)

    def make(self, layer: str) -> None:
        """Make the map of a layer, unless it is made, on its way or lacks a walk or an origin."""
        analysis = analysis_of(layer) or ANALYSES[0]
        result = self.results[analysis.key]
        if not (result.is_current or self._jobs.is_busy(result.slot) or self.lack_of(analysis)):
            result.request()

    def layers(self) -> dict[str, Mapped]:
        """Every layer of every finished map, current or not. `changed` tells of a new one."""
        made = (result.value for result in self.results.values() if result.value)
        return {layer: mapped for mapped in made for layer in mapped.cells.layers}

    def cancel(self) -> None:
        for result in self.results.values():
            self._jobs.cancel(result.slot)

    def records(self) -> tuple[MapRecord, ...]:
        """The finished maps of the present building. A record names no walk, so a map of any
        but the current one is left out."""
        building = self._models.building
        records = {
            key: saved
            for key, (of, walk, saved) in self._reading.items()
            if of is building and walk == self._walk_for(key)
        }
        for analysis in ANALYSES:
            key, count = analysis.key, len(analysis.needs)
            if (made := self.results[key].value) and made.building is building:
                grid, layers, facts = made.cells.grid, made.cells.layers, made.cells.facts
                groups = made.settings[:count]
                records[key] = MapRecord(
                    key, groups, grid.spacing, grid.points, layers, facts, made.before_horizon
                )
                if made.settings[count:] != self._walk_for(key):
                    del records[key]
        return tuple(records.values())

    def restore(self, records: Iterable[MapRecord]) -> None:
        """Show saved maps of the present building. One whose cells or layers differ is remade."""
        if (building := self._models.building) is None:
            return
        for record in records:
            if record.analysis in self.results:
                self._restore(building, record)

    def _restore(self, building: Building, record: MapRecord) -> None:
        result = self.results[record.analysis]
        walk = self._walk_for(record.analysis)
        self._reading[record.analysis] = building, walk, record

        def load() -> Mapped | None:
            (layers,) = (each.layers for each in ANALYSES if each.key == record.analysis)
            cells = record.cell_map(building) if record.layers.keys() >= set(layers) else None
            mapped = _mapped(building, (*record.settings, *walk), cells) if cells else None
            return mapped and replace(mapped, before_horizon=record.is_outdated(building))

        def show(mapped: Mapped | None) -> None:
            self._reading.pop(record.analysis, None)
            if mapped is None:
                result.request()
            else:
                other = ("before the horizon",) * mapped.before_horizon  # so never current
                result.adopt((building, *mapped.settings, *other), mapped)

        self._jobs.submit(result.slot, load, show, title="Reading the maps")

    def lack_of(self, analysis: Analysis) -> str:
        state = self._document.state
        if analysis.takes_walk and not state.walk.waypoints:
            return "Lay out a walk first: press W and click the floor."
        if Origin in analysis.needs and not state.get(Origin).places:
            return "Choose the origin first, with a click on the floor."
        return ""

    def _inputs(self, analysis: Analysis) -> Inputs | None:
        building, groups = self._models.building, analysis.settings(self._document.state.get)
        wanted = building and Origin() not in groups
        return (building, *groups, *self._walk_for(analysis.key)) if wanted else None

    def _walk_for(self, key: str) -> tuple[Walk, ...]:
        """The current walk, if the analysis takes it. Its name makes no difference."""
        takes = any(each.takes_walk for each in ANALYSES if each.key == key)
        return (replace(self._document.state.walk, name=""),) if takes else ()

    def _run(self, analysis: Analysis, building: Building, *settings: Any) -> Mapped:
        due = time.monotonic() + DRAFT_SECONDS

        def receive(draft: Draft) -> None:
            nonlocal due
            if time.monotonic() >= due:
                self._drafted.emit(analysis.key, _mapped(building, settings, draft()))
                due = time.monotonic() + DRAFT_SECONDS

        with receiving(receive):
            return _mapped(building, settings, analysis.run(building, *settings))

    def _keep_draft(self, key: str, draft: Mapped) -> None:
        self._drafts[key] = draft
        self._announce()

    def _announce(self) -> None:
        for analysis in ANALYSES:
            if draft := self._drafts.get(analysis.key):
                wanted = self._inputs(analysis) == (draft.building, *draft.settings)
                if not wanted or not self._jobs.is_busy(self.results[analysis.key].slot):
                    del self._drafts[analysis.key]
        now = (
            self.shown,
            *(result.value for result in self.results.values()),
            self.is_current,
            self.is_busy,
            self.lack,
            self._layer.value,
            self.style,
            self.visible.value,
        )
        if now != self._seen:
            self._seen = now
            self.changed.emit()
