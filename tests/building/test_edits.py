import made
import numpy as np
import pytest
import shapely

from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.building.edits import GLASS, WALL, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import doorway_at, erasure_at, opening_at, snapped
from sightwalk.core.building.interpretation.scenes import empty_plan
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of


def ring(*corners):
    return list(zip(corners, corners[1:] + corners[:1], strict=True))


def edited(building, *steps):
    return Building(building.scene, building.settings, building.edits.adding(*steps))


def seen(building, x, y, z=0.0):
    return shapely.Polygon(sight_of(building).isovist((x, y, z)).polygon).area


@pytest.fixture(params=["model", "drawing"])
def rooms(request):
    """8 × 4 m inside, with a wall 0.2 m thick at x = 4 that has a doorway from y = 1.5 to 2.5."""
    piers = [(3.9, 4.1, 0, 1.5), (3.9, 4.1, 2.5, 4)]
    if request.param == "model":
        return made.building([*made.shell(8, 4), *(made.box(*pier, 0, 3) for pier in piers)])
    boxes = [(0, 8, 0, 4), *piers]
    lines = [ring((a, c), (b, c), (b, d), (a, d)) for a, b, c, d in boxes]
    return Building(scene_from_segments(np.array(lines)))


def shut(rooms):
    return edited(rooms, doorway_at(rooms.plan(0), (4.3, 2.1), 0.0))


def test_a_wall_stops_sight_and_glass_stops_only_walking(rooms):
    assert seen(edited(rooms, Edit(WALL, (2, 0), (2, 4))), 1, 1) == pytest.approx(1.95 * 4)
    glazed = edited(rooms, Edit(GLASS, (2, 0), (2, 4)))
    assert seen(glazed, 1, 1) == pytest.approx(seen(rooms, 1, 1))
    with pytest.raises(InputError, match="An edit cuts this walk off"):
        glazed.route(np.array([(1, 1), (7, 1)]))


def test_a_shut_door_closes_the_room(rooms):
    assert seen(shut(rooms), 2, 2) == pytest.approx(3.9 * 4 + 0.07 * 1)


def test_erasing_both_piers_leaves_one_room(rooms):
    steps = [erasure_at(rooms.plan(0), (4, y), 0.1, 0.0) for y in (0.7, 3.2)]
    hall = edited(rooms, *steps)
    assert seen(hall, 1, 1) == pytest.approx(32, abs=0.01)
    assert np.ptp(hall.route(np.array([(1, 1), (7, 1)]))[:, 1]) < 0.6


def test_an_opening_has_jambs_and_can_be_walked_through(rooms):
    closed = shut(rooms)
    opened = edited(closed, opening_at(closed.plan(0), (4, 0.75), 0.1, 0.0))
    # The room, the leaf's recess, the doorway, and the wedge beyond it, clipped by the south wall.
    half, near, far = 0.45, 2.1, 6.0
    wedge = half * (far**2 - near**2) / near
    clipped = (half * far / near - 0.75) * (far - 0.75 * near / half) / 2
    hidden = 0.07 * 0.07 * (1.5 - 0.75) / 1.9 / 2
    area = 3.9 * 4 + 0.07 - hidden + 0.9 * 0.2 + wedge - clipped
    assert seen(opened, 2, 0.75) == pytest.approx(area, abs=1e-3)
    assert opened.route(np.array([(2, 0.75), (6, 0.75)]))[:, 1].max() < 1.5


def test_cells_stay_where_they_were(rooms):
    before, after = (
        {tuple(point) for point in each.grid(0.5).points.round(6)}
        for each in (rooms, edited(rooms, Edit(WALL, (2.25, 0), (2.25, 4))))
    )
    assert before - after == {point for point in before if point[0] == 2.25}
    assert after < before


def test_an_opening_gets_floor_where_the_file_has_none():
    floors = [made.box(0, 3.7, 0, 4, -0.2, 0), made.box(4.3, 8, 0, 4, -0.2, 0)]
    walls = [(3.7, 4.3, 0, 4), (-0.2, 0, 0, 4), (8, 8.2, 0, 4), (0, 8, -0.2, 0), (0, 8, 4, 4.2)]
    house = made.building([*floors, *(made.box(*wall, 0, 3) for wall in walls)])
    opened = edited(house, opening_at(house.plan(0), (4, 2), 0.1, 0.0))
    assert len(house.regions) == 2
    assert len(opened.regions) == 1


