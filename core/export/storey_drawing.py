"""A building's storeys at a true scale in any axes, with all that the page asks to show."""

import math
from functools import cache
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.floors.links import rides
from sightwalk.core.building.rooms import RoomChanges, room_labels, rooms_of
from sightwalk.core.errors import InputError
from sightwalk.core.export.colours import darkness
from sightwalk.core.export.framing import Framing, scale_of
from sightwalk.core.export.furniture import furniture_of
from sightwalk.core.export.legend import PIN, SYMBOLS, TARGET, WALK
from sightwalk.core.export.lettering import set_family
from sightwalk.core.export.marks import BACKING, lettered_boxes, name_place
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK, draw_furniture, draw_plan, plan_of
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.showing import shown_study
from sightwalk.core.isovist import SightSettings, sight_of
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.study.looks import Pins
from sightwalk.core.surprise.polylines import walk_polyline


class StoreyDrawing:
    """Pins, walks and rooms are those of the study that is `showing`."""

    def __init__(
        self, building: Building, page: FigureSettings = USUAL_PAGE, bounds: Array | None = None
    ) -> None:
        self.building, self.page, self._study = building, page, shown_study()
        self.symbols: set[str] = set()
        """What has been drawn, for the key."""
        self._pins = np.reshape(self._study.get(Pins).places if page.pins else (), (-1, 3))
        self._walks = [
            (walk.name, walk_polyline(building, walk))
            for walk in self._study.walks
            if page.walks and walk.waypoints
        ]
        for what, asked, found in (
            ("pins", page.pins, self._pins),
            ("walks", page.walks, self._walks),
        ):
            if asked and not len(found):
                raise InputError(f"There are no {what} to show. Use a study that has some.")
        points = np.vstack([self._pins, *(line for _, line in self._walks)])
        self.framing = Framing.of(building, page, bounds, points[:, :2])

    def draw(self, axes: Axes, storey: int, scale: float, cell_map: CellMap | None = None) -> None:
        """`scale` is inches to a metre. The entrances of `cell_map` decide what is hatched."""
        plan, origin = plan_of(self.building, storey, cell_map), self.framing.origin
        furniture = furniture_of(self.building, storey)
        self.framing.fit(axes, scale)
        draw_plan(axes, plan, origin, scale, self.page.is_light)
        draw_furniture(axes, furniture, origin, scale)
        if self.page.is_light:
            drawn = plan.lines, plan.glass, furniture.tops
            self.symbols |= {name for name, each in zip(SYMBOLS, drawn, strict=False) if len(each)}
        self._draw_pins(axes, storey)
        for name, line in self._walks:
            self.draw_route(axes, storey, line, name)
        self._draw_links(axes, storey)
        for group in cell_map.settings if cell_map else ():
            if isinstance(group, Targets):
                self._draw_targets(axes, storey, group)

    def name_rooms(self, axes: Axes, storey: int, numbered: bool = False) -> None:
        """Call it last, since names keep clear of all other lettering. `numbered` adds "Room 7"."""
        if not self.page.room_names:
            return
        origin, scale = self.framing.origin, scale_of(axes)
        size = float(np.clip(22 * scale, 5.5, 8))
        style: dict[str, Any] = {"size": size, "parse_math": False, "linespacing": 1.1}
        probe, to_plan = Text(figure=axes.figure, **style), axes.transData.inverted().transform

        @cache
        def size_of(text: str) -> tuple[float, float]:
            probe.set_text(text)
            set_family(probe)
            width, height = (
                np.divide(probe.get_window_extent().size, axes.figure.dpi) + 0.03
            ) / scale
            return width, height

        def in_plan(box: Bbox) -> shapely.Geometry:
            return shapely.Polygon(to_plan(box.corners()[[0, 1, 3, 2]]) + origin)

        taken = [*map(in_plan, lettered_boxes(axes))]
        paths = _paths_in(axes, origin)
        taken += list(shapely.buffer(paths[shapely.length(paths) == 0], 0.06 / scale))
        rooms = rooms_of(self.building, self._study.get(RoomChanges))
        turn = -math.radians(self.framing.turn)
        style |= {"ha": "center", "va": "center", "color": INK, "zorder": ABOVE_PLAN + 1}
        plan, written = self.building.plan(storey), set[str]()
        tops, lines = furniture_of(self.building, storey)
        drawn = [plan.walls, plan.flights, *paths, *tops, shapely.MultiLineString(list(lines))]
        # A name covers furniture, stairs or a walk only if it must, and then needs a backing.
        for busy, backing in ((drawn, None), ([plan.walls], BACKING)):
            for text, x, y in room_labels(rooms, storey, size_of, [*taken, *busy], turn, numbered):
                if (name := " ".join(text.split())) not in written:
                    written.add(name)
                    label = axes.text(x - origin[0], y - origin[1], text, bbox=backing, **style)
                    taken.append(in_plan(label.get_window_extent()))
                    if not backing:
                        _contrast(
                            label, darkness(axes, np.reshape(taken[-1].bounds, (2, 2)) - origin)
                        )

    def _draw_targets(self, axes: Axes, storey: int, targets: Targets) -> None:
        for target in targets.mapped:
            if (shape := target.outline(self.building).get(storey)) is None or shape.is_empty:
                continue
            for part in shapely.get_parts(shape):
                points = (
                    shapely.get_coordinates(getattr(part, "exterior", part)) - self.framing.origin
                )
                for colour, width in (("white", 3.2), (TARGET, 2.0)):
                    dot: dict[str, Any] = {"marker": "o" * (len(points) == 1), "ms": 4 + width}
                    axes.plot(*points.T, color=colour, lw=width, zorder=ABOVE_PLAN, **dot)
            name_place(axes, points.mean(axis=0), target.name, 7)
            self.symbols.add("Target")

    def _draw_pins(self, axes: Axes, storey: int) -> None:
        origin, sight = self.framing.origin, self._study.get(SightSettings)
        for pin in self._pins[self.building.storey_of(self._pins[:, 2]) == storey]:
            view = sight_of(self.building).isovist(pin, sight).polygon - origin
            axes.fill(*view.T, fc=(PIN, 0.1), ec=PIN, lw=0.7, zorder=ABOVE_PLAN - 3)
            axes.plot(*pin[:2] - origin, **SYMBOLS["Pin and its view"], zorder=ABOVE_PLAN)
            self.symbols.add("Pin and its view")

    def draw_route(self, axes: Axes, storey: int, line: Array, name: str = "") -> None:
        """What lies on this storey of an (n, 3) line."""
        here = self.building.storey_of(line[:, 2]) == storey
        if not here.any():
            return
        points = np.where(here[:, None], line[:, :2] - self.framing.origin, np.nan)
        walked = np.insert(points, np.flatnonzero(rides(line)) + 1, np.nan, axis=0)
        axes.plot(*walked.T, color="white", lw=2.1, zorder=ABOVE_PLAN - 2)
        axes.plot(*walked.T, **SYMBOLS["Walk"], zorder=ABOVE_PLAN - 1)
        for end, marker, fill in ((-1, "s", WALK), (0, "o", "white")):
            axes.plot(*points[end], marker, ms=4, mfc=fill, mec=WALK, zorder=ABOVE_PLAN)
        if name:
            name_place(axes, points[here][0], name, 6.5)
        self.symbols.add("Walk")

    def _draw_links(self, axes: Axes, storey: int) -> None:
        building = self.building
        for number, ends in enumerate(building.surface.link_ends, 1):
            storeys = building.storey_of(ends[:, 2])
            for end in np.flatnonzero(storeys == storey):
                point, other = ends[end, :2] - self.framing.origin, int(storeys[1 - end])
                axes.plot(*point, **SYMBOLS["Lift or link"], zorder=ABOVE_PLAN)
                where = f", to {building.storey_words(other)}" * (other != storey)
                name_place(axes, point, f"Link {number}{where}", 6.5)
                self.symbols.add("Lift or link")


def _paths_in(axes: Axes, origin: Array) -> Array:
    """The lines drawn over a plan, and its markers as lines of no length."""
    runs = [np.asarray(line.get_xydata()) for line in axes.lines]
    for each in axes.collections:
        runs += each.get_segments() if isinstance(each, LineCollection) else []
    runs = [run[~np.isnan(run[:, 0])] + origin for run in runs if len(run)]
    return np.array([shapely.LineString([*run, run[-1]]) for run in runs if len(run)], object)


def _contrast(label: Text, under: Array) -> None:
    if under.min() > 0.4 and under.mean() > 0.55:
        label.set_color("white")
    elif under.max() > 0.52:
        label.set_bbox(BACKING)


def storey_caption(building: Building, storey: int) -> str:
    return f"{building.storey_names[storey]}  {round(building.elevation(storey), 2) + 0.0:+.2f} m"
