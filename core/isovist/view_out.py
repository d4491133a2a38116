"""View out: the exact angle of the level view that reaches the open air."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, Role
from sightwalk.core.building.rooms import NO_CHANGES, RoomChanges
from sightwalk.core.isovist.open_air import OpenAir, Roofs
from sightwalk.core.isovist.pieces import IsovistPieces
from sightwalk.core.isovist.section import Section
from sightwalk.core.isovist.settings import UNLIMITED, SightSettings
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.settings import Settings, setting
from sightwalk.core.work import Memo, in_parallel

VIEW_OUT_MEASURES = describe(
    view_out=Quantity(
        "View out", "°", "How much of the level view leads outdoors, through glass or openings."
    ),
    has_view_out=Quantity(
        "Has a view out",
        "",
        "1 where the view out is wide enough, and else 0. A room's mean is its share with a view.",
    ),
)
NO_GLASS = (
    "This file has no glass, so only openings give a view out. If its windows were read as solid, "
    "give them the role glass."
)
_LEVEL_STEP = 0.8
"""On stairs, the open air is found again after this much rise, in metres."""


@dataclass(frozen=True)
class ViewOutSettings(Settings):
    least_view: float = setting(
        5.0,
        "Least view",
        "A place has a view out if this much of its view leads outdoors.",
        unit="°",
        low=0.1,
        high=360,
    )


USUAL_VIEW = ViewOutSettings()
_memos: WeakKeyDictionary[Building, Memo] = WeakKeyDictionary()


def view_out(
    building: Building,
    points: Array,
    sight: SightSettings = UNLIMITED,
    settings: ViewOutSettings = USUAL_VIEW,
    headings: Array | None = None,
    rooms: RoomChanges = NO_CHANGES,
) -> Table:
    """The `VIEW_OUT_MEASURES` at eye height above (n, 3) points underfoot."""
    once = _memos.setdefault(building, Memo())
    rooms = rooms if building.scene.is_drawing else NO_CHANGES
    roofs = once(rooms, lambda: Roofs(building, rooms))
    facing = np.broadcast_to(sight.facing if headings is None else headings, len(points))
    levels = building.sight_level(points[:, 2])
    angles = np.full(len(points), sight.field_of_view, float)

    def look(level: float) -> None:
        rows = np.flatnonzero(levels == level)
        usual = building.elevation(int(building.storey_of(points[rows[0], 2])))
        usual += building.settings.eye_height
        below = round(usual + _LEVEL_STEP * np.floor((level - usual + 1e-3) / _LEVEL_STEP), 3)
        air = once((rooms, below), lambda: roofs.open_air(below))
        if len(rows := rows[~air.holds(points[rows])]):
            section = Section(np.concatenate([building.section(level), air.edges]), _rim(air))

            def add_up(batch: IsovistPieces) -> None:
                angles[rows[batch.rows]] = _degrees_in(air, batch)

            section.each_batch(points[rows, :2], sight, facing[rows], add_up)

    for _ in in_parallel("Finding the view out", look, np.unique(levels).tolist()):
        pass
    has_view = angles >= settings.least_view - 1e-6
    return dict(zip(VIEW_OUT_MEASURES, (angles, has_view.astype(float)), strict=True))


def lacks_glass(building: Building, layers: Table) -> bool:
    """Whether these `layers` call for the remark `NO_GLASS`."""
    return "view_out" in layers and not (building.mesh.roles == Role.GLASS).any()


def _rim(air: OpenAir) -> Array:
    lattice = air.lattice
    return lattice.positions(
        np.array([0, lattice.columns - 1, lattice.size - 1, lattice.size - lattice.columns])
    )


def _degrees_in(air: OpenAir, batch: IsovistPieces) -> Array:
    """The angle of each isovist's pieces that end in the open air, within the range."""
    owner = np.repeat(np.arange(len(batch.rows)), np.diff(batch.starts))
    ax, ay, bx, by, kind = batch.pieces[: len(owner)].T
    middles = batch.eyes[owner] + np.column_stack([ax + bx, ay + by]) / 2
    out = np.flatnonzero((kind >= 0) & air.holds(middles))
    ax, ay, bx, by = batch.pieces[out, :4].T
    sweeps = np.abs(np.arctan2(ax * by - ay * bx, ax * bx + ay * by))
    return np.degrees(np.bincount(owner[out], sweeps, len(batch.rows)))
