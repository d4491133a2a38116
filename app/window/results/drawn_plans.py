"""A file under some import settings, ready for Qt: a building, or else an outline and a reason."""

import threading
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainterPath

from sightwalk.app.window.plan.shapes import areas, line_batches
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, ImportSettings, Role, Storey
from sightwalk.core.building.corrections import sealed_floor
from sightwalk.core.building.doubt import Doubt
from sightwalk.core.building.edits import NO_EDITS, Edits
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.part_groups import TITLES, PartGroup, groups_by
from sightwalk.core.building.interpretation.preview import lenient_reading, outline
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.plans.plan import LOW_CUT
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene
from sightwalk.core.isovist import sight_of
from sightwalk.core.maze import Maze, maze_building
from sightwalk.core.work import in_parallel

_buildings: WeakValueDictionary[tuple[Scene, ImportSettings, Edits], Building] = (
    WeakValueDictionary()
)
_buildings_lock = threading.Lock()
DRAWN_AT_ONCE = 10_000
"""Square metres of floor. A larger building is shown before its other storeys are drawn."""


@dataclass(frozen=True, eq=False)
class DrawnPlan:
    """A storey's `Plan`."""

    segments: Array
    """(n, 2, 2) cuts through parts of every role, for pointing at."""
    parts: Array
    """The part of each segment."""
    lines: list[list[QLineF]]
    glass: list[list[QLineF]]
    doors: list[list[QLineF]]
    low: list[list[QLineF]] = field(default_factory=list)
    floor: list[QPainterPath] = field(default_factory=list)
    walls: list[QPainterPath] = field(default_factory=list)
    treads: list[list[QLineF]] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Model:
    """Whatever the GUI thread reads, already built."""

    reading: Reading
    groups: dict[str, list[PartGroup]]
    bounds: Array
    notes: tuple[str, ...]
    sheets: list[DrawnPlan | None]
    """One for each storey, or None until `draw_sheet` has been called for it."""
    building: Building | None = None
    storeys: tuple[Storey, ...] = ()
    regions: tuple[float, ...] = ()
    problem: str = ""
    """Why there is no building."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def ground_storey(self) -> int:
        """The first on show, which is not a basement."""
        heights = [abs(each.elevation) for each in self.storeys]
        return heights.index(min(heights)) if heights and min(heights) < 1.5 else 0

    def draw_sheet(self, storey: int) -> None:
        if self.building and self.sheets[storey] is None:
            self.sheets[storey] = _sheet(self.building, storey)


def build_model(subject: Scene | Maze, settings: ImportSettings, edits: Edits = NO_EDITS) -> Model:
    if isinstance(subject, Maze):
        return _drawn(maze_building(subject))
    try:
        return _drawn(_shared_building(subject, settings, edits))
    except InputError as error:
        if not any(len(part.triangles) or len(part.lines) for part in subject.parts):
            raise
        return _outlined(subject, settings, str(error))


def draft_building(scene: Scene, settings: ImportSettings, edits: Edits) -> Building:
    """`build_model`'s building, ready to be looked at on the storey of its last edit."""
    building = _shared_building(scene, settings, edits)
    for step in edits.steps[-1:]:
        sight_of(building).section(float(building.sight_level(np.array(step.level))))
    return building


def _shared_building(scene: Scene, settings: ImportSettings, edits: Edits) -> Building:
    """One for all jobs, so that a walk and the plans are made side by side on the same floor."""
    key = scene, settings, edits
    building = _buildings.get(key) or Building(*key)
    with _buildings_lock:
        return _buildings.setdefault(key, building)


def _drawn(building: Building) -> Model:
    storeys, reading = building.storeys, building.reading
    model = Model(
        reading,
        _groups(reading),
        building.original.focus,  # an edit does not move the camera
        building.notes,
        [None] * len(storeys),
        building,
        storeys,
        building.regions,
        doubts=building.doubts,
    )
    drawn = list(range(len(storeys)))
    if sum(building.regions) > DRAWN_AT_ONCE:
        edited = [int(building.storey_of(np.array(step.level))) for step in building.edits.steps]
        drawn = edited[-1:] or [model.ground_storey]
    list(in_parallel("Drawing the plans", model.draw_sheet, drawn))
    return model


def _sheet(building: Building, storey: int) -> DrawnPlan:
    plan, floor_level = building.plan(storey), building.elevation(storey)
    cuts = [building.settings.eye_height] + ([] if building.scene.is_drawing else [LOW_CUT])
    sections = [building.section_parts(floor_level + height) for height in cuts]
    segments, parts = map(np.concatenate, zip(*sections, strict=True))
    lines, glass, doors, low, treads = map(
        line_batches, (plan.lines, plan.glass, plan.doors, plan.low, plan.treads)
    )
    floor, walls = areas([plan.floor, plan.flights]), areas(plan.walls)
    return DrawnPlan(segments, parts, lines, glass, doors, low, floor, walls, treads)


def sealed_areas(building: Building, entrances: ArrayLike) -> tuple[list[QPainterPath], ...]:
    storeys = range(len(building.storeys))
    return tuple(areas(sealed_floor(building, storey, entrances)) for storey in storeys)


def _outlined(scene: Scene, settings: ImportSettings, problem: str) -> Model:
    reading = lenient_reading(scene, settings)
    segments, parts = outline(scene, reading)
    roles = reading.roles[parts]
    lines, glass, doors = (
        line_batches(segments[roles == role]) for role in (Role.SOLID, Role.GLASS, Role.DOOR)
    )
    sheet = DrawnPlan(segments, parts, lines, glass, doors)
    notes = scene.notes + reading.notes
    shown = reading, _groups(reading), box_of(segments), notes
    doubts = tuple(each for each in reading.doubts if each.kind not in settings.checked)
    return Model(*shown, [sheet], problem=problem, doubts=doubts)


def _groups(reading: Reading) -> dict[str, list[PartGroup]]:
    return {label: groups_by(reading, label) for label in TITLES}
