import math
from dataclasses import replace
from itertools import count

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.maze import centres, maze_building, maze_scene, turn_maze
from sightwalk.core.views import Mark, lens_at, renderer_of, step
from sightwalk.core.views.depth_buffer import clustered, see
from sightwalk.core.views.lens import FIELD
from sightwalk.core.views.shading import GLASS, GLASS_OPACITY

SIZE = 400, 300
FOCAL = 200 / math.tan(FIELD / 2)
QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
SLAB = made.box(-10, 10, -10, 10, -0.2, 0)
WALL = made.box(5, 5.2, -2, 1, 0, 3)


def picture(building, place=(0, 0, 0), heading=0.0, marks=()):
    image = renderer_of(building).first_person(place, heading, 0.0, SIZE, marks)
    return image[:, :, :3].astype(int)


def changed(one, other):
    rows, columns = np.nonzero(np.abs(one - other).max(axis=2) > 6)
    return columns.min(), columns.max() + 1, rows.min(), rows.max() + 1


@pytest.mark.parametrize(("degrees", "offset"), [(0, (0, 0)), (37, (4_500_000.3, 6_100_000.7))])
def test_a_walls_edges_fall_where_a_pinhole_puts_them(degrees, offset):
    bare, walled = (
        picture(made.building(solids, degrees, offset), (*offset, 0), math.radians(degrees))
        for solids in ([SLAB], [SLAB, WALL])
    )
    expected = 200 - FOCAL / 5, 200 + 2 * FOCAL / 5, 150 - 1.4 * FOCAL / 5
    assert changed(bare[:150], walled[:150])[:3] == pytest.approx(expected, abs=1.5)


def test_glass_tints_what_is_behind_it_once_and_nothing_in_front():
    plain = picture(made.building([SLAB, WALL]))
    before = picture(made.building([SLAB, WALL], glass=[made.box(3, 3.05, -1, 1, 0, 3)]))
    behind = picture(made.building([SLAB, WALL], glass=[made.box(6, 6.05, -1, 1, 0, 3)]))
    tinted = plain[140, 200] * (1 - GLASS_OPACITY) + np.multiply(GLASS, GLASS_OPACITY)
    assert before[140, 200] == pytest.approx(tinted, abs=1)
    assert (behind == plain).all()


@pytest.mark.parametrize("labels", [{"kind": "IfcDoor"}, {"hidden": True}])
def test_doors_stand_open_and_ignored_parts_are_absent(labels):
    scene = Scene("Test", (Part("solid", SLAB), Part("thing", WALL, **labels)))
    building = Building(scene, ImportSettings(scale=1.0, up="z"))
    assert (picture(building) == picture(made.building([SLAB]))).all()


def test_a_mark_lies_on_a_drawings_floor_and_walls_hide_it():
    walls = [(0, 0, 9, 0), (9, 0, 9, 6), (9, 6, 0, 6), (0, 6, 0, 0), (7, 2, 7, 4)]
    building, place = Building(scene_from_segments(np.array(walls))), (1, 3, 0)
    seen, hidden = (
        picture(building, place, marks=[Mark((x, 3, 0), 0.5, (255, 0, 0))]) for x in (5, 8)
    )
    half = FOCAL * math.tan(math.asin(0.5 / 4))
    expected = 200 - half, 200 + half, 150 + 1.6 * FOCAL / 4.5, 150 + 1.6 * FOCAL / 3.5
    assert changed(picture(building, place), seen) == pytest.approx(expected, abs=1.5)
    assert (hidden == picture(building, place)).all()


def test_the_z_buffer_agrees_with_rays_cast_at_every_triangle():
    random = np.random.default_rng(1)
    soup = random.uniform(-6, 6, (900, 1, 3)) + random.normal(0, 0.8, (900, 3, 3))
    soup = soup.astype(np.float32)
    lens = lens_at(np.array([0.3, 0.1, -0.2]), 0.7, -0.3, (56, 40))
    seen = see(clustered(soup, np.ones(len(soup), bool)), lens)
    i, j = np.meshgrid(np.arange(56) - 27.5, np.arange(40) - 19.5)
    rays = np.stack([i / lens.focal, j / lens.focal, np.ones_like(i)], axis=2) @ lens.axes
    weights = np.einsum("hwk,nkc->hwnc", rays, np.linalg.inv(soup - lens.eye))
    nearness = np.where((weights >= 0).all(axis=3), weights.sum(axis=3), 0)
    np.testing.assert_allclose(seen.nearness, nearness.max(axis=2), rtol=1e-3)
    assert (seen.triangle == np.where(nearness.any(axis=2), nearness.argmax(axis=2), -1)).all()


@pytest.mark.parametrize("degrees", [0, 17, 45])
def test_a_step_stops_at_glass_and_slides_along_a_wall(degrees):
    building = made.building(made.shell(8, 4), degrees, glass=[made.box(6, 6.01, 0, 4, 0, 3)])

    def walk(dx, dy):
        start, way = made.moved([(1, 1, 0), (dx, dy, 0)], degrees)
        return made.moved(step(building, tuple(start), *way[:2]), -degrees)

    assert walk(2, 1) == pytest.approx((3, 2, 0))
    assert 5.6 < walk(7, 0)[0] < 5.9
    x, y, _ = walk(4, -3)
    assert x > 4.2
    assert 0.1 < y < 0.4


def test_a_step_climbs_a_stair_and_keeps_out_of_its_well():
    building = made.building(made.straight_stair())
    assert step(building, (1, 0.45, 0), 6, 0) == pytest.approx((7, 0.45, 3), abs=0.05)
    _, y, z = step(building, (3, 3, 3), 0, -3)
    assert 0.8 < y < 1.1
    assert z == pytest.approx(3)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_without_the_sun_nothing_shows_north(quarters):
    maze = turn_maze("LRRL")
    scene, turn = maze_scene(maze), np.linalg.matrix_power(QUARTER_TURN, quarters)
    parts = tuple(Part(part.name, part.triangles @ turn.T) for part in scene.parts)
    turned = renderer_of(Building(replace(scene, parts=parts)))
    renderer = renderer_of(maze_building(maze))
    for cell, heading in zip(np.argwhere(maze.distances() >= 0)[::9], count(0.3), strict=False):
        place = np.append(centres(cell[::-1]) + 0.21, 0)
        one = renderer.first_person(place, heading, -0.2, SIZE, sunlit=False)
        heading += quarters * math.pi / 2
        other = turned.first_person(turn @ place, heading, -0.2, SIZE, sunlit=False)
        assert (abs(one.astype(int) - other) > 1).mean() < 0.002  # rounding moves a line's pixels
