"""The maps of what can be seen: targets, and the outdoors."""

from functools import partial

from sightwalk.core.analyses.registry import Analysis, Measure
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.target_sight import TARGET_MEASURES, shares_seen, target_layers
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.view_out import VIEW_OUT_MEASURES, ViewOutSettings, view_out
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing


def _targets(building: Building, study: Study, points: Array, headings: Array | None) -> Table:
    targets, sight = study.get(Targets).mapped, study.get(SightSettings)
    return target_layers(shares_seen(building, targets, points, sight, headings))


def _outdoors(building: Building, study: Study, points: Array, headings: Array | None) -> Table:
    sight, settings = study.get(SightSettings), study.get(ViewOutSettings)
    return view_out(building, points, sight, settings, headings, study.get(RoomChanges))


def _mapped(measure: Measure, building: Building, study: Study) -> CellMap:
    grid = building.grid(study.get(Spacing).spacing)
    return CellMap(grid, measure(building, study, grid.points, None))


ANALYSES = (
    Analysis(
        "targets",
        "Targets",
        "Where a point, a stretch of wall or a part of the model is seen from.",
        TARGET_MEASURES,
        (Spacing, SightSettings, Targets),
        partial(_mapped, _targets),
        _targets,
        sees_out=False,
    ),
    Analysis(
        "view_out",
        "View out",
        "How much of the view from each place leads outdoors.",
        VIEW_OUT_MEASURES,
        (Spacing, SightSettings, ViewOutSettings, RoomChanges),
        partial(_mapped, _outdoors),
        _outdoors,
        sees_out=False,
    ),
)
