from dataclasses import replace

import numpy as np
import pytest
import shapely

from sightwalk.core.building import Building
from sightwalk.core.sources import open_building

HALL = (10.5, 7.5, 0.1)
ROOMS = [(15, 4, 3.35), (11, 20.5, 3.35), (16.3, 19.5, 3.35), (9, 5, 6.9)]


@pytest.fixture(scope="module")
def villa(shared):
    return open_building(shared / "buildings/savoye_obj/villa-savoye.obj")


def test_it_opens_with_no_settings(villa):
    assert (villa.metres_per_unit, villa.up) == (1, "y")
    assert villa.elevations == pytest.approx([0.10, 3.35, 6.90], abs=0.01)
    assert villa.regions == pytest.approx([950], rel=0.03)


def test_no_cell_is_in_a_wall_or_over_a_void(villa):
    points = villa.grid(0.25).points
    for floor in villa.elevations:
        level = shapely.points(points[np.abs(points[:, 2] - floor) < 0.01, :2])
        for height in (0.7, 1.6):
            walls = shapely.STRtree(shapely.linestrings(villa.section(floor + height)))
            assert not walls.query(level, "dwithin", 0.19).size
        triangles = villa.mesh.triangles
        slab = triangles[(np.abs(triangles[:, :, 2] - floor) < 0.02).all(axis=1), :, :2]
        supported = shapely.STRtree(shapely.polygons(slab)).query(level, "dwithin", 1e-6)[0]
        assert len(np.unique(supported)) > 0.998 * len(level)  # the rest are on a ramp's foot


@pytest.mark.parametrize("shift", np.random.default_rng(0).uniform(0, 0.25, (6, 2)))
def test_rooms_are_reached_wherever_the_grid_falls(villa, shift):
    in_file = (shift[0], 0, -shift[1])
    parts = tuple(replace(part, triangles=part.triangles + in_file) for part in villa.scene.parts)
    building = Building(replace(villa.scene, parts=parts))
    places = np.array([HALL, *ROOMS]) + np.append(shift, 0)
    assert building.route(places)[-1] == pytest.approx(places[-1], abs=0.1)
    grid = building.grid(0.25)
    hall, *rooms = grid.nearest_cells(places)
    assert min(hall, *rooms) >= 0 and np.isfinite(grid.graph.tree([hall]).cost[rooms]).all()
    assert len(building.regions) == 1
