"""Seeded plans of many shapes, as people draw them: in any unit, turned, and among clutter."""

from dataclasses import dataclass

import numpy as np
import shapely

from sightwalk.core.building.building import Building
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.errors import InputError
from sightwalk.core.formats import Part, Scene

UNITS = (1.0, 0.01, 0.001, 0.0254, 0.3048)


@dataclass(frozen=True)
class Drawing:
    scene: Scene
    metres_per_unit: float
    walls: np.ndarray
    """The lines that should block, in the file's units."""
    about: str


def lines_of(*shapes):
    paths = []
    for shape in shapely.get_parts(list(shapes)):
        paths += list(shapely.get_rings(shape)) if shape.geom_type == "Polygon" else [shape]
    points = [shapely.get_coordinates(path) for path in paths]
    return np.concatenate([np.empty((0, 2, 2))] + [np.stack([p[:-1], p[1:]], 1) for p in points])


def _rooms(rng):
    """Rooms as boxes, and the places of columns."""
    form = rng.choice(["block", "ell", "court", "corridor", "hall"])
    columns, rows = rng.integers(2, 8), rng.integers(3 if form == "court" else 1, 5)
    xs, ys = (np.cumsum([0, *rng.uniform(2.8, 7.5, count)]) for count in (columns, rows))
    if form == "corridor":
        xs = np.cumsum([0, *rng.uniform(2.8, 6, rng.integers(4, 16))])
        ys = np.cumsum([0, rng.uniform(3.5, 7), rng.uniform(1.6, 3), rng.uniform(3.5, 7)])
    cells = {
        (i, j): shapely.box(xs[i], ys[j], xs[i + 1], ys[j + 1])
        for i in range(len(xs) - 1)
        for j in range(len(ys) - 1)
    }
    if form == "corridor":
        along = [cell for (_, j), cell in cells.items() if j != 1]
        return form, [shapely.box(0, ys[1], xs[-1], ys[2]), *along], []
    if form == "hall":
        bay, depth = rng.uniform(4, 8), rng.uniform(10, 40)
        grid = [
            (x, y) for x in np.arange(bay, xs[-1] - 2, bay) for y in np.arange(bay, depth - 2, bay)
        ]
        return (
            form,
            [shapely.box(0, -depth, xs[-1], 0), *cells.values()],
            [(x, -y) for x, y in grid],
        )
    gone = {
        "block": lambda i, j: False,
        "ell": lambda i, j: i >= columns / 2 and j >= rows / 2,
        "court": lambda i, j: 0 < i < columns - 1 and j > 0,
    }[form]
    return form, [cell for key, cell in cells.items() if not gone(*key)], []


def _doorways(rng, rooms):
    """The two jambs of enough doorways to join all rooms, and of a few more."""
    joined, found = list(range(len(rooms))), []
    usual = rng.uniform(0.75, 1.0)
    for first, second in shapely.STRtree(rooms).query(rooms, "touches").T:
        shared = rooms[first].intersection(rooms[second])
        is_needed = joined[first] != joined[second] or rng.random() < 0.15
        if first < second and shared.length > 2.7 and is_needed:
            joined = [joined[first] if own == joined[second] else own for own in joined]
            width = usual * rng.choice([1, 1, 1, 0.9, 1.15])
            start = rng.uniform(0.5, shared.length - width - 0.5)
            found.append(shapely.get_coordinates(shared.interpolate([start, start + width])))
    return found


def _swing(hinge, jamb):
    angles = np.linspace(0, np.pi / 2, 13)[:, None]
    shut = jamb - hinge
    arc = hinge + np.cos(angles) * shut + np.sin(angles) * shut[::-1] * [-1, 1]
    return shapely.LineString([*arc, hinge])


def _clutter(rng, rooms, footprint, thickness):
    """Kinds of line that are no walls, each as a function that draws it."""
    left, bottom, right, top = footprint.bounds
    faces = [room.buffer(-thickness / 2, join_style="mitre") for room in rooms]

    def mesh(step, beyond):
        xs, ys = np.arange(left + 0.43, right, step), np.arange(bottom + 0.37, top, step)
        return [shapely.LineString([(x, bottom - beyond), (x, top + beyond)]) for x in xs] + [
            shapely.LineString([(left - beyond, y), (right + beyond, y)]) for y in ys
        ]

    def tiles():
        lines = shapely.MultiLineString(mesh(rng.uniform(0.3, 1.3), 0))
        cut = [lines.intersection(face) for face in faces[: rng.integers(1, 6)]]
        return [line for line in shapely.get_parts(cut) if line.length]

    def tree():
        angles, radius = np.linspace(0, 2 * np.pi, 60, endpoint=False), rng.uniform(1.5, 5)
        edge = radius * (1 + rng.uniform(0, 0.08) * np.sin(7 * angles)) * np.exp(1j * angles)
        x = rng.choice([left - radius - rng.uniform(1, 6), right + radius + rng.uniform(1, 6)])
        return shapely.Polygon(np.c_[edge.real + x, edge.imag + rng.uniform(bottom, top)])

    def contour(y):
        xs = np.linspace(left - 12, right + 12, 80)
        return shapely.LineString(np.c_[xs, y + 1.5 * np.sin(xs / 5 + y / 9) + 0.1 * xs])

    def furniture(room):
        (x, y), (wide, deep) = room.centroid.coords[0], rng.uniform((0.6, 0.35), (0.9, 0.5))
        chairs = [
            shapely.box(x + at, y - deep - 0.5, x + at + 0.42, y - deep - 0.08)
            for at in (-0.6, 0.1)
        ]
        return [shapely.box(x - wide, y - deep, x + wide, y + deep), *chairs]

    return {
        "outlines": lambda: faces,
        "tiles": tiles,
        "grid": lambda: mesh(rng.uniform(4, 8), rng.uniform(1.5, 4)),
        "trees": lambda: [tree() for _ in range(rng.integers(1, 6))],
        "contours": lambda: [contour(y) for y in np.arange(bottom - 8, top + 8, rng.uniform(3, 7))],
        "furniture": lambda: [piece for room in rooms for piece in furniture(room)],
        "plot": lambda: [footprint.envelope.buffer(rng.uniform(4, 15), join_style="mitre")],
    }


