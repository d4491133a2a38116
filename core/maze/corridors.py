"""A maze as a building, so that every walk, map and view works in it."""

from functools import lru_cache

import numpy as np
import shapely

from sightwalk.core.building import Building
from sightwalk.core.building.geometry.triangles import extrude
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.maze.layout import CELL, Maze
from sightwalk.core.outlines import outline_segments, sheet

_WALL_THICKNESS = 0.16


@lru_cache(maxsize=16)
def maze_scene(maze: Maze) -> Scene:
    """The corridors that can be reached from the start, with no roof."""
    reached = maze.distances() >= 0
    rows, columns = np.nonzero(reached)
    floor = shapely.union_all(
        shapely.box(*(CELL * np.array([columns, rows, columns + 1, rows + 1])))
    )
    strokes = shapely.linestrings(maze.walls(reached))
    walls = shapely.union_all(shapely.buffer(strokes, _WALL_THICKNESS / 2, cap_style="square"))
    walls = shapely.simplify(walls, 1e-6)
    faces = extrude(outline_segments(walls), 0.0, DRAWN_WALL_HEIGHT)
    parts = (
        Part("floor", sheet(shapely.simplify(floor, 1e-6), 0.0)),
        Part("walls", np.concatenate([faces, sheet(walls, DRAWN_WALL_HEIGHT)])),
    )
    return Scene(maze.name, parts, metres_per_unit=1.0, up="z")


@lru_cache(maxsize=16)
def maze_building(maze: Maze) -> Building:
    return Building(maze_scene(maze))
