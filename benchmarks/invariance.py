"""How much the arrival map owes to its seed, to the building's heading and to the spacing.

    python benchmarks/invariance.py [BUILDING ...]

Each figure is Spearman's correlation with the default map, then the change in the map's mean.
Seeds are compared cell by cell; the others on the averages of 1 m squares of each storey.
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import MapSettings, arrival_map

TURN = np.exp(1j * np.radians(37))


def turned(building: Building) -> Building:
    def turn(points: Array) -> Array:
        axes = [2, 0] if building.up == "y" and points.shape[-1] == 3 else [0, 1]
        plane, points = points[..., axes] @ np.array([1, 1j]) * TURN, points.copy()
        points[..., axes] = np.stack([plane.real, plane.imag], axis=-1)
        return points

    scene = building.scene
    parts = (replace(p, triangles=turn(p.triangles), lines=turn(p.lines)) for p in scene.parts)
    floor = None if scene.floor is None else turn(scene.floor)
    settings = replace(building.settings, scale=building.metres_per_unit, up=building.up)
    return Building(replace(scene, parts=tuple(parts), floor=floor), settings)


def square_means(cell_map: CellMap, turn: complex = 1) -> dict[tuple[float, ...], float]:
    plan = cell_map.grid.points[:, :2] @ np.array([1, 1j]) / turn
    places = np.floor(np.column_stack([plan.real, plan.imag, cell_map.grid.storey]))
    squares, square, cells = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    means = np.bincount(square, cell_map.layers["surprise"]) / cells
    return dict(zip(map(tuple, squares), means, strict=True))


def likeness(building: Building) -> dict[str, tuple[float, float]]:
    """(Spearman, relative change of the mean) under each change."""
    usual = arrival_map(building)
    values, squares = usual.layers["surprise"], square_means(usual)

    def change(other: CellMap) -> float:
        return other.layers["surprise"].mean() / values.mean() - 1

    def by_squares(other: CellMap, turn: complex = 1) -> tuple[float, float]:
        theirs = square_means(other, turn)
        pairs = [(mean, theirs[square]) for square, mean in squares.items() if square in theirs]
        return spearmanr(pairs).statistic, change(other)

    reseeded = arrival_map(building, MapSettings(seed=1))
    return {
        "Another seed": (spearmanr(values, reseeded.layers["surprise"])[0], change(reseeded)),
        "Turned by 37°": by_squares(arrival_map(turned(building)), TURN),
        "0.125 m": by_squares(arrival_map(building, MapSettings(spacing=0.125))),
    }


def main() -> None:
    for source in sys.argv[1:] or ["sample:savoye"]:
        building = open_building(source)
        figures = (f"{name}: {r:.3f}, {by:+.1%}" for name, (r, by) in likeness(building).items())
        print(building.name, *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
