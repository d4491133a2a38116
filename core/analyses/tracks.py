"""The maps of where people went, paused and looked round."""

import numpy as np

from sightwalk.core.analyses.registry import Analysis
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Spacing, WalkSettings
from sightwalk.core.tracks import Tracks, TrackSettings
from sightwalk.core.tracks.looks import RESPONSES, looks_along
from sightwalk.core.work import checkpoint

NEAR = 1.0  # m
_CHUNK = 500
LAYERS = describe(
    track_footfall=Quantity("Footfall", "tracks", f"How many tracks pass within {NEAR:g} m."),
    track_pause=Quantity(
        "Pauses", "%", f"The share of the looks within {NEAR:g} m after which people paused."
    ),
    track_look_round=Quantity(
        "Looking round", "%", f"The share of the looks within {NEAR:g} m after which people turned."
    ),
)


def _track_map(building: Building, study: Study) -> CellMap:
    """A look counts in every cell near it that is a straight walk away, so never through a wall."""
    from scipy.spatial import KDTree

    grid, surface = building.grid(study.get(Spacing).spacing), building.surface
    tracks, stride = study.get(Tracks).tracks, study.get(WalkSettings).stride
    count, reach, tree = len(grid.points), max(NEAR, grid.spacing, stride / 2), KDTree(grid.points)
    under_cells = surface.nearest(grid.points, NEAR)
    footfall, (events, counted) = np.zeros(count), np.zeros((2, len(RESPONSES), count))
    for number, track in enumerate(tracks):
        looks, passed = looks_along(track, stride, study.get(TrackSettings)), np.zeros(count, bool)
        under = surface.nearest(looks.points, NEAR, WAYPOINT_RISE, building.layout.mapped)
        on_floor = np.flatnonzero(under >= 0)
        for rows in np.split(on_floor, range(_CHUNK, len(on_floor), _CHUNK)):
            checkpoint("Following the tracks", number / len(tracks))
            near = KDTree(looks.points[rows]).sparse_distance_matrix(
                tree, reach, output_type="ndarray"
            )
            look, cell = rows[near["i"]], near["j"]
            clear = (
                surface.straight_costs(np.column_stack([under[look], under_cells[cell]])) < np.inf
            )
            look, cell = look[clear], cell[clear]
            passed[cell] = True
            for row, happened in enumerate(looks.responses.values()):
                np.add.at(events[row], cell[happened[look] > 0], 1.0)
                np.add.at(counted[row], cell[happened[look] >= 0], 1.0)
        footfall += passed
    shares = 100 * events / np.where(counted, counted, np.nan)
    return CellMap(grid, dict(zip(LAYERS, (footfall, *shares), strict=True)))


ANALYSES = (
    Analysis(
        "tracks",
        "People's tracks",
        "Where the imported tracks go, and where people paused and looked round.",
        LAYERS,
        (Spacing, WalkSettings, TrackSettings, Tracks),
        _track_map,
        sees_out=False,
    ),
)
