"""Landmarks and comparisons as files. The extension picks a figure or a table."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import shapely

from sightwalk.core.arrays import Table, settings_in
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.edits import NO_EDITS
from sightwalk.core.export import (
    CURVE_EXTENSIONS,
    FIGURE_EXTENSIONS,
    check_output,
    export_map,
    export_table,
    is_table,
)
from sightwalk.core.export.provenance import recording
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.comparison import Comparison
from sightwalk.core.surprise.landmarks import Ranking
from sightwalk.core.views.walking import Pose

if TYPE_CHECKING:
    from sightwalk.core.export.marks import MapMark


def marks_of(ranking: Ranking) -> "list[MapMark]":
    from sightwalk.core.export.marks import MapMark

    marks = [MapMark(each.name, *each.point[:2], each.storey) for each in ranking.landmarks]
    for each in ranking.stretches:
        for level, floor in each.outlines:
            rings = tuple(map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(floor))))
            if (spot := each.spot_on(level)) is not None:
                marks.append(MapMark(each.name, *spot, level, rings, dark=True))
    return marks


def export_landmarks(
    path: str | Path,
    building: Building,
    cell_map: CellMap,
    ranking: Ranking,
    storey: int | None = None,
    style: MapStyle | None = None,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    check_output(path, CURVE_EXTENSIONS)
    if is_table(path):
        export_table(path, ranking.table(storey), building)
        return
    export_map(path, building, cell_map, ranking.layer, storey, style, marks_of(ranking), page)


def export_comparison(
    path: str | Path,
    comparison: Comparison,
    layer: str = "surprise",
    storey: int | None = None,
    style: MapStyle | None = None,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """`storey` is a place in the comparison's `levels`."""
    check_output(path, CURVE_EXTENSIONS)
    with _recorded(comparison, comparison.maps[1].settings):
        if is_table(path):
            export_table(path, comparison.table(layer, storey))
            return
        from sightwalk.core.export.comparison_figure import ComparisonSheet

        ComparisonSheet(comparison, layer, storey, style or MapStyle(), page).save(path)


def export_eye_and_walk(
    path: str | Path,
    comparison: Comparison,
    pose: Pose | None,
    walks: Table | None,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """A figure of both designs' views from `pose`, and of `walks`. A table holds only the walks."""
    check_output(path, CURVE_EXTENSIONS if walks else FIGURE_EXTENSIONS)
    with _recorded(comparison, settings_in(walks)):
        if walks and is_table(path):
            export_table(path, walks)
            return
        from sightwalk.core.export.comparison_walks import EyeAndWalkSheet

        EyeAndWalkSheet(comparison, pose, walks, page).save(path)


def export_room_changes(path: str | Path, comparison: Comparison, rooms: Table) -> None:
    with _recorded(comparison, ()):
        export_table(path, rooms)


def _recorded(comparison: Comparison, settings: Iterable[Any]) -> AbstractContextManager[None]:
    """The headings name both designs, so the option on show leaves no remark."""
    designs = [{"name": name, "edits": building.edits} for name, building in comparison.designs]
    doubts = [doubt for each in comparison.designs for doubt in each.building.known_doubts]
    return recording(groups=[*settings, *doubts, NO_EDITS], options={"designs": designs})
