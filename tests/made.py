"""Small buildings that the tests make themselves, in metres with z up."""

from itertools import pairwise

import numpy as np

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.formats.scene import Part, Scene

STOREY = 3.0


def prism(outline, bottom, top):
    """The closed solid on a convex outline."""
    low = [(x, y, bottom) for x, y in outline]
    high = [(x, y, top) for x, y in outline]
    triangles = [
        [ring[0], ring[k], ring[k + 1]] for ring in (low, high) for k in range(1, len(low) - 1)
    ]
    for k in range(len(low)):
        triangles += [[low[k - 1], low[k], high[k]], [low[k - 1], high[k], high[k - 1]]]
    return np.array(triangles, float)


def box(x0, x1, y0, y1, bottom, top):
    return prism([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], bottom, top)


def shell(width, depth, height=STOREY, roof=True):
    """A floor at 0 and four walls round the inside (0, 0) to (width, depth)."""
    solids = [
        box(-0.2, width + 0.2, -0.2, depth + 0.2, -0.2, 0),
        box(-0.2, 0, 0, depth, 0, height),
        box(width, width + 0.2, 0, depth, 0, height),
        box(-0.2, width + 0.2, -0.2, 0, 0, height),
        box(-0.2, width + 0.2, depth, depth + 0.2, 0, height),
    ]
    if roof:
        solids.append(box(-0.2, width + 0.2, -0.2, depth + 0.2, height, height + 0.2))
    return solids


def two_rooms(door=0.7):
    """8 × 4 m, parted at x = 4 by a wall whose doorway starts at y = 1.5."""
    return [
        *shell(8, 4),
        box(3.95, 4.05, 0, 1.5, 0, STOREY),
        box(3.95, 4.05, 1.5 + door, 4, 0, STOREY),
        box(3.95, 4.05, 1.5, 1.5 + door, 2, STOREY),
    ]


def straight_stair():
    """Two storeys of 8 × 5 m, joined by 15 risers of 0.2 m and treads of 0.25 m, 0.9 m wide."""
    steps = [box(2 + 0.25 * k, 2.25 + 0.25 * k, 0, 0.9, 0, 0.2 * (k + 1)) for k in range(14)]
    slab = [box(0, 8, 0.9, 5, 2.8, STOREY), box(5.5, 8, 0, 0.9, 2.8, STOREY)]
    return [*shell(8, 5, 2 * STOREY), *steps, *slab]


def spiral_stair():
    """Two storeys joined by open treads that wind three quarters round a post, radius 0.9 m."""
    centre = np.array([1.5, 2.5])
    angles = np.radians(np.linspace(90, 360, 16))
    rim = centre + 0.9 * np.column_stack([np.cos(angles), np.sin(angles)])
    tops = STOREY * np.arange(1, 16) / 16
    steps = [prism([centre, rim[k], rim[k + 1]], top - 0.04, top) for k, top in enumerate(tops)]
    slab = [box(2.45, 8, 0, 5, 2.8, STOREY), box(1.5, 2.45, 2.5, 5, 2.8, STOREY)]
    return [*shell(8, 5, 2 * STOREY), *steps, *slab, box(1.44, 1.56, 2.44, 2.56, 0, 4)]


def moved(points, degrees=0.0, offset=(0.0, 0.0)):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.asarray(points, float) @ np.array([[c, s, 0], [-s, c, 0], [0, 0, 1]]) + (*offset, 0)


def scene(solids, degrees=0.0, offset=(0.0, 0.0), glass=()):
    parts = [Part("solid", moved(np.concatenate(solids), degrees, offset))]
    parts += [Part("pane", moved(pane, degrees, offset), opacity=0.3) for pane in glass]
    return Scene("Test building", tuple(parts))


def building(solids, degrees=0.0, offset=(0.0, 0.0), glass=()):
    return Building(scene(solids, degrees, offset, glass), ImportSettings(scale=1.0, up="z"))


def block(columns, rows, storeys, pieces=1):
    """Storeys of 5 m rooms with doorways, joined by one stair. Each solid is cut into `pieces`."""
    width, depth = 5.0 * columns, 5.0 * rows
    solids = shell(width, depth, storeys * STOREY)
    for level in STOREY * np.arange(storeys):
        top = level + STOREY - 0.2
        for i, j in np.ndindex(columns, rows):
            x, y = 5.0 * i, 5.0 * j
            for low, high in ((0, 3), (4, 5)):
                for a, b in pairwise(np.linspace(low, high, pieces + 1)):
                    solids += [box(x - 0.05, x + 0.05, y + a, y + b, level, top)] * (i > 0)
                    solids += [box(x + a, x + b, y - 0.05, y + 0.05, level, top)] * (j > 0)
        if level:
            solids += [box(0, width, 0.9, depth, level - 0.2, level)]
            solids += [box(4.2, width, 0, 0.9, level - 0.2, level)]
            solids += [box(0, 0.7, 0, 0.9, level - 0.2, level)]
            for k in range(14):
                tread = level - STOREY + 0.2 * (k + 1)
                solids += [box(0.7 + 0.25 * k, 0.95 + 0.25 * k, 0, 0.9, tread - 0.2, tread)]
    return solids


def write_obj(path, solids):
    corners = np.concatenate(solids).reshape(-1, 3)
    vertices = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in corners]
    faces = [f"f {k + 1} {k + 2} {k + 3}" for k in range(0, len(corners), 3)]
    path.write_text("\n".join([*vertices, *faces, ""]))
    return path


def shut_rooms(path):
    """An OBJ file of three rooms of 4 × 5 m, parted by panels whose name says nothing."""
    walls = [box(x - 0.05, x + 0.05, y, y + 2, 0, STOREY) for x in (4, 8) for y in (0, 3)]
    panels = [box(x - 0.02, x + 0.02, 2, 3, 0, STOREY) for x in (4, 8)]
    lines = write_obj(path, [*shell(12, 5), *walls, *panels]).read_text().splitlines()
    lines.insert(-12 * len(panels), "g Q7")
    path.write_text("\n".join(["g walls", *lines, ""]))
    return str(path)
