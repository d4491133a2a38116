"""A map for each analysis: made when the user asks, and made again when the building is edited."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.analyses import ANALYSES, Analysis, analysis_of
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import Draft, receiving
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.study.looks import MapStyle, Span, ramp_of
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.tracks import Tracks

DRAFT_SECONDS = 0.3
_MISSING = {
    Walk: "Lay out a walk first: press W and click the floor.",
    Origin: "Choose the origin first, with a click on the floor.",
    Targets: "Mark a target first: press T and click the plan.",
    Tracks: "Import people's tracks first: choose Map ▸ Import Tracks.",
}


@dataclass(frozen=True, eq=False)
class Mapped:
    building: Building
    settings: Study
    """The analysis's `inputs`."""
    cells: CellMap
    ranges: dict[str, Span]
    """The automatic colour range of each layer."""
    before_horizon: bool = False
    """It was saved under an earlier rule of sight, which gave other values."""


def _mapped(building: Building, settings: Study, cells: CellMap) -> Mapped:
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
        self._reading: dict[str, tuple[Building, MapRecord]] = {}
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
                [self._models.model, self._document],
                title=f"Mapping {analysis.label.lower()}",
                on_request=True,
            )
            for analysis in ANALYSES.values()
        }
        self.arrival = self.results["arrival"]
        self._drafted.connect(self._keep_draft, Qt.ConnectionType.QueuedConnection)
        watched = self._jobs, self._document, self._layer, self.trial, self.visible
        on_change(self._announce, *self.results.values(), *watched)
        on_change(self._follow_rooms, self._document)

    @property
    def analysis(self) -> Analysis:
        """The one that holds the chosen layer."""
        return analysis_of(self._layer.value) or ANALYSES["arrival"]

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

    def request(self, layer: str = "") -> None:
        """Map the chosen layer, or this one, unless it is made, on its way or lacks an input."""
        analysis = analysis_of(layer) or self.analysis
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
        building, state = self._models.building, self._document.state
        records = {key: saved for key, (of, saved) in self._reading.items() if of is building}
        for key, result in self.results.items():
            if (made := result.value) and made.building is building:
                cells = made.cells
                data = cells.grid.spacing, cells.grid.points, cells.layers, cells.facts
                records[key] = MapRecord(key, made.settings, *data, made.before_horizon)
        return tuple(
            record
            for key, record in records.items()
            if record.settings.walk == ANALYSES[key].inputs(state).walk
        )

    def restore(self, records: Iterable[MapRecord]) -> None:
        """Show saved maps of the present building. One whose cells or layers differ is remade."""
        if (building := self._models.building) is None:
            return
        for record in records:
            if record.analysis in self.results:
                self._restore(building, record)

    def _restore(self, building: Building, record: MapRecord) -> None:
        result = self.results[record.analysis]
        self._reading[record.analysis] = building, record

        def load() -> Mapped | None:
            if (cells := record.cell_map(building)) is None:
                return None
            mapped = _mapped(building, record.settings, cells)
            return replace(mapped, before_horizon=record.is_outdated(building))

        def show(mapped: Mapped | None) -> None:
            self._reading.pop(record.analysis, None)
            if mapped is None:
                result.request()
            else:
                other = ("before the horizon",) * mapped.before_horizon  # so never current
                result.adopt((building, mapped.settings, *other), mapped)

        self._jobs.submit(result.slot, load, show, title="Reading the maps")

    def lack_of(self, analysis: Analysis) -> str:
        kind = analysis.missing(self._document.state)
        return _MISSING.get(kind, f"Choose the {kind.__name__.lower()} first.") if kind else ""

    def _inputs(self, analysis: Analysis) -> Inputs | None:
        building, state = self._models.building, self._document.state
        wanted = building and analysis.missing(state) in (None, Walk)
        return (building, analysis.inputs(state)) if wanted else None

    def _run(self, analysis: Analysis, building: Building, settings: Study) -> Mapped:
        due = time.monotonic() + DRAFT_SECONDS

        def receive(draft: Draft) -> None:
            nonlocal due
            if time.monotonic() >= due:
                so_far = _mapped(building, settings, cells := draft())
                for name, values in cells.layers.items():
                    if not np.isfinite(values).any():  # it would show a key to nothing
                        del so_far.ranges[name]
                self._drafted.emit(analysis.key, so_far)
                due = time.monotonic() + DRAFT_SECONDS

        with receiving(receive):
            return _mapped(building, settings, analysis.run(building, settings))

    def _follow_rooms(self) -> None:
        """A changed room is an edit, not a setting, so a map that reads the rooms is remade."""
        state = self._document.state
        for analysis in ANALYSES.values():
            made = self.results[analysis.key].value
            if made and RoomChanges in analysis.needs:
                wanted = analysis.inputs(state)
                if made.settings != wanted == made.settings.having(state.get(RoomChanges)):
                    self.request(next(iter(analysis.layers)))

    def _keep_draft(self, key: str, draft: Mapped) -> None:
        self._drafts[key] = draft
        self._announce()

    def _announce(self) -> None:
        for analysis in ANALYSES.values():
            if draft := self._drafts.get(analysis.key):
                wanted = self._inputs(analysis) == (draft.building, draft.settings)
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
