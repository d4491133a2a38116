import made
import numpy as np
import pytest

from sightwalk.core.views.cutaway import Cutaway, Drape, Orbit, is_seen
from sightwalk.core.views.slices import CUT_HEIGHT, FLOOR, slices_of

TONES = np.full((5, 3), 200)
SIZE = (500, 700)


def test_only_the_stair_rises_above_the_cut():
    building = made.building(made.straight_stair())
    slices, (low, high) = slices_of(building), building.elevations
    tops = slices.triangles[:, :, 2].max(axis=1)
    assert tops.max() == pytest.approx(high + CUT_HEIGHT)
    risen = (slices.storey == 0) & (tops > low + CUT_HEIGHT + 1e-6)
    treads = np.unique(tops[risen & (slices.kind == FLOOR)].round(3))
    walked = np.unique(building.surface.nodes.z[building.layout.mapped].round(3))
    assert len(treads) > 4
    assert set(treads) <= set(walked)


@pytest.mark.parametrize("degrees, offset", [(0, (0, 0)), (33, (450_000, 5_400_000))])
def test_each_cell_in_sight_has_its_own_colour_on_every_storey(degrees, offset):
    building = made.building(made.straight_stair(), degrees, offset)
    grid, cutaway, orbit = building.grid(0.25), Cutaway(building), Orbit(spread=1.0, dip=0.6)
    colours = np.random.default_rng(0).integers(0, 256, (len(grid.points), 4)).astype(np.uint8)
    colours[:, 3] = 255
    picture = cutaway.draw(orbit, SIZE, TONES, Drape(grid, colours))
    projected = cutaway.project(grid.points, orbit, picture.lens)
    assert (projected[:, :2] > 0).all()
    assert (projected[:, :2] < SIZE).all()
    columns, rows = projected[:, :2].T.astype(int)
    right = (picture.rgba[rows, columns] == colours).all(axis=1)
    for storey in (0, 1):
        seen = is_seen(picture, projected) & (grid.storey == storey)
        assert seen.sum() > 0.4 * (grid.storey == storey).sum()
        assert right[seen].mean() > 0.85  # the rest lie under an inked edge


def test_panning_moves_the_middle_by_that_many_pixels():
    cutaway, orbit = Cutaway(made.building(made.two_rooms())), Orbit()
    before, after = (
        cutaway.project(np.array([[4.0, 2, 0.5]]), each, cutaway.lens(each, SIZE))[0, :2]
        for each in (orbit, cutaway.panned(orbit, SIZE, 40, -25))
    )
    assert after - before == pytest.approx([40, -25], abs=0.5)
