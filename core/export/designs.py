"""Landmarks and comparisons as files. The extension picks a figure or a table."""

from pathlib import Path

import shapely

from sightwalk.core.building import Building, CellMap
from sightwalk.core.export import MAP_EXTENSIONS, check_output, export_map, export_table, is_table
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.comparison import Comparison
from sightwalk.core.surprise.landmarks import Ranking


def export_landmarks(
    path: str | Path,
    building: Building,
    cell_map: CellMap,
    ranking: Ranking,
    storey: int | None = None,
    style: MapStyle | None = None,
) -> None:
    if is_table(path):
        export_table(path, ranking.table(storey))
        return
    from sightwalk.core.export.marks import MapMark

    marks = [MapMark(each.name, *each.point[:2], each.storey) for each in ranking.landmarks]
    for each in ranking.stretches:
        for level, floor in each.outlines:
            rings = tuple(map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(floor))))
            if (spot := each.spot_on(level)) is not None:
                marks.append(MapMark(each.name, *spot, level, rings, dark=True))
    export_map(path, building, cell_map, ranking.layer, storey, style, marks)


def export_comparison(
    path: str | Path,
    comparison: Comparison,
    layer: str = "surprise",
    storey: int | None = None,
    style: MapStyle | None = None,
) -> None:
    """`storey` is a place in the comparison's `levels`."""
    check_output(path, MAP_EXTENSIONS)
    if is_table(path):
        export_table(path, comparison.table(layer, storey))
        return
    from sightwalk.core.export.comparison_figure import ComparisonSheet

    ComparisonSheet(comparison, layer, storey, style or MapStyle()).save(path)