def drawing(seed):
    rng = np.random.default_rng(seed)
    form, rooms, columns = _rooms(rng)
    footprint, doorways = shapely.union_all(rooms), _doorways(rng, rooms)
    thickness = rng.choice([0, 1, 1, 1]) * rng.uniform(0.1, 0.3)
    gaps = shapely.MultiLineString(doorways).buffer(0.2, cap_style="flat")
    inner = shapely.union_all([room.exterior for room in rooms]) - footprint.boundary.buffer(1e-6)
    outer, inner = footprint.boundary, shapely.line_merge(inner - gaps)
    if thickness:
        outer = outer.buffer(thickness / 2, join_style="mitre")
        inner = inner.buffer(thickness / 2, cap_style="flat", join_style="mitre") - outer
    side, is_round = rng.uniform(0.15, 0.35), rng.random() < 0.5
    columns = shapely.buffer(shapely.points(np.reshape(columns, (-1, 2))), side, quad_segs=6)
    columns = columns if is_round else shapely.envelope(columns)

    def code():
        return "".join(rng.choice(list("bcdfghjkqvxz"), 4)) + f"-{rng.integers(100)}"

    layering = rng.choice(["named", "coded", "split", "one"], p=[0.3, 0.35, 0.2, 0.15])
    whole = [shapely.union(outer, inner)] if thickness else [outer, inner]
    if layering == "split":
        layers = [("0", [outer]), (rng.choice(["New walls", code()]), [inner]), (code(), columns)]
    else:
        name = {"named": "Walls", "coded": code(), "one": "0"}[layering]
        layers = [(name, whole), (rng.choice([name, code()]), columns)]
    walls = lines_of(*(shape for _, shapes in layers for shape in shapes))

    doors = rng.choice(["gaps", "swings", "lines"], p=[0.3, 0.55, 0.15])
    if doors != "gaps":
        draw = _swing if doors == "swings" else lambda *jambs: shapely.LineString(jambs)
        name = "Doors" if doors == "lines" and not thickness else rng.choice(["Doors", code()])
        layers.append((name, [draw(*jambs) for jambs in doorways]))
    kinds = _clutter(rng, rooms, footprint, thickness)
    chosen = rng.choice(list(kinds), rng.integers(0, 5), replace=False)
    # On one layer, only walls drawn with two faces can be told from other lines.
    is_mixed = layering == "one" and thickness and doors == "swings"
    layers += [("0" if is_mixed else code(), kinds[kind]()) for kind in chosen]

    unit = UNITS[rng.integers(len(UNITS))]
    stated = [unit, None, UNITS[rng.integers(3)]][rng.choice(3, p=[0.45, 0.35, 0.2])]
    angle, mirror = rng.choice([0, rng.uniform(0, 2 * np.pi)]), rng.choice([1, -1])
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * [mirror, 1]
    origin = rng.choice([0, 1e2, 1e6]) * rng.uniform(-1, 1, 2)

    def placed(lines):
        return (lines @ turn + origin) / unit

    parts = [
        Part(str(name), lines=placed(lines), layer=str(name))
        for name, shapes in layers
        if len(lines := lines_of(*shapes))
    ]
    about = (
        f"{form}, walls {thickness:.2f} {layering}, {doors}, {' '.join(chosen)}, {unit} as {stated}"
    )
    return Drawing(Scene("plan", tuple(parts), stated), unit, placed(walls), about)


def _share_on(lines, others, reach):
    """The share of the length of `lines` that lies on `others`."""
    if not len(lines) or not len(others):
        return 0.0
    paths = shapely.linestrings(lines)
    along = np.tile(np.linspace(0.05, 0.95, 7), len(lines))
    places = shapely.line_interpolate_point(np.repeat(paths, 7), along, normalized=True)
    on = np.unique(shapely.STRtree(shapely.linestrings(others)).query(places, "dwithin", reach)[0])
    return np.repeat(shapely.length(paths), 7)[on].sum() / 7 / shapely.length(paths).sum()


def outcome(seed):
    """Whether a drawing is read right, and whether the reading raises a doubt.

    Right is the true unit, with 97% of the walls solid and 97% of what blocks a wall.
    """
    made = drawing(seed)
    try:
        building = Building(made.scene)
    except InputError:
        return False, True
    walls = made.walls * made.metres_per_unit
    solid, glass = (building.section(1.6, role) for role in (Role.SOLID, Role.GLASS))
    is_right = (
        building.metres_per_unit == made.metres_per_unit
        and _share_on(walls, solid, 0.02) > 0.97
        and _share_on(np.concatenate([solid, glass]), walls, 0.02) > 0.97
    )
    return bool(is_right), bool(building.reading.doubts)