def test_other_storeys_are_left_alone():
    house = made.building(made.straight_stair())
    (x0, y0), (x1, y1) = house.bounds.tolist()
    wiped = Edit("erase", (x0, y0 + 0.2), (x1, y0 + 0.2), 0.5)
    after = edited(house, wiped, Edit(WALL, (x0 + 0.5, y1 - 0.8), (x0 + 1.5, y1 - 0.8)))
    assert after.elevations.tolist() == house.elevations.tolist()
    assert after.plan(1) is house.plan(1)
    assert seen(after, 1, 1, made.STOREY) == pytest.approx(seen(house, 1, 1, made.STOREY))


def test_an_empty_plan_is_all_floor_until_walls_enclose_some():
    walls = [Edit(WALL, *ends) for ends in ring((5, 5), (11, 5), (11, 9), (5, 9))]
    bare = Building(empty_plan())
    beyond = 64 * np.arccos(7 / 8) - 7 * 15**0.5  # the horizon crosses two of its sides
    assert seen(bare, 7, 7) == pytest.approx(600 + 2 * beyond, rel=2e-3)
    assert edited(bare, *walls[:2]).storeys[0].walkable_area > 550
    room = edited(bare, *walls)
    assert seen(room, 7, 7) == pytest.approx(5.9 * 3.9)
    assert room.storeys[0].walkable_area == pytest.approx(5.5 * 3.5, rel=0.08)


def test_an_extension_gets_a_floor(rooms):
    walls = [Edit(WALL, *ends) for ends in ring((8, 0), (12, 0), (12, 4), (8, 4))[:3]]
    wider = edited(rooms, *walls, opening_at(rooms.plan(0), (8, 2), 0.1, 0.0))
    assert wider.route(np.array([(1, 2), (11, 2)]))[-1, 0] == pytest.approx(11, abs=0.1)


def test_edits_scale_with_the_model(rooms):
    edits = Edits((Edit(WALL, (2, 0), (2, 4)),)).moved(Frame(1.0, "z"), Frame(2.0, "z"))
    doubled = Building(rooms.scene, ImportSettings(scale=2.0, up="z"), edits)
    assert seen(doubled, 1, 1) == pytest.approx(4 * 1.95 * 4)


def test_ends_snap_to_corners_then_walls_then_angles():
    walls, none = np.array([[(0.0, 0.0), (4.03, 0.0)]]), np.empty((0, 2))
    assert snapped((4.1, 0.1), 0.2, walls, none) == ((4.03, 0), True)
    assert snapped((2.1, 0.1), 0.2, walls, none, (2, 3))[0] == pytest.approx((2, 0))
    assert snapped((5.02, 3.1), 0.2, walls, none, (2, 3))[0] == pytest.approx((5, 3))


def test_a_patched_plan_matches_one_drawn_afresh():
    boxes = [(0, 30, 0, 20), (3.9, 4.1, 2, 6)]
    lines = [ring((a, c), (b, c), (b, d), (a, d)) for a, b, c, d in boxes]
    hall = Building(scene_from_segments(np.array(lines)))
    after = edited(hall, opening_at(hall.plan(0), (4, 4), 0.1, 0.0), Edit(WALL, (5, 3), (7, 3)))
    plan = after.plan(0)
    assert plan.walls.area == pytest.approx(0.2 * (4 - 0.9) + 2 * 0.1)
    assert plan.floor.symmetric_difference(after.floor_raster(0).outline()).area < 0.2
    assert plan.floor.contains(shapely.Point(4, 4))
    assert not plan.floor.contains(shapely.Point(6, 3))


def test_no_floor_is_laid_beyond_the_hull(rooms):
    spike = [Edit(WALL, *ends) for ends in ring((8, 0), (30, 2), (8, 4))[:2]]
    after = edited(rooms, *spike, Edit("erase", (-1, 2), (1, 2), 6))
    laid = after.ground.laid[len(rooms.ground.laid) :, :, :2].reshape(-1, 2)
    assert len(laid)
    assert shapely.contains_xy(shapely.Polygon(after.hull).buffer(1e-6), laid).all()


def test_an_extension_replaces_the_lawn_under_it():
    house = made.building([*made.shell(8, 4), made.box(-5, 20, -5, 9, -0.4, -0.2)])
    wider = edited(house, *(Edit(WALL, *e) for e in ring((8, 0), (14, 0), (14, 4), (8, 4))[:3]))
    x, y, z = wider.surface.points.T
    assert set(z[(np.abs(x - 11) < 1) & (np.abs(y - 2) < 1)].round(6)) == {0}
