"""How much the arrival map owes to its seed, to the building's heading, a lawn and the spacing.

    python benchmarks/invariance.py [--view around|ahead|volume] [BUILDING ...]

Each figure is Spearman's correlation with the default map, then the change in the map's mean.
Seeds are compared cell by cell; the others on the averages of 1 m squares of each storey.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import spearmanr

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.formats.scene import Part
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import MapSettings, MemorySettings, arrival_map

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


def with_lawn(building: Building) -> Building:
    """Level ground 15 m wide all round a model, just under its lowest floor."""
    (left, front), (right, back) = building.bounds[:, :2] + [[-15], [15]]
    corners = np.array([(left, front), (right, front), (right, back), (left, back)])
    lawn = np.insert(corners[[[0, 1, 2], [0, 2, 3]]], 2, building.elevations[0] - 0.1, axis=2)
    if building.up == "y":
        lawn = lawn[..., [0, 2, 1]] * (1, 1, -1)
    parts = (*building.scene.parts, Part("lawn", lawn / building.metres_per_unit))
    settings = replace(building.settings, scale=building.metres_per_unit, up=building.up)
    return Building(replace(building.scene, parts=parts), settings)


def square_means(cell_map: CellMap, turn: complex = 1) -> dict[tuple[float, ...], float]:
    plan = cell_map.grid.points[:, :2] @ np.array([1, 1j]) / turn
    places = np.floor(np.column_stack([plan.real, plan.imag, cell_map.grid.storey]))
    squares, square, cells = np.unique(places, axis=0, return_inverse=True, return_counts=True)
    means = np.bincount(square, cell_map.layers["surprise"]) / cells
    return dict(zip(map(tuple, squares), means, strict=True))


def likeness(building: Building, view: str = "around") -> dict[str, tuple[float, float]]:
    """(Spearman, relative change of the mean) under each change."""
    mapped = partial(arrival_map, memory=MemorySettings(view=view))
    usual = mapped(building)
    values, squares = usual.layers["surprise"], square_means(usual)

    def change(other: CellMap) -> float:
        return other.layers["surprise"].mean() / values.mean() - 1

    def by_squares(other: CellMap, turn: complex = 1) -> tuple[float, float]:
        theirs = square_means(other, turn)
        pairs = [(mean, theirs[square]) for square, mean in squares.items() if square in theirs]
        return spearmanr(pairs).statistic, change(other)

    reseeded = mapped(building, MapSettings(seed=1))
    found = {
        "Another seed": (spearmanr(values, reseeded.layers["surprise"])[0], change(reseeded)),
        "Turned by 37°": by_squares(mapped(turned(building)), TURN),
        "0.125 m": by_squares(mapped(building, MapSettings(spacing=0.125))),
    }
    if not building.scene.is_drawing:
        found["A lawn"] = by_squares(mapped(with_lawn(building)))
    return found


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--view", default="around")
    parser.add_argument("buildings", nargs="*", default=["sample:savoye"])
    asked = parser.parse_args()
    for source in asked.buildings:
        building = open_building(source)
        figures = (
            f"{name}: {r:.3f}, {by:+.1%}"
            for name, (r, by) in likeness(building, asked.view).items()
        )
        print(building.name, *figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
