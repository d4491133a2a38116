"""Write savoye.obj and savoye.mtl: python -m sightwalk.assets.make_savoye

An approximation of Le Corbusier's Villa Savoye, not a survey. It follows the 4.75 m grid, the
overall size and the list of rooms; doorways and partitions are placed by inference.

Metres, from the front left corner: x to the right as you face the entrance, y away from you.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, box

Line = list[tuple[float, float]]

GROUND, FIRST, ROOF = 0.15, 3.45, 6.75
STOREY, SLAB, RAIL, DOOR = 3.3, 0.3, 0.9, 2.1
ROOM = STOREY - SLAB
FOOTPRINT = box(0, 0, 19.2, 21.5)
RAMP_FOOT, RAMP_TURN, RAMP_END = 8.39, 16.93, 18.21
RAMP_WELL = box(8.4, RAMP_FOOT, 10.8, RAMP_END)
TERRACES = box(10.8, 6.3, 19, 15.45) | box(9.65, 6.3, 10.8, RAMP_FOOT) | box(0.2, 6, 3.4, 8.87)
OPEN_TO_SKY = TERRACES | RAMP_WELL
WALLS = "wall", "lintel", "glass"
STAIR_X, STAIR_Y, STAIR_FOOT = 6.55, 9.39, 5.05
MATERIALS = {"render": ("0.95 0.95 0.92", 1.0), "glass": ("0.6 0.8 0.9", 0.25)}


class Solid(NamedTuple):
    """A closed prism. Its top and bottom rise by `slope` for each metre of y past RAMP_FOOT."""

    name: str
    outline: shapely.Geometry
    bottom: float
    top: float
    slope: float = 0.0


class Opening(NamedTuple):
    """A gap in whatever walls cross `area`, between two heights above the floor."""

    area: Polygon
    sill: float = 0.0
    head: float = DOOR
    glazed: bool = False


def arc(x: float, y: float, radius: float, start: float, end: float) -> Line:
    angles = np.radians(np.linspace(start, end, int(abs(end - start) / 7.5) + 2))
    return [(x + radius * np.cos(angle), y + radius * np.sin(angle)) for angle in angles]


def band(lines: Sequence[Line], width: float = 0.1) -> shapely.Geometry:
    return shapely.MultiLineString(lines).buffer(width / 2, cap_style="flat", join_style="mitre")


def doorway(x: float, y: float, width: float = 0.9) -> Opening:
    return Opening(Point(x, y).buffer(width / 2, cap_style="square"))


def ribbon(x0: float, y0: float, x1: float, y1: float, glazed: bool = True) -> Opening:
    return Opening(box(x0, y0, x1, y1), 1.05, 2.1, glazed)


def walls(
    floor: float, height: float, outer: list[Line], inner: list[Line], openings: list[Opening]
) -> Iterator[Solid]:
    plan = band(outer, 0.2) | band(inner)
    panes = band(outer + inner, 0.02)
    for area, sill, head, glazed in openings:
        if sill > 0:
            yield Solid("wall", plan & area, floor, floor + sill)
        if head < height:
            yield Solid("lintel", plan & area, floor + head, floor + height)
        if glazed:
            yield Solid("glass", panes & plan & area, floor + sill, floor + head)
        plan -= area
    yield Solid("wall", plan, floor, floor + height)


def columns(floor: float, places: Line) -> Iterator[Solid]:
    for place in places:
        yield Solid("column", Point(place).buffer(0.1, quad_segs=3), floor, floor + ROOM)


def stair_outline(radius: float, west: float = STAIR_FOOT) -> Line:
    turn = arc(STAIR_X, STAIR_Y, radius, -90, 90)
    return [(west, STAIR_Y - radius), *turn, (west, STAIR_Y + radius)]


def ground_walls() -> Line:
    front = arc(9.6, 10.75, 6.45, 180, 249.7) + arc(9.6, 10.75, 6.45, 290.3, 360)
    rear = [(16.05, 20.4), (14.36, 20.4), (14.36, 21.4), (4.85, 21.4), (4.85, 20.4), (3.15, 20.4)]
    return rear + front + rear[:1]


def ground_floor() -> Iterator[Solid]:
    yield Solid("slab", FOOTPRINT, GROUND - SLAB, GROUND)
    grid_x, grid_y = 0.1 + 4.75 * np.arange(5), 1.25 + 4.75 * np.arange(5)
    yield from columns(GROUND, [(x, y) for x in grid_x[[0, -1]] for y in grid_y])
    yield from columns(GROUND, [(x, 1.25) for x in grid_x[1:-1]])
    yield from columns(GROUND, [(x, 6.0) for x in (4.85, 8.3, 10.9, 14.35)])
    yield from columns(GROUND, [(4.85, 8.3), (8.3, 8.3), (8.3, 12.66), (8.3, 17.03)])
    yield from columns(GROUND, [(14.35, 13.6), (9.6, 20.25)])
    partitions: list[Line] = [
        [(14.5, 6.6), (10.85, 8.39), (10.85, 18.26)],  # garage
        [(3.15, 11.95), (7.15, 11.95), (7.15, 18.26)],  # service rooms
        [(3.15, 15.8), (7.15, 15.8)],
        [(3.15, 18.26), (16.05, 18.26)],  # laundry and chauffeur's flat
        [(8.35, 18.26), (8.35, 21.4)],
    ]
    openings = [
        doorway(9.6, 4.7, 1.6),
        Opening(box(2.9, 4, 8.15, 10.75), 0, ROOM, glazed=True),
        Opening(box(11.05, 4, 14.2, 6.5), 0, ROOM, glazed=True),
        doorway(12.4, 7.63, 1.0),
        Opening(box(15.9, 11.5, 16.2, 17.5), 0, 2.4),  # for the cars
        doorway(7.15, 13.8),
        doorway(7.15, 17.0),
        doorway(7.75, 18.26),
        doorway(12.5, 18.26),
        ribbon(3.0, 12.6, 3.3, 15.2),
        ribbon(3.0, 16.3, 3.3, 17.8),
        ribbon(5.3, 21.2, 8.0, 21.6),
        ribbon(8.8, 21.2, 13.9, 21.6),
    ]
    yield from walls(GROUND, ROOM, [ground_walls()], partitions, openings)


def first_floor() -> Iterator[Solid]:
    yield Solid("slab", FOOTPRINT - RAMP_WELL - Polygon(stair_outline(0.9)), FIRST - SLAB, FIRST)
    yield from columns(FIRST, [(9.6, 1.25), (14.35, 1.25), (9.6, 20.25)])
    facade = [(0.1, 0.1), (19.1, 0.1), (19.1, 21.4), (0.1, 21.4), (0.1, 0.1)]
    partitions: list[Line] = [
        [(5.05, 0.1), (5.05, 6.25), (19.1, 6.25)],  # salon
        [(0.1, 5.95), (5.05, 5.95)],  # kitchen
        [(3.45, 5.95), (3.45, 15.55)],  # kitchen terrace, guest room and bathroom
        [(0.1, 8.92), (3.45, 8.92)],
        [(0.1, 14.15), (3.45, 14.15)],
        [(0.1, 15.55), (4.85, 15.55), (4.85, 21.4)],  # son's room
        [(4.55, 15.55), (4.55, 11.65), (8.35, 11.65), (8.35, 18.26), (10.85, 18.26)],  # master
        [(10.85, 21.4), (10.85, 15.5), (14.35, 15.5), (14.35, 21.4)],  # boudoir
        [(9.6, 6.25), (9.6, RAMP_FOOT)],  # between landing and terrace
    ]
    doorways = [(5.05, 4.9), (4.2, 5.95), (1.7, 5.95), (3.45, 11.0), (3.45, 14.85), (4.0, 15.55)]
    doorways += [(6.0, 11.65), (10.85, 19.7), (14.35, 17.0), (9.6, 7.35)]
    openings = [
        *(doorway(x, y) for x, y in doorways),
        doorway(7.6, 6.25, 1.2),
        Opening(box(11.6, 6.1, 13.6, 6.4), 0, ROOM),  # the salon's glass wall, slid open
        Opening(box(9.7, 6.1, 19.0, 6.4), 0, ROOM, glazed=True),
        ribbon(0.4, -0.1, 18.8, 0.2),
        ribbon(0.4, 21.3, 14.2, 21.6),
        ribbon(14.5, 21.3, 18.8, 21.6, glazed=False),
        ribbon(-0.1, 0.4, 0.2, 5.8),
        ribbon(-0.1, 6.1, 0.2, 8.8, glazed=False),
        ribbon(-0.1, 9.1, 0.2, 21.1),
        ribbon(19.0, 1.35, 19.3, 5.9),
        ribbon(19.0, 6.6, 19.3, 21.1, glazed=False),
        ribbon(12.0, 15.4, 13.3, 15.6),
    ]
    yield from walls(FIRST, ROOM, [facade], partitions, openings)
    yield Solid("rail", box(8.3, RAMP_FOOT, 8.4, 11.6), FIRST, FIRST + RAIL)
    yield Solid("rail", box(10.8, RAMP_FOOT, 10.9, 15.45), FIRST, FIRST + RAIL)
    yield Solid("rail", band([stair_outline(0.95)]), FIRST, FIRST + RAIL)


def roof() -> Iterator[Solid]:
    inside = FOOTPRINT.buffer(-0.2, join_style="mitre")
    sky = OPEN_TO_SKY
    yield Solid("slab", FOOTPRINT - sky - Polygon(stair_outline(0.9)), ROOF - SLAB, ROOF)
    yield Solid("parapet", FOOTPRINT - inside, ROOF, ROOF + 0.6)
    ramp_head = box(8.4, RAMP_FOOT - 0.2, 9.5, RAMP_FOOT + 0.1)
    guard = (sky.buffer(0.1, join_style="mitre") & inside) - sky - ramp_head
    yield Solid("rail", guard, ROOF, ROOF + RAIL)

    screen = arc(4.16, 4.31, 2.8, 150, 270) + arc(4.43, 7.82, 6.3, 272, 300.6)
    screen += arc(15.07, 3.05, 2.0, 199, 420)
    yield from walls(ROOF, 2.8, [], [screen], [Opening(box(7.9, 2.2, 9.4, 2.6), 0.95, 2.0)])
    tower = stair_outline(0.95, west=3.9)
    yield from walls(ROOF, 2.6, [], [tower + tower[:1]], [doorway(4.45, STAIR_Y + 0.95)])
    yield Solid("slab", Polygon(tower).buffer(0.05, join_style="mitre"), ROOF + 2.6, ROOF + 2.8)
    yield Solid("rail", box(STAIR_FOOT, 8.49, STAIR_FOOT + 0.05, STAIR_Y), ROOF, ROOF + RAIL)


def ramp(floor: float) -> Iterator[Solid]:
    """Up the east lane to a landing, and back along the west lane to the floor above."""
    slope = STOREY / 2 / (RAMP_TURN - RAMP_FOOT)
    for west, level, rise in ((9.6, floor, slope), (8.3, floor + STOREY, -slope)):
        lane = box(west, RAMP_FOOT, west + 1.3, RAMP_TURN)
        rails = lane - box(west + 0.1, 0, west + 1.2, RAMP_END)
        yield Solid("ramp", lane - rails, level - 0.2, level, rise)
        yield Solid("rail", rails, level - 0.2, level + RAIL, rise)
    landing = floor + STOREY / 2
    yield Solid("landing", box(8.4, RAMP_TURN, 10.8, RAMP_END), landing - 0.2, landing)


def stair(floor: float) -> Iterator[Solid]:
    """Six treads east, five round the turn and six back west: 18 risers of 0.183 m."""
    flight = list(pairwise(np.linspace(STAIR_FOOT, STAIR_X, 7)))
    turn = pairwise(np.linspace(-90, 90, 6))
    treads = [box(x0, STAIR_Y - 2, x1, STAIR_Y) for x0, x1 in flight]
    treads += [Polygon([(STAIR_X, STAIR_Y), *arc(STAIR_X, STAIR_Y, 2, a, b)]) for a, b in turn]
    treads += [box(x0, STAIR_Y, x1, STAIR_Y + 2) for x0, x1 in reversed(flight)]
    spine = LineString([(STAIR_FOOT, STAIR_Y), (STAIR_X, STAIR_Y)]).buffer(0.03, quad_segs=1)
    well = Polygon(stair_outline(0.9)) - spine
    rails = Polygon(stair_outline(1.0)) - well
    for number, tread in enumerate(treads, 1):
        top = floor + STOREY * number / (len(treads) + 1)
        yield Solid("stair", tread & well, top - 0.25, top)
        yield Solid("rail", tread & rails, top - 0.25, top + RAIL)


def spaces(solids: Sequence[Solid]) -> Iterator[Solid]:
    """The rooms, as a model made from IFC names them. Each has what the earlier ones leave."""
    indoors, roof = Polygon(ground_walls()), FOOTPRINT.buffer(-0.2, join_style="mitre")
    garage = Polygon([(14.5, 6.6), (10.85, 8.39), (10.85, 18.26), (17, 18.26), (17, 6.6)])
    master = box(4.55, 11.65, 8.35, 18.26) | box(4.85, 18.26, 10.85, 21.4)
    storeys = {
        ("Ground floor", GROUND): {
            "Covered drive": FOOTPRINT - indoors,
            "Garage": garage,
            "Service room 1": box(3.15, 11.95, 7.15, 15.8),
            "Service room 2": box(3.15, 15.8, 7.15, 18.26),
            "Laundry": box(3.15, 18.26, 8.35, 21.4),
            "Chauffeur's flat": box(8.35, 18.26, 16.05, 21.4),
            "Lower ramp": box(9.6, RAMP_FOOT, 10.8, RAMP_END),
            "Entrance hall": indoors,
        },
        ("First floor", FIRST): {
            "Salon": box(5.05, 0.1, 19.1, 6.25),
            "Kitchen": box(0.1, 0.1, 5.05, 5.95),
            "Kitchen terrace": box(0.1, 5.95, 3.45, 8.92),
            "Guest room": box(0.1, 8.92, 3.45, 14.15),
            "Bathroom": box(0.1, 14.15, 3.45, 15.55),
            "Son's room": box(0.1, 15.55, 4.85, 21.4),
            "Master bedroom": master,
            "Boudoir": box(10.85, 15.5, 14.35, 21.4),
            "Ramp": RAMP_WELL,
            "Terrace": box(9.6, 6.25, 19.1, 21.4),
            "Landing": box(3.45, 5.95, 9.6, 15.55),
        },
        ("Roof", ROOF): {
            "Stair head": Polygon(stair_outline(0.95, west=3.9)),
            "Upper ramp": box(8.4, RAMP_FOOT, 9.6, RAMP_END),
            "Solarium": roof - OPEN_TO_SKY,
        },
    }
    for (storey, floor), rooms in storeys.items():
        own = (each for each in solids if floor <= each.bottom < floor + ROOM)
        taken = shapely.union_all([each.outline for each in own if each.name in WALLS])
        for name, shape in rooms.items():
            outline = max(shapely.get_parts(shape - taken), key=lambda piece: piece.area)
            taken |= shape
            yield Solid(f"{storey} / IfcSpace {name}", outline, floor, floor + 0.01)


def obj_lines(solids: Sequence[Solid]) -> Iterator[str]:
    yield "# An approximation of Villa Savoye, written by make_savoye.py. Y is up."
    yield "# File units = meters"
    yield "mtllib savoye.mtl"
    pieces = [
        (solid, piece)
        for solid in solids
        for piece in shapely.get_parts(shapely.set_precision(solid.outline, 1e-4))
        if piece.area > 1e-4
    ]
    for number, (solid, piece) in enumerate(pieces, 1):
        yield f"g {solid.name}" + f"_{number}" * ("IfcSpace" not in solid.name)
        yield f"usemtl {'glass' if solid.name == 'glass' else 'render'}"
        yield from prism_lines(solid, piece)


def prism_lines(solid: Solid, outline: Polygon) -> Iterator[str]:
    def rings(shape: shapely.Geometry) -> list[Line]:
        polygons = shapely.get_parts(shapely.orient_polygons(shape))
        return [list(ring.coords) for ring in shapely.get_rings(polygons)]

    corners = list(dict.fromkeys(corner for ring in rings(outline) for corner in ring))
    for level in (solid.bottom, solid.top):
        for x, y in corners:
            yield f"v {x:g} {level + solid.slope * (y - RAMP_FOOT):.4f} {-y:g}"
    # Negative numbers count back from the latest vertex.
    top = {corner: index - len(corners) for index, corner in enumerate(corners)}
    bottom = {corner: index - len(corners) for corner, index in top.items()}
    for a, b, c, _ in rings(shapely.constrained_delaunay_triangles(outline)):
        yield f"f {top[a]} {top[b]} {top[c]}"
        yield f"f {bottom[c]} {bottom[b]} {bottom[a]}"
    for ring in rings(outline):
        for a, b in pairwise(ring):
            yield f"f {bottom[a]} {bottom[b]} {top[b]} {top[a]}"


def write(folder: Path) -> None:
    solids = [*ground_floor(), *first_floor(), *roof()]
    for floor in (GROUND, FIRST):
        solids += [*ramp(floor), *stair(floor)]
    solids += spaces(list(solids))
    materials = [f"newmtl {name}\nKd {rgb}\nd {d}" for name, (rgb, d) in MATERIALS.items()]
    for name, lines in (("savoye.obj", obj_lines(solids)), ("savoye.mtl", materials)):
        (folder / name).write_text("\n".join(lines) + "\n", newline="\n")


if __name__ == "__main__":
    write(Path(__file__).parent)
