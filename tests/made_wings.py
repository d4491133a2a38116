"""Plans with four wings of offices, which are identical or else differ only in their sizes."""

import shapely
from shapely.affinity import rotate, translate

from sightwalk.core.sources import open_building

IDENTICAL = [(2.4, 3.5)] * 4
DISTINCT = [(1.4, 2.5), (2.8, 4.5), (2.0, 3.0), (3.6, 4.0)]
"""Each wing's corridor width and office depth."""


def wing(width, depth):
    side = width / 2
    floors = [shapely.box(3, -side, 24, side)]
    for x in (9, 15, 21):
        for way in (-1, 1):
            floors.append(shapely.box(x - 0.5, 0, x + 0.5, way * (side + 1)))
            floors.append(shapely.box(x - 2, way * (side + 0.2), x + 2, way * (side + 0.2 + depth)))
    return shapely.union_all(floors)


def star(sizes, turn=0.0):
    """Round a hall."""
    wings = [rotate(wing(*each), 90 * at, (0, 0)) for at, each in enumerate(sizes)]
    return _building([shapely.box(-4, -4, 4, 4), *wings], turn)


def comb(sizes, turn=0.0):
    """Along one side of a corridor."""
    wings = [translate(wing(*each), 0, 14 * at) for at, each in enumerate(sizes)]
    return _building([shapely.box(1, -10, 4, 14 * len(sizes) - 4), *wings], turn)


def _building(floors, turn):
    return open_building(rotate(shapely.union_all(floors), turn, (0, 0)))
