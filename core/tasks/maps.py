"""Maps of a building, and of two designs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core import analyses
from sightwalk.core import export as files
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.errors import InputError
from sightwalk.core.export import FigureSettings
from sightwalk.core.layers import AFTER, Quantity, describe
from sightwalk.core.memory import MemorySettings
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, WalkSettings, explaining, landmarks
from sightwalk.core.surprise.comparison import Comparison, Design, compare_designs
from sightwalk.core.surprise.explain_arrival import explain_arrival
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.remembered import remember_walk
from sightwalk.core.surprise.settings import Spacing
from sightwalk.core.tasks.keywords import check_chosen, needs_of, study_with


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Map(CellMap):
    """What `map_of` gives: `layers` with a value for each cell. A notebook shows it as a figure.

    >>> mapped = sw.map_of(house, visitors=4)
    >>> cells, places, words = mapped.table(), mapped.landmarks().places, str(mapped.explain(2, 2))
    """

    building: Building
    layer: str
    study: Study

    def __repr__(self) -> str:
        return f"<Map of {self.layer} in {self.building.name}: {len(self.grid.points):,} cells>"

    def _repr_png_(self) -> bytes:
        from sightwalk.core.export.map_figure import map_figure
        from sightwalk.core.export.saving import figure_bytes

        page, style = FigureSettings(dpi=100), self.study.get(MapStyle)
        sheet = map_figure(self.building, self, self.layer, None, style, page=page)
        with files.recording(groups=self.settings):
            return figure_bytes(sheet.figure, "png", page, self.building)

    def landmarks(self, most: int = landmarks.MOST_LANDMARKS) -> landmarks.Ranking:
        """The highest peaks and the steady stretches, as `places` or as a `table()`."""
        ranking = landmarks.rank_places(self, self.layer, most, self.study.get(Entrances))
        return ranking.in_rooms(rooms_of(self.building, self.study.get(RoomChanges)))

    def explain(self, x: float, y: float, storey: int = 0) -> explaining.Explanation:
        """Why a place has its surprise. Print the answer for its words."""
        if not landmarks.has_landmarks(self.layer):
            raise InputError(f"Only surprise can be explained, not {self.layer}.")
        building, study = self.building, self.study
        if (cell := explaining.cell_under(building, self.grid, x, y, storey)) < 0:
            raise InputError(f"There is no mapped floor at ({x:g}, {y:g}) on storey {storey}.")
        if not self.layer.startswith(AFTER):
            settings = analyses.surprise.arrival_settings(study)
            why = explain_arrival(building, self, cell, *settings, layer=self.layer)
        else:
            steps = steps_of(building, study.walk, study.get(WalkSettings).stride)
            walk = remember_walk(building, steps, study.get(MemorySettings))
            why = explaining.explain_after_walk(building, walk, self.grid.points[cell])
        return why.in_rooms(study.get(RoomChanges))


def map_of(
    building: Building, layer: str = "surprise", study: Study | None = None, **settings: Any
) -> Map:
    """Map any layer on every storey, with the settings of a saved `study` or the usual ones.

    `entrances`, `origin` and `waypoints` are lists of points in metres. `targets` is a list, or a
    dict by name, of points (x, y, z), pairs of a wall's opposite corners, and names of parts.

    >>> area = sw.map_of(house, "area", spacing=0.5, sight_range=10).layers["area"]
    >>> depth = sw.map_of(house, "step_depth", spacing=0.5, origin=[(1, 1)])
    >>> seen = sw.map_of(house, "target_seen", spacing=0.5, targets=[(1, 1, 1.5)])
    """
    study = study_with(building, needs_of([layer]), settings, study)
    check_chosen(layer, study)
    cells = analyses.map_of(building, layer, study)
    return Map(**vars(cells), building=building, layer=layer, study=study)


def add_layer(
    name: str,
    measure: Callable[[Building, Array], ArrayLike],
    label: str,
    unit: str = "",
    help: str = "",
) -> None:
    """Add a layer to all that this program maps. `measure` gives a value for each of (n, 3) points.

    For a batch, define `measure` and call this in one module, which your program imports.

    >>> sw.add_layer("east", lambda building, points: points[:, 0], "Distance east", "m")
    >>> east = sw.map_of(house, "east")
    """

    def at(building: Building, study: Study, points: Array, headings: Array | None = None) -> Table:
        values = np.array(measure(building, points.copy()), float)
        if values.shape != (len(points),):
            raise InputError(f"{name} needs a value for each point, not the shape {values.shape}.")
        return {name: values}

    def compute(building: Building, study: Study) -> CellMap:
        grid = building.grid(study.get(Spacing).spacing)
        return CellMap(grid, at(building, study, grid.points))

    compute.__module__ = getattr(measure, "func", measure).__module__  # for a batch's workers
    analyses.register(analyses.Analysis(name, label, help, (name,), (Spacing,), compute, at))
    describe(**{name: Quantity(label, unit, help)})


def compare(a: Building, b: Building, layer: str = "surprise", **settings: Any) -> Comparison:
    """Map two designs alike. A change is B minus A, in the layer's unit, and areas are m².

    >>> walled = house.edited(sw.Edit("wall", (2, 0), (2, 2)))
    >>> sw.compare(house, walled, "area").summary("area").mean_change < 0
    True
    """
    study = study_with(a, needs_of([layer]), settings)
    return compare_designs(Design.of(a), Design.of(b), lambda each: map_of(each, layer, study))
