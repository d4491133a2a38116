"""The maps of what is seen from each place, in plan and in 3D."""

from collections.abc import Sequence

import numpy as np

from sightwalk.core.analyses.registry import Analysis, Measure
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import publish
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, section, sight_of, volume
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.isovist.volume import VOLUME_MEASURES, VolumeSettings, volume_measures
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing
from sightwalk.core.work import in_parallel


def _flat(building: Building, study: Study, points: Array, headings: Array | None) -> Table:
    return sight_of(building).measures(points, ALL_MEASURES, study.get(SightSettings), headings)


def _solid(building: Building, study: Study, points: Array, headings: Array | None) -> Table:
    sight, rays = study.get(SightSettings), study.get(VolumeSettings)
    return volume_measures(building, points, sight, rays, headings)


def _flat_map(building: Building, study: Study) -> CellMap:
    return _cell_by_cell(building, study, ALL_MEASURES, _flat, section.STAGE, section.CHUNK)


def _solid_map(building: Building, study: Study) -> CellMap:
    size = max(2**19 // study.get(VolumeSettings).rays, 1)
    return _cell_by_cell(building, study, VOLUME_MEASURES, _solid, volume.STAGE, size)


def _cell_by_cell(
    building: Building, study: Study, names: Sequence[str], measure: Measure, stage: str, size: int
) -> CellMap:
    grid = building.grid(study.get(Spacing).spacing)
    layers = {name: np.full(len(grid.points), np.nan) for name in names}
    parts = by_height(grid.points, size)
    found = in_parallel(
        stage, lambda rows: measure(building, study, grid.points[rows], None), parts
    )
    for rows, measures in zip(parts, found, strict=True):
        for name, values in measures.items():
            layers[name][rows] = values
        publish(lambda: CellMap(grid, {name: values.copy() for name, values in layers.items()}))
    return CellMap(grid, layers)


ANALYSES = (
    Analysis(
        "isovist",
        "Isovist measures",
        "The size and shape of what can be seen from each place.",
        ALL_MEASURES,
        (Spacing, SightSettings),
        _flat_map,
        _flat,
    ),
    Analysis(
        "volume",
        "3D isovists",
        "The space that can be seen from each place, above and below as well as around.",
        VOLUME_MEASURES,
        (Spacing, SightSettings, VolumeSettings),
        _solid_map,
        _solid,
    ),
)
